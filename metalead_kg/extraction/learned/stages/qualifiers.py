"""Puts each number's other words in their place: as its subset, split, conditions, source or system."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from metalead_kg.extraction.labels.form import Meaning
from metalead_kg.extraction.learned.evidence.known import known_as
from metalead_kg.extraction.learned.evidence.offers import with_cut_off
from metalead_kg.extraction.learned.evidence.pieces import Origin, Piece, Role
from metalead_kg.extraction.learned.evidence.words import keys_of, phrase_key, shape
from metalead_kg.extraction.learned.model import Floats, Question
from metalead_kg.extraction.learned.study import Choice, Stage, Study, TableStudy
from metalead_kg.names.citations import strip_citation
from metalead_kg.names.conditions import condition_name, method_conditions, only_conditions, take_conditions
from metalead_kg.names.keys import is_language_or_version
from metalead_kg.names.methods import bare_method

CONDITIONS = ("setting", "horizon", "shots", "labels", "noise", "protocol")
"""What a condition is called where neither its value nor its heading says."""

_SPLITS = {
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "eval", "evaluation", "testing"), "test"),
    **dict.fromkeys(("train", "training"), "train"),
}
_WHOLE = frozenset({"all", "avg", "average", "overall", "mean", "total", "ave"})
_TRANSFER = re.compile(r"([^→⇒]+?) ?(?:→|⇒| to ) ?([^→⇒]+)")
_TICKS, _CROSSES = "✓✔√☑", "✗✘×✕-–—"
_SORTING = [Role.SYSTEM, Role.SUBSET, Role.CONDITION]


class Words(NamedTuple):
    """A piece's words that are neither the dataset nor the metric."""

    subsets: tuple[str, ...] = ()
    conditions: tuple[tuple[str, str], ...] = ()
    split: str = ""
    system: str = ""
    transfer: tuple[str, str] | None = None


def _ask(study: Study) -> Question:
    """What to call the condition that each axis may hold."""
    question = Question()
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


def _settle(study: Study, question: Question, answers: Floats) -> None:
    called = {
        item: CONDITIONS[index] for item, index in zip(question.items, answers.argmax(axis=1), strict=True)
    }
    for table in study.tables:
        _Sorter(study, table, {axis: name for (other, axis), name in called.items() if other is table}).sort()


class _Sorter:
    def __init__(self, study: Study, table: TableStudy, called: dict[object, str]) -> None:
        self._study, self._table, self._called = study, table, called
        self._read: dict[object, Words] = {}
        self._forced: set[Piece] = set()
        self._metrics: dict[str, str] = {}
        self._of_caption = self._caption_conditions()

    def sort(self) -> None:
        """Two numbers of a table never mean the same, so whatever tells them apart must be put somewhere."""
        table = self._table
        self._describe(table.results)
        for twins in self._twins():
            for axis in {piece.axis for spot in twins for piece in table.over[spot]}:
                pieces = [next((p for p in table.over[spot] if p.axis == axis), None) for spot in twins]
                if len(set(pieces)) > 1 and self._alone_tells_apart(axis, twins):
                    self._forced.update(
                        piece for piece in table.axes[axis] if piece.origin is not Origin.CORNER
                    )
        if self._forced:
            self._read.clear()
            self._describe(table.results)
        for twins in self._twins():
            for spot in twins:
                table.findings[spot].twins = len(twins) - 1

    def _twins(self) -> list[list[int]]:
        table = self._table
        groups = table.grouped(lambda spot: table.findings[spot].meaning)
        return [spots for spots in groups if len({table.places[spot].number.text for spot in spots}) > 1]

    def _alone_tells_apart(self, axis: object, twins: list[int]) -> bool:
        rest: dict[tuple[Piece, ...], int] = defaultdict(int)
        for spot in twins:
            rest[tuple(piece for piece in self._table.over[spot] if piece.axis != axis)] += 1
        return max(rest.values()) > 1

    def _describe(self, spots: list[int]) -> None:
        table = self._table
        for spot in spots:
            finding = table.findings[spot]
            chosen = [choice for choice in (finding.test, finding.metric) if choice]
            pieces = [
                p for p in table.over[spot] if p.own_spot is None or table.findings[p.own_spot].meaning.skip
            ]
            read = [self._words(piece, chosen) for piece in pieces]
            finding.meaning = self._meaning(read, finding.test, finding.metric)
            finding.naming = tuple(piece for piece, words in zip(pieces, read, strict=True) if words.system)
            finding.was_forced = not self._forced.isdisjoint(pieces)

    def _meaning(self, read: list[Words], test: Choice | None, metric: Choice | None) -> Meaning:
        name, train = test.name.text if test else "", ""
        subsets = [
            subset for words in read for subset in words.subsets if phrase_key(subset) != phrase_key(name)
        ]
        if transfer := next((words.transfer for words in read if words.transfer), None):
            source, target = transfer
            if (test and test.is_in_table and phrase_key(name) in phrase_key(" ".join(transfer))) or not name:
                name, train = target, source
            else:
                train, subsets = f"{name} ({source})", [target, *subsets]
        conditions: dict[str, list[str]] = defaultdict(list)
        for key, value in dict.fromkeys(pair for words in read for pair in words.conditions):
            conditions[key].append(value)
        stated = {**self._of_caption, **{key: ", ".join(values) for key, values in conditions.items()}}
        return Meaning(
            test=name,
            train=train,
            subset=" ".join(dict.fromkeys(subsets)),
            split=next((words.split for words in reversed(read) if words.split), ""),
            metric=self._metric(metric.name.text) if metric else "",
            system=" ".join(dict.fromkeys(words.system for words in read if words.system)),
            conditions=tuple(sorted(stated.items())),
        )

    def _metric(self, text: str) -> str:
        if text not in self._metrics:
            around = (self._table.caption.text, self._table.paragraphs.text, self._study.text.whole.text)
            self._metrics[text] = with_cut_off(text, *around)
        return self._metrics[text]

    def _caption_conditions(self) -> dict[str, str]:
        """Those that it states with one value, and that no axis varies."""
        caption, found = self._table.caption, defaultdict(set)
        for first, last in caption.runs((caption.roles[:, Role.CONDITION] > 0.3).tolist()):
            for key, value in take_conditions(f"x {caption.phrase(first, last)}")[1].items():
                found[key].add(value)
        mentioned = take_conditions(f"x {caption.text[:280]}")[1]
        on_axes = {key for piece in self._table.pieces[1:] for key in take_conditions(f"x {piece.text}")[1]}
        return {
            key: min(values)
            for key, values in found.items()
            if len(values) == 1 and key in mentioned.keys() - on_axes
        }

    def _words(self, piece: Piece, chosen: list[Choice]) -> Words:
        taken = tuple(
            (s.first, s.last, c.name.text) for c in chosen for s in c.name.spans if s.piece is piece
        )
        if (piece, taken) not in self._read:
            self._read[piece, taken] = self._sorted(piece, taken)
        return self._read[piece, taken]

    def _sorted(self, piece: Piece, taken: tuple[tuple[int, int, str], ...]) -> Words:
        roles = self._roles(piece, taken)
        if (transfer := _transfer(piece)) and not {Role.SYSTEM, Role.TASK} & set(roles):
            return Words(transfer=transfer)

        def phrases(*wanted: Role) -> list[str]:
            return [piece.phrase(*run) for run in piece.runs([role in wanted for role in roles])]

        system, of_system = method_conditions(_system(piece, roles))
        conditions = [pair for text in phrases(Role.CONDITION) for pair in self._conditions(piece, text)]
        subsets = [*phrases(Role.SUBSET, Role.DATASET), *_rest_of_words(piece, taken)]
        splits = [
            _SPLITS[key]
            for key, role in zip(piece.keys, roles, strict=True)
            if key in _SPLITS and role is Role.SPLIT
        ]
        splits += [_SPLITS[key] for key in map(phrase_key, subsets) if key in _SPLITS]
        return Words(
            subsets=tuple(text for text in subsets if phrase_key(text) not in _WHOLE | _SPLITS.keys()),
            conditions=(*conditions, *of_system.items()),
            split=splits[0] if splits else "",
            system=system and bare_method(system),
        )

    def _roles(self, piece: Piece, taken: tuple[tuple[int, int, str], ...]) -> list[Role | None]:
        """None for a word of the chosen dataset or metric."""
        shares = piece.roles.copy()
        shares[:, Role.SUBSET] += shares[:, Role.DATASET]
        shares[:, Role.DATASET] = 0
        # A word that is dropped merges boards or systems, which is worse than a word too many.
        shares[:, Role.NOTHING] *= 0.6 if piece.origin > Origin.CORNER else 1.5
        shares[:, Role.NO_RESULT] = 0
        if len(shares) > 1:
            shares += 0.3 * shares.mean(axis=0)
        roles: list[Role | None] = [Role(index) for index in shares.argmax(axis=1)]
        for at, key in enumerate(piece.keys):
            if (
                key in _SPLITS
                and roles[at] in (Role.NOTHING, Role.SUBSET, Role.NO_RESULT)
                and len(piece.keys) < 4
            ):
                roles[at] = Role.SPLIT if piece.origin > Origin.CORNER else roles[at]
            elif roles[at] is Role.SPLIT and key not in _SPLITS:
                roles[at] = Role.SUBSET
        if (
            piece.origin > Origin.CORNER
            and only_conditions(piece.text)
            and piece.roles[:, Role.SYSTEM].mean() < 0.7
        ):
            roles = [Role.CONDITION] * len(roles)
        for first, last, _ in taken:
            roles[first : last + 1] = [None] * (last + 1 - first)
        if piece in self._forced and not {*_SORTING, Role.SPLIT} & set(roles) and not taken:
            of_axis = self._table.axis_roles[piece.axis].copy()
            of_axis[Role.SUBSET] += of_axis[[Role.DATASET, Role.METRIC, Role.TASK]].sum()
            roles = [_SORTING[of_axis[_SORTING].argmax()]] * len(roles)
        return roles

    def _conditions(self, piece: Piece, text: str) -> Iterator[tuple[str, str]]:
        if listed := only_conditions(text) or only_conditions(piece.text):
            # The value stays as printed, unless it holds several conditions.
            yield from (
                ((key, text) for key in listed)
                if len(listed) == 1 and "shot" not in text.lower()
                else listed.items()
            )
            return
        name = condition_name(piece.above) or self._called.get(piece.axis, "setting")
        if name == "setting" and piece.above and len(piece.above) < 30 and piece.origin is not Origin.HEADER:
            name = piece.above.casefold()
        yield name, text


def _transfer(piece: Piece) -> tuple[str, str] | None:
    """Source and target of "A→W". A pair of languages is no transfer."""
    match = _TRANSFER.fullmatch(piece.text.strip())
    if not match or piece.roles[:, [Role.DATASET, Role.SUBSET]].sum(axis=1).max() < 0.3:
        return None
    source, target = match[1].strip(" ("), match[2].strip(" )")
    if any(
        is_language_or_version(side.split()[at]) for side, at in ((source, -1), (target, 0)) if side
    ) and not (known_as("dataset", source) or len(source) == 1 or _has_domains_for_languages(source, target)):
        return None
    return (source, target) if source and target else None


def _has_domains_for_languages(source: str, target: str) -> bool:
    """Office-Home's "Ar→Cl" only looks like Arabic."""
    return not all(
        is_language_or_version(side) or side.casefold() in ("x", "xx")
        for side in (source.split()[-1], target)
    )


def _rest_of_words(piece: Piece, taken: tuple[tuple[int, int, str], ...]) -> Iterator[str]:
    """The "m" of "MNLI-m", where the dataset is MNLI."""
    for first, last, text in taken:
        if (
            first == last
            and text in piece.words[first]
            and (rest := piece.words[first].replace(text, "").strip("-_.*†"))
        ):
            yield rest


def _system(piece: Piece, roles: list[Role | None]) -> str:
    if Role.SYSTEM not in roles:
        return ""
    text = piece.text
    for first, last in reversed(
        piece.runs([role in (None, Role.SUBSET, Role.CONDITION, Role.SPLIT) for role in roles])
    ):
        text = text[: piece.spans[first][0]] + text[piece.spans[last][1] :]
    text = " ".join(re.sub(r"\([\s,;/]*\)|\[[\s,;]*\]", " ", text).split()).strip(" ,;/")
    if text in tuple(_TICKS):
        return f"+ {piece.above}" if piece.above else ""
    if text in tuple(_CROSSES):
        return ""
    if piece.above and re.fullmatch(r"[\d.,e×−-]+%?|yes|no", text, re.IGNORECASE):
        return f"{piece.above}={text}"
    return strip_citation(text)


QUALIFIERS = Stage("conditions", _ask, _settle)
