"""How well the labels that the models gave agree with the training set's. Figures are means over papers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mean
from typing import NamedTuple

from metalead_kg.extraction.labels.records import EVEN_ODDS
from metalead_kg.model.labels import Meaning
from training.judging import is_labelled, is_optional, is_same
from training.papers import Paper
from training.targets import faults_at

SURE = 0.9


class Judged(NamedTuple):
    given: Meaning
    truth: Meaning
    faults: list[str]
    table: int

    @property
    def confidence(self) -> float:
        given = self.given
        is_whole = given.test and given.metric and not given.skip
        return 0 if not is_whole else 1 if given.confidence is None else given.confidence


def judged(paper: Paper) -> Iterator[Judged]:
    """The numbers outside the appendix, as only those are extracted by default."""
    for index, table in enumerate(paper.study.tables):
        for spot, (finding, truth) in enumerate(zip(table.findings, paper.truth[table], strict=True)):
            is_open = is_optional(truth) or table.places[spot].number.delta or table.table.appendix
            if is_labelled(truth) and not is_open:
                yield Judged(finding.meaning, truth, faults_at(paper, table, spot, finding.meaning), index)


def figures_of(numbers: Sequence[Judged]) -> dict[str, float | None]:
    wanted = [each for each in numbers if not each.truth.skip]
    given = [each for each in numbers if each.confidence >= EVEN_ODDS]
    both = [each for each in given if not each.truth.skip]
    right = sum(not each.faults for each in given)
    rivals: dict[object, Counter[object]] = defaultdict(Counter)
    for each in both:
        rivals[each.table, _board(each.truth)][_board(each.given)] += 1
    return {
        "precision": right / len(given) if given else None,
        "recall": right / len(wanted),
        "f1": 2 * right / (len(given) + len(wanted)),
        "sure precision": _share(not each.faults for each in given if each.confidence >= SURE),
        "own or other": _share((e.given.type == "baseline") == (e.truth.type == "baseline") for e in both),
        "together": sum(max(boards.values()) for boards in rivals.values()) / len(both) if both else None,
        "type": _share(each.given.type == each.truth.type for each in both),
        "task": _share(is_same("task", each.given.task, each.truth.task) for each in both),
        "train": _share(each.given.train[:4] == each.truth.train[:4] for each in both),
        "split": _share((each.given.split == "dev") == (each.truth.split == "dev") for each in both),
        **{
            f"{field} alone": _share(field not in each.faults for each in wanted if not each.given.skip)
            for field in ("dataset", "metric", "system", "conditions")
        },
        "result alone": _share("result" not in each.faults for each in numbers),
    }


def in_comparisons(numbers: Sequence[Judged]) -> list[Judged]:
    """Those of the tables that set at least three baselines side by side, which is where boards come from."""
    baselines = Counter(
        table for table, _ in {(e.table, e.truth.system) for e in numbers if e.truth.type == "baseline"}
    )
    return [each for each in numbers if baselines[each.table] >= 3]


def report(papers: Iterable[Paper]) -> Iterator[str]:
    everything = (list(judged(paper)) for paper in papers if not paper.is_invented)
    by_paper = [numbers for numbers in everything if any(each.truth.test for each in numbers)]
    groups = [[*map(figures_of, by_paper)], [*map(figures_of, filter(None, map(in_comparisons, by_paper)))]]
    yield f"{'':18}{'all tables':>12}{'comparisons':>12}"
    yield f"{'papers':18}" + "".join(f"{len(rows):12}" for rows in groups)
    for name in groups[0][0]:
        means = (mean(value for row in rows if (value := row[name]) is not None) for rows in groups)
        yield f"{name:18}" + "".join(f"{100 * value:12.1f}" for value in means)
    bins: dict[int, list[bool]] = defaultdict(list)
    for each in (each for numbers in by_paper for each in numbers if 0 < each.confidence < 1):
        bins[int(each.confidence * 10)].append(not each.faults)
    if bins:
        yield "right, by confidence: " + "  ".join(f"0.{k}x {100 * mean(bins[k]):.0f}%" for k in sorted(bins))


def _board(meaning: Meaning) -> object:
    return meaning._replace(
        system="", type="", confidence=None, train="", split=meaning.split.replace("test", "")
    )


def _share(truths: Iterable[bool]) -> float | None:
    values = list(truths)
    return sum(values) / len(values) if values else None
