"""Opens a workbook's visible sheets, with each cell as the text that it stands for."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.model.text import counted
from metalead_kg.read.files import MAX_EXPANSION, open_bytes
from metalead_kg.read.grids.binary_workbooks import binary_grids
from metalead_kg.read.grids.cells import (
    HIDDEN_SHEET,
    MAX_UNPACKED_BYTES,
    Budget,
    CellGrid,
    cell_text,
    damaged,
    too_large,
)
from metalead_kg.read.grids.model import MAX_COLUMNS, Sheet
from metalead_kg.read.grids.ods import ods_grids

_FREE_BYTES = 16 * 2**20
_MOST_TAGS_A_CELL = 8
_FAR_ROW = re.compile(rb'row [^<>]{0,200}?\br="\d{8}')
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s[^<>]*?ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_FORMULA_WITHOUT_VALUE = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_EMPTY_TEXT_FORMULA = re.compile(rb't="str"[^<>]*><f[^<]*</f>(?:<v ?/>|<v></v>)</c>')
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col)(\s[^<>]{0,500}?\bhidden="(?:1|true)"[^<>]{0,500})>')


def open_workbook(path: Path) -> list[Sheet]:
    with open_bytes(path) as stream:
        content = stream.read(MAX_UNPACKED_BYTES + 1)
    if len(content) > MAX_UNPACKED_BYTES:
        raise too_large(f"{MAX_UNPACKED_BYTES // 2**20} MiB")
    budget = Budget()
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we don't read
            return [grid.sheet(budget) for grid in _grids(content, budget)]
    except InputError:
        raise
    except Exception as error:  # the libraries let through whatever a damaged part causes
        raise damaged(error) from None


def _grids(content: bytes, budget: Budget) -> Iterable[CellGrid]:
    if not content.startswith(b"PK"):
        return binary_grids(content)
    limit = min(MAX_UNPACKED_BYTES, max(_FREE_BYTES, len(content) * MAX_EXPANSION // 2))
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > limit:
        raise too_large(f"{limit // 2**20} MiB unpacked, for a file of its size")
    if "xl/workbook.xml" in archive.namelist():
        return _xlsx_grids(content, budget)
    if "content.xml" in archive.namelist():
        return ods_grids(archive.open("content.xml"), budget)
    if "xl/workbook.bin" in archive.namelist():
        return binary_grids(content)
    raise InputError("it is a zip archive, not a workbook. Unpack it, and name the files in it.")


def _xlsx_grids(content: bytes, budget: Budget) -> Iterator[CellGrid]:
    from openpyxl import load_workbook

    book: Any = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            yield CellGrid(sheet.title, warning=HIDDEN_SHEET)
            continue
        with sheet._get_source() as source:
            grid = _survey(sheet.title, source.read(), budget)
        sheet.reset_dimensions()  # the stated size is often wrong
        for number, cells in enumerate(sheet.iter_rows(), 1):
            texts = ["" if c.value is None else cell_text(c.value, c.number_format) for c in cells]
            budget.spend(len(cells) + 1, sum(map(len, texts)))
            if any(texts):
                grid.rows[number] = texts
        yield grid


def _survey(name: str, xml: bytes, budget: Budget) -> CellGrid:
    """What the streaming reader doesn't report: merged and hidden cells, and uncomputed formulas."""
    from openpyxl.utils import range_boundaries

    rows = xml.partition(b"/sheetData>")[0].split(b"row>")
    if _FAR_ROW.search(xml) or any(row.count(b"<") > _MOST_TAGS_A_CELL * MAX_COLUMNS for row in rows):
        raise too_large("rows and columns that a sheet can have")
    spans: list[Any] = [range_boundaries(span.decode()) for span in _MERGED.findall(xml)]
    grid = CellGrid(name, merged=[(left - 1, top, right - 1, bottom) for left, top, right, bottom in spans])
    is_filtered = b"filterColumn" in xml  # a filter hides rows only for the moment
    for tag, attributes in _HIDDEN.findall(xml):
        found = {key: int(value) for key, value in re.findall(rb'\s(r|min|max)="(\d{1,7})"', attributes)}
        budget.spend(len(columns := range(found.get(b"min", 1) - 1, found.get(b"max", 0))))
        grid.hidden_columns.update(columns)
        if tag == b"row" and not is_filtered:
            grid.hidden_rows.add(found.get(b"r", 0))
    if (count := len(_FORMULA_WITHOUT_VALUE.findall(xml)) - len(_EMPTY_TEXT_FORMULA.findall(xml))) > 0:
        grid.warning = (
            f"it has {counted(count, 'formula')} with no saved value; open and save it in a spreadsheet"
        )
    return grid
