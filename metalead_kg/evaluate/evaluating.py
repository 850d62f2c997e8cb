"""One evaluation from start to end: open the sides, score them, and save what the store may keep."""

from collections import Counter
from collections.abc import Iterator, Sequence

from metalead_kg.errors import StoreError, UsageError
from metalead_kg.evaluate import published, saving
from metalead_kg.evaluate.evaluation import Evaluation
from metalead_kg.evaluate.options import Options
from metalead_kg.evaluate.pairing import Gold, pair
from metalead_kg.evaluate.scoring import ScoredRun, compare, score
from metalead_kg.evaluate.sides import Side, SideName, opening_sides
from metalead_kg.evaluate.subset import chosen_papers
from metalead_kg.model.text import counted
from metalead_kg.show.formats import Row
from metalead_kg.store.base import Store


def evaluate(
    store: Store,
    run_names: Sequence[SideName],
    gold_name: SideName,
    papers: Sequence[SideName] | None,
    options: Options,
    *,
    with_published: bool,
    save: bool,
) -> Evaluation:
    if not run_names:
        raise UsageError("Name at least one run to score.")
    notes: list[str] = []
    with opening_sides(store) as sides:
        gold_side = sides.open(gold_name)
        gold = Gold(
            gold_side, options, None if papers is None else chosen_papers(papers, gold_side, sides, notes)
        )
        opened = [sides.open(name) for name in run_names]
        runs = [
            score(gold, pair(gold, side, name, options), options)
            for side, name in zip(opened, _distinct_names(opened), strict=True)
        ]
        stored = [run for run in runs if save and gold_side.is_stored and run.pairing.side.is_stored]
        described = (saving.describe(gold, run, options) for run in stored)
        unsaved = [one for one in described if not sides.store_says(one.graph, one.fingerprint)]
    if unsaved:
        try:
            saving.save(store, unsaved, sides.rules)
        except StoreError as error:
            notes.append(f"The scores are not saved in the store. {error}")
    comparisons = compare(runs, gold.papers, options)
    notes += [*gold.notes, *sides.notes(exact=options.exact), *_about_options(runs, options)]
    for run in runs:
        run.scores["notes"] = [*notes, *run.pairing.notes]
        run.scores["comparisons"] = [
            row for row in comparisons if run.pairing.name in (row["run"], row["other"])
        ]
    notes += [note for run in runs for note in run.pairing.notes]
    notes += _about_comparisons(comparisons, len(runs), len(gold.papers))
    quoted = published.published_scores() if with_published else []
    if quoted:
        notes += published.caveats(quoted, [run.scores for run in runs], options)
    return Evaluation(gold, runs, quoted, comparisons, notes)


def _distinct_names(sides: Sequence[Side]) -> Iterator[str]:
    """A file goes by its stem, unless two runs have the same."""
    stems = Counter(side.source.name for side in sides)
    seen: Counter[str] = Counter()
    for side in sides:
        name = side.source.name if stems[side.source.name] == 1 else side.given
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


def _about_options(runs: Sequence[ScoredRun], options: Options) -> Iterator[str]:
    if options.gold_tasks_only:
        yield (
            "--gold-tasks-only is on: results for tasks that a paper's gold doesn't cover are left out, which"
            " raises precision. Say so when you quote these scores."
        )
    if options.exact and any(run.scores["errors"]["spelling_only"] for run in runs):
        yield "Names are compared as written, as the paper does. --names canonical forgives spellings."


def _about_comparisons(comparisons: Sequence[Row], runs: int, papers: int) -> Iterator[str]:
    if noise := sum(not row["significant"] for row in comparisons):
        which = (
            "the difference" if len(comparisons) == 1 else f"{noise} of the {len(comparisons)} differences"
        )
        yield f"With {counted(papers, 'paper')}, {which} in tuple F1 may be noise. Don't rank runs by such a gap."
    if len(comparisons) < runs * (runs - 1) // 2:
        yield "Runs that are scored on different fields are not tested against each other."
