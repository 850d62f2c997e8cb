"""What to call the condition that an axis holds. With that, each number's names can be written down."""

from metalead_kg.extraction.learned.evidence.pieces import Role
from metalead_kg.extraction.learned.evidence.words import keys_of, shape
from metalead_kg.extraction.learned.model import Batch, Floats
from metalead_kg.extraction.learned.naming.meanings import Meanings
from metalead_kg.extraction.learned.study import Stage, Study

CONDITIONS = ("setting", "horizon", "shots", "labels", "noise", "protocol")
"""What a condition is called where neither its value nor its heading says."""


def _ask(study: Study) -> Batch:
    question = Batch()
    for table in study.tables:
        for axis, pieces in table.axes.items():
            if axis != "caption" and table.results and table.axis_roles[axis][Role.CONDITION] > 0.03:
                own = {
                    word
                    for p in pieces[:8]
                    for word in (*p.keys, shape(p.text), *(f"^{k}" for k in keys_of(p.above)))
                }
                around = {*table.caption.keys, *keys_of(study.document.title)}
                numbers = [
                    pieces[0].origin,
                    len(pieces),
                    sum(piece.text.isdigit() for piece in pieces) / len(pieces),
                ]
                question.add((table, axis), numbers, sorted(own), sorted(around))
    return question


def _settle(study: Study, question: Batch, answers: Floats) -> None:
    called = {
        item: CONDITIONS[index] for item, index in zip(question.items, answers.argmax(axis=1), strict=True)
    }
    for table in study.tables:
        if table.results:
            Meanings(
                table, study.text, {axis: name for (at, axis), name in called.items() if at is table}
            ).write()


CONDITION_NAMES = Stage("conditions", _ask, _settle)
