"""Cuts the running text into sections and paragraphs."""

import re
from dataclasses import dataclass, field
from enum import Enum

from metalead_kg.read.pdf.page.boxes import overlap
from metalead_kg.read.pdf.page.layout import PageLayout
from metalead_kg.read.pdf.page.lines import Line, Page

_REFERENCES = re.compile(r"references?|bibliography|literature cited", re.I)
_APPENDIX = re.compile(r"(appendix|appendices|supplementa(ry|l))\b", re.I)
_RUN_IN_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT)\b ?[.:—–-]+ *(.+)")
_CLOSING = re.compile(r"acknowledg|ethic|limitation|broader impact|checklist", re.I)


class Matter(Enum):
    FRONT = 0
    ABSTRACT = 1
    BODY = 2
    REFERENCES = 3
    APPENDIX = 4


@dataclass(slots=True)
class Draft:
    matter: Matter
    page: int
    number: str = ""
    heading: list[Line] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    paragraphs: list[list[str]] = field(default_factory=list)


class Outline:
    """Takes the columns of a paper in reading order."""

    def __init__(self, layout: PageLayout) -> None:
        self._layout = layout
        self.drafts = [Draft(Matter.FRONT, 1)]
        self._last: Line | None = None
        self._was_short = True

    @property
    def matter(self) -> Matter:
        return self.drafts[-1].matter

    def add(self, page: Page, column: list[Line]) -> None:
        self._last = None
        for index, line in enumerate(column):
            following = column[index + 1] if index + 1 < len(column) else None
            if not (self._continues_heading(line) or self._starts_section(page, line)):
                self._add_text(line, following)
            self._last = line

    def _continues_heading(self, line: Line) -> bool:
        draft = self.drafts[-1]
        if not draft.heading or draft.paragraphs or draft.heading[-1] is not self._last:
            return False
        last = draft.heading[-1]
        alike = (line.bold and last.bold) or (line.text.isupper() and last.text.isupper())
        numbered = (self._layout.heading(line) or ("",))[0]
        if (
            alike
            and abs(line.size - last.size) < 0.3
            and line.base - last.base < 1.4 * line.size
            and not numbered
        ):
            draft.heading.append(line)
            draft.titles.append(line.text)
            return True
        return False

    def _starts_section(self, page: Page, line: Line) -> bool:
        if self.matter is Matter.FRONT and (match := _RUN_IN_ABSTRACT.fullmatch(line.text)):
            self.drafts.append(Draft(Matter.ABSTRACT, page.number, paragraphs=[[match[1]]]))
            self._was_short = False
            return True
        heading = self._layout.heading(line)
        last = self._last
        crowded = last and line.base - last.base < 1.3 * line.size and last not in self.drafts[-1].heading
        if not heading or (crowded and line.size < 1.05 * self._layout.size):
            return False
        if (matter := self._matter_of(page, *heading)) is None:
            return False
        self.drafts.append(Draft(matter, page.number, heading[0], [line], [heading[1]]))
        return True

    def _matter_of(self, page: Page, number: str, title: str) -> Matter | None:
        """What a heading starts; None if it is a title or an author's name."""
        if self.matter is Matter.FRONT:
            if title.lower() == "abstract":
                return Matter.ABSTRACT
            if page.number == 1 and number not in ("1", "I") and title.lower() != "introduction":
                return None
        if _REFERENCES.fullmatch(title):
            return Matter.REFERENCES
        if self.matter is Matter.REFERENCES:
            return Matter.BODY if _CLOSING.match(title) and not number else Matter.APPENDIX
        if self.matter is Matter.APPENDIX or _APPENDIX.match(title):
            return Matter.APPENDIX
        seen_references = any(draft.matter is Matter.REFERENCES for draft in self.drafts)
        return Matter.APPENDIX if seen_references and not _CLOSING.match(title) else Matter.BODY

    def _add_text(self, line: Line, following: Line | None) -> None:
        paragraphs = self.drafts[-1].paragraphs
        if not paragraphs or self._opens_paragraph(line, following, paragraphs[-1][-1]):
            paragraphs.append([])
        if line.text:
            paragraphs[-1].append(line.text)
        elif not paragraphs[-1]:
            paragraphs.pop()

    def _opens_paragraph(self, line: Line, following: Line | None, before: str) -> bool:
        last, em = self._last, line.size
        if last and line.base - last.base < 0.5 * em:
            return False
        if not re.search(r"[.:?!)”\"]$", before) or line.text[:1].islower():
            return False
        neighbour = last or following
        indented = neighbour is not None and 0.6 * em < line.x0 - neighbour.x0 < 3 * em
        if last is None:
            return indented or line.opens_bold
        ended_short = last.x1 < line.x1 - 2 * em and overlap(last, line) > 0
        return indented or ended_short or line.base - last.base > 1.45 * em
