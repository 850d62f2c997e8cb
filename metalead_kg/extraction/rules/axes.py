"""What a table's caption, headers and row labels say, and which of its axes holds the systems."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property

from metalead_kg.extraction.phrases import plain
from metalead_kg.extraction.prose import split_sentences
from metalead_kg.extraction.rules.clues import Clues, Register
from metalead_kg.extraction.rules.labels import without_size
from metalead_kg.extraction.rules.legends import without_legends
from metalead_kg.extraction.rules.lexicon import Dataset
from metalead_kg.extraction.rules.paper import Paper
from metalead_kg.extraction.rules.quantities import other_quantity
from metalead_kg.extraction.rules.row_names import RowName, name_rows
from metalead_kg.model.document import Cell, Number, PaperTable, Row

_TRAINED_ON = re.compile(
    r"(?<!pre)(?<!pre-)\b(?:(?:train|fine-?tun)(?:ed|ing)? (?:only )?on|transfer(?:red|ring)? from) "
    r"(.+?)(?=$|[,;)]|\.\s|\.$| and (?:test|eval)| to )",
    re.IGNORECASE,
)
_PRETRAINED = re.compile(r"\b(?:embeddings?|vectors|language models?|LMs?)\b[^.]{0,40}$", re.IGNORECASE)
_ARROW = re.compile(r"→|⇒|->| to ")
_TRAINING_COLUMN = re.compile(r"(?<!pre)(?<!pre-)\btrain|\bsource\b|\bsrc\b", re.IGNORECASE)
_SETTING_COLUMN = re.compile(
    r"(?:target|test|eval\w*|data ?sets?|corpus|tasks?|metrics?|split|benchmark|lang\w*|domain)\b", re.I
)
_RESOURCE_COLUMN = re.compile(
    r"extra|external|resource|additional|aux|pre-?train|unlabel|feature|loss|objective|reward|criterion",
    re.IGNORECASE,
)
_CONDITION_COLUMN = re.compile(r"(?:up)?scal(?:e|ing)(?: factor)?|noise(?: level)?|genre", re.IGNORECASE)
_TELLS = re.compile(r"shot|\b(?:dev|val|test)", re.IGNORECASE)
_BUCKET = re.compile(r"(?:\d+ ?[<≤] ?[A-Za-z]+(?: ?[<≤] ?\d+)?|[A-Za-z]+ ?[<>≤≥] ?\d+|[\[(]\d+, ?\d+[\])])")
_SIZE_ALONE = re.compile(r"\(?(?:[\d.,]+[kKM]|-)\)?")
_SYSTEM_COLUMN = re.compile(r"model|method|system|approach|architecture|setting|setup|config", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Said:
    """What one part of a table says."""

    source: str
    clues: Clues
    trained_on: tuple[Dataset, ...] = ()


@dataclass(frozen=True, slots=True)
class RowReading:
    system: str
    """Its labels, less those that name a dataset, a task or a metric."""
    name: RowName
    settings: tuple[Said, ...]
    """The labels that do, then its section row and sub-caption."""
    asides: tuple[Said, ...]
    """What the system's own label mentions, which counts for less than the caption."""
    condition: str
    """How the test data was changed, as in `Scale ×4`."""


class Axes:
    def __init__(self, table: PaperTable, paper: Paper) -> None:
        self.table = table
        self.lexicon = paper.lexicon
        self._read = paper.read
        self.said = cache(self._said)
        self._header = cache(self._read_header)
        headers = " ".join({level for _, cell in table.cells() for level in cell.header})
        (first, *others), self._legends = without_legends(split_sentences(table.caption), headers)
        self.caption = (
            self.said("caption", first, "caption"),
            self.said("caption", " ".join(others), "caption"),
        )
        self._columns: dict[tuple[int, int], list[Cell]] = defaultdict(list)
        for row, cell in table.cells():
            self._columns[row.part, cell.column].append(cell)

    def header(self, cell: Cell) -> Said:
        return self._header(cell.header)

    def _read_header(self, header: tuple[str, ...]) -> Said:
        """Under a dataset, `392k` is only its size."""
        levels = [level for at, level in enumerate(header) if not (at and _SIZE_ALONE.fullmatch(level))]
        is_one = len(levels) < len(header) and self.said("header", "\n".join(levels), "label").clues.datasets
        said = self.said("header", "\n".join(levels if is_one else header), "label")
        splits = said.clues.splits or self._explained_splits(" ".join(header))
        return replace(said, clues=replace(said.clues, splits=splits))

    def _explained_splits(self, label: str) -> tuple[str, ...]:
        """Those that the caption gives for a mark or a name in this label."""
        texts = [legend.text for legend in self._legends if legend.subject in label]
        return self._read(" ".join(texts), "caption").splits if texts else ()

    def column(self, row: Row, cell: Cell) -> list[Number]:
        return [n for other in self._columns[row.part, cell.column] for n in other.numbers if not n.bracketed]

    def alike(self, row: Row, cell: Cell) -> list[Number]:
        """The numbers of all the columns whose headers name the same data as this one's."""

        def data(other: Cell) -> tuple[object, ...]:
            clues = self.header(other).clues
            return clues.datasets, clues.tasks, clues.languages, clues.rest if clues.metrics else ""

        columns = [cell, *(other for other in self.neighbours(row, cell) if data(other) == data(cell))]
        return [number for other in columns for number in self.column(row, other)]

    def neighbours(self, row: Row, cell: Cell) -> list[Cell]:
        """A cell from each of the other columns of numbers."""
        return [
            cells[0]
            for (part, column), cells in self._columns.items()
            if part == row.part and column != cell.column
        ]

    def row(self, row: Row) -> RowReading:
        return self._rows[row.part, row.index]

    @cached_property
    def _rows(self) -> dict[tuple[int, int], RowReading]:
        readings = {}
        for part in {row.part for row in self.table.rows}:
            rows = [row for row in self.table.rows if row.part == part]
            split = [self._split_labels(row) for row in rows]
            names = name_rows([system for system, _ in split])
            for row, (system, settings), name in zip(rows, split, names, strict=True):
                readings[part, row.index] = self._read_row(row, system, settings, name)
        return readings

    @cached_property
    def systems_in_columns(self) -> bool:
        """Whether the rows are datasets or metrics, and the headers name something else."""
        rows = [self.row(row) for row in self.table.rows]
        named = [
            row
            for row in rows
            if not without_size(row.system) and any(s.source == "row" for s in row.settings)
        ]
        headers = [self.header(cells[0]).clues for cells in self._columns.values()]
        return 2 * len(named) > len(rows) and any(header.rest for header in headers)

    def _said(self, source: str, text: str, register: Register) -> Said:
        """Reads a text, keeping apart the datasets that it gives as training data."""
        text = plain(text)
        clues = self._read(text, register)
        if register == "label" and len(sides := _ARROW.split(text)) == 2:
            before, after = (self._read(side, register).datasets for side in sides)
            if before and after:
                return Said(source, replace(clues, datasets=after), before)
        found = _TRAINED_ON.finditer(text) if clues.datasets else ()
        spans = " ; ".join(match[1] for match in found if not _PRETRAINED.search(text, 0, match.start()))
        trained_on = self._read(spans, register).datasets
        if not trained_on:
            return Said(source, clues)
        return Said(source, self._read(_TRAINED_ON.sub(" ", text), register), trained_on)

    def _split_labels(self, row: Row) -> tuple[list[Cell], list[Said]]:
        """The labels of its system, and those of its setting."""
        settings: list[Said] = []
        system: list[Cell] = []
        for cell in row.labels:
            said = self.said("row", cell.text, "label")
            if self._is_training_data(cell, said.clues):
                languages = tuple(Dataset("", (), language) for language in said.clues.languages)
                settings.append(Said("row", Clues(), said.clues.datasets or languages))
            elif self._names_setting(row, cell, said):
                settings.append(said)
            elif cell.text and not _is_condition(cell):
                system.append(cell)
        return system, settings

    def _read_row(self, row: Row, cells: list[Cell], settings: list[Said], name: RowName) -> RowReading:
        system = " ".join(cell.text for cell in cells)
        condition = " ".join(" ".join([*c.header[-1:], c.text]) for c in row.labels if _is_condition(c))
        settings.append(self.said("sub-caption", row.subcaption, "caption"))
        asides = [self.said("row", system, "caption")]
        section = self.said("section row", row.section, "label")
        if section.clues.rest:
            section = self.said("section row", row.section, "caption")
            asides.append(section)
            section = replace(section, clues=replace(section.clues, tasks=()))
        settings.insert(-1, section)
        if splits := self._explained_splits(row.label):
            settings.append(Said("caption", Clues(splits=splits)))
        above = (text for cell in row.labels for text in cell.header if not _RESOURCE_COLUMN.search(text))
        corner = self.said("header", "\n".join(above), "label")
        settings.append(replace(corner, clues=replace(corner.clues, splits=(), rest="")))
        telling = tuple(
            s for s in asides if s.clues.names_something or s.trained_on or _TELLS.search(s.clues.text)
        )
        return RowReading(system, name, tuple(settings), telling, condition)

    def _is_training_data(self, cell: Cell, clues: Clues) -> bool:
        if _TRAINING_COLUMN.search(" ".join(cell.header[-1:])):
            return bool(clues.datasets or clues.languages)
        trained_on = {dataset.corpus for said in self.caption for dataset in said.trained_on}
        is_named = not clues.rest and any(dataset.corpus in trained_on for dataset in clues.datasets)
        return is_named and bool(self.caption[0].clues.datasets)

    def _names_setting(self, row: Row, cell: Cell, said: Said) -> bool:
        if said.trained_on:
            return not said.clues.rest
        if (row.part, cell.column) in self._setting_columns:
            return True
        is_dataset = bool(said.clues.datasets) and not said.clues.rest and cell.text[0].isalnum()
        return is_dataset and len(row.labels) > 1 and not cell.header

    @cached_property
    def _setting_columns(self) -> set[tuple[int, int]]:
        """The columns of labels that list datasets, tasks, metrics or splits."""
        columns: dict[tuple[int, int], list[Cell]] = defaultdict(list)
        for row in self.table.rows:
            for cell in row.labels:
                if cell.text:
                    columns[row.part, cell.column].append(cell)
        return {place for place, cells in columns.items() if self._lists_settings(cells)}

    def _lists_settings(self, cells: list[Cell]) -> bool:
        header = " ".join(cells[0].header[-1:])
        read = [self.said("row", text, "label").clues for text in {cell.text for cell in cells}]
        named = [clues for clues in read if clues.names_something and clues.text[0].isalnum()]
        if _SETTING_COLUMN.match(header) and not _SYSTEM_COLUMN.search(header):
            return 3 * len(named) >= len(read)
        # Under a header of another kind, such as "Extra resources", datasets need not be what is tested on.
        least = 0.6 if not header or self.said("header", header, "label").clues.names_something else 0.9
        if not any(self.header(column[0]).clues.names_something for column in self._columns.values()):
            least /= 2  # Nothing else says what is measured.
        others = sum(other_quantity(clues) is not None for clues in read if clues not in named)
        is_listed = sum(not clues.rest for clues in named) > least * (len(read) - others)
        return is_listed and not _RESOURCE_COLUMN.search(header)


def _is_condition(cell: Cell) -> bool:
    is_headed = cell.text and cell.header and _CONDITION_COLUMN.fullmatch(cell.header[-1])
    return bool(is_headed or _BUCKET.fullmatch(cell.text))
