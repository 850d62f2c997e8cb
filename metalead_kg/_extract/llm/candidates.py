"""Matching a name to a list by rule: as it is written, else by what it folds to."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz

from metalead_kg._extract.vocabulary import Vocabulary
from metalead_kg._names.folding import Names
from metalead_kg._names.things import Kind
from metalead_kg._text import tidy

_NAMES = Names()


class Candidates:
    def __init__(self, kind: Kind, names: Iterable[str]) -> None:
        self.kind = kind
        self.names = tuple(sorted(set(map(tidy, names))))
        self._folded: dict[str, list[str]] = defaultdict(list)
        for name in self.names:
            self._folded[self._fold(name)].append(name)

    def match(self, name: str) -> str | None:
        """The listed name that is certainly the same thing; of several spellings, the nearest."""
        spellings = self._folded.get(self._fold(name), ())
        return max(spellings, key=lambda spelling: fuzz.ratio(spelling, name), default=None)

    def _fold(self, name: str) -> str:
        return str(getattr(_NAMES, self.kind)(name).id)


def candidates_of(vocabulary: Vocabulary) -> dict[str, Candidates]:
    """By the field of a record."""
    datasets = Candidates("dataset", vocabulary.datasets)
    tasks, metrics = Candidates("task", vocabulary.tasks), Candidates("metric", vocabulary.metrics)
    return {"task": tasks, "train": datasets, "test": datasets, "metric": metrics}


class Unlisted(Exception):
    """A model gave a name that a closed vocabulary lacks."""


class ClosedNames:
    """Holds a model to the vocabulary, if there is one."""

    def __init__(self, vocabulary: Vocabulary | None) -> None:
        self._lists = candidates_of(vocabulary) if vocabulary else {}

    def of(self, task: str, train: str | None, test: str, metric: str) -> dict[str, str | None]:
        """The four names, and `notes`. Training data that isn't listed becomes unknown, and is noted."""
        names = {"task": task, "train": train, "test": test, "metric": metric, "notes": None}
        for field, candidates in self._lists.items():
            if name := names[field]:
                names[field] = candidates.match(name)
                if names[field] is None and field != "train":
                    raise Unlisted(f"the {candidates.kind} '{name}' is not in the vocabulary")
                if names[field] is None:
                    names["notes"] = f"trained on {name}"
        return names
