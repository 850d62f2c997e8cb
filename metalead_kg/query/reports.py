"""What the sources say of a board's results: which of their reports are one result, and its method and notes."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from metalead_kg.names.keys import name_key
from metalead_kg.show.formats import Row


def same_results(reports: Iterable[Row]) -> Iterator[list[Row]]:
    """The reports of each result, each with a `claim`, a `source` and a `method`.

    Claim keys tell how many results tie, but pair the ties of two sources blindly. Here equal names pair first.
    """
    ties = defaultdict(list)
    for report in reports:
        ties[_tie(report)].append(report)
    for tied in ties.values():
        results: list[list[Row]] = [[] for _ in {report["claim"] for report in tied}]
        for _, own in groupby(sorted(tied, key=lambda report: report["source"]), lambda r: r["source"]):
            _pair(list(own), results)
        yield from results


def attribute(rows: list[Row], reports: Iterable[Row]) -> None:
    """Gives each row of the leaderboard query the method, sources and notes of its own reports."""
    by_iri = {report["result"]: report for report in reports}
    waiting = defaultdict(list)
    for row in reversed(rows):
        waiting[_tie(by_iri[row["result"]])].append(row)
    for same in same_results(by_iri.values()):
        fullest = min(same, key=lambda report: (not report["method"], report["result"]))
        waiting[_tie(fullest)].pop().update(
            result=fullest["result"],
            printed=max((report["printed"] for report in same), key=len),
            method=_one_name(report["method"] for report in same if report["method"]),
            sources=[report["source"] for report in same],
            notes="; ".join(dict.fromkeys(report["notes"] for report in same if report["notes"])) or None,
            other_fields=json.loads(fullest["other_fields"] or "{}"),
        )


def show_conditions(rows: list[Row]) -> list[str]:
    """Finds the kept fields, such as a scale, in which one system's rows differ, and adds them to the notes."""
    values = defaultdict(set)
    for row in rows:
        for field, value in row["other_fields"].items() if row["method"] else ():
            values[row["paper_iri"], row["method"], row["train"], *row["sources"], field].add(str(value))
    conditions = sorted({key[-1] for key, found in values.items() if len(found) > 1})
    for row in rows:
        said = [f"{field}: {value}" for field, value in row["other_fields"].items() if field in conditions]
        row["notes"] = "; ".join(filter(None, (*said, row["notes"]))) or None
    return conditions


def _tie(report: Row) -> str:
    return str(report["claim"]).rpartition("#")[0]


def _pair(own: list[Row], results: list[list[Row]]) -> None:
    """Adds one source's reports, each to another result."""
    free = defaultdict(list)
    for result in reversed(results):
        free[next((name_key(report["method"]) for report in result if report["method"]), None)].append(result)
    unpaired = []
    for report in own:
        if report["method"] and (namesakes := free.get(name_key(report["method"]))):
            namesakes.pop().append(report)
        else:
            unpaired.append(report)
    left = [*reversed(free.pop(None, [])), *(result for named in free.values() for result in named)]
    for report, result in zip(sorted(unpaired, key=lambda report: not report["method"]), left, strict=False):
        result.append(report)


def _one_name(names: Iterable[str]) -> str | None:
    """Sources that name a result's method differently are all quoted, unless one name only adds to another."""
    kept: list[str] = []
    for name in sorted(names, key=lambda name: (-len(name), name)):
        if not any(name_key(name) in name_key(longer) for longer in kept):
            kept.append(name)
    return " / ".join(sorted(kept)) or None
