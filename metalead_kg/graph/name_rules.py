"""Edits the user's aliases, directions and links. Everything stored is folded again in the same write."""

from collections.abc import Iterable
from dataclasses import replace

from metalead_kg.errors import UsageError, not_found
from metalead_kg.graph.update import updating
from metalead_kg.model.things import Direction, Kind
from metalead_kg.names.folding import Names, alias_key
from metalead_kg.names.links import NameLink, checked_iri, checked_kind, checked_name, links_of, with_links
from metalead_kg.store.base import Store


def set_alias(store: Store, kind: Kind, name: str, target: str | None) -> None:
    """Makes `name` stand for `target`; None takes the alias away."""
    kind = checked_kind(kind)
    name, target = checked_name(kind, name), None if target is None else checked_name(kind, target)
    with updating(store) as update:
        old = update.rules.aliases.get(kind, {})
        table = {
            other: value for other, value in old.items() if alias_key(kind, other) != alias_key(kind, name)
        }
        if target is None and table == old:
            raise not_found(f"{kind} alias", name, old)
        if target is not None:
            _refuse_circle(kind, name, target, table)
            table[name] = target
        aliases = {k: v for k, v in {**update.rules.aliases, kind: table}.items() if v}
        update.rules = replace(update.rules, aliases=aliases)


def set_direction(store: Store, metric: str, direction: Direction | None) -> None:
    """None takes the user's direction away, so that the built-in or the assumed one holds again."""
    if direction not in ("higher", "lower", None):
        raise UsageError(f"A direction is 'higher' or 'lower', not {direction!r}.")
    metric = checked_name("metric", metric)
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


def add_links(store: Store, links: Iterable[NameLink]) -> int:
    """Says how many are new."""
    with updating(store) as update:
        names, kept = Names(update.rules), dict.fromkeys(links_of(update.rules))
        distinct: dict[tuple[str, str, str], NameLink] = {}
        for link in (*kept, *links):
            distinct.setdefault((link.kind, names.thing(link.kind, link.name).id, link.iri), link)
        new = [link for link in distinct.values() if link not in kept]
        update.rules = with_links(update.rules, [*kept, *new])
    return len(new)


def remove_links(store: Store, kind: Kind, name: str, iri: str | None) -> int:
    kind, iri = checked_kind(kind), None if iri is None else checked_iri(iri)
    with updating(store) as update:
        names, links = Names(update.rules), links_of(update.rules)
        of_kind = [link for link in links if link.kind == kind]
        named = [link for link in of_kind if names.thing(kind, link.name).id == names.thing(kind, name).id]
        if not named:
            raise not_found(f"linked {kind}", name, (link.name for link in of_kind))
        gone = {link for link in named if iri in (None, link.iri)}
        if iri and not gone:
            raise not_found(f"link of '{name}'", iri, (link.iri for link in named))
        update.rules = with_links(update.rules, [link for link in links if link not in gone])
    return len(gone)


def _refuse_circle(kind: Kind, name: str, target: str, table: dict[str, str]) -> None:
    """An alias between two spellings of one name is no circle: it chooses the label."""
    steps = {alias_key(kind, other): alias_key(kind, value) for other, value in table.items()}
    key = alias_key(kind, target)
    for _ in steps:
        if key in steps and (key := steps[key]) == alias_key(kind, name):
            raise UsageError(f"'{target}' already stands for '{name}'. Remove that alias first.")
