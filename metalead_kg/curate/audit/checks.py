"""The checks. The queries under queries/audit find the suspects; here each gets its reason and its remedy."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from metalead_kg.curate.audit.disagreements import disagreements
from metalead_kg.curate.audit.findings import Findings, finding, place_of
from metalead_kg.curate.audit.near_names import near_names
from metalead_kg.curate.audit.split_families import split_families
from metalead_kg.errors import not_found
from metalead_kg.model.text import counted
from metalead_kg.query.queries import catalogue_answer
from metalead_kg.query.view import View
from metalead_kg.show.formats import Row


def audit(view: View, checks: Iterable[str] = ()) -> Findings:
    chosen = set(checks) or CHECKS.keys()
    for name in sorted(chosen - CHECKS.keys()):
        raise not_found("check", name, CHECKS)
    return Findings(
        {"check": name, **found} for name, check in CHECKS.items() if name in chosen for found in check(view)
    )


def _scales(view: View) -> Iterator[Row]:
    for row in catalogue_answer(view, "mixed-scales"):
        yield finding(
            place_of(row),
            f"{counted(row['results'], 'score')} ({_range(row)}) on a board that reaches {row['top']}."
            " A fraction among percentages ranks as written.",
            "If it is a fraction, set its score as a percentage with `metalead-kg corrections`.",
            row,
        )
    if not view.exact:
        yield from _conversions(view)


def _conversions(view: View) -> Iterator[Row]:
    """One finding a source, since some sources write all of their scores as fractions."""
    for source, group in groupby(catalogue_answer(view, "converted-scores"), lambda row: row["source"]):
        rows = list(group)
        only = rows[0]["paper"] if len(rows) == 1 else None
        whose = only or counted(len(rows), "paper")
        span = {"least": min(row["least"] for row in rows), "most": max(row["most"] for row in rows)}
        yield finding(
            f"source {source}",
            f"{counted(sum(row['results'] for row in rows), 'score')} of {whose} ({_range(span)}) taken for"
            " fractions and multiplied by 100. `metalead-kg query converted-scores` lists the papers.",
            "None, if they are fractions. If not, set one with a percent sign (score: 0.8%) in a correction.",
            {"paper": only},
        )


def _directions(view: View) -> Iterator[Row]:
    for row in catalogue_answer(view, "assumed-directions"):
        way, above, below = row["direction"], row["above"], row["below"]
        compared = counted(above + below, "comparison")
        hint = (
            f" Proposed results are above the baselines in {above:,} of {compared}." if above or below else ""
        )
        likely = way if above == below else "higher" if above > below else "lower"
        yield finding(
            f"metric {row['metric']}",
            f"That {way} is better is a guess, and it ranks {counted(row['results'], 'result')}.{hint}",
            f"If {likely} is better: metalead-kg names direction {shlex.quote(row['metric'])} {likely}",
            row,
        )


def _ranges(view: View) -> Iterator[Row]:
    for row in catalogue_answer(view, "out-of-range"):
        bounds = (
            f"at least {row['least']}" if row["most"] is None else f"from {row['least']} to {row['most']}"
        )
        yield finding(
            place_of(row),
            f"The score is {row['score']}, and {row['metric']} is {bounds}.",
            "Look it up in the paper; set its score or metric, or exclude it, with `metalead-kg corrections`.",
            row,
        )


def _baselines(view: View) -> Iterator[Row]:
    for row in catalogue_answer(view, "baselines-on-top"):
        name = f" ({row['method']})" if row["method"] else ""
        yield finding(
            place_of(row),
            f"The baseline {row['score']}{name} beats the board's best proposed result, {row['best_proposed']}.",
            "If it is an oracle, of another board or the paper's own method, use `metalead-kg corrections`.",
            row,
        )


def _range(row: Row) -> str:
    return str(row["least"]) if row["least"] == row["most"] else f"{row['least']} to {row['most']}"


CHECKS: dict[str, Callable[[View], Iterable[Row]]] = {
    "mixed-scales": _scales,
    "near-duplicate-names": near_names,
    "doubtful-cross-domain": split_families,
    "assumed-direction": _directions,
    "out-of-range": _ranges,
    "baseline-on-top": _baselines,
    "sources-disagree": disagreements,
}
