"""Opens a workbook's visible sheets, with each cell as the text that it stands for."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.model.text import counted, shorten
from metalead_kg.read.files import MAX_EXPANSION, open_bytes
from metalead_kg.read.model import Notice
from metalead_kg.read.sheets.cells import (
    MAX_UNPACKED_BYTES,
    Budget,
    cell_text,
    damaged,
    merged_sheet,
    too_large,
)
from metalead_kg.read.sheets.other_workbooks import other_sheets
from metalead_kg.read.sheets.sheets import MAX_COLUMNS, Sheet, SheetRow

_FREE_BYTES = 16 * 2**20
_MOST_TAGS_A_CELL = 8
_FAR_ROW = re.compile(rb'row [^<>]{0,200}?\br="\d{8}')
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s[^<>]*?ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_FORMULA_WITHOUT_VALUE = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_EMPTY_TEXT_FORMULA = re.compile(rb't="str"[^<>]*><f[^<]*</f>(?:<v ?/>|<v></v>)</c>')
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col)(\s[^<>]{0,500}?\bhidden="(?:1|true)"[^<>]{0,500})>')
_HIDDEN_IN_ODS = re.compile(rb'table:visibility="(?:collapse|filter)"')
_READ_ANYWAY = "read like the rest; delete what should be left out"


def open_workbook(path: Path) -> list[Sheet]:
    with open_bytes(path) as stream:
        content = stream.read(MAX_UNPACKED_BYTES + 1)
    if len(content) > MAX_UNPACKED_BYTES:
        raise too_large(f"{MAX_UNPACKED_BYTES // 2**20} MiB")
    try:
        if content.startswith(b"PK") and _is_xlsx(content):
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we don't read
                return list(_xlsx_sheets(content))

        sheets = list(other_sheets(content))
        if sheets and _is_ods_with_hidden_cells(content):
            notice = Notice("the file", f"it has hidden rows or columns, which were {_READ_ANYWAY}")
            sheets[0] = sheets[0]._replace(notices=(notice, *sheets[0].notices))
        return sheets
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part causes
        raise damaged(error) from None


def _is_xlsx(content: bytes) -> bool:
    limit = min(MAX_UNPACKED_BYTES, max(_FREE_BYTES, len(content) * MAX_EXPANSION // 2))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limit:
            raise too_large(f"{limit // 2**20} MiB unpacked, for a file of its size")
        names = archive.namelist()
    if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.intersection(names):
        raise InputError("it is a zip archive, not a workbook. Unpack it, and name the files in it.")
    return "xl/workbook.xml" in names


def _is_ods_with_hidden_cells(content: bytes) -> bool:
    if not content.startswith(b"PK"):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "content.xml" in archive.namelist() and bool(
            _HIDDEN_IN_ODS.search(archive.read("content.xml"))
        )


def _xlsx_sheets(content: bytes) -> Iterator[Sheet]:
    """Read with openpyxl, which alone tells that 0.052 is shown as 5.2%."""
    from openpyxl import load_workbook

    book: Any = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    budget = Budget()
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            yield merged_sheet(sheet.title, [], [], ["it is hidden, and was not read"], budget)
            continue
        with sheet._get_source() as source:
            xml = source.read()
        spans, uncomputed = _survey(xml)
        sheet.reset_dimensions()  # the stated size is often wrong
        rows = []
        for number, cells in enumerate(sheet.iter_rows(), 1):
            budget.spend(len(cells) + 1)
            texts = [
                "" if cell.value is None else cell_text(cell.value, cell.number_format) for cell in cells
            ]
            budget.spend(0, sum(map(len, texts)))
            if any(texts):
                rows.append(SheetRow(number, texts))
        warning = f"{counted(uncomputed, 'formula')} with no saved value; open and save it in a spreadsheet"
        remarks = [f"it has {warning}"] if uncomputed > 0 else []
        yield merged_sheet(sheet.title, rows, spans, [*remarks, *_hidden(xml, rows)], budget)


def _hidden(xml: bytes, rows: list[SheetRow]) -> Iterator[str]:
    """A filter hides rows too, so they are read, but the user may not know that they are there."""
    from openpyxl.utils import get_column_letter

    numbers, spans = set(), set()
    for tag, attributes in _HIDDEN.findall(xml):
        found = {key: int(value) for key, value in re.findall(rb'\s(r|min|max)="(\d{1,7})"', attributes)}
        if tag == b"row":
            numbers.add(found.get(b"r"))
        else:
            spans.add((found.get(b"min", 0), found.get(b"max", 0)))
    if hidden := [str(row.number) for row in rows if row.number in numbers]:
        yield f"hidden rows ({shorten(', '.join(hidden))}) were {_READ_ANYWAY}"
    filled = {index for row in rows for index, cell in enumerate(row.cells, 1) if cell} if spans else set()
    if hidden := [get_column_letter(i) for i in sorted(filled) if any(a <= i <= b for a, b in spans)]:
        yield f"hidden columns ({shorten(', '.join(hidden))}) were {_READ_ANYWAY}"


def _survey(xml: bytes) -> tuple[list[Any], int]:
    """A sheet's merged cells and its count of uncomputed formulas, which the streaming reader doesn't report."""
    from openpyxl.utils import range_boundaries

    rows = xml.partition(b"/sheetData>")[0].split(b"row>")
    if _FAR_ROW.search(xml) or any(row.count(b"<") > _MOST_TAGS_A_CELL * MAX_COLUMNS for row in rows):
        raise too_large("rows and columns that a sheet can have")
    spans = [range_boundaries(span.decode()) for span in _MERGED.findall(xml)]
    return spans, len(_FORMULA_WITHOUT_VALUE.findall(xml)) - len(_EMPTY_TEXT_FORMULA.findall(xml))
