"""A ranking's rows: what the sources say of each of its lines."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable

from metalead_kg.query.lines import Claim
from metalead_kg.query.view import View
from metalead_kg.show.formats import Row

EVIDENCE = ("page", "table", "row", "column")
_REPORT_KEYS = ("result", "source", "paper", "paper_iri", "title", *EVIDENCE)
AT_ONCE = 1000


class Reports:
    """Reads just these results."""

    def __init__(self, view: View, results: Iterable[str]) -> None:
        self._exact = view.exact
        wanted = sorted(set(results))
        self._by_iri = {
            row["result"]: row
            for start in range(0, len(wanted), AT_ONCE)
            for row in view.select("result-details", result=wanted[start : start + AT_ONCE])
        }

    def row(self, claim: Claim, quotations: Collection[Claim] = ()) -> Row:
        """The report that says most stands for the result, and the others fill in what it lacks."""
        own = sorted((self._by_iri[result] for result in claim.reports), key=_sparseness)
        named = min(own, key=lambda report: report["method_iri"] != claim.entry.method)
        quoting = [self._by_iri[result] for quotation in quotations for result in sorted(quotation.reports)]
        papers = {report["paper_iri"]: report["paper"] for report in quoting}
        return own[0] | {
            "printed": max((report["printed"] for report in own), key=len),
            "method": named["method_as_written" if self._exact else "method"],
            "method_as_written": named["method_as_written"],
            "method_iri": named["method_iri"],
            "experiment_type": claim.entry.kind,
            "converted": own[0]["score"] != own[0]["written_score"],
            "sources": sorted({report["source"] for report in (*own, *quoting)}),
            "also_reported_by": [name for paper, name in papers.items() if paper != claim.entry.paper],
            "reports": [{key: report[key] for key in _REPORT_KEYS} for report in (*own, *quoting)],
            "notes": "; ".join(dict.fromkeys(report["notes"] for report in own if report["notes"])) or None,
            "other_fields": json.loads(own[0]["other_fields"] or "{}"),
            "is_fraction": any(report["is_fraction"] for report in own),
        }


def note_differences(rows: list[Row]) -> None:
    """Adds to the notes each kept field, such as a seed, in which one system's rows differ."""
    values = defaultdict(set)
    for row in rows:
        for field, value in row["other_fields"].items() if row["method"] else ():
            values[row["paper_iri"], row["method"], row["board"], *row["sources"], field].add(str(value))
    differing = {key[-1] for key, found in values.items() if len(found) > 1}
    for row in rows:
        said = [f"{field}: {value}" for field, value in row["other_fields"].items() if field in differing]
        row["notes"] = "; ".join(filter(None, (*said, row["notes"]))) or None


def _sparseness(report: Row) -> tuple[int, bool, str]:
    return sum(report[key] is None for key in EVIDENCE), not report["method"], report["result"]
