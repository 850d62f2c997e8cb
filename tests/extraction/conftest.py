"""Invented papers, written as plain text and turned into documents without going through a PDF.

# Title
The abstract.
## 4 A section
A paragraph.
Table 1: A caption.
| Model || CoNLL > F1 | CoNLL > P     labels left of ||; the levels of a header joined by >
| [A section row]
| Ours || 91.2 | 90.1
| ---                                 a rule
"""

import re

import pytest

from metalead_kg.model.document import Box, Cell, Document, PaperTable, Row, Section
from metalead_kg.read.pdf.page.numbers import parse_numbers


def _split(line):
    return [[text.strip() for text in side.split("|")] for side in line.split("||")]


def _cell(text, header, row, column, is_label):
    box = Box(50 * column, 12 * row, 50 * column + 40, 12 * row + 10)
    levels = tuple(level.strip() for level in header.split(" > ") if level.strip())
    parsed = None if is_label else parse_numbers(text)
    return Cell(text, box, row, column, levels, *((parsed.numbers, parsed.slots) if parsed else ()))


def _table(number, caption, lines, section):
    label_headers, headers = _split(lines[0])
    rows, block, heading = [], 0, ""
    for index, line in enumerate(lines[1:], 1):
        if line == "---":
            block += 1
        elif re.fullmatch(r"\[.*\]", line):
            heading = line[1:-1]
        else:
            labels, values = _split(line)
            columns = enumerate(zip(labels + values, label_headers + headers, strict=True))
            cells = [_cell(text, header, index, at, at < len(labels)) for at, (text, header) in columns]
            rows.append(
                Row(index, tuple(cells[: len(labels)]), tuple(cells[len(labels) :]), heading, block=block)
            )
    box = Box(0, 0, 500, 200)
    return PaperTable(number, caption, 1, box, box, ((*label_headers, *headers),), 1, tuple(rows), section)


def _document(text):
    title, *lines = (line.strip() for line in text.strip().splitlines())
    sections, tables = [["", "", []]], []
    for line in filter(None, lines):
        if match := re.fullmatch(r"## ([\d.]+) (.*)", line):
            sections.append([match[1], match[2], []])
        elif match := re.fullmatch(r"Table (\w+): (.*)", line):
            tables.append((match[1], match[2], [], sections[-1][1]))
        elif line.startswith("|"):
            tables[-1][2].append(line[1:].strip())
        else:
            sections[-1][2].append(line)
    return Document(
        "paper.pdf",
        "0" * 64,
        pages=1,
        title=title.lstrip("# "),
        abstract=" ".join(sections[0][2]),
        sections=tuple(Section(number, heading, 1, tuple(body)) for number, heading, body in sections[1:]),
        tables=tuple(_table(*table) for table in tables),
    )


@pytest.fixture(scope="session")
def document():
    return _document
