"""Which columns and rows hold results, and not sizes, speeds, statistics, differences or means over datasets."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import pairwise

import numpy as np

from metalead_kg.extraction.learned.evidence.pieces import Origin, Piece, Role
from metalead_kg.extraction.learned.evidence.words import shape, spelling
from metalead_kg.extraction.learned.model import Floats, Question
from metalead_kg.extraction.learned.study import Stage, Study, TableStudy

_NO_RESULT = "it is taken for a size, a speed, a count, a setting, a difference or a mean over datasets"


def _ask(study: Study) -> Question:
    question = Question()
    for table in study.tables:
        traits = _traits(table)
        keys = table.caption.keys[:30]
        caption = sorted({*keys, *map(" ".join, pairwise(keys[:12]))})
        on_axes = sorted({key for piece in table.pieces[1:60] for key in piece.keys[:3]})
        of_table = [
            *traits.mean(axis=0).tolist(),
            *(table.holds(role) for role in Role),
            *table.axis_roles["caption"].tolist(),
            table.table.appendix,
        ]
        for is_row in (False, True):
            lines: dict[Hashable, list[int]] = defaultdict(list)
            for spot, mark in enumerate(table.marks):
                lines[mark.row if is_row else mark.column].append(spot)
            for index, spots in enumerate(lines.values()):
                pieces = _heads(table, spots, is_row)
                own = [word for piece in pieces for text in piece.words[:5] for word in spelling(text)]
                own.append(f"{is_row}{shape(table.places[spots[0]].cell.text)}")
                numbers = [is_row, index, len(lines) - index, len(spots), len(table.places) / len(spots)]
                numbers += [*_values(table, traits, spots), *_roles(table, pieces), *of_table]
                question.add((table, spots, is_row), numbers, sorted(set(own)), caption, on_axes)
    return question


def _traits(table: TableStudy) -> Floats:
    rows = [
        (
            *(len(number.text.partition(".")[2]), "." not in number.text, bool(number.unit), number.percent),
            *(number.uncertainty is not None, number.delta, number.bracketed, len(cell.numbers)),
            number is not cell.numbers[0],
        )
        for _, _, cell, number in table.places
    ]
    values = table.values
    sizes = np.log10(np.abs(values) + 1e-3)
    return np.column_stack([rows, table.is_bold, values < 0, values > 100, sizes]).astype(np.float32)


def _values(table: TableStudy, traits: Floats, spots: list[int]) -> list[float]:
    values, sizes = table.values[spots], traits[spots, -1]
    first = np.array([float(table.places[spot].cell.numbers[0].text) for spot in spots[:5]])
    return [
        *traits[spots].mean(axis=0).tolist(),
        *(values.min(), values.max(), sizes.std(), sizes.mean() - np.median(traits[:, -1])),
        len(set(values.tolist())) / len(spots),
        float(np.mean(np.abs(values[:5]) / (np.abs(first) + 1e-9))),
    ]


def _heads(table: TableStudy, spots: list[int], is_row: bool) -> list[Piece]:
    origins = (Origin.SECTION, Origin.LABEL) if is_row else (Origin.SUBCAPTION, Origin.SLOT, Origin.HEADER)
    return [piece for piece in table.over[spots[0]] if piece.origin in origins]


def _roles(table: TableStudy, pieces: list[Piece]) -> list[float]:
    if not pieces:
        return [-1.0] * 3 * len(Role)
    anywhere = np.max([piece.roles.max(axis=0) for piece in pieces], axis=0)
    roles: list[float] = np.concatenate(
        [anywhere, pieces[-1].roles.mean(axis=0), table.axis_roles[pieces[-1].axis]]
    ).tolist()
    return roles


def _settle(study: Study, question: Question, answers: Floats) -> None:
    for (table, spots, is_row), probability in zip(question.items, answers[:, 1].tolist(), strict=True):
        for spot in spots:
            finding = table.findings[spot]
            finding.is_result = min(finding.is_result, probability) if is_row else probability
    for table in study.tables:
        for spot, finding in enumerate(table.findings):
            if table.places[spot].number.delta:
                table.say([spot], skip="a difference")
            elif finding.is_result < 0.3:  # Between this and one half, a number is left for review.
                table.say([spot], skip=_NO_RESULT)
            else:
                table.results.append(spot)


SCREENING = Stage("results", _ask, _settle)
