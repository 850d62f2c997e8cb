"""How likely it is that a number's dataset, metric, conditions and system are all right."""

import re
from collections import Counter

import numpy as np

from metalead_kg.extraction.learned.evidence.pieces import Origin, Piece, Role
from metalead_kg.extraction.learned.model import Floats, Question
from metalead_kg.extraction.learned.study import Choice, Stage, Study


def _ask(study: Study) -> Question:
    question = Question()
    for table in study.tables:
        if not table.results:
            continue
        findings = [table.findings[spot] for spot in table.results]
        clarity = {piece: _clarity(piece) for piece in table.pieces[1:]}
        lines = Counter(
            line for spot in table.results for line in (table.marks[spot].row, table.marks[spot].column)
        )
        of_table = [
            np.mean([finding.is_result for finding in findings]),
            np.mean([finding.twins > 0 for finding in findings]),
            np.mean([finding.test.probability if finding.test else 0 for finding in findings]),
            np.mean([finding.metric.probability if finding.metric else 0 for finding in findings]),
            np.mean([each[0] for each in clarity.values()] or [0]),
            len(findings) / len(table.places),
        ]
        for spot, finding in zip(table.results, findings, strict=True):
            meaning, mark = finding.meaning, table.marks[spot]
            over = [clarity[piece] for piece in table.over[spot] if piece.origin > Origin.CORNER] or [
                (0.0,) * 5
            ]
            least, most = [*map(min, zip(*over, strict=True))], [*map(max, zip(*over, strict=True))]
            numbers = [
                finding.is_result,
                *_of_choice(finding.test),
                *_of_choice(finding.metric),
                *least[:2],
                *most[2:],
            ]
            numbers += [
                min((clarity[piece][2] for piece in finding.naming), default=-1),
                finding.type_probability,
            ]
            numbers += [finding.twins, finding.was_forced, len(meaning.subset), len(meaning.conditions)]
            numbers += [
                len(meaning.system),
                bool(re.search(r"[^\W\d_]{2}", meaning.system)),
                "→" in meaning.test,
            ]
            numbers += [len(table.places[spot].cell.numbers), len(table.places[spot].cell.header)]
            numbers += [lines[mark.row] * lines[mark.column] / len(findings), *of_table]
            question.add((table, spot), numbers)
    return question


def _clarity(piece: Piece) -> tuple[float, ...]:
    surest, anywhere = piece.roles.max(axis=1), piece.roles.max(axis=0).tolist()
    unsure = max(min(anywhere[role], 1 - anywhere[role]) for role in (Role.SUBSET, Role.CONDITION))
    return float(surest.mean()), float(surest.min()), anywhere[Role.SYSTEM], anywhere[Role.NO_RESULT], unsure


def _of_choice(choice: Choice | None) -> list[float]:
    if choice is None:
        return [0] * 5
    known = choice.name.known
    place = 2 if choice.is_in_table else bool(choice.name.spans)
    return [
        choice.probability,
        choice.probability - choice.runner_up,
        choice.runner_up,
        place,
        0 if not known else 2 - known.ambiguous,
    ]


def _settle(study: Study, question: Question, answers: Floats) -> None:
    for (table, spot), probability in zip(question.items, answers[:, 1].tolist(), strict=True):
        table.say([spot], confidence=min(probability, 0.99))


CONFIDENCE = Stage("confidence", _ask, _settle)
