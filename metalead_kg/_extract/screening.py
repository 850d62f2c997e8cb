"""Telling results from other numbers: statistics, sizes, speeds, settings, changes, human scores."""

import re
from functools import cached_property

from metalead_kg._extract.axes import Axes
from metalead_kg._extract.clues import Clues
from metalead_kg._extract.outcome import Place, places
from metalead_kg._extract.phrases import words


class NoResult(Exception):
    """A number is not a result. The message says what it is."""


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])(?:{'|'.join(patterns)})(?![^\W\d_])", re.IGNORECASE)


COST, SPEED, DIFFERENCE = "a size or a cost", "a time or a speed", "a difference"
SPREAD, COUNT, SETTING = "a spread or a test of significance", "a count or a statistic", "a setting"
HUMAN, AVERAGE = "human scores", "an average of other cells"

_SIGNS = {
    DIFFERENCE: re.compile(r"[Δ∆△δ]"),
    COUNT: re.compile(r"#|\|\w+\||\bNo\."),
    COST: re.compile(r"\((?:[MKGB]|[MG]B)\b"),
    SPEED: re.compile(r"\((?:h|s|min)\)|(?:^|\n)h$"),
}
_WORDS = {
    COST: _any_of(
        r"\w*params?|parameters?|size|[gmt]?flops?|[gm]?macs?|m?adds|memory|mem|[gm]b|cost|[gt]pus?"
    ),
    SPEED: _any_of(
        r"time|runtime|speed\w*|latency|throughput|fps|[wt]ps|rtf|\w+ ?/ ?s(?:ec)?",
        "secs?|seconds|ms|hours?|hrs?|days?|minutes",
    ),
    DIFFERENCE: _any_of(
        r"delta|diff|difference|gains?|improv\w*|impr|imp|reduction|drop|gap|relative|rel",
        "change|increase|decrease",
    ),
    SPREAD: _any_of(r"std\w*|sd|s\.d|stdev|deviation|variance|var|p-value|σ|ci"),
    COUNT: _any_of(
        r"number|num|count|length|len|vocab\w*|tokens|sentences|docs?|documents|examples|samples|instances",
        r"classes|freq\w*|novel|coverage|density|compression|proportion|support|year|index",
    ),
    SETTING: _any_of(
        r"layers|depth|width|dim\w*|hidden|heads|epochs?|steps|iter\w*|updates|lr|learning|batch|bsz",
        "dropout|beam|kernel|resolution|stride|window|threshold|weight|ratio|seed",
    ),
}
_WITH_SPREAD = re.compile(r"± ?[\w.]*|(?<=\S) ?\((?:std|sd)[\w. ]*\)", re.IGNORECASE)
_DERIVED_ROW = re.compile(
    r"[Δ∆#]\s*(?!\d).*"
    r"|(?:\w+\.? )?(?:params?|parameters|time|speed\w*|gains?|improv\w+|diff\w*|delta|std\w*)\b.*",
    re.IGNORECASE,
)
_HUMAN_SCORE = re.compile(
    r"^\W*(?:estimated |expert |avg\.? |average )?humans?\b(?![\d.-]|[ ]?eval)"
    r"|\bhuman (?:perf|agree|annot|level|upper|baseline|eval\w+ *$)|annotator",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"(?:(?:avg|ave|average|mean|macro|score|overall|all|total|(?:super)?glue|test|dev) ?)+"
)
_DATA = r"(?:data ?sets?|corpus|corpora)"
_KINDS_OF_TABLE = {
    HUMAN: _any_of(
        r"(?:human|manual|subjective)(?: side-by-side)? (?:eval|assess|judg|rating|stud|preference)\w*",
        "user study|turkers?|inter-annotator|best-worst",
    ),
    "statistics": _any_of(
        rf"statistics?|stats|{_DATA} (?:summary|sizes?|overview|details|description|splits?|used)",
        rf"(?:summary|overview|comparison|description|details|sizes?) of(?: \S+){{0,2}} {_DATA}",
        r"^(?:the )?(?:number|proportion|percentage|distribution|frequency|count)s? of",
    ),
    "settings": _any_of(
        r"hyper-? ?parameters?|configurations? (?:of|for|used)|notations?",
        "(?:parameter|experimental|training) settings",
    ),
    "examples": _any_of(
        r"^(?:an? |some )?(?:examples?|samples?|case stud\w+)|nearest neighbou?rs|most similar"
    ),
    "times or speeds": _any_of(
        "speeds?|speedups?|latency|run-?time|(?:training|running|inference|decoding) times?|throughput"
    ),
}
_ALSO_RESULTS = _any_of(r"results?|performances?|effects?|impact|ablat\w+")
_REPORTS_RESULTS = _any_of(
    r"improvements?|results?|performances?|scores?|compar\w+|ablat\w+|effects?|impact|influence",
    r"outperforms?|evaluat\w+|importance|state-of-the-art|contributions?",
)


def reports_results(caption: str) -> bool:
    return _REPORTS_RESULTS.search(caption) is not None


def is_summary(clues: Clues) -> bool:
    """Whether a label among datasets heads their mean: `Avg.`, `Score`, `GLUE`."""
    return _SUMMARY.fullmatch(" ".join(words(clues.text))) is not None


def is_human_evaluation(text: str) -> bool:
    return _KINDS_OF_TABLE[HUMAN].search(text) is not None


class Screen:
    """Drops columns and rows rather than tables, since one table can mix statistics and results."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._caption = axes.caption[0].clues

    def check(self, place: Place, labels: list[Clues]) -> None:
        """Raises `NoResult`. `labels` are the number's header, then its row's labels of settings."""
        names_metric = any(set(clues.metrics) - {"AVG"} for clues in labels)
        kind = (
            _by_number(place)
            or self._by_caption(names_metric)
            or self._by_header(labels[0])
            or next(filter(None, (other_quantity(clues) for clues in labels[1:] if clues.rest)), None)
            or self._by_system(place)
            or self._by_neighbours(place, labels)
            or (None if names_metric else self._by_values(place))
        )
        if kind:
            raise NoResult(kind)

    def _by_caption(self, names_metric: bool) -> str | None:
        holds = self._holds
        if not holds or (holds != "examples" and names_metric):
            return None
        is_mixed = holds not in (HUMAN, "examples") and self._caption.metrics
        return None if is_mixed else f"the table holds {holds}"

    def _by_header(self, header: Clues) -> str | None:
        kind = other_quantity(header)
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
        return None if kind in ("statistics", "settings") and _ALSO_RESULTS.search(text) else kind

    @cached_property
    def _is_all_whole(self) -> bool:
        return all("." not in place.number.text for place in places(self._axes.table))


def _by_number(place: Place) -> str | None:
    return DIFFERENCE if place.number.delta else "a size, a time or a factor" if place.number.unit else None


def other_quantity(clues: Clues) -> str | None:
    """What a label stands for, if that isn't a score."""
    rest = "" if _WITH_SPREAD.search(clues.text) else clues.rest
    by_sign = (kind for kind, pattern in _SIGNS.items() if pattern.search(clues.text))
    by_word = (kind for kind, pattern in _WORDS.items() if pattern.search(rest))
    return next(by_sign, None) or next(by_word, None)
