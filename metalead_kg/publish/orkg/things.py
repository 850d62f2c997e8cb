"""Finds the server's own tasks, datasets, metrics, models and predicates, and creates those that it lacks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import quote

from metalead_kg.errors import UsageError, not_found
from metalead_kg.model.text import tidy
from metalead_kg.model.things import Conditions
from metalead_kg.publish.orkg.ids import (
    CLASSES,
    EXPERIMENT_TYPE,
    FIELDS,
    OWN_PREDICATES,
    PREDICATES,
    TRAINED_ON,
    Field,
)
from metalead_kg.publish.orkg.model import TYPE_NAMES, Contribution, OrkgThing
from metalead_kg.publish.orkg.session import OrkgError, OrkgSession

PREDICATE = "predicate"
_KINDS = {"task": "problem", "method": "model", "test": "dataset", "train": "dataset"}
# A fresh self-hosted ORKG lacks these.
_BOARD_CLASSES = ("task", "method", "benchmark", "test", "train", "evaluation", "metric", "value")
_BOARD_PREDICATES = ("task", "method", "code", "benchmark", "test", "evaluation", "metric", "value", "number")


def label_key(label: object) -> str:
    """Labels as ORKG's exact search compares them."""
    return tidy(str(label or "")).lower()


@dataclass(eq=False)
class Shared:
    """Something that papers share on the server."""

    kind: str
    label: str
    spellings: tuple[str, ...]
    linked: list[str]  # the ids that the user's links name
    conditions: Conditions
    roles: set[str] = field(default_factory=set)
    id: str | None = None
    label_there: str | None = None  # None if it wasn't there before this upload
    may_exist: bool = False  # a request to create it got no clear answer

    @property
    def endpoint(self) -> str:
        return "/api/predicates" if self.kind == PREDICATE else "/api/resources"

    @property
    def classes(self) -> list[str]:
        """The classes under which the server's resource will do. A board needs its own class of dataset."""
        roles = (
            ["test"] if "test" in self.roles else ["train", "test"] if "train" in self.roles else self.roles
        )
        return [CLASSES[role].id for role in roles if role != PREDICATE]


class SharedThings:
    def __init__(self, session: OrkgSession, contributions: Iterable[Contribution]) -> None:
        self._session = session
        self._by_path: dict[str, Shared] = {}
        self.created = 0
        self.notes: list[str] = []
        by_label: dict[tuple[str, str], Shared] = {}
        for contribution in contributions:
            for role, thing in _named_in(contribution):
                kind = _KINDS.get(role, role)
                new = Shared(kind, thing.label, thing.spellings, thing.orkg_ids, thing.conditions)
                self._by_path[thing.path] = shared = by_label.setdefault((kind, label_key(thing.label)), new)
                shared.roles.add(role)
        self.all = [by_label[key] for key in sorted(by_label)]

    def of(self, contributions: Iterable[Contribution]) -> list[Shared]:
        named = (thing for contribution in contributions for _, thing in _named_in(contribution))
        return list(dict.fromkeys(self._by_path[thing.path] for thing in named))

    def id_of(self, thing: OrkgThing | None) -> str | None:
        return self._by_path[thing.path].id if thing and thing.path in self._by_path else None

    def key_of(self, thing: OrkgThing | None) -> str:
        """How the thing reads on the server's boards."""
        shared = self._by_path.get(thing.path) if thing else None
        return label_key((shared and shared.label_there) or (thing and thing.label))

    def choose(self, ids: Mapping[str, str]) -> None:
        """Takes the user's word on which of the server's things a name stands for."""
        for name, identity in ids.items():
            named = [s for s in self.all if label_key(name) in map(label_key, (s.label, *s.spellings))]
            if not named and label_key(name) not in OWN_PREDICATES:
                raise not_found("name in this upload", name, (shared.label for shared in self.all))
            for shared in named:
                self._take(shared, identity.strip())
            if named and not any(shared.id == identity.strip() for shared in named):
                raise UsageError(f"--id {name}={identity}: {self._lacking(named[0], identity)}")

    def look_up(self, shared: Shared) -> None:
        """By the user's links, and then by its names."""
        for identity in shared.linked:
            if not (shared.id or self._take(shared, identity)):
                self.notes.append(
                    f"The link of {shared.label} is not used: {self._lacking(shared, identity)}"
                )
        if not shared.id and (there := self._search(shared)):
            shared.id, shared.label_there = there["id"], there["label"]

    def check_apart(self) -> None:
        """Ids that the user chose must not put results under different conditions on one board."""
        first: dict[str, Shared] = {}
        for shared in self.all:
            if shared.id and first.setdefault(shared.id, shared).conditions != shared.conditions:
                raise UsageError(
                    f"{first[shared.id].label} and {shared.label} would share the board of {shared.id},"
                    " though their conditions differ. Give one of them another --id."
                )

    def ids_for(self, contributions: list[Contribution]) -> dict[str, str]:
        """Creates what they name and the server lacks."""
        named = (thing.path for contribution in contributions for _, thing in _named_in(contribution))
        return {path: self._by_path[path].id or self._create(self._by_path[path]) for path in named}

    def _take(self, shared: Shared, identity: str) -> bool:
        there = self._session.get(f"{shared.endpoint}/{quote(identity, safe='')}")
        if not (there and _fits(shared, there)):
            return False
        shared.id, shared.label_there = there["id"], there["label"]
        return True

    def _lacking(self, shared: Shared, identity: str) -> str:
        needed = f"resource of the class {shared.classes[0]}" if shared.classes else PREDICATE
        return f"{self._session.host} has no {needed} with the id {identity}."

    def _search(self, shared: Shared) -> dict[str, Any] | None:
        for label in dict.fromkeys(map(label_key, (shared.label, *shared.spellings))):
            for include in [{"include": name} for name in shared.classes] or [{}]:
                written = next(name for name in (shared.label, *shared.spellings) if label_key(name) == label)
                query: dict[str, Any] = {"q": written, "exact": "true", "sort": "created_at,asc", **include}
                hits = self._session.find(shared.endpoint, **query)
                if found := oldest(hit for hit in hits if label_key(hit.get("label")) == label):
                    return found
        return None

    def _create(self, shared: Shared) -> str:
        body: dict[str, Any] = {"label": shared.label}
        if shared.kind != PREDICATE:
            body["classes"] = sorted(CLASSES[role].id for role in shared.roles)
        there = self._search(shared) if shared.may_exist else None
        try:
            shared.id = there["id"] if there else self._session.create(shared.endpoint, body)
        except OrkgError as error:
            shared.may_exist |= error.is_uncertain
            if not (error.is_uncertain and (there := self._search(shared))):
                raise
            shared.id = there["id"]
        self.created += 1
        return shared.id


def oldest(hits: Iterable[dict[str, Any]]) -> dict[str, Any] | None:
    def age(hit: dict[str, Any]) -> float:
        try:
            return datetime.fromisoformat(hit["created_at"]).timestamp()
        except (KeyError, TypeError, ValueError):
            return float("inf")

    return min(hits, key=age, default=None)


def check_vocabulary(session: OrkgSession, research_field: Field) -> None:
    paths = [f"classes/{CLASSES[role].id}" for role in _BOARD_CLASSES]
    paths += [f"predicates/{PREDICATES[role].id}" for role in _BOARD_PREDICATES]
    missing = [path for path in paths if session.get(f"/api/{path}") is None]
    if missing == paths:
        raise OrkgError(f"{session.host} doesn't answer as ORKG's API does. Check --host.")
    if missing:
        raise OrkgError(
            f"{session.host} lacks ids that ORKG's boards need: {', '.join(missing)}."
            " Its administrator must create them with those ids."
        )
    if research_field.id not in FIELDS:  # the listed ones come with every ORKG
        there = session.get(f"/api/resources/{research_field.id}") or {}
        if CLASSES["field"].id not in there.get("classes", ()):
            raise UsageError(f"{session.host} has no research field {research_field.id}.")


def _fits(shared: Shared, there: dict[str, Any]) -> bool:
    return not shared.classes or not set(shared.classes).isdisjoint(there.get("classes", ()))


def _named_in(contribution: Contribution) -> Iterator[tuple[str, OrkgThing]]:
    yield from contribution.things()
    if contribution.type in TYPE_NAMES:
        yield PREDICATE, OrkgThing(EXPERIMENT_TYPE, EXPERIMENT_TYPE)
    if any(evaluation.train for evaluation in contribution.evaluations):
        yield PREDICATE, OrkgThing(TRAINED_ON, TRAINED_ON)
