"""Finds the tables of a Markdown page. It is read as the HTML that it stands for, as it may hold HTML too."""

import re
from html.parser import HTMLParser
from typing import Literal

from markdown_it import MarkdownIt

from metalead_kg.model.text import tidy
from metalead_kg.read.grids.cells import Budget
from metalead_kg.read.grids.model import Link, Sheet, TableTitle, rich
from metalead_kg.read.grids.page_tables import PageTable

MAX_CHARACTERS = 2**22
_FRONT_MATTER = re.compile(r"---\n.*?\n---\n", re.DOTALL)
_RULE = re.compile(r"^(?=[^|\n]*\|)([ \t]*+)(.*+)\n(?=[^|\n]*\|)(?=[^-\n]*--)[-:| \t]+$", re.MULTILINE)
_BOLD_LINE, _LEADING_LINE = 7, 8  # they count as headings, below the six of HTML
_VERB = re.compile(r"\b(?:is|are|we|were|has|have|can|see|below|following|follows|shows?)\b", re.IGNORECASE)
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"summary": _BOLD_LINE, "caption": _BOLD_LINE}
_BLOCKS = frozenset({"p", "li", "div", "table", "pre", "details", *_HEADINGS})
_MOST_PROSE = 3000


def markdown_sheets(text: str) -> list[Sheet]:
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(_RULE.sub(_with_mended_rule, text))
    for token in tokens:
        if token.map and token.type == "table_open":
            token.attrSet("data-line", token.map[0] + 1)
        elif token.map and token.type == "html_block":
            lines = enumerate(token.content.split("\n"), token.map[0] + 1)
            token.content = "\n".join(
                re.sub(r"(?i)<table\b", f'<table data-line="{n}"', one) for n, one in lines
            )
    page = _Page()
    page.feed(parser.renderer.render(tokens, parser.options, {}) + "</table>")
    return page.sheets


def _with_mended_rule(match: re.Match[str]) -> str:
    """Other dialects don't mind a rule with more or fewer cells than the header."""
    cells = re.split(r"(?<!\\)\|", match[2].strip().removeprefix("|").removesuffix("|"))
    return f"{match[1]}{match[2]}\n{match[1]}{'|---' * len(cells)}|"


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sheets: list[Sheet] = []
        self._budget = Budget()
        self._titles: dict[int, TableTitle] = {}
        self._last_sentence: TableTitle | None = None
        self._table: PageTable | None = None
        self._taken_until: dict[int, int] = {}  # a column -> the last row that a cell above reaches
        self._span: tuple[int, int] | None = None  # of the open cell
        self._text: list[str] = []
        self._links: list[Link] = []
        self._link: tuple[int, str] | None = None  # where its text starts, and its address
        self._bold = self._unseen = self._listed = 0
        self._is_all_bold = True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag in ("td", "th", "tr") and self._table:
            self._end_cell()
            if tag == "tr" or not self._table.number:
                self._table.start_row()
            self._span = None if tag == "tr" else (_count(given.get("colspan")), _count(given.get("rowspan")))
        elif tag == "table":
            self._end_table()
            self._end_paragraph()
            self._table, self._taken_until = PageTable(_count(given.get("data-line")), self._budget), {}
        elif tag in _BLOCKS and not self._table:
            self._end_paragraph()
        elif tag == "a":
            self._link = len(self._text), given.get("href", "")
        elif tag in ("br", "p", "div", "sup", "sub"):
            self._text.append(f"<{tag}>" if tag in ("sup", "sub") else " ")
        self._count_open(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._count_open(tag, -1)
        if tag == "a" and self._link:
            self._links.append(Link(_plain("".join(self._text[self._link[0] :])), self._link[1]))
            self._link = None
        elif tag in ("sup", "sub"):
            self._text.append("</>")
        elif tag in ("td", "th"):
            self._end_cell()
        elif tag == "table":
            self._end_table()
        elif tag in _HEADINGS and not self._span:
            self._add_title(_HEADINGS[tag], self._take_text())
        elif tag in _BLOCKS and not self._table:
            self._end_paragraph()
            if tag == "details":
                self._drop_titles(_BOLD_LINE)

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._text.append(data)
            self._is_all_bold &= bool(self._bold or not data.strip(" :\n"))

    def _count_open(self, tag: str, step: int) -> None:
        self._bold = max(0, self._bold + step * (tag in ("b", "strong")))
        self._listed = max(0, self._listed + step * (tag in ("ul", "ol")))
        self._unseen = max(0, self._unseen + step * (tag in ("pre", "style", "script", "s", "del", "strike")))

    def _take_text(self) -> str:
        text, links = _plain("".join(self._text)), tuple(link for link in self._links if link.address)
        self._text, self._links, self._link, self._is_all_bold = [], [], None, True
        return rich(text).but(links=links) if links else text

    def _end_cell(self) -> None:
        text = self._take_text()
        if self._span and (table := self._table):
            while self._taken_until.get(table.column, 0) >= table.number:
                table.add("")
            start, (across, down) = table.column, self._span
            table.add(text, across, down)
            self._taken_until.update(dict.fromkeys(range(start, table.column), table.number + down - 1))
        self._span = None

    def _end_table(self) -> None:
        if self._table:
            self._end_cell()
            sentence = [self._last_sentence] if self._last_sentence else []
            self.sheets.append(self._table.sheet([*self._titles.values(), *sentence]))
            self._drop_titles(_LEADING_LINE)
        self._table = None

    def _end_paragraph(self) -> None:
        is_bold, text = self._is_all_bold, self._take_text()
        words = len(text.split())
        if text and is_bold and words <= 12:
            self._add_title(_BOLD_LINE, text)
        elif (
            text
            and words <= 8
            and not _VERB.search(text)
            and not re.search(r"[.!?]$|: .", text)
            and (text.endswith(":") or not self._listed)
        ):
            self._add_title(_LEADING_LINE, text if not rich(text).links or text.endswith(":") else "")
        elif text:
            self._drop_titles(_LEADING_LINE)
            is_caption = is_bold or bool(re.match(r"Table \d", text))
            sentence = re.split(r"(?<=[^.]{3}[.!?]) (?=[A-Z])", text)[-1]
            kind: Literal["caption", "sentence"] = (
                "caption" if is_caption or text.endswith(":") else "sentence"
            )
            self._last_sentence = TableTitle(str(text) if is_caption else sentence, kind)
            level = max(self._titles, default=0)
            title = self._titles.get(level, TableTitle("", "top"))
            self._titles[level] = title._replace(prose=f"{title.prose}\n{text}".strip()[:_MOST_PROSE])

    def _add_title(self, level: int, text: str) -> None:
        self._drop_titles(level)
        if text:
            self._titles[level] = TableTitle(str(text), "top" if level == 1 else "heading")

    def _drop_titles(self, level: int) -> None:
        self._titles = {
            outer: title
            for outer, title in self._titles.items()
            if 0 < outer < level or (outer == 0 and level > 6)
        }
        self._last_sentence = None


def _count(written: str | None) -> int:
    return max(1, int(written)) if written and re.fullmatch(r"[0-9]{1,7}", written) else 1


def _plain(text: str) -> str:
    """A raised or lowered number must not run into the score before it."""
    if "<su" in text:
        text = re.sub(r"(?<=[×x*·]10)<sup>([-−]?\d+)</>", r"^\1", text)
        text = re.sub(r"(?<=\d)<sup>[\w,]{1,3}</>", "*", text)
        text = re.sub(r"(?<=\d) ?<su[bp]>(?:<su[bp]>)*([-+−↑↓]?[\d.]+%?)</>", r" (\1)", text)
        text = re.sub(r"<su[bp]>(?=[^\W\d]{3})", " ", text)
    if "$" in text and "\\" in text:
        from metalead_kg.read.grids.latex import latex_text

        text = re.sub(r"\$[^$]{1,200}\$", lambda math: latex_text(math[0]), text)
    return tidy(re.sub(r"<su[bp]>|</>", "", text))
