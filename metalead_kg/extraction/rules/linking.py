"""Linking each number of a paper's tables to its setting, or saying why it has none."""

import re
from collections.abc import Hashable, Iterator, Sized
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from metalead_kg.extraction.outcome import Place, places
from metalead_kg.extraction.rules.axes import Axes
from metalead_kg.extraction.rules.choosing import Anchors, Choice, Context
from metalead_kg.extraction.rules.clues import Clues
from metalead_kg.extraction.rules.consistency import on_one_scale, on_one_split, told_apart
from metalead_kg.extraction.rules.links import Link, Miss, Sources
from metalead_kg.extraction.rules.naming import Setting, Unplaced
from metalead_kg.extraction.rules.paper import Experiment, Paper, Passage
from metalead_kg.extraction.rules.qualifiers import QualifierReader
from metalead_kg.extraction.rules.screening import (
    AVERAGE,
    HUMAN,
    NoResult,
    Screen,
    is_human_evaluation,
    reports_results,
)
from metalead_kg.model.document import PaperTable

_OVER_RUNS = re.compile(r"\b(?:max|best|std|min|median)\b", re.IGNORECASE)
_SURE = 0.9


class _Reading(NamedTuple):
    setting: Setting
    variant: str
    confidence: float
    is_sure: bool
    sources: Sources


def link_paper(paper: Paper) -> list[Link | Miss]:
    """Links twice: what the tables settle alone, then everything with the help of those scores."""
    linkers = [_TableLinker(paper, table) for table in paper.document.tables]
    first = [link for linker in linkers for link in linker.link(Anchors()) if isinstance(link, Link)]
    linked: list[Link | Miss] = []
    for linker in linkers:
        anchors = Anchors()
        for link in first:
            if link.is_sure and link.place.table is not linker.table:
                anchors.scores[link.setting].add(float(link.place.number.value))
        linked += told_apart(on_one_split(list(linker.link(anchors))))
    return on_one_scale(linked)


class _TableLinker:
    def __init__(self, paper: Paper, table: PaperTable) -> None:
        self.paper = paper
        self.table = table
        self.axes = Axes(table, paper)
        self.screen = Screen(self.axes)

    @cached_property
    def passages(self) -> list[Passage]:
        return self.paper.passages(self.table)

    @cached_property
    def stated_splits(self) -> set[str]:
        return self.paper.stated_splits(self.table)

    def link(self, anchors: Anchors) -> Iterator[Link | Miss]:
        readings: dict[Hashable, _Reading | Exception] = {}
        for place in places(self.table):
            try:
                self.screen.check(place)
                situation = self._situation(place)
                if situation not in readings:
                    readings[situation] = self._attempt(place, anchors)
                if isinstance(reading := readings[situation], Exception):
                    raise reading
                self.screen.check_value(place, reading.setting.metric)
                yield self._link(place, reading)
            except (NoResult, Unplaced) as reason:
                yield Miss(place, str(reason), may_be_result=isinstance(reason, Unplaced))

    def _situation(self, place: Place) -> Hashable:
        """All that a number's setting depends on. Most numbers share it with the rest of their column."""
        row = self.axes.row(place.row)
        if self.axes.systems_in_columns:
            return id(place.number), place.row.index, place.cell.column
        is_highest = all(place.number.value >= number.value for number in place.cell.numbers)
        slot = (_slot(place), place.cell.slots, place.number.bracketed, is_highest)
        return place.row.part, place.cell.column, slot, row.settings, row.asides, row.condition

    def _attempt(self, place: Place, anchors: Anchors) -> _Reading | Exception:
        try:
            return self._read(place, self._context(place, anchors))
        except (NoResult, Unplaced) as reason:
            return reason

    def _read(self, place: Place, context: Context) -> _Reading:
        chosen = context.experiment()
        experiment = chosen.value
        if not experiment.task:
            raise Unplaced("the paper names no task")
        extra = QualifierReader(self.paper, self.axes, place, context.said, experiment).read()
        metric = Choice(extra.metric, "header") if extra.metric else self._metric(place, context, experiment)
        split = context.split(experiment, metric.value)
        setting = Setting(
            task=context.task(experiment, metric.value),
            dataset=experiment.dataset,
            metric=metric.value,
            split=split.value,
            subset=" ".join(filter(None, (extra.subset, self.axes.row(place.row).condition))),
            train=context.train(experiment),
            is_zero_shot=context.is_zero_shot(),
        )
        return _Reading(
            setting,
            extra.variant,
            confidence=chosen.confidence * metric.confidence * split.confidence * extra.confidence,
            is_sure=chosen.confidence > _SURE,
            sources=Sources(chosen.source, split.source, metric.source),
        )

    def _link(self, place: Place, reading: _Reading) -> Link:
        row = self.axes.row(place.row).name
        name = row.name or self._numeric_label(place)
        in_row = not (self.axes.systems_in_columns and reading.variant)
        return Link(
            place,
            reading.setting,
            system=name if in_row else self._column_name(place, reading.variant),
            variant=", ".join(filter(None, (row.detail, reading.variant) if in_row else (name, row.detail))),
            group=row.group,
            in_row=in_row,
            confidence=reading.confidence,
            is_sure=reading.is_sure,
            sources=reading.sources,
        )

    def _context(self, place: Place, anchors: Anchors) -> Context:
        row = self.axes.row(place.row)
        header = self.axes.header(place.cell)
        said, asides = [header, *row.settings, *self.axes.caption], list(row.asides)
        if self.axes.systems_in_columns:
            column = [number for cell in place.row.cells for number in cell.numbers if not number.unit]
            if header.clues.rest:  # A system's name may mention a dataset, as in "BERT (SQuAD)".
                said[0] = replace(header, clues=replace(header.clues, datasets=(), tasks=(), languages=()))
                asides.append(header)
        else:
            column = self.axes.column(place.row, place.cell)
        position, slots = _slot(place)
        if slots > 1:
            said = [replace(each, clues=each.clues.slot(position, slots)) for each in said]
        elif place.is_total:
            said[0] = self.axes.said("header", re.sub(r"\(.*/.*\)", "", header.clues.text), "label")
        same = [number for number in column if number.position == place.number.position and not number.delta]
        alike = column if self.axes.systems_in_columns else self.axes.alike(place.row, place.cell)
        others = [self.axes.header(cell).clues for cell in self.axes.neighbours(place.row, place.cell)]
        beside = Clues(
            datasets=tuple(
                dataset for clues in others for dataset in clues.datasets if not header.clues.datasets
            ),
            metrics=tuple(metric for clues in others for metric in clues.metrics),
        )
        return Context(
            self.paper, said, asides, self.passages, self.stated_splits, anchors, same, alike, beside
        )

    def _metric(self, place: Place, context: Context, experiment: Experiment) -> Choice[str]:
        position, slots = _slot(place)
        if slots > 1 and not self._slots_are_named(place, experiment):
            usual = self.paper.usual_metrics(experiment)
            if place.number.bracketed:
                raise Unplaced("nothing says what the number in brackets is")
            if slots == 3 and usual[:1] == ("ROUGE-1",):
                return Choice(usual[position], "custom", 0.9)
            if paired := _of_match_and_overlap(place, usual):
                return Choice(paired, "custom", 0.9)
            if len(listed := context.metrics_listed(experiment)) == slots:
                return Choice(listed[position], "text", 0.85)
            if place.cell.slots > 1:
                raise Unplaced("nothing says what the numbers between the slashes are")
        metric = context.metric(experiment)
        if metric.value == "AVG":
            return self._average(place, context, experiment)
        if metric.is_printed or context.anchors.repeats(context.column, experiment):
            return metric
        if any(is_human_evaluation(clues.text) for passage in self.passages[:2] for clues in passage.clues):
            raise NoResult(f"the table holds {HUMAN}")
        names_data = any(said.clues.names_something for said in context.said)
        if not (names_data or reports_results(self.table.caption)):
            raise Unplaced("nothing in the table or its caption names a metric")
        return metric

    def _slots_are_named(self, place: Place, experiment: Experiment) -> bool:
        """Whether the table has a list as long as the cell: `EM/F1`, `dev (test)`."""
        _, slots = _slot(place)
        everything = [self.axes.header(place.cell), *self.axes.row(place.row).settings, *self.axes.caption]
        if place.cell.slots == 1:
            everything = [said for said in everything if "(" in said.clues.text and said.source != "caption"]
        # Of each kind, the nearest counts: a header's one dataset isn't two because the caption lists two.
        kinds = zip(
            *((c.metrics, c.splits, c.datasets, c.languages) for c in (said.clues for said in everything)),
            strict=True,
        )
        lists: list[Sized] = [next(filter(None, kind), ()) for kind in kinds]
        lists += [said.clues.rest.split("/") for said in everything]
        subsets = set(self.paper.lexicon.subsets.get(experiment.dataset.corpus, {}).values())
        return any(len(values) == slots for values in lists) or len(subsets) == slots == place.cell.slots

    def _average(self, place: Place, context: Context, experiment: Experiment) -> Choice[str]:
        """A mean of one dataset's metrics is a metric, and a mean of runs a score. Others are neither."""
        others = [self.axes.header(cell).clues for cell in self.axes.neighbours(place.row, place.cell)]
        is_one_dataset = context.said[0].clues.datasets or len({c.datasets for c in others if c.datasets}) < 2
        if is_one_dataset and len({metric for clues in others for metric in clues.metrics} - {"AVG"}) > 1:
            return Choice("AVG", "header")
        if not any(_OVER_RUNS.search(clues.text) for clues in others):
            raise NoResult(AVERAGE)
        said = [
            replace(each, clues=replace(each.clues, metrics=())) if each.clues.metrics == ("AVG",) else each
            for each in context.said
        ]
        return replace(context, said=said).metric(experiment)

    def _column_name(self, place: Place, header: str) -> str:
        """A bare number needs the corner's word: `queries 300`."""
        corner = [level for cell in place.row.labels[-1:] for level in cell.header[-1:]]
        return header if re.search(r"[^\W\d]", header) else " ".join([*corner, header])

    def _numeric_label(self, place: Place) -> str:
        """For a row without a name, its setting: `layers 4`."""
        first = place.row.cells[0]
        header = self.axes.header(first).clues
        is_score = first is place.cell or header.names_something or "=" in header.text
        if self.axes.systems_in_columns or is_score:
            return ""
        return f"{header.rest} {first.text}".strip()


def _of_match_and_overlap(place: Place, usual: tuple[str, ...]) -> str:
    """Which of an unnamed pair of EM and F1 it is. Papers print both orders, but F1 is never the lower."""
    values = [number.value for number in place.cell.numbers]
    if usual[:2] != ("F1", "Exact Match (EM)") or not len(values) == place.cell.slots == 2:
        return ""
    return usual[place.number.value < max(values)]


def _slot(place: Place) -> tuple[int, int]:
    """Which of how many numbers of its cell it is. One in brackets counts as a second."""
    if place.is_total:
        return 0, 1
    has_aside = any(number.bracketed and not number.delta for number in place.cell.numbers[1:])
    if place.cell.slots == 1 and has_aside:
        return int(place.number.bracketed), 2
    return place.number.position, place.cell.slots
