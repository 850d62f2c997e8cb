"""Reads XLS, XLSB and ODS with calamine, in a process of its own.

Calamine lays a sheet out as a full rectangle, so one far-off cell can make it ask for any amount of memory.
"""

import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from metalead_kg.errors import InputError
from metalead_kg.read.sheets.cells import Budget, cell_text, damaged, merged_sheet, too_large
from metalead_kg.read.sheets.sheets import Sheet, SheetRow

MAX_MEMORY_BYTES = 2**30
MAX_SECONDS = 120
_REFUSED = 3
_FRACTIONS = (
    "a cell shown as 5% is read as 0.05 from this format; if it has such cells, save it as XLSX or CSV"
)


def other_sheets(content: bytes) -> Iterator[Sheet]:
    command = [sys.executable, "-m", __name__]
    try:
        done = subprocess.run(
            command, input=content, capture_output=True, timeout=MAX_SECONDS, cwd=Path(__file__).parents[3]
        )
    except subprocess.TimeoutExpired:
        raise too_large(f"{MAX_SECONDS} seconds of reading") from None
    if done.returncode == _REFUSED:
        raise InputError(json.loads(done.stdout))
    if done.returncode:
        raise InputError("the workbook is damaged, or too large to hold in memory. Save its table as CSV.")
    budget = Budget()
    for name, rows, merged, warnings in json.loads(done.stdout):
        yield merged_sheet(name, list(map(SheetRow._make, rows)), merged, warnings, budget)


def _read(content: bytes) -> Iterator[Any]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    is_ods = content.startswith(b"PK") and "content.xml" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    budget = Budget()
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        if about.visible != SheetVisibleEnum.Visible:
            yield about.name, [], [], ["it is hidden, and was not read"]
            continue
        sheet = book.get_sheet_by_name(about.name)
        budget.spend((sheet.total_height + 1) * (sheet.total_width + 1))
        values = sheet.to_python(skip_empty_area=False)
        rows = [(number, list(map(cell_text, row))) for number, row in enumerate(values, 1)]
        budget.spend(0, sum(len(text) for _, texts in rows for text in texts))
        ranges = () if is_ods else sheet.merged_cell_ranges or ()  # calamine has none for ODS
        merged = [(a[1] + 1, a[0] + 1, b[1] + 1, b[0] + 1) for a, b in ranges]
        has_fractions = any(isinstance(value, float) and 0 < value < 1 for row in values for value in row)
        yield about.name, rows, merged, [_FRACTIONS] if has_fractions else []


def _main() -> None:
    from python_calamine import CalamineError

    with suppress(ImportError, ValueError, OSError):  # not every system has this limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        print(json.dumps(list(_read(sys.stdin.buffer.read()))))
    except (InputError, CalamineError) as error:
        print(json.dumps(str(error if isinstance(error, InputError) else damaged(error))))
        sys.exit(_REFUSED)


if __name__ == "__main__":
    _main()
