"""The checks. The queries under queries/audit find the suspects; here each gets its reason and its remedy."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from metalead_kg.curate.audit.disagreements import disagreements
from metalead_kg.curate.audit.entries import EXCLUDE, correction, names_command, results_naming
from metalead_kg.curate.audit.findings import Findings, finding, place_of
from metalead_kg.curate.audit.near_names import near_names
from metalead_kg.curate.audit.split_families import split_families
from metalead_kg.errors import not_found
from metalead_kg.graph import scales
from metalead_kg.model.text import counted
from metalead_kg.query import listings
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
            f"{counted(row['results'], 'score')} ({_range(row)}) not ranked: {scales.DOUBT}.",
            scales.REMEDY,
            correction(row["ids"], "set: {scale: fraction}", "The paper prints fractions here."),
            row,
        )
    if not view.exact:
        yield from _conversions(view)


def _doubts(view: View) -> Iterator[Row]:
    """One finding for each paper, source and reason. Doubts about scales have their own check."""
    groups = defaultdict(list)
    for row in listings.doubts(view):
        if row["reason"] != scales.DOUBT:
            groups[row["paper"], row["source"], row["reason"], row["remedy"]].append(row["id"])
    for (paper, source, reason, remedy), ids in groups.items():
        yield finding(
            f"{paper or 'paper unknown'} in {source}",
            f"{counted(len(ids), 'result')} not ranked: {reason.removesuffix('.')}.",
            remedy,
            correction(ids, "set: {doubt: null}", "Checked in the paper."),
            {"paper": paper, "ids": ids},
        )


def _conversions(view: View) -> Iterator[Row]:
    """One finding a source, since some sources write all of their scores as fractions."""
    ids = defaultdict(list)
    for result in view.select("converted-results"):
        ids[result["source"]].append(result["id"])
    for source, group in groupby(catalogue_answer(view, "converted-scores"), lambda row: row["source"]):
        rows = list(group)
        only = rows[0]["paper"] if len(rows) == 1 else None
        whose = only or counted(len(rows), "paper")
        span = {"least": min(row["least"] for row in rows), "most": max(row["most"] for row in rows)}
        yield finding(
            f"source {source}",
            f"{counted(sum(row['results'] for row in rows), 'score')} of {whose} ({_range(span)}) taken for"
            " fractions and multiplied by 100. `metalead-kg query converted-scores` lists the papers.",
            "None, if they are fractions. If not, set their `scale` to percent with `metalead-kg corrections`.",
            correction(ids[source], "set: {scale: percent}", "These are small percentages."),
            {"paper": only, "ids": ids[source]},
        )


def _directions(view: View) -> Iterator[Row]:
    rows = catalogue_answer(view, "assumed-directions")
    ids = results_naming(view, "metric", (row["metric"] for row in rows))
    for row in rows:
        way, above, below = row["direction"], row["above"], row["below"]
        compared = counted(above + below, "comparison")
        hint = (
            f" Proposed results are above the baselines in {above:,} of {compared}." if above or below else ""
        )
        likely = way if above == below else "higher" if above > below else "lower"
        command = names_command("direction", row["metric"], likely)
        yield finding(
            f"metric {row['metric']}",
            f"That {way} is better is a guess, and it ranks {counted(row['results'], 'result')}.{hint}",
            f"If {likely} is better: {command}",
            command,
            row | {"ids": ids[row["metric"]]},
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
            correction(row["ids"], EXCLUDE, "Its metric can't have this score."),
            row,
        )


def _baselines(view: View) -> Iterator[Row]:
    for row in catalogue_answer(view, "baselines-on-top"):
        name = f" ({row['method']})" if row["method"] else ""
        yield finding(
            place_of(row),
            f"The baseline {row['score']}{name} beats the board's best proposed result, {row['best_proposed']}.",
            "If it is an oracle, of another board or the paper's own method, use `metalead-kg corrections`.",
            correction(row["ids"], EXCLUDE, "It is no comparable baseline."),
            row,
        )


def _range(row: Row) -> str:
    return str(row["least"]) if row["least"] == row["most"] else f"{row['least']} to {row['most']}"


CHECKS: dict[str, Callable[[View], Iterable[Row]]] = {
    "mixed-scales": _scales,
    "in-doubt": _doubts,
    "near-duplicate-names": near_names,
    "doubtful-cross-domain": split_families,
    "assumed-direction": _directions,
    "out-of-range": _ranges,
    "baseline-on-top": _baselines,
    "sources-disagree": disagreements,
}
