"""Reads every table of a file's sheets, in two passes: one to learn its columns, one for its rows."""

from collections.abc import Iterator
from typing import NamedTuple

from metalead_kg.errors import InputError, not_found
from metalead_kg.model.text import shorten
from metalead_kg.read.model import Item, Notice, Reading, ReadOptions, SetAside
from metalead_kg.read.sheets.blocks import MAX_ROWS_ABOVE, Header, parts
from metalead_kg.read.sheets.columns import Column, listing
from metalead_kg.read.sheets.header_names import HeaderNames
from metalead_kg.read.sheets.layout import SheetLayout
from metalead_kg.read.sheets.profile import Profile
from metalead_kg.read.sheets.rows import RowReader
from metalead_kg.read.sheets.sheets import Sheet

_NO_HEADER = (
    f"none of its first {MAX_ROWS_ABOVE} rows is a header with names such as Task, Dataset, Metric and Score."
    " Add one, or name the columns with --column HEADER=FIELD"
)
_OWN_EXPORT = {
    "Train-Dataset",
    "Test-Dataset",
    "Experiment-Type",
    "Printed",
    "Evidence",
    "PaperURL",
    "Source",
}


class _Table(NamedTuple):
    header: Header
    layout: SheetLayout | InputError


def read_sheets(format: str, sheets: list[Sheet], options: ReadOptions) -> Iterator[Reading]:
    names = HeaderNames(options)
    found = [(sheet, _tables(sheet, names)) for sheet in sheets]
    _check_chosen_headers([table.header for _, tables in found for table in tables], options, names)
    layouts = [
        table.layout for _, tables in found for table in tables if isinstance(table.layout, SheetLayout)
    ]
    if not layouts:
        for sheet, tables in found:
            for table in tables:
                raise InputError(f"{sheet.place(table.header.main)}: {table.layout}.")
        raise InputError(f"{_NO_HEADER}.")
    _own_up_to_titles(layouts)
    column = _source_column(layouts)
    sources = _values_under(column, found, names) if column else []
    if column and len(sources) > 1:  # kept apart, a result that they agree on still counts once
        for source in sources:
            yield Reading(format, _items(found, names, (column.index, source)), name=source or "unnamed")
    else:
        yield Reading(format, _items(found, names))


def _tables(sheet: Sheet, names: HeaderNames) -> list[_Table]:
    """A header that is repeated, as on every page of a printout, shares the first one's layout."""
    headers: list[Header] = []
    profiles: dict[str, Profile] = {}
    for part in parts(sheet, names):
        if isinstance(part, Header):
            headers.append(part)
            profile = profiles.setdefault(_signature(part), Profile())
        else:
            profile.note(part)
    tables = []
    for header in headers:
        profile = profiles[_signature(header)]
        try:
            if not profile.rows:
                raise InputError("there are no rows under this header")
            tables.append(_Table(header, SheetLayout(header, profile, names, sheet.name)))
        except InputError as error:
            tables.append(_Table(header, error))
    return tables


def _signature(header: Header) -> str:
    return repr([row.cells for row in header.rows])


def _check_chosen_headers(headers: list[Header], options: ReadOptions, names: HeaderNames) -> None:
    cells = [cell for header in headers for row in header.rows for cell in row.filled]
    for header in options.columns:
        if cells and not any(names.is_same(header, cell) for cell in cells):
            raise InputError(f"--column: {not_found('header', header, cells)}")


def _own_up_to_titles(layouts: list[SheetLayout]) -> None:
    """Tables that differ only in a title, such as "Zero-shot" and "Fine-tuned", would share their boards."""
    titles_of: dict[str, list[str]] = {}
    for layout in layouts:
        shape = repr(([column.label for column in layout.columns], layout.defaults))
        first = titles_of.setdefault(shape, layout.unused_titles)
        if own := [title for title in layout.unused_titles if title not in first]:
            layout.remarks.append(
                f"'{shorten(own[0])}' doesn't tell this table's boards from an earlier one's;"
                " a Subset column would, or for sheets --default 'subset={sheet}'"
            )


def _source_column(layouts: list[SheetLayout]) -> Column | None:
    """In this tool's own export, the column that names each row's source."""
    columns = {column.header: column for column in layouts[0].columns}
    if len(layouts) > 1 or not columns.keys() >= _OWN_EXPORT:
        return None
    layouts[0].others = [column for column in layouts[0].others if column.header != "Source"]
    return columns["Source"]


def _values_under(column: Column, found: list[tuple[Sheet, list[_Table]]], names: HeaderNames) -> list[str]:
    rows = (part for sheet, _ in found for part in parts(sheet, names) if not isinstance(part, Header))
    return sorted({row.cell(column.index) for row in rows if len(row.filled) > 1})


def _items(
    found: list[tuple[Sheet, list[_Table]]], names: HeaderNames, only: tuple[int, str] | None = None
) -> Iterator[Item]:
    said: set[str] = set()
    for sheet, tables in found:
        yield from sheet.notices
        if not tables and any(row.filled for row in sheet.rows()):
            yield Notice(f"sheet '{sheet.name}'", "it has no header of a table of results, and was not read")
        following = iter(tables)
        reader: RowReader | None = None
        for part in parts(sheet, names):
            if isinstance(part, Header):
                table, place = next(following), sheet.place(part.main)
                reader = RowReader(sheet, table.layout) if isinstance(table.layout, SheetLayout) else None
                for remark in _remarks(table):
                    if remark not in said:
                        said.add(remark)
                        yield Notice(place, remark)
            elif not reader:
                yield SetAside(
                    None, sheet.place(part), f"in its table, {table.layout}", {"Cells": part.cells}
                )
            elif not only or part.cell(only[0]) == only[1]:
                yield from reader.read(part, sheet.place(part))


def _remarks(table: _Table) -> Iterator[str]:
    if isinstance(table.layout, SheetLayout):
        yield from table.layout.remarks
        if others := table.layout.others:
            yield f"kept with each result, but not used to tell boards apart: {listing(others)}"
