"""Reads CSV, TSV and other tables that are saved as text."""

import re
from collections.abc import Iterator
from pathlib import Path

from metalead_kg.read.files import stem_of, suffix_of
from metalead_kg.read.model import Reading, ReadOptions

ORDER = 45
_SUFFIXES = (".csv", ".tsv", ".tab")
_RESULTS = re.compile(r"^results?[ _-]|[ _-]results?$", re.IGNORECASE)
_JSON_START = re.compile(r'[\[{]\s*(?:["{\[\]}]|$)')
_HEADER_WORD = re.compile(
    r"(?i)(?:^|[,;\t|])\W{0,4}(?:task|dataset|metric|model|method|paper|score)\W{0,20}[,;\t|]", re.MULTILINE
)


def matches(path: Path, head: str) -> bool:
    if suffix_of(path) in _SUFFIXES:
        return not _JSON_START.match(head)
    if head.startswith(("{", "[", "<")) or "\0" in head:
        return False
    lines = head.splitlines()[:20]
    separated = any(
        sum(separator in line for line in lines) >= max(2, len(lines) - 2) for separator in ",;\t|"
    )
    return bool(_HEADER_WORD.search(head)) or (separated and suffix_of(path) in ("", ".txt"))


def read(path: Path, options: ReadOptions) -> Iterator[Reading]:
    from metalead_kg.names.headings import is_listed_dataset
    from metalead_kg.read.grids.delimited import open_delimited
    from metalead_kg.read.grids.model import TableTitle
    from metalead_kg.read.sheets.header_names import HeaderNames
    from metalead_kg.read.sheets.reading import read_sheets

    sheet = open_delimited(path, HeaderNames(options).count, options.encoding)
    if is_listed_dataset(name := _RESULTS.sub("", stem_of(path))):  # as in results-imagenet-a.csv
        sheet = sheet._replace(titles=(TableTitle(name, "label"),))
    return read_sheets("table", [sheet], options)
