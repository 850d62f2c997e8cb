"""The layer of corrections: it is kept among the store's rules, and the sources' records never change."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from metalead_kg.curate.corrections.file import Correction
from metalead_kg.curate.corrections.matching import matches, paper_results
from metalead_kg.errors import InputError, NotFoundError, StoreBusyError
from metalead_kg.graph.results import Result
from metalead_kg.graph.update import updating
from metalead_kg.model.records import Record
from metalead_kg.model.text import counted, shorten
from metalead_kg.query.view import View, open_view
from metalead_kg.show.formats import Row
from metalead_kg.show.table import Table
from metalead_kg.store.base import Store

Layer = dict[str, dict[str, dict[str, Any]]]  # source -> result id -> rule
COLUMNS = ("id", "source", "paper", "task", "train", "test", "metric", "score", "change", "reason")
_STALE = "none: the source no longer has this result"


def apply_corrections(store: Store, corrections: Sequence[Correction], *, only: bool, dry_run: bool) -> Table:
    """Lays corrections over those in force, or with `only` puts them in their place, and lists the new ones."""
    with open_view(store) as view:
        new = _layer(view, corrections)
        kept = {} if only else view.catalogue.rules.corrections
        layer = {source: kept.get(source, {}) | new.get(source, {}) for source in {*kept, *new}}
        rows = [
            row for source in new for row in _rows(view, source, layer[source]) if row["id"] in new[source]
        ]
        for source in new:
            _refuse_lost_scale(view, source, layer[source])
    if not dry_run:
        with updating(store) as update:
            if (update.sources, update.rules) != (view.catalogue.sources, view.catalogue.rules):
                raise StoreBusyError("The store changed while the corrections were matched. Run this again.")
            update.rules = replace(update.rules, corrections=layer)
    return Table(COLUMNS, rows)


def list_corrections(view: View) -> Table:
    layer = view.catalogue.rules.corrections
    names = [source.name for source in view.sources if layer.get(source.name)]
    return Table(COLUMNS, (row for name in names for row in _rows(view, name, layer[name])))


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


def _layer(view: View, corrections: Sequence[Correction]) -> Layer:
    layer: Layer = {}
    places: dict[str, str] = {}
    for correction, found in zip(corrections, matches(view, corrections), strict=True):
        for source, result in found:
            if result.id in places:
                raise InputError(
                    f"{correction.place}: the result {result.id} is already corrected by {places[result.id]}."
                    " Give a result one correction."
                )
            places[result.id] = correction.place
            layer.setdefault(source, {})[result.id] = correction.rule
    return layer


def _refuse_lost_scale(view: View, name: str, rules: Mapping[str, Mapping[str, Any]]) -> None:
    """One percentage among a paper's fractions would quietly turn the others back into fractions."""
    if not any(rule.get("set", {}).keys() & {"score", "metric"} for rule in rules.values()):
        return
    source = view.catalogue.source(name)
    for (_, before), (_, after) in zip(
        paper_results(view, source, {}), paper_results(view, source, rules), strict=False
    ):
        if not any(r.correction and abs(r.record.score) > 1 and not r.excluded for r in after):
            continue
        converted = {result.id for result in before if result.converted}
        if lost := [r for r in after if r.id in converted and not r.converted and not r.correction]:
            raise InputError(
                f"The source {name} gives {lost[0].record.metric} as fractions, such as {lost[0].record.printed},"
                f" in a paper that these corrections give a percentage. {counted(len(lost), 'other result')} would"
                " lose the conversion. Write the score as a fraction."
            )


def _rows(view: View, name: str, rules: Mapping[str, Mapping[str, Any]]) -> Iterator[Row]:
    source = view.catalogue.source(name)
    stale = dict(rules)
    with view.records(source) as records:
        for _, results in paper_results(view, source, rules):
            for result in results:
                if result.original and (rule := stale.pop(result.id, None)):
                    paper = records.paper(result.mention)
                    yield {
                        **result.original.model_dump(),
                        "id": result.id,
                        "source": name,
                        "paper": paper and paper.key,
                        "change": _change(result),
                        "reason": rule["reason"],
                    }
    for identity, rule in sorted(stale.items()):
        yield {"id": identity, "source": name, "change": _STALE, "reason": rule["reason"]}


def _change(result: Result) -> str:
    assert result.correction and result.original
    if result.excluded:
        return "excluded"

    def shown(record: Record, field: str) -> str:
        # A score is shown as printed, since a percent sign or an uncertainty may be all that changes.
        return getattr(record, "printed" if field == "score" else field) or "unknown"

    fields = result.correction["set"].keys() - {"printed", "uncertainty"}
    return "; ".join(
        f"{field}: {shown(result.original, field)} → {shown(result.record, field)}"
        for field in sorted(fields)
    )
