"""Writes records as METALEAD's own JSON, with everything more in optional keys."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from metalead_kg.model.records import NO_PAPER, PaperRef, Record
from metalead_kg.model.text import plain

TYPE_NAMES = {
    "baseline": "baseline",
    "proposed": "proposed method",
    "variation": "variation of proposed method",
}
SET_ASIDE_KEY = "Set-Aside"


def record_fields(record: Record) -> dict[str, Any]:
    """The six fields, null where unknown, and the optional ones that say something."""
    as_printed = (
        re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", record.printed)
        and Decimal(record.printed) == record.score
    )
    score = Decimal(record.printed if as_printed else plain(record.score))
    optional = {
        "Method": record.method,
        "Conditions": record.conditions or None,
        "Printed": None if record.printed == _as_json_readers_see_it(score) else record.printed,
        "Scale": record.scale,
        "Uncertainty": record.uncertainty,
        "Notes": record.notes,
        "Confidence": record.confidence,
        "Doubt": record.doubt,
        "Evidence": record.evidence.model_dump(exclude_none=True) if record.evidence else None,
        "Code": record.code_links or None,
    }
    fields = {
        "Task": record.task,
        "Train-Dataset": record.train,
        "Test-Dataset": record.test,
        "Metric": record.metric,
        "Result": score,
        "Experiment-Type": TYPE_NAMES.get(record.experiment_type or ""),
    }
    return _with_optional(fields, optional, record.other_fields)


def paper_fields(paper: PaperRef) -> dict[str, Any]:
    optional = {
        "PaperURL": paper.url,
        "Title": paper.title,
        "Authors": paper.authors or None,
        "Date": paper.date,
        "arXiv": paper.arxiv,
        "Anthology": paper.anthology,
        "DOI": paper.doi,
        "PDF-SHA256": paper.pdf_sha256,
        "Run": paper.run,
    }
    return _with_optional({}, optional, paper.other_fields)


def metalead_json(
    papers: Iterable[
        tuple[PaperRef | None, Iterable[Record]] | tuple[PaperRef | None, Iterable[Record], Sequence[Any]]
    ],
) -> Iterator[str]:
    """The file's text, a paper at a time. A paper's third item lists the raw records that were set aside."""
    used: set[str] = set()
    for paper, records, *set_aside in papers:
        fields = paper_fields(paper) if paper else {}
        key = name = paper.key if paper else NO_PAPER
        copies = 1
        while key in used:
            copies += 1
            key, fields["Paper"] = f"{name} ({copies})", name
        if set_aside and set_aside[0]:
            fields[SET_ASIDE_KEY] = set_aside[0]
        lines = [f"  {member}" for member in _members(fields)]
        rows = ",\n".join(f"   {object_text(record_fields(record))}" for record in records)
        lines.append(f'  "TDMs": [\n{rows}\n  ]' if rows else '  "TDMs": []')
        yield f"{',' if used else '{'}\n {_json(key)}: {{\n" + ",\n".join(lines) + "\n }"
        used.add(key)
    yield "\n}\n" if used else "{}\n"


def object_text(fields: dict[str, Any]) -> str:
    """One line of JSON in which decimals keep their digits."""
    return "{" + ", ".join(_members(fields)) + "}"


def _with_optional(
    fields: dict[str, Any], optional: dict[str, Any], other: dict[str, Any] | None
) -> dict[str, Any]:
    fields |= {key: value for key, value in optional.items() if value is not None}
    for key, value in (other or {}).items():
        fields[f"{key} (other)" if key in fields else key] = value
    return fields


def _members(fields: dict[str, Any]) -> list[str]:
    return [f"{_json(key)}: {_json(value)}" for key, value in fields.items()]


def _json(value: Any) -> str:
    return format(value, "f") if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


def _as_json_readers_see_it(score: Decimal) -> str | None:
    """The score's text, unless reading it as a float would change that (92.50 becomes 92.5)."""
    text = format(score, "f")
    return text if "." not in text or text == repr(float(score)) else None
