"""Making sense of the words of a header that name nothing known: a subset, a variant, or a new metric."""

import re
from dataclasses import dataclass

from metalead_kg.extraction.outcome import Place
from metalead_kg.extraction.phrases import key, words
from metalead_kg.extraction.rules.axes import Axes, Said
from metalead_kg.extraction.rules.clues import Clues
from metalead_kg.extraction.rules.labels import is_known_model, is_plain_architecture
from metalead_kg.extraction.rules.naming import VERSION, Unplaced
from metalead_kg.extraction.rules.paper import Experiment, Paper
from metalead_kg.extraction.rules.quantities import other_quantity
from metalead_kg.extraction.rules.screening import reports_results

_OVER_RUNS = re.compile(
    r"(?:(?:mean|avg|average|max|best|median|min|std|dev|sd|reported|overall|all|total|micro|final)\W*)+",
    re.IGNORECASE,
)
_VARIANT = re.compile(
    r"\d|[=+]|\bw/|\b(?:with|without|no|base|large|big|small|single|ensemble|ours?|baseline|before|after"
    r"|greedy|fixed|frozen|(?:fine-?)?tuned|pre-?trained|scratch|supervised|\w+-shot|original|full"
    r"|previous|prior|sota|published|leaderboard|proposed|(?:single|multi)-scale|[sm]\.?s)\b",
    re.IGNORECASE,
)
_RANGE = re.compile(r"^[<>≤≥] ?\d|^[\[(]?\d+ ?[-–~,] ?\d+[\])]?$|^\d+\+$")
_SCORED_BY = re.compile(r"\b(?:metrics?|measured?|report|evaluat\w+|scores?)\b", re.IGNORECASE)
_KIND_OF_METRIC = re.compile(r"automatic|objective|diversity|relevance|(?:word.)?overlap", re.IGNORECASE)
_CODE = re.compile(r"[A-Za-z]{2,3}\d*$")
_WITH = re.compile(r"(?:with|without|w/o?|no)\b", re.IGNORECASE)
_NUMBERED_METRICS = ("ROUGE", "BLEU", "Hits@", "Recall@")
_OWN_WORDS = 0.7


@dataclass
class Qualifiers:
    metric: str = ""
    subset: str = ""
    variant: str = ""
    confidence: float = 1


@dataclass(frozen=True)
class QualifierReader:
    paper: Paper
    axes: Axes
    place: Place
    said: list[Said]
    """The header first."""
    experiment: Experiment

    def read(self) -> Qualifiers:
        found = Qualifiers()
        for said in self.said:
            if said.source not in ("header", "row", "section row") or not said.clues.text:
                continue
            rest = self._less_subset(self._less_column_word(said.clues, found), found)
            rest = "" if self._echoes_task(rest) else rest
            if said is self.said[0] and not rest and self._is_stray_code(said.clues):
                rest = said.clues.text
            if rest and said is self.said[0]:
                self._read_header(rest, found)
            elif said.source == "row" and key(rest) in self.paper.lexicon.tasks[self.experiment.task].classes:
                found.subset = rest
            elif rest and said.source == "row" and not said.clues.names_something:
                raise Unplaced(f"'{said.clues.text}' names no known dataset, task or metric")
        found.subset = (
            found.subset or self._subset_of_slot() or self._subset_of_caption() or self._subset_of_language()
        )
        return found

    def _echoes_task(self, rest: str) -> bool:
        """`Parse` and `DP` say nothing new of dependency parsing."""
        stem, task = key(rest)[:-1], words(self.experiment.task)
        is_initials = len(task) > 1 and rest == "".join(word[0] for word in task).upper()
        return is_initials or (len(stem) > 3 and any(word.startswith(stem) for word in task))

    def _is_stray_code(self, header: Clues) -> bool:
        """`NE` looks like a language's code, but is not that of its dataset."""
        is_code = bool(header.languages) and header.text.isupper() and len(header.text) == 2
        return is_code and header.languages[0] not in self.experiment.dataset.language

    @property
    def _subsets(self) -> dict[str, str]:
        return self.paper.lexicon.subsets.get(self.experiment.dataset.corpus, {})

    def _less_column_word(self, clues: Clues, found: Qualifiers) -> str:
        """Reads a word that stands for a metric in this task alone, as `Slot` does for F1."""
        lexicon = self.paper.lexicon
        columns = lexicon.tasks[self.experiment.task].columns
        phrases = [*map(key, clues.text.split("\n")), key(clues.rest), *words(clues.text)]
        metric = next((columns[phrase] for phrase in phrases if phrase in columns), None)
        if not metric:
            return clues.rest
        if set(clues.metrics) <= set(lexicon.metrics[metric].refines) and (
            clues.metrics or not self._has_metric()
        ):
            found.metric = found.metric or metric
        return " ".join(word for word in clues.rest.split() if key(word) not in columns)

    def _less_subset(self, rest: str, found: Qualifiers) -> str:
        subset = next(
            (self._subsets[word] for word in (key(rest), *words(rest)) if word in self._subsets), ""
        )
        found.subset = found.subset or subset
        if key(rest) in self._subsets:
            return ""
        return " ".join(word for word in rest.split() if self._subsets.keys().isdisjoint(words(word)))

    def _subset_of_slot(self) -> str:
        """`84.6/83.4` under a bare `MNLI` is matched and mismatched."""
        subsets, slots = list(dict.fromkeys(self._subsets.values())), self.place.cell.slots
        header = self.axes.header(self.place.cell).clues
        is_unnamed = not self.place.is_total and slots not in (1, len(header.metrics), len(header.splits))
        return subsets[self.place.number.position] if is_unnamed and len(subsets) == slots else ""

    def _subset_of_caption(self) -> str:
        """The `other` of `test-other`."""
        written = re.findall(r"\b(?:test|dev)[-_](\w+)", self.place.table.caption) if self._subsets else []
        subsets = {self._subsets[word] for word in written if word in self._subsets}
        return subsets.pop() if len(subsets) == 1 else ""

    def _subset_of_language(self) -> str:
        """A label's language, where that tells apart the parts of a dataset of the paper's own."""
        lexicon = self.paper.lexicon
        named = [
            code for said in self.said if said.source in ("header", "row") for code in said.clues.languages
        ]
        if len(named) != 1 or lexicon.language(self.experiment.dataset):
            return ""
        return lexicon.language_names.get(named[0], named[0].upper())

    def _names_family(self, rest: str, header: Clues) -> bool:
        """`NIST` above `N-2` and `Automatic` above `BLEU` only say what kind of metric it is."""
        is_kind = _KIND_OF_METRIC.fullmatch(rest) is not None
        return any(
            is_kind or (len(rest) > 2 and key(metric).startswith(key(rest))) for metric in header.metrics
        )

    def _has_metric(self) -> bool:
        return any(said.clues.metrics for said in self.said if said.source in ("header", "row"))

    def _read_header(self, rest: str, found: Qualifiers) -> None:
        header, cell = self.said[0].clues, self.place.cell
        others = [self.axes.header(other).clues for other in self.axes.neighbours(self.place.row, cell)]
        has_metric = self._has_metric() or bool(found.metric)
        names_data = bool(header.datasets or header.tasks or header.languages)
        if self.axes.systems_in_columns:
            found.variant = self._as_printed(rest)
        elif span := next(filter(_RANGE.search, cell.header), None):
            found.subset, found.confidence = span, _OWN_WORDS
        elif key(rest) in self.paper.lexicon.tasks[self.experiment.task].classes:
            found.subset = rest
        elif self._names_family(rest, header):
            return
        elif _OVER_RUNS.fullmatch(rest) or (header.names_something and all(o.rest == rest for o in others)):
            return  # It tells this column from no other.
        elif header.datasets and VERSION.fullmatch(rest):
            found.subset = rest
        elif not (names_data or _WITH.match(rest)) and self._stands_beside_dataset(others):
            raise Unplaced(f"'{rest}' is not known as a dataset")
        elif self._heads_group() and not _VARIANT.search(rest) and not self._is_system(rest):
            return
        elif not has_metric and (metric := self._numbered_metric(rest)):
            found.metric = metric
        elif not has_metric and self._are_metrics(others):
            found.metric = self._own_metric(rest)
        elif (
            self._is_system(rest)
            or _VARIANT.search(self._as_printed(rest))
            or self._columns_are_variants(others)
        ):
            found.variant = self._as_printed(rest)
        elif has_metric or any(said.clues.metrics for said in self.said):
            found.subset, found.confidence = rest, _OWN_WORDS
        else:
            found.metric = self._own_metric(rest)

    def _as_printed(self, rest: str) -> str:
        """The header's unknown words, with the brackets and signs of the levels that hold nothing else."""
        levels = (self.axes.said("header", line, "label").clues for line in self.place.cell.header)
        unknown = [clues for clues in levels if clues.rest and set(words(clues.rest)) <= set(words(rest))]
        is_name = self.axes.systems_in_columns
        return " ".join(c.rest if c.names_something and not is_name else c.text for c in unknown) or rest

    def _are_metrics(self, headers: list[Clues]) -> bool:
        """Whether the other columns are metrics, and not systems with a name like one's."""
        metrics = {metric for header in headers for metric in header.metrics} - {"AVG"}
        stated = set(self.axes.caption[0].clues.metrics)
        return bool(metrics) and not (stated and stated.isdisjoint(metrics) and self._rows_are_unnamed())

    def _columns_are_variants(self, others: list[Clues]) -> bool:
        """So they are if another of them is, or if the rows are no systems."""
        rests = {other.rest for other in others if other.rest and not other_quantity(other)}
        are_settings = all("=" in self.axes.row(row).system for row in self.place.table.rows)
        is_paired = any(_WITH.match(rest) for rest in rests)
        return any(map(self._is_system, rests)) or self._rows_are_unnamed() or are_settings or is_paired

    def _rows_are_unnamed(self) -> bool:
        names = (self.axes.row(row).system for row in self.place.table.rows)
        return all(not name or _OVER_RUNS.fullmatch(name) for name in names)

    def _stands_beside_dataset(self, others: list[Clues]) -> bool:
        """Whether another column has a dataset, or a language, at the level where this one has only unknown words."""
        if sum(bool(other.languages and not other.rest) for other in others) > 1 and _CODE.match(
            self.said[0].clues.rest
        ):
            return True
        beside = (other.text.split("\n") for other in others if other.datasets)
        return any(
            self.paper.read(theirs, "label").datasets and not self.paper.read(own, "label").names_something
            for levels in beside
            for theirs, own in zip(levels, self.place.cell.header, strict=False)
        )

    def _heads_group(self) -> bool:
        """Whether the unknown words only stand above a dataset, as `Biomedical` may."""
        levels = [self.axes.said("header", line, "label").clues for line in self.place.cell.header]
        named = next((at for at, clues in enumerate(levels) if clues.datasets), 0)
        return named > 0 and not any(clues.rest for clues in levels[named:])

    def _numbered_metric(self, rest: str) -> str | None:
        """The headers `1`, `2` and `L` under a caption that says ROUGE."""
        caption = self.place.table.caption.casefold()
        for stem in _NUMBERED_METRICS:
            clues = self.axes.said("header", f"{stem}-{rest}", "label").clues
            if stem.rstrip("@").casefold() in caption and clues.metrics and not clues.rest:
                return clues.metrics[0]
        return None

    def _own_metric(self, rest: str) -> str:
        """A header is a metric if it has an arrow, or if the text says that it measures with it."""
        name = re.compile(rf"(?<!\w){re.escape(rest)}(?!\w)")
        is_described = any(name.search(s.text) and _SCORED_BY.search(s.text) for s in self.paper.sentences)
        has_arrow = re.search(r"[↑↓@]", " ".join(self.place.cell.header))
        if has_arrow or (len(rest) > 1 and is_described and reports_results(self.place.table.caption)):
            return self.paper.lexicon.learn_metric(rest)
        raise Unplaced(f"'{rest}' is not known as a metric")

    def _is_system(self, name: str) -> bool:
        """Whether it is well known, or some table has it in the label of a row."""
        wanted = set(words(name))
        if is_known_model(name) or is_plain_architecture(name):
            return True
        return len(key(name)) > 2 and any(wanted <= label for label in self.paper.row_words)
