"""Edits the user's aliases and directions. Everything stored is folded again in the same write."""

from dataclasses import replace

from metalead_kg.errors import UsageError, not_found
from metalead_kg.graph.update import updating
from metalead_kg.model.text import tidy
from metalead_kg.model.things import Direction, Kind
from metalead_kg.names.folding import Names, alias_key
from metalead_kg.store.base import Store

KINDS: tuple[Kind, ...] = ("task", "dataset", "metric")


def set_alias(store: Store, kind: Kind, name: str, target: str | None) -> None:
    """Makes `name` stand for `target`; None takes the alias away."""
    if kind not in KINDS:
        raise UsageError(f"An alias is for a task, a dataset or a metric, not for {kind!r}.")
    name = _name(name)
    with updating(store) as update:
        old = update.rules.aliases.get(kind, {})
        table = {
            other: value for other, value in old.items() if alias_key(kind, other) != alias_key(kind, name)
        }
        if target is None and table == old:
            raise not_found(f"{kind} alias", name, old)
        if target is not None:
            _refuse_circle(kind, name, _name(target), table)
            table[name] = _name(target)
        aliases = {k: v for k, v in {**update.rules.aliases, kind: table}.items() if v}
        update.rules = replace(update.rules, aliases=aliases)


def set_direction(store: Store, metric: str, direction: Direction | None) -> None:
    """None takes the user's direction away, so that the built-in or the assumed one holds again."""
    if direction not in ("higher", "lower", None):
        raise UsageError(f"A direction is 'higher' or 'lower', not {direction!r}.")
    metric = _name(metric)
    with updating(store) as update:
        names, old = Names(update.rules), update.rules.directions
        table = {
            other: way for other, way in old.items() if names.metric(other).id != names.metric(metric).id
        }
        if direction:
            table[metric] = direction
        elif table == old:
            raise not_found("direction of yours", metric, old)
        update.rules = replace(update.rules, directions=table)


def _name(text: str) -> str:
    if not tidy(text):
        raise UsageError("A name can't be empty.")
    return tidy(text)


def _refuse_circle(kind: Kind, name: str, target: str, table: dict[str, str]) -> None:
    """An alias between two spellings of one name is no circle: it chooses the label."""
    steps = {alias_key(kind, other): alias_key(kind, value) for other, value in table.items()}
    key = alias_key(kind, target)
    for _ in steps:
        if key in steps and (key := steps[key]) == alias_key(kind, name):
            raise UsageError(f"'{target}' already stands for '{name}'. Remove that alias first.")
