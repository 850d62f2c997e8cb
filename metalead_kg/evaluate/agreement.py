"""Cohen's kappa on experiment types: between two sources, or between the annotators that one source names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from metalead_kg.errors import InputError
from metalead_kg.evaluate import metrics
from metalead_kg.evaluate.options import Options
from metalead_kg.evaluate.pairing import Gold, about_side, pair
from metalead_kg.evaluate.scoring_graph import ScoringGraph
from metalead_kg.evaluate.sides import Side, SideName, opening_sides
from metalead_kg.evaluate.tuples import Tuples
from metalead_kg.model.text import counted
from metalead_kg.read.fields import experiment_type_from, squash
from metalead_kg.show.formats import Row
from metalead_kg.show.table import Table
from metalead_kg.store.base import Store

_COLUMNS = ("first", "second", "round", "cores", "agreement", "kappa")
_ANNOTATOR_KEY = re.compile(r"experiment(?:al)?typeann(?:otator)?(\d{1,3})(?:round(\d{1,3}))?")
_SCALE = "Agreement and kappa are percentages, over the cores that have exactly one type on each side."


def agreement(store: Store, first: SideName, second: SideName | None, options: Options) -> Table:
    with opening_sides(store) as sides:
        one = Gold(sides.open(first), options)
        notes = [_SCALE, *one.notes]
        rows = (
            _of_annotators(one, notes)
            if second is None
            else _of_sources(one, sides.open(second), options, notes)
        )
        table = Table(_COLUMNS, list(rows), [*notes, *sides.notes(exact=options.exact)])
    if any(row["kappa"] is None for row in table):
        table.notes.append("Kappa is undefined where there is no such core, or all of them have one type.")
    return table


def _of_sources(one: Gold, other: Side, options: Options, notes: list[str]) -> Iterator[Row]:
    pairing = pair(one, other, other.source.name, options)
    if "type" in pairing.ignored:
        untyped = one.side if "type" in one.absent else other
        raise InputError(f"{untyped.given} has no experiment types, so there is nothing to agree on.")
    notes += (f"{other.source.name}: {note}" for note in about_side(other, other.results(other.papers)))
    if lacked := [{"task": "tasks", "train": "train datasets"}[field] for field in pairing.ignored]:
        notes.append(f"One side has no {' or '.join(lacked)}, so cores are compared without them.")
    figures = metrics.agreement(ScoringGraph(one.papers, one.tuples, pairing.tuples), pairing.ignored)
    yield {"first": one.side.source.name, "second": other.source.name, **figures}


def _of_annotators(source: Gold, notes: list[str]) -> Iterator[Row]:
    labels = _labels(source, notes)
    pairs = [(one, other) for one, other in combinations(sorted(labels), 2) if one[0] == other[0]]
    if not pairs:
        raise InputError(
            f"{source.side.given} has no labels by two annotators in one round, such as Experimental-type-ann1-round1"
            " and Experimental-type-ann2-round1. To compare two sources, name both."
        )
    for one, other in pairs:
        figures = metrics.agreement(ScoringGraph(source.papers, labels[one], labels[other]), ())
        yield {"first": f"annotator {one[1]}", "second": f"annotator {other[1]}", "round": one[0], **figures}


def _labels(source: Gold, notes: list[str]) -> dict[tuple[int, int], Tuples]:
    """For each round and annotator, the source's tuples with the types that the annotator gave them."""
    labels: dict[tuple[int, int], Tuples] = defaultdict(lambda: defaultdict(list))
    unread = []
    for paper in source.papers:
        for one, result in zip(source.tuples[paper], source.results[paper], strict=True):
            for key, label in (result.record.other_fields or {}).items():
                if match := _ANNOTATOR_KEY.fullmatch(squash(key)):
                    try:
                        labelled = one._replace(
                            compared=one.compared._replace(type=experiment_type_from(label))
                        )
                    except InputError as error:
                        unread.append(f"{source.side.labels[paper]}, {key}: {error}")
                    else:
                        labels[int(match[2] or 1), int(match[1])][paper].append(labelled)
    if unread:
        notes.append(
            f"{counted(len(unread), 'label')} can't be read, and can't be counted. The first is {unread[0]}."
        )
    return labels
