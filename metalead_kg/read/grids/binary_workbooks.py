"""Reads XLS and XLSB in a process of its own, as a damaged file can make their readers take any memory."""

import io
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from metalead_kg.errors import InputError
from metalead_kg.read.grids.cells import HIDDEN_SHEET, Budget, CellGrid, cell_text, damaged, too_large

MAX_MEMORY_BYTES = 2**30
MAX_SECONDS = 120


def binary_grids(content: bytes) -> list[CellGrid]:
    command = [sys.executable, "-m", __name__]
    try:
        done = subprocess.run(
            command, input=content, capture_output=True, timeout=MAX_SECONDS, cwd=Path(__file__).parents[3]
        )
    except subprocess.TimeoutExpired:
        raise too_large(f"{MAX_SECONDS} seconds of reading") from None
    if done.returncode:
        raise InputError("the workbook is damaged, or too large to hold in memory. Save its table as CSV.")
    grids: list[CellGrid] | str = pickle.loads(done.stdout)
    if isinstance(grids, str):
        raise InputError(grids)
    return grids


def _xls_grids(content: bytes, budget: Budget) -> Iterator[CellGrid]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=sys.stderr
    )

    def text(cell: xlrd.sheet.Cell) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return cell_text(xlrd.xldate_as_datetime(float(cell.value), book.datemode))
        if cell.ctype in (xlrd.XL_CELL_ERROR, xlrd.XL_CELL_BOOLEAN):  # both are held as numbers
            return "#ERROR!" if cell.ctype == xlrd.XL_CELL_ERROR else cell_text(bool(cell.value))
        return cell_text(cell.value, book.format_map[book.xf_list[cell.xf_index or 0].format_key].format_str)

    for sheet in book.sheets():
        grid = CellGrid(sheet.name, warning=HIDDEN_SHEET if sheet.visibility else "")
        for number, cells in enumerate(() if sheet.visibility else sheet.get_rows(), 1):
            grid.rows[number] = texts = list(map(text, cells))
            budget.spend(len(texts), sum(map(len, texts)))
        grid.merged = [(left, top + 1, right - 1, end) for top, end, left, right in sheet.merged_cells]
        grid.hidden_rows = {index + 1 for index, row in sheet.rowinfo_map.items() if row.hidden}
        grid.hidden_columns = {index for index, column in sheet.colinfo_map.items() if column.hidden}
        yield grid


def _xlsb_grids(content: bytes, budget: Budget) -> Iterator[CellGrid]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            yield CellGrid(about.name, warning=HIDDEN_SHEET)
        elif about.typ == SheetTypeEnum.WorkSheet:
            values = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
            if any(isinstance(value, float) and 0 < value < 1 for row in values for value in row):
                raise InputError("XLSB doesn't tell us whether 0.05 is shown as 5%. Save it as XLSX.")
            rows = {number: list(map(cell_text, row)) for number, row in enumerate(values, 1)}
            budget.spend(sum(map(len, values)), sum(len(text) for row in rows.values() for text in row))
            yield CellGrid(about.name, rows)


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # not every system has this limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    book = sys.stdin.buffer.read()
    try:
        found = pickle.dumps(list((_xlsb_grids if book.startswith(b"PK") else _xls_grids)(book, Budget())))
    except Exception as error:
        found = pickle.dumps(str(error if isinstance(error, InputError) else damaged(error)))
    sys.stdout.buffer.write(found)
