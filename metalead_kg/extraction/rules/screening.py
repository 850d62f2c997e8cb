"""Telling results from other numbers: statistics, sizes, speeds, settings, changes, human scores."""

import re
from functools import cached_property

from metalead_kg.extraction.outcome import Place, places
from metalead_kg.extraction.phrases import words
from metalead_kg.extraction.rules.axes import Axes
from metalead_kg.extraction.rules.clues import Clues
from metalead_kg.extraction.rules.quantities import (
    DIFFERENCE,
    SETTING,
    SPEED,
    SPREAD,
    any_of,
    is_summary,
    other_quantity,
)


class NoResult(Exception):
    """A number is not a result. The message says what it is."""


HUMAN, AVERAGE = "human scores", "an average of other cells"
SPEEDS, CONFUSION = "times or speeds", "a confusion matrix"

_CAN_BE_NEGATIVE = re.compile(r"Correlation|Tau|Kappa|SDR|BARTScore|COMET|BLEURT|BERTScore|ARI")
_DERIVED_ROW = re.compile(
    r"[Δ∆#]\s*(?!\d).*"
    r"|(?:\w+\.? )?(?:params?|parameters|time|speed\w*|gains?|impr(?:ov\w*)?|diff\w*|delta|std\w*)\b.*",
    re.IGNORECASE,
)
_HUMAN_SCORE = re.compile(
    r"^\W*(?:estimated |expert |avg\.? |average )?humans?\b(?![\d.-]|[ ]?eval)"
    r"|\bhuman (?:perf|agree|annot|level|upper|baseline|eval\w+ *$)|annotator",
    re.IGNORECASE,
)
_DATA = r"(?:data ?sets?|corpus|corpora)"
_KINDS_OF_TABLE = {
    HUMAN: any_of(
        r"(?:human|manual|subjective)(?: side-by-side)? (?:eval|assess|judg|rating|stud|preference)\w*",
        "user study|turkers?|inter-annotator|best-worst|likert|amazon mechanical",
        r"(?:judged|rated|scored) by(?: \w+)? (?:human\w*|raters|judges|annotators)",
    ),
    "statistics": any_of(
        rf"statistics?|stats|{_DATA} (?:summary|sizes?|overview|details|description|splits?|used)",
        rf"(?:summary|overview|comparison|description|details|sizes?) of(?: \S+){{0,2}} {_DATA}",
        r"^(?:the )?(?:number|proportion|percentage|distribution|frequency|count)s? of",
    ),
    "settings": any_of(
        r"hyper-? ?parameters?|configurations? (?:of|for|used)|notations?",
        "(?:parameter|experimental|training) settings",
    ),
    "differences": any_of(r"^(?:the )?(?:relative|absolute) (?:change|gain|improvement|drop|difference)s?"),
    CONFUSION: any_of("confusion matri(?:x|ces)"),
    "examples": any_of(
        r"^(?:an? |some )?(?:examples?|samples?|case stud\w+)|nearest neighbou?rs|most similar"
    ),
    SPEEDS: any_of(
        "speeds?|speedups?|latency|run-?time|(?:training|running|inference|decoding) times?|throughput"
    ),
}
_ALSO_RESULTS = any_of(r"results?|performances?|quality|effects?|impact|ablat\w+")
_REPORTS_RESULTS = any_of(
    r"improvements?|results?|performances?|scores?|compar\w+|ablat\w+|effects?|impact|influence",
    r"outperforms?|evaluat\w+|importance|state-of-the-art|contributions?",
)


def reports_results(caption: str) -> bool:
    return _REPORTS_RESULTS.search(caption) is not None


def is_human_evaluation(text: str) -> bool:
    return _KINDS_OF_TABLE[HUMAN].search(text) is not None


class Screen:
    """Drops columns and rows rather than tables, since one table can mix statistics and results."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._caption = axes.caption[0].clues
        self._kinds: dict[int, str | None] = {}

    def check(self, place: Place) -> None:
        """Raises `NoResult`, for all that can be told before the number's metric is known."""
        if id(place.cell) not in self._kinds:
            self._kinds[id(place.cell)] = self._by_cell(place)
        if kind := _by_number(place) or self._kinds[id(place.cell)]:
            raise NoResult(kind)

    def check_value(self, place: Place, metric: str) -> None:
        value, largest = place.number.value, self._axes.lexicon.metrics[metric].largest
        if largest is not None and abs(value) > largest:
            raise NoResult(f"too large for {metric}")
        if value < 0 and not _CAN_BE_NEGATIVE.search(metric):
            raise NoResult(DIFFERENCE)
        header = self._axes.header(place.cell).clues
        is_vague = header.text.casefold() in ("lr", "p") or (
            not header.metrics and (header.rest or not header.text)
        )
        if is_vague and all(abs(number.value) <= 1 for number in self._axes.column(place.row, place.cell)):
            beside = (number for cell in place.row.cells for number in cell.numbers if "." in number.text)
            if any(number.value > 5 for number in beside):
                raise NoResult(SETTING)

    def _by_cell(self, place: Place) -> str | None:
        in_row = (said.clues for said in self._axes.row(place.row).settings if said.source == "row")
        labels = [self._axes.header(place.cell).clues, *in_row]
        names_metric = any(set(clues.metrics) - {"AVG"} for clues in labels)
        return (
            self._by_caption(names_metric)
            or self._by_header(labels[0])
            or next(filter(None, (other_quantity(clues) for clues in labels[1:] if clues.rest)), None)
            or self._by_system(place)
            or self._by_neighbours(place, labels)
            or (None if names_metric else self._by_values(place))
        )

    def _by_caption(self, names_metric: bool) -> str | None:
        holds = self._holds
        if holds not in ("examples", "differences", CONFUSION) and (
            names_metric or (holds != HUMAN and self._caption.metrics)
        ):
            return None
        return holds and f"the table holds {holds}"

    def _by_header(self, header: Clues) -> str | None:
        kind = other_quantity(header)
        last = self._axes.said("header", header.text.rpartition("\n")[2], "label").clues
        if kind != DIFFERENCE and set(last.metrics) - {"AVG"} and not last.rest and not other_quantity(last):
            return None  # Whatever stands above a metric says where it was measured.
        if kind == SETTING and (header.metrics or re.search(r"\d", header.rest)):
            return None  # "beam 5" heads scores, and "beam" heads beam sizes
        is_system = self._axes.systems_in_columns and len(words(header.rest)) > 2
        return None if is_system and kind in (SETTING, DIFFERENCE) else kind

    def _by_system(self, place: Place) -> str | None:
        system = self._axes.row(place.row).system
        if any(_HUMAN_SCORE.search(text) for text in (system, *place.cell.header, place.row.section)):
            return "a human score"
        if len(system.split()) <= 3 and _DERIVED_ROW.fullmatch(system) and not system.startswith(("w", "no")):
            return other_quantity(Clues(system, rest=system))
        return None

    def _by_neighbours(self, place: Place, labels: list[Clues]) -> str | None:
        axes = self._axes
        if is_summary(labels[0]) and not labels[0].splits:
            beside = [axes.header(cell).clues for cell in axes.neighbours(place.row, place.cell)]
        elif any(is_summary(clues) and not clues.splits for clues in labels[1:]):
            beside = [
                said.clues
                for row in axes.table.rows
                for said in axes.row(row).settings
                if said.source == "row"
            ]
        else:
            return None
        data = {(clues.datasets, clues.tasks, clues.languages) for clues in beside} - {((), (), ())}
        return AVERAGE if len(data) > 1 or not is_summary(labels[0]) else None

    def _by_values(self, place: Place) -> str | None:
        column = self._axes.column(place.row, place.cell)
        if any("." in number.text or number.percent for number in column):
            return None
        return None if self._caption.metrics and self._is_all_whole else "a count or a setting"

    @cached_property
    def _holds(self) -> str | None:
        """What the caption's first sentence says that the table holds, if that isn't results."""
        text = self._caption.text
        kind = next((kind for kind, pattern in _KINDS_OF_TABLE.items() if pattern.search(text)), None)
        is_mixed = kind in ("statistics", "settings") or (kind == SPEEDS and self._has_column_of_speeds)
        if kind == "settings" and self._has_columns_of_scores:
            return None
        return None if is_mixed and _ALSO_RESULTS.search(text) else kind

    @property
    def _has_columns_of_scores(self) -> bool:
        """Settings are round numbers, or small."""
        numbers = [place.number for place in places(self._axes.table)]
        return 2 * sum(number.value > 10 and number.value % 1 > 0 for number in numbers) > len(numbers)

    @property
    def _has_column_of_speeds(self) -> bool:
        headers = (self._axes.header(cell).clues for _, cell in self._axes.table.cells())
        return any(other_quantity(header) == SPEED for header in headers)

    @cached_property
    def _is_all_whole(self) -> bool:
        return all("." not in place.number.text for place in places(self._axes.table))


def _by_number(place: Place) -> str | None:
    number, first = place.number, place.cell.numbers[0]
    if number.delta:
        return DIFFERENCE
    if number.bracketed and number is not first and abs(number.value) < abs(first.value) / 8:
        return SPREAD
    return "a size, a time or a factor" if number.unit else None
