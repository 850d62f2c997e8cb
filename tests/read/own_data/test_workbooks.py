import io
import zipfile
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from metalead_kg.errors import InputError
from tests.read.own_data.reading import read

ROWS = [["Paper", "Task", "Dataset", "Model", "WER"], [1603.0136, "ASR", "Toy", 7, 0.1 + 0.2]]


def workbook(edit=None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in (sheets or {"Sheet": ROWS}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return content.getvalue()


def with_sheet_xml(change):
    with zipfile.ZipFile(io.BytesIO(workbook())) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/worksheets/sheet1.xml"] = change(parts["xl/worksheets/sheet1.xml"])
    return zipped(parts)


def ods(rows, repeat=""):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        across = repeat.replace("rows", "columns")
        return f'<table:table-cell office:value-type="float" office:value="{value}" {across}/>'

    body = "".join(f"<table:table-row {repeat}>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="One">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


@pytest.mark.parametrize("content", [workbook(), ods(ROWS)], ids=["xlsx", "ods"])
def test_numbers_are_read_as_they_were_typed(write, content):
    assert read(write("book", content)).values("paper", "method", "printed") == [("1603.01360", "7", "0.3")]


def test_a_cell_shown_as_a_percentage(write):
    def edit(book):
        book["Sheet"]["B2"].number_format = "0.0%"
        book["Sheet"]["B3"].number_format = '0.0"%"'

    content = workbook(edit, Sheet=[["Model", "WER"], ["A", 0.052], ["B", 6.1]])
    found = read(write("t.xlsx", content), task="ASR", dataset="Toy")
    assert found.values("score", "printed") == [(5.2, "5.2%"), (6.1, "6.1")]


def test_a_format_that_hides_percentages_says_so(write):
    assert read(write("t.ods", ods(ROWS))).said("shown as 5% is read as 0.05")


def test_merged_cells(write):
    def edit(book):
        for cells in ("A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5"):
            book["Sheet"].merge_cells(cells)

    rows = [
        ["Results"],
        ["Paper", "Model", "Toy"],
        [None, None, "EM", "F1"],
        ["p1", "A", 1, 2],
        [None, "B", 3],
        [None, "C", 4],
    ]
    found = read(write("t.xlsx", workbook(edit, Sheet=rows)), task="QA")
    assert found.values("paper", "method", "test", "metric", "score") == [
        ("p1", "A", "Toy", "EM", 1),
        ("p1", "A", "Toy", "F1", 2),
        ("p1", "B", "Toy", "EM", 3),
        (None, "C", "Toy", "EM", 4),
    ]


def test_every_sheet_is_read_or_reported(write):
    def hide(book):
        book["Old"].sheet_state = "hidden"

    sheets = {
        "About": [["Our results"]],
        "A": ROWS,
        "Old": ROWS,
        "B": ROWS,
        "Odd": [["Model", "F1"], ["A", 1]],
    }
    found = read(write("t.xlsx", workbook(hide, **sheets)))
    assert len(found.entries) == 2
    assert found.said("sheet 'About': it has no header") and found.said("sheet 'Old': it is hidden")
    assert found.set_aside[0][0] == "sheet 'Odd', row 2"
    assert "no column gives the task" in found.set_aside[0][1]


def test_a_sheet_for_each_dataset(write):
    rows = [["Model", "Acc"], ["A", 1]]
    listed = write("a.xlsx", workbook(SNLI=rows, RTE=rows))
    assert read(listed, task="NLI").values("test") == ["SNLI", "RTE"]
    own = write("b.xlsx", workbook(North=rows, South=rows))
    assert read(own, task="NLI", dataset="Toy {sheet}").values("test") == ["Toy North", "Toy South"]


def test_a_sheet_named_test_changes_no_split(write):
    content = workbook(test=[["Dataset", "Acc"], ["Toy dev", 1]])
    assert read(write("a.xlsx", content), task="NLI").values("test") == ["Toy dev"]


def test_cells_that_hold_no_score(write):
    rows = [
        ["Model", "F1"],
        ["A", 90],
        ["B", datetime(2024, 5, 12)],
        ["C", "#DIV/0!"],
        ["D", "=B2+1"],
        ["E", True],
    ]
    found = read(write("t.xlsx", workbook(Sheet=rows)), task="T", dataset="Toy")
    assert found.values("score") == [90]
    assert [place for place, _ in found.set_aside] == [f"sheet 'Sheet', row {row}" for row in (3, 4, 6)]
    assert found.said("1 formula with no saved value")


def test_a_stray_cell_in_the_far_corner_costs_nothing(write):
    far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    found = read(write("t.xlsx", with_sheet_xml(lambda xml: xml.replace(b"</sheetData>", far))))
    assert found.values("score") == [0.3]


def appended(rows):
    return lambda: with_sheet_xml(lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (appended(b" " * 20 * 2**20), "over the limit of 16 MiB unpacked"),
        (
            appended(b"".join(b'<row r="%d"><c r="XFD%d"/></row>' % (n, n) for n in range(3, 400))),
            "5,000,000 cells",
        ),
        (lambda: ods([[1]], 'table:number-rows-repeated="3000"'), "too large|over the limit"),
        (appended(b"<row>" + b"<c/>" * 200_000 + b"</row>"), "rows and columns that a sheet can have"),
        (appended(b'<row r="900000000"/>'), "rows and columns that a sheet can have"),
        (lambda: workbook()[:900], "is damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "is damaged"),
        (lambda: zipped({"results.csv": "a,b"}), "a zip archive, not a workbook"),
    ],
    ids=["expansion", "cells", "repeated cells", "long row", "far row", "cut off", "old format", "zip"],
)
def test_refusals(write, make, message):
    with pytest.raises(InputError, match=message):
        read(write("t.xlsx", make()))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.integers(0, 900), st.integers(0, 9), st.text('<>/"= crv019A-.e', max_size=4))
def test_a_damaged_sheet_is_read_or_refused(write, at, length, text):
    content = with_sheet_xml(lambda xml: xml[:at] + text.encode() + xml[at + length :])
    with suppress(InputError):
        assert len(read(write("t.xlsx", content)).entries) <= 1


def test_hidden_rows_and_columns_are_read_with_a_note(write):
    def hide(book):
        for number in (2, 9):
            book["Sheet"].row_dimensions[number].hidden = True
        book["Sheet"].column_dimensions.group("D", "H", hidden=True)

    found = read(write("a.xlsx", workbook(hide)))
    assert found.values("score") == [0.3]
    assert found.said("hidden rows (2) were read")
    assert found.said("hidden columns (D, E) were read")
    assert not read(write("b.xlsx", workbook())).said("hidden")
    assert read(write("a.ods", ods(ROWS, 'table:visibility="collapse"'))).said("hidden rows or columns")
