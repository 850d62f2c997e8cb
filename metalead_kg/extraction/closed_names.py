"""Holds records to the names of a closed vocabulary."""

from metalead_kg.extraction.llm.candidates import candidates_of
from metalead_kg.extraction.vocabulary import Vocabulary
from metalead_kg.model.records import Record


class Unlisted(Exception):
    """A result has a name that the vocabulary lacks."""


class ClosedNames:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._lists = candidates_of(vocabulary)

    def listed(self, record: Record) -> Record:
        """The record in the vocabulary's names. Training data that isn't listed becomes unknown, and is noted."""
        names: dict[str, str | None] = {}
        for field, candidates in self._lists.items():
            if name := getattr(record, field):
                names[field] = candidates.match(name)
                if names[field] is None and field != "train":
                    raise Unlisted(f"the {candidates.kind} '{name}' is not in the vocabulary")
                if names[field] is None:
                    names["notes"] = f"trained on {name}"
        return record.model_copy(update=names)
