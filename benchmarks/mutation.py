"""Damages text, bytes and nested data at random, for benchmarks/fuzz.py."""

import copy
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

PIECES = (
    *"\"'\\{}[]()<>,:;.|#&*!?$%@+-=/_ \t\n\r\0\x1b",
    *"é中😀\u00a0\u200b\u2028\u0301\ufeff\uffff−±†²٣İß½",
    *("0", "9", "1e999", "1e-400", "-0", "1,000", "0.5", "9" * 30, "NaN", "null", "true", "~", "---", "- ", ": "),
    *("\\u", "\\ud800", "\\u0000", '"""', "&a ", "*a", "<<: ", "!!", "? ", "&amp;", "&#0;", "^^", "_:b", "<<("),
    *(" dev", " test", " + ", " (", " and ", "train", "http://", "http://[", "arXiv:", ".pdf", "10.1/", "%FF"),
)  # fmt: skip
_VALUES = (
    *(None, True, 0, -1, 10**30, 0.5, 1e308, 5e-324, float("nan"), float("inf"), "", " ", "x" * 1001, "9" * 5000),
    *([], {}, [[]], [None], [{}], {"": ""}, ["a", "b"], [1, 2, 3, 4], {"name": ["a"]}, {"url": {"a": 1}}),
)  # fmt: skip
_KEYS = (
    *("Task", "Result", "results", "TDMs", "data", "paper", "Run", "Title", "Authors", "Date", "Evidence", "Code"),
    *("Confidence", "Uncertainty", "Printed", "Notes", "page", "box", "engine", "licence", "metrics", "name", ""),
)  # fmt: skip
_WORD = re.compile(r"[\w.]+|\s+|.", re.DOTALL)


def text(sample: str, chance: Random, pieces: Sequence[str] = PIECES, longest_run: int = 3000) -> str:
    """One to three edits. A long run of one piece finds recursion, and patterns that backtrack."""
    for _ in range(chance.choice((1, 1, 2, 3))):
        words = sample.splitlines(keepends=True) if chance.random() < 0.15 else _WORD.findall(sample)
        start = chance.randint(0, len(words))
        end = min(len(words), start + chance.choice((0, 1, 1, 2, 5)))
        middle = "".join(words[start:end])
        run = chance.choice([length for length in (2, 10, 40, 300, 3000) if length <= longest_run])
        edit = chance.choice(
            [
                "",
                chance.choice(pieces),
                chance.choice(pieces) + middle,
                middle + chance.choice(pieces),
                "".join(chance.sample(words, min(len(words), end - start))),
                middle[:200] * run,
                chance.choice(pieces) * run + middle,
            ]
        )
        sample = "".join([*words[:start], edit, *(words[end:] if chance.random() > 0.03 else ())])
    return sample


def data(sample: Any, chance: Random) -> Any:
    """JSON's types, with values swapped, keys added, and parts dropped or wrapped."""
    root = [copy.deepcopy(sample)]
    for _ in range(chance.choice((1, 1, 2, 4))):
        places = list(_places(root))
        parent, key = chance.choice(places)
        value = parent[key]
        other_parent, other_key = chance.choice(places)
        edited = text(value, chance) if isinstance(value, str) else chance.choice(_VALUES)
        options = [edited, edited, chance.choice(_VALUES), other_parent[other_key], [value], {"name": value}]
        action = chance.random()
        if action < 0.1 and parent is not root:
            del parent[key]
            continue
        if action < 0.35 and isinstance(parent, dict):
            key = chance.choice([*_KEYS, text(key, chance)])
        parent[key] = copy.deepcopy(chance.choice(options))
    return root[0]


def raw(sample: bytes, chance: Random) -> bytes:
    start = chance.randrange(len(sample))
    return (
        sample[:start]
        + chance.randbytes(chance.randint(0, 3))
        + sample[start + chance.choice((1, 8, 10**6)) :]
    )


def archive(sample: bytes, chance: Random) -> bytes:
    """A whole zip file in which one part is damaged, more often a sheet than any other."""
    with zipfile.ZipFile(io.BytesIO(sample)) as whole:
        parts = {name: whole.read(name).decode() for name in whole.namelist()}
    name = chance.choices(list(parts), [20 if "sheets/" in name else 1 for name in parts])[0]
    parts[name] = text(parts[name], chance)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as damaged:
        for name, part in parts.items():
            damaged.writestr(name, part)
    return content.getvalue()


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])
