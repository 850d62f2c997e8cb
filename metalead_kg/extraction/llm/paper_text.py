"""A paper as text for a model, in blocks that a request can be split between."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from metalead_kg.model.document import Document, PaperTable
from metalead_kg.read.pdf import source

_SCORE = re.compile(r"(?<![\w.])[0-9]*\.[0-9]+")


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph or a table. Both halves of a table keep its caption and its header."""

    head: str
    lines: tuple[str, ...]
    table: PaperTable | None = None

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.head, *self.lines)))

    @property
    def scores(self) -> int:
        """How many of its numbers look like scores."""
        return sum(len(_SCORE.findall(line)) for line in self.lines)

    def halves(self) -> list["Block"]:
        if not (middle := len(self.lines) // 2):
            return []
        first, second = self.lines[:middle], self.lines[middle:]
        # A heading or a second header among the first rows still holds for the rows after them.
        headings = [line for line in first if self.table and not _SCORE.search(line)]
        return [
            replace(self, lines=first),
            replace(self, head="\n".join([self.head, *headings]), lines=second),
        ]


def body_blocks(document: Document, path: Path) -> list[Block]:
    """The sections, each followed by the tables that are printed in it."""
    blocks = []
    tables = list(document.tables)
    for section in document.sections:
        heading = f"## {section.number} {section.heading}".replace("  ", " ")
        paragraphs = section.paragraphs or ("",)
        blocks += [Block("" if index else heading, (text,)) for index, text in enumerate(paragraphs)]
        blocks += [table_block(table) for table in tables if table.section == section.heading]
        tables = [table for table in tables if table.section != section.heading]
    blocks += [*map(table_block, tables), *unread_blocks(document, path)]
    return blocks + ([Block("## Footnotes", document.footnotes)] if document.footnotes else [])


def table_block(table: PaperTable) -> Block:
    lines = [" | ".join(row) for row in table.grid]
    head = [f"{table.label}: {table.caption}", *filter(None, [table.notes]), *lines[: table.header_rows]]
    return Block("\n".join(head), tuple(lines[table.header_rows :]), table)


def unread_blocks(document: Document, path: Path) -> Iterator[Block]:
    """Where the table reader gave up, a model may still make sense of the page's plain text."""
    if pages := sorted({table.page for table in document.unread}):
        with source.opened(source.read_bytes(path), path) as pdf:
            texts = [pdf[page - 1].get_text(sort=True) for page in pages]
        for page, text in zip(pages, texts, strict=True):
            labels = " and ".join(table.label for table in document.unread if table.page == page)
            lines = (re.sub(r"\s{3,}", "  ", line.strip()) for line in text.splitlines())
            yield Block(f"The text of page {page}, for {labels}:", tuple(filter(None, lines)))
