"""Reads an OpenDocument spreadsheet's XML. Calamine gives neither its percentages nor its merged cells."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from metalead_kg.read.grids.cells import HIDDEN_SHEET, Budget, CellGrid, cell_text

_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)


def ods_grids(xml: IO[bytes], budget: Budget) -> Iterator[CellGrid]:
    hidden_styles, grid, number, width = set(), CellGrid(), 1, 0
    for _, element in iterparse(xml):
        is_hidden = element.get(f"{_TABLE}visibility") == "collapse"
        if element.tag == f"{_STYLE}style" and element.find(f"*[@{_TABLE}display='false']") is not None:
            hidden_styles.add(element.get(f"{_STYLE}name"))
        elif element.tag == f"{_TABLE}table-column":
            columns = range(width, width := width + _count(element, "columns-repeated"))
            budget.spend(len(columns) * is_hidden)
            grid.hidden_columns.update(columns if is_hidden else ())
        elif element.tag == f"{_TABLE}table-row":
            numbers = range(number, number := number + _count(element, "rows-repeated"))
            _add_row(grid, element, numbers, budget)
            grid.hidden_rows.update(numbers if is_hidden and numbers.start in grid.rows else ())
            element.clear()
        elif element.tag == f"{_TABLE}table":
            grid.name = element.get(f"{_TABLE}name", "")
            is_shown = element.get(f"{_TABLE}style-name") not in hidden_styles
            yield grid if is_shown else CellGrid(grid.name, warning=HIDDEN_SHEET)
            grid, number, width = CellGrid(), 1, 0


def _add_row(grid: CellGrid, row: Element, numbers: range, budget: Budget) -> None:
    end = 0
    for cell in row:
        columns = range(end, end := end + _count(cell, "columns-repeated"))
        if cell.tag == f"{_TABLE}table-cell" and (text := _text(cell)):
            budget.spend(len(numbers) * (end - len(grid.rows.get(numbers.start, ()))), len(text))
            for number in numbers:
                for index in columns:
                    grid.put(number, index, text)
            across, down = _count(cell, "columns-spanned"), _count(cell, "rows-spanned")
            if across * down > 1:
                grid.merged.append((columns[0], numbers[0], columns[0] + across - 1, numbers[0] + down - 1))


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _text(cell: Element) -> str:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind in ("float", "percentage", "currency"):
        return cell_text(float(cell.attrib[f"{_OFFICE}value"]), "%" if kind == "percentage" else None)
    if kind in ("date", "boolean"):
        return cell.attrib[f"{_OFFICE}{kind}-value"][:10]
    for space in cell.iterfind(f".//{_TEXT}s"):
        space.text = " "
    return cell_text(" ".join("".join(paragraph.itertext()) for paragraph in cell.iterfind(f"{_TEXT}p")))
