"""The layer of corrections: it is kept among the store's rules, and the sources' records never change."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from metalead_kg.curate.corrections.file import Correction
from metalead_kg.curate.corrections.matching import Match, home_of, matches, results_with_ids
from metalead_kg.errors import InputError, NotFoundError, StoreBusyError
from metalead_kg.graph.carrying import added_id
from metalead_kg.graph.corrections import Rule, with_part
from metalead_kg.graph.update import updating
from metalead_kg.model.records import Record
from metalead_kg.model.text import shorten
from metalead_kg.names.conditions import conditions_text, fold_conditions
from metalead_kg.query.view import SourceNames, View, open_view
from metalead_kg.show.formats import Row
from metalead_kg.show.table import Table
from metalead_kg.store.base import Store

Layer = dict[str, dict[str, Rule]]  # source -> result id -> rule
COLUMNS = (
    *("id", "source", "paper", "task", "train", "test", "metric", "score", "change", "reason"),
    *("method", "conditions", "page", "table", "row", "column"),
)
_STALE = "none: the source no longer has this result"
_NOT_NEEDED = "none: the source now has this result, or no longer has its paper"


def apply_corrections(
    store: Store, corrections: Sequence[Correction], sources: SourceNames, *, only: bool, dry_run: bool
) -> Table:
    """Lays corrections over those in force, or with `only` puts them in their place, and lists the new ones."""
    with open_view(store, sources) as view:
        cleared = {source.name for source in view.sources} if only else ()
        layer = {
            name: dict(rules)
            for name, rules in view.catalogue.rules.corrections.items()
            if name not in cleared
        }
        rows = list(_lay(view, corrections, layer))
    if not dry_run:
        with updating(store) as update:
            if (update.sources, update.rules) != (view.catalogue.sources, view.catalogue.rules):
                raise StoreBusyError("The store changed while the corrections were matched. Run this again.")
            update.rules = replace(update.rules, corrections=layer)
    return Table(COLUMNS, rows)


def list_corrections(view: View) -> Table:
    return Table(COLUMNS, (row for source in view.sources for row in _listed(view, source.name)))


def remove_corrections(store: Store, ids: Collection[str] | None) -> int:
    with updating(store) as update:
        layer = update.rules.corrections
        known = {identity for rules in layer.values() for identity in rules}
        gone = known if ids is None else {identity.rpartition("/")[2] for identity in ids}
        if unknown := gone - known:
            raise NotFoundError(
                f"No correction is for the id '{shorten(min(unknown))}'. `metalead-kg corrections list` has the ids."
            )
        kept = {
            source: {i: rule for i, rule in rules.items() if i not in gone} for source, rules in layer.items()
        }
        update.rules = replace(update.rules, corrections={s: rules for s, rules in kept.items() if rules})
    return len(gone)


def _lay(view: View, corrections: Sequence[Correction], layer: Layer) -> Iterator[Row]:
    """Adds the corrections to the layer, and gives a row for each result."""
    entries: dict[tuple[str, str | None], str] = {}

    def claim(correction: Correction, identity: str, chosen_by: str | None) -> None:
        if (earlier := entries.setdefault((identity, chosen_by), correction.entry)) != correction.entry:
            raise InputError(
                f"{correction.entry}: the result {identity} is already corrected by {earlier}."
                " Make one entry of the two."
            )

    corrected: dict[str, Match] = {}
    changing = [correction for correction in corrections if not correction.added]
    for correction, found in zip(changing, matches(view, changing), strict=True):
        part = correction.part
        for match in found:
            identity, rules = match.result.id, layer.setdefault(match.source, {})
            claim(correction, identity, part.get("chosen_by"))
            rules[identity] = with_part(rules.get(identity), part, match.result.record)
            corrected[identity] = match
    for identity, (source, paper, result) in corrected.items():
        yield _row(identity, source, paper, result.record, layer[source][identity])
    for correction in corrections:
        if record := correction.added:
            source, paper = home_of(view, correction, record, layer)
            claim(correction, identity := added_id(source, paper, record), None)
            written = record.model_dump(mode="json", exclude_defaults=True)
            rule = {"reason": correction.reason, "add": written, "paper": paper}
            layer.setdefault(source, {})[identity] = rule
            yield _row(identity, source, paper, record, rule)


def _listed(view: View, source: str) -> Iterator[Row]:
    rules = dict(view.catalogue.rules.corrections.get(source, {}))
    in_force = [identity for identity, rule in rules.items() if not rule.keys() & {"add", "anchor"}]
    for _, paper, result in results_with_ids(view, source, in_force):
        yield _row(result.id, source, paper, result.record, rules.pop(result.id))
    for identity, rule in sorted(rules.items(), key=lambda item: ("add" not in item[1], item[0])):
        if "add" in rule:
            yield _row(identity, source, rule["paper"], Record.model_validate(rule["add"]), rule)
        elif anchor := rule.get("anchor"):
            record = Record.model_validate(anchor.get("record") or anchor["added"])
            row = _row(identity, source, anchor["paper"] and anchor["paper"]["key"], record, rule)
            yield row | {"change": _STALE if "record" in anchor else _NOT_NEEDED}
        else:
            yield {"id": identity, "source": source, "change": _STALE, "reason": rule["reason"]}


def _row(identity: str, source: str, paper: str | None, written: Record, rule: Rule) -> Row:
    return {
        **written.model_dump(),
        **(
            written.evidence.model_dump(include={"page", "table", "row", "column"})
            if written.evidence
            else {}
        ),
        "id": identity,
        "source": source,
        "paper": paper,
        "change": _change(written, rule),
        "reason": rule["reason"],
    }


def _change(written: Record, rule: Rule) -> str:
    if "set" not in rule:
        return "excluded" if rule.get("exclude") else "added"
    corrected = Record.model_validate(written.model_dump() | rule["set"])

    def shown(record: Record, field: str) -> str:
        if field == "conditions":
            return conditions_text(fold_conditions(record.conditions)) or "none"
        # A score is shown as printed, since a percent sign or an uncertainty may be all that changes.
        value = getattr(record, "printed" if field == "score" else field)
        return value or ("none" if field == "doubt" else "unknown")

    fields = sorted(rule["set"].keys() - {"printed", "uncertainty"})
    return "; ".join(f"{field}: {shown(written, field)} → {shown(corrected, field)}" for field in fields)
