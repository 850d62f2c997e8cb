import io
import zipfile
from contextlib import suppress
from datetime import datetime

import pytest
import xlwt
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


def ods(rows, repeat="", hidden=None):
    def cell(value):
        if str(value).startswith("<"):
            return value
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        across = repeat.replace("rows", "columns")
        return f'<table:table-cell office:value-type="float" office:value="{value}" {across}/>'

    marks = {hidden: 'table:visibility="collapse"'}
    body = "".join(
        f"<table:table-row {marks.get(i, repeat)}>{''.join(map(cell, row))}</table:table-row>"
        for i, row in enumerate(rows)
    )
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


def test_xls_and_ods_give_what_xlsx_gives(write):
    """One sheet in each format: a merged dataset, percentages, a fraction, a date and a hidden row."""
    rows = [
        ["Dataset", "Model", "Date", "WER"],
        ["Toy", "A", "", 0.052],
        ["", "B", "", 0.5],
        ["Old", "C", "", 0.07],
    ]

    def edit(book):
        sheet = book["Sheet"]
        sheet.merge_cells("A2:A3")
        sheet["C2"] = datetime(2020, 3, 4)
        sheet["D2"].number_format = sheet["D4"].number_format = "0.0%"
        sheet.row_dimensions[4].hidden = True

    sheet = (old := xlwt.Workbook()).add_sheet("Sheet", cell_overwrite_ok=True)
    for number, row in enumerate(rows):
        for index, value in enumerate(row):
            sheet.write(number, index, value, xlwt.easyxf(num_format_str="0.0%" if number % 2 else "General"))
    sheet.write_merge(1, 2, 0, 0, "Toy")
    sheet.write(1, 2, datetime(2020, 3, 4), xlwt.easyxf(num_format_str="D-MMM-YY"))
    sheet.row(3).hidden = True
    old.save(xls := io.BytesIO())

    typed = '<table:table-cell office:value-type="{}" office:{}="{}"/>'.format
    toy = '<table:table-cell table:number-rows-spanned="2"><text:p>Toy</text:p></table:table-cell>'
    cells = [
        rows[0],
        [toy, "A", typed("date", "date-value", "2020-03-04"), typed("percentage", "value", 0.052)],
        ["<table:covered-table-cell/>", "B", "", 0.5],
        ["Old", "C", "", typed("percentage", "value", 0.07)],
    ]
    for content in (workbook(edit, Sheet=rows), xls.getvalue(), ods(cells, hidden=3)):
        found = read(write("book", content), paper="p")
        assert found.values("test", "method", "printed") == [
            ("Toy", "A", "5.2%"),
            ("Toy", "B", "0.5"),
            ("Old", "C", "7%"),
        ]
        assert [bool(doubt) for doubt in found.values("doubt")] == [False, False, True]
        assert found.entries[0].paper.date == "2020-03-04"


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
        "Odd": [["Model", "Price"], ["A", 1]],
    }
    found = read(write("t.xlsx", workbook(hide, **sheets)))
    assert len(found.entries) == 2
    assert found.said("sheet 'About': it has no header") and found.said("sheet 'Old': it is hidden")
    assert found.set_aside[0][0] == "sheet 'Odd', row 2"
    assert "no column gives the metric" in found.set_aside[0][1]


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


def test_a_hidden_column_is_not_ranked_but_a_filtered_row_is(write):
    def hide(book):
        book["Sheet"].column_dimensions.group("E", "H", hidden=True)

    def filter_out(book):
        book["Sheet"].row_dimensions[2].hidden = True
        book["Sheet"].auto_filter.ref = "A1:E2"
        book["Sheet"].auto_filter.add_filter_column(1, ["MT"])

    assert "hidden" in read(write("a.xlsx", workbook(hide))).values("doubt")[0]
    assert read(write("b.xlsx", workbook(filter_out))).values("doubt") == [None]
