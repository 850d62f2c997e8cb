"""The review page: each table's picture, with its cells marked by what was made of them."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from metalead_kg.extraction.outcome import Outcome, PdfSource
from metalead_kg.extraction.review.verdicts import Verdict, verdicts_by_table
from metalead_kg.model.document import Box, PaperTable, UnreadTable
from metalead_kg.model.text import counted
from metalead_kg.read.pdf.picture import Picture, render_table

DOUBTFUL = 0.6
"""A result of lower confidence is pointed out."""


@dataclass(frozen=True, slots=True)
class _Mark:
    verdict: Verdict
    place: tuple[float, float, float, float]
    """Left, top, width and height, as fractions of the picture."""

    @property
    def is_doubtful(self) -> bool:
        record = self.verdict.record
        return record is not None and record.confidence is not None and record.confidence < DOUBTFUL


@dataclass(frozen=True, slots=True)
class _Figure:
    table: PaperTable | UnreadTable
    picture: Picture
    verdicts: list[Verdict]

    @property
    def png(self) -> str:
        return b64encode(self.picture.png).decode()

    @property
    def marks(self) -> list[_Mark]:
        """The numbers of an `a/b/c` cell share its box."""
        boxes = [verdict.evidence.box for verdict in self.verdicts]
        sharing, seen = Counter(boxes), Counter[object]()
        marks = []
        for verdict, box in zip(self.verdicts, boxes, strict=True):
            if box:
                left, top, width, height = self.picture.place(Box(*box))
                share = width / sharing[box]
                marks.append(_Mark(verdict, (left + seen[box] * share, top, share, height)))
                seen[box] += 1
        return marks

    @property
    def settings(self) -> Counter[str]:
        return Counter(verdict.setting for verdict in self.verdicts if verdict.record)

    @property
    def leftovers(self) -> Counter[tuple[str, str]]:
        return Counter((verdict.kind, verdict.reason) for verdict in self.verdicts if not verdict.record)


def review_page(papers: Iterable[tuple[Outcome, PdfSource]]) -> str:
    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.globals["counted"] = counted
    shown = [(outcome, *_figures(outcome, source)) for outcome, source in papers]
    return environment.get_template("review.html").render(papers=shown, doubtful=DOUBTFUL)


def _figures(outcome: Outcome, source: "PdfSource") -> tuple[list[_Figure], list[Verdict]]:
    """The tables that hold numbers, and what lies in none of them."""
    verdicts = verdicts_by_table(outcome)
    figures = [
        _Figure(table, render_table(source.path, table), verdicts.pop((table.page, table.label)))
        for table in source.tables
        if (table.page, table.label) in verdicts
    ]
    return figures, [verdict for rest in verdicts.values() for verdict in rest]
