"""Writes the vocabulary's index. Run `python -m metalead_kg.names.indexing` after editing the vocabulary."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

from metalead_kg.model.things import Kind
from metalead_kg.names.vocabulary import INDEX, PARAMETER, Role, Term, TermKind, entries, index_key


def index_text() -> str:
    """Raises ValueError if two terms of a kind have one name."""
    tables: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    kinds: tuple[TermKind, ...] = (*get_args(Kind), "language")
    for kind in kinds:
        for label, entry in entries(kind).items():
            for role, key in dict.fromkeys(_keys(Term(kind, label, **entry))):
                labels = tables[f"{kind} {role}"][key]
                if labels and role in ("name", "hub"):
                    raise ValueError(f"'{labels[0]}' and '{label}' are two {kind}s with one {role}: {key}")
                labels.append(label)
    joined = {
        name: {key: "|".join(labels) for key, labels in table.items()} for name, table in tables.items()
    }
    return json.dumps(joined, ensure_ascii=False, indent=0, separators=(",", ":"), sort_keys=True) + "\n"


def _keys(term: Term) -> Iterator[tuple[Role, str]]:
    names: dict[Role, list[str]] = {
        "name": [*term.spellings],
        "short": [*term.short],
        "phrase": [*term.phrases],
    }
    for role, spellings in names.items():
        for spelling in spellings:
            yield role, index_key(spelling.replace(PARAMETER, " # "))
            if role == "name":
                yield role, index_key(spelling.replace(PARAMETER, "k"))
    if term.kind == "dataset":
        yield from (("hub", hub_id) for hub_id in term.hub)


if __name__ == "__main__":
    INDEX.write_text(index_text(), encoding="utf-8")
