"""The writer's lock, on a server that has none to offer and may run two updates at once.

A writer adds its claim and then looks: it holds the lock if no other claim is there, and else steps back.
The holder keeps changing a beat. Whoever sees it stand still removes the claim, so no clocks need to agree.
A writer that was only slow can't do harm, as its commit is conditional on its claim.
"""

import random
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from metalead_kg.errors import StoreError
from metalead_kg.store import base
from metalead_kg.store.remote.layout import GraphLayout
from metalead_kg.store.remote.server import SparqlServer

BEAT_SECONDS = 1.0
DEAD_SECONDS = 8.0


@contextmanager
def locked(layout: GraphLayout, location: str) -> Iterator[str]:
    """Gives the writer's claim."""
    claim = _acquire(layout, location)
    done = threading.Event()
    own_connection = GraphLayout(SparqlServer(layout.server.url), layout.name)
    own_connection.server.product = layout.server.product
    heart = threading.Thread(target=_beat, args=(own_connection, claim, done), daemon=True)
    heart.start()
    try:
        yield claim
    finally:
        done.set()
        heart.join(DEAD_SECONDS)
        with suppress(StoreError):  # the next writer finds the claim dead
            layout.discard("beat", *layout.values("beat"))
            layout.discard("claim", claim)


def _acquire(layout: GraphLayout, location: str) -> str:
    deadline = time.monotonic() + base.WAIT_SECONDS
    seen, since = None, 0.0
    while True:
        if not (others := layout.values("claim")):
            claim = secrets.token_hex(8)
            layout.add("claim", claim)
            if layout.values("claim") == [claim]:
                return claim
            layout.discard("claim", claim)
        elif (signs := (others, layout.values("beat"))) != seen:
            seen, since = signs, time.monotonic()
        elif time.monotonic() - since > DEAD_SECONDS:
            layout.discard("claim", *others)
            continue
        if time.monotonic() > deadline:
            raise base.busy(location)
        time.sleep(random.uniform(0.02, 0.2))


def _beat(layout: GraphLayout, claim: str, done: threading.Event) -> None:
    beats: list[str] = []
    while not done.wait(BEAT_SECONDS):
        with suppress(StoreError):  # the writer's own requests report a server that is down
            beats.append(f"{claim}-{len(beats)}")
            layout.add("beat", beats[-1])
            layout.discard("beat", *beats[-2:-1])
