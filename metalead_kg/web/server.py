"""Runs the application on a port."""

import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from metalead_kg.errors import InputError
from metalead_kg.web.protocol import MAX_BODY_BYTES

_SHUTDOWN_SECONDS = 2


def run(app: ASGIApp, host: str, port: int, ready: Callable[[str], None] | None) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=512)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(
            f"Can't listen on {host}, port {port}: {cause}. Give another --port or --host."
        ) from None
    # Connections inherit this. Without it, each small response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        log_level="warning",
        server_header=False,
        h11_max_incomplete_event_size=MAX_BODY_BYTES,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    with listener, suppress(KeyboardInterrupt):
        if ready:
            name = f"[{host}]" if family == socket.AF_INET6 else host
            ready(f"http://{name}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])
