"""What an export says of itself, in VoID and DCAT. It holds no date, so the same content gives the same bytes."""

import re
from collections.abc import Iterator

import pyoxigraph as ox

from metalead_kg.graph.catalogue import Source
from metalead_kg.graph.terms import iri, optional_text, source_path, statement, text
from metalead_kg.model.text import counted, digest
from metalead_kg.namespaces import MLKG, ONTOLOGY
from metalead_kg.query.listings import stats
from metalead_kg.query.view import View

DATASET_PATH = "data"
_TYPES = "void:Dataset, dcat:Dataset"
_PARTITIONS = {"Result": "results", "Leaderboard": "leaderboards", "Task": "tasks", "Metric": "metrics"}
_CREATIVE_COMMONS = re.compile(r"cc-(by(?:-nc)?(?:-sa|-nd)?)-([1-4]\.[05])")
_LICENCES = {
    "cc0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "cc0-1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    **{
        name.lower(): f"https://spdx.org/licenses/{name}"
        for name in (
            "MIT",
            "Apache-2.0",
            "BSD-2-Clause",
            "BSD-3-Clause",
            "ODbL-1.0",
            "ODC-By-1.0",
            "PDDL-1.0",
        )
    },
}


def licence_iri(licence: str | None) -> str | None:
    """The address of a licence that is given as one, or by a name that leaves no doubt."""
    if licence and re.match(r"https?://", licence):
        try:
            return ox.NamedNode(licence).value
        except ValueError:
            return None
    name = re.sub(r"[\s_-]+", "-", (licence or "").strip().lower())
    if match := _CREATIVE_COMMONS.fullmatch(name):
        return f"https://creativecommons.org/licenses/{match[1]}/{match[2]}/"
    return _LICENCES.get(name)


def description(view: View, base: str) -> Iterator[str]:
    """Turtle statements about the graph of the sources in view, and about each of them."""
    sources = sorted(view.sources, key=lambda source: source.name)
    counts = stats(view)
    licences = {_licence(source) for source in sources}
    size = f"{counted(counts['results'], 'result')} of {counted(counts['papers'], 'paper')}"
    parts = [iri(source_path(source.name)) for source in sources]
    yield statement(
        iri(DATASET_PATH),
        [
            ("a", _TYPES),
            ("dcterms:title", text("Results of machine-learning papers")),
            ("dcterms:description", text(f"{size}, on {counted(counts['leaderboards'], 'leaderboard')}.")),
            # Where the sources' terms differ, no one licence holds for the whole.
            ("dcterms:license", licences.pop() if len(licences) == 1 else None),
            ("dcterms:conformsTo", f"<{ONTOLOGY}>"),
            ("dcat:version", text(digest(_content(view, sources), 16))),
            ("void:vocabulary", f"<{MLKG}>"),
            ("void:uriSpace", text(base)),
            ("void:subset", ", ".join(parts)),
            ("dcterms:hasPart", ", ".join(parts)),
            ("void:classPartition", ", ".join(map(_partition, _PARTITIONS))),
        ],
    )
    for name, key in _PARTITIONS.items():
        yield statement(
            _partition(name), [("void:class", f"mlkg:{name}"), ("void:entities", str(counts[key]))]
        )
    yield from map(source_description, sources)


def source_description(source: Source) -> str:
    return statement(
        iri(source_path(source.name)),
        [
            ("a", _TYPES),
            ("dcterms:title", text(source.name)),
            ("dcterms:license", _licence(source)),
            ("dcterms:rights", optional_text(source.licence)),
            ("schema:creditText", optional_text(source.credit)),
            ("dcterms:isPartOf", iri(DATASET_PATH)),
        ],
    )


def _partition(name: str) -> str:
    return iri(f"{DATASET_PATH}#{name}")


def _licence(source: Source) -> str | None:
    address = licence_iri(source.licence)
    return address and f"<{address}>"


def _content(view: View, sources: list[Source]) -> str:
    return repr([(source.name, source.checksum) for source in sources]) + view.catalogue.rules.to_json()
