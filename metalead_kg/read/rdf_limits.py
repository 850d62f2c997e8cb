"""Refuses RDF on which Oxigraph's parsers would overflow their stack or use all memory, and end the process."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import TextIO
from xml.parsers import expat

import pyoxigraph as ox

from metalead_kg.errors import InputError
from metalead_kg.read.json_stream import MAX_NESTING

MAX_TRIPLE_TERMS = 1000
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_STEPS = {"{": 1, "[": 1, "}": -1, "]": -1}


def check_limits(text: TextIO, rdf_format: ox.RdfFormat) -> None:
    blocks = iter(partial(text.read, 2**20), "")
    if rdf_format == ox.RdfFormat.RDF_XML:
        _check_xml(blocks)
    elif rdf_format == ox.RdfFormat.JSON_LD:
        _check_json(blocks)
    elif _triple_terms(text) > MAX_TRIPLE_TERMS:
        raise InputError(
            f"it has over {MAX_TRIPLE_TERMS:,} triple terms, and metalead-kg's exports have none."
        )


def _triple_terms(text: TextIO) -> int:
    lines = iter(partial(text.readline, 2**24), "")
    return sum(_STRING.sub("", line).count("<<(") for line in lines if "<<(" in line)


def _check_xml(blocks: Iterator[str]) -> None:
    depth = 0

    def step(change: int, *_: object) -> None:
        nonlocal depth
        depth += change
        _check_depth(depth)

    def doctype(*_: object) -> None:
        raise InputError("it has a DOCTYPE, whose entities could expand without end. Save it as Turtle.")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = partial(step, 1), partial(step, -1)
    parser.StartDoctypeDeclHandler = doctype
    try:
        for number, block in enumerate(blocks):
            parser.Parse(block if number else block.lstrip())
    except expat.ExpatError as error:
        raise InputError(f"not valid XML: {error}. Export it again.") from None


def _check_json(blocks: Iterator[str]) -> None:
    depth, unfinished = 0, ""
    for block in blocks:
        plain = re.sub(r"(?s)\\.", "", unfinished + block)
        parts = plain.split('"')  # every second one is a string
        brackets = re.findall(r"[\[\]{}]", "".join(parts[::2]))
        depths = list(accumulate(map(_STEPS.__getitem__, brackets), initial=depth))
        _check_depth(max(depths))
        depth, unfinished = depths[-1], '"' * (len(parts) % 2 == 0) + "\\" * plain.endswith("\\")


def _check_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"it is nested deeper than the limit of {MAX_NESTING} levels.")
