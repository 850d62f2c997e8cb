"""Deciding what each name becomes: by rule where one settles it, else by a model."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from metalead_kg.extraction.candidates import Candidates
from metalead_kg.extraction.llm.accounts import failure_of
from metalead_kg.extraction.llm.client.messages import End, Request, object_schema
from metalead_kg.extraction.llm.client.parsing import Unreadable, json_values, the_answer
from metalead_kg.extraction.llm.client.session import Exchange, Session
from metalead_kg.extraction.llm.client.tokens import estimate_tokens
from metalead_kg.extraction.llm.prompts import Prompt
from metalead_kg.extraction.llm.splitting import halves
from metalead_kg.model.text import shorten
from metalead_kg.names.conditions import take_conditions

# Halving reaches single names, so a name that a content filter objects to takes no other with it.
_SPLITS = 4
_NAMES_IN_A_REQUEST = 2**_SPLITS
_MATCH = object_schema(name={"type": "string"}, match={"type": ["string", "null"]})
SCHEMA = object_schema(matches={"type": "array", "items": _MATCH})

Wanted = tuple[Candidates, str]


class Decision(NamedTuple):
    name: str | None
    """None keeps the name as it is."""
    reason: str
    failure: str | None = None


@dataclass(frozen=True)
class MatchQuestion:
    kind: str
    candidates: tuple[str, ...]
    names: tuple[str, ...]
    prompt: Prompt

    def request(self) -> Request:
        values = {"kind": self.kind, "candidates": self.candidates, "names": self.names}
        expected = sum(10 + 2 * estimate_tokens(name) for name in self.names)
        return Request(
            f"{self.kind}s", self.prompt.render(["candidates", "names"], **values), SCHEMA, expected
        )

    def split(self, end: End) -> list["MatchQuestion"]:
        if end not in (End.CUT_OFF, End.TOO_LONG, End.BLOCKED):
            return []
        return [replace(self, names=part) for part in halves(self.names, lambda _: 1, lambda _: ())]

    def read(self, reply: str) -> dict[str, Decision]:
        entries = _entries(the_answer(json_values(reply), lambda v: _entries(v) is not None, "matches"))
        given: dict[str, list[Any]] = defaultdict(list)
        for entry in entries or ():
            if isinstance(entry, Mapping):
                given[str(entry.get("name"))].append(entry.get("match"))
        if missing := [name for name in self.names if name not in given]:
            raise Unreadable(f"the reply says nothing of '{shorten(missing[0])}'")
        return {name: self._decision(name, given[name]) for name in self.names}

    def _decision(self, name: str, matches: list[Any]) -> Decision:
        match = matches[0]
        if any(other != match for other in matches):
            return Decision(None, "the model gave it several matches")
        if match in self.candidates:
            return Decision(match, "model")
        if not match or match == name:
            return Decision(None, "the model found no match")
        return Decision(None, f"the model's '{shorten(str(match))}' is no candidate")


def decide(
    wanted: Iterable[Wanted], session: Session | None, prompt: Prompt
) -> tuple[dict[Wanted, Decision], list[Exchange[dict[str, Decision]]]]:
    """The model is asked once for each name and list, whichever papers and fields have them."""
    ruled = {(candidates, name): candidates.match(name) for candidates, name in wanted}
    unsettled: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
    for (candidates, name), match in ruled.items():
        if match is None and candidates.names:
            unsettled[candidates.kind, candidates.names].add(name)
    questions = [
        MatchQuestion(kind, listed, tuple(sorted(names)[start : start + _NAMES_IN_A_REQUEST]), prompt)
        for (kind, listed), names in unsettled.items()
        for start in range(0, len(names), _NAMES_IN_A_REQUEST)
    ]
    exchanges = session.ask(questions, splits=_SPLITS) if session else []
    answered = {
        (exchange.question.kind, exchange.question.candidates, name): _decision(exchange, name)
        for exchange in exchanges
        if not exchange.was_split
        for name in exchange.question.names
    }
    unasked = Decision(None, "no rule matches it")
    decisions = {
        (listed, name): Decision(match, "rule")
        if match
        else answered.get((listed.kind, listed.names, name), unasked)
        for (listed, name), match in ruled.items()
    }
    return {key: _without_new_conditions(key[1], made) for key, made in decisions.items()}, exchanges


def _without_new_conditions(name: str, decision: Decision) -> Decision:
    """A name never becomes one that states conditions which it doesn't: MMLU is not "MMLU (5-shot)"."""
    if decision.name and not take_conditions(decision.name)[1].items() <= take_conditions(name)[1].items():
        return Decision(None, f"'{shorten(decision.name)}' has other conditions")
    return decision


def _decision(exchange: Exchange[dict[str, Decision]], name: str) -> Decision:
    if exchange.value is not None:
        return exchange.value[name]
    if exchange.reply.end is End.BLOCKED:
        return Decision(None, exchange.reply.text)
    return Decision(None, "not answered", failure_of([exchange]))


def _entries(value: Any) -> list[Any] | None:
    entries = value.get("matches") if isinstance(value, Mapping) else value
    return entries if isinstance(entries, list) else None
