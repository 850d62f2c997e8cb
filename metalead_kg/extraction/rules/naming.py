"""Naming what a cell was found to be: by a closed vocabulary, else the built-in one or the paper's words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from metalead_kg.extraction.phrases import key, words
from metalead_kg.extraction.rules.clues import read_clues
from metalead_kg.extraction.rules.lexicon import Dataset, Lexicon, built_in_lexicon
from metalead_kg.extraction.vocabulary import Vocabulary
from metalead_kg.names.folding import Names
from metalead_kg.names.vocabulary import terms

_SPLIT_NAMES = {"test": "", "dev": "Dev", "train": "Train"}
VERSION = re.compile(r"\d(?:\.\d+)*")
"""Beside a dataset's name, as in `TED-LIUM 2`."""


class Unplaced(Exception):
    """A number may be a result, but of what is not known. The message says what is missing."""


class Part(NamedTuple):
    dataset: Dataset
    split: str


class Wording(NamedTuple):
    """The words around a cell."""

    header: str
    row: str
    caption: str
    sections: str
    """All the section rows of its table."""


@dataclass(frozen=True, slots=True)
class Setting:
    """What a score is a score of."""

    task: str
    dataset: Dataset
    metric: str
    split: str = "test"
    subset: str = ""
    train: Dataset | None = None
    """Where it is not the same dataset."""
    is_zero_shot: bool = False

    @property
    def part(self) -> Part:
        return Part(self.dataset, self.split)


@dataclass
class Named:
    task: str = ""
    train: str | None = None
    test: str = ""
    metric: str = ""
    compromises: list[str] = field(default_factory=list)
    """Where the vocabulary has only a name that is close to what the paper says."""


class _Listed(NamedTuple):
    name: str
    canonical: str


class Namer:
    def __init__(self, vocabulary: Vocabulary | None) -> None:
        self.closed = vocabulary is not None
        self.lexicon = built_in_lexicon().copy()
        self._tasks: dict[str, list[_Listed]] = defaultdict(list)
        self._metrics: dict[str, list[_Listed]] = defaultdict(list)
        self._datasets: dict[Dataset, dict[tuple[str, str], list[_Listed]]] = defaultdict(dict)
        self._narrower: dict[str, list[str]] = defaultdict(list)
        """For a known task, the listed ones that qualify it, as `Abstractive Summarization` does."""
        self._learn(vocabulary or _built_in_vocabulary())

    def name(self, setting: Setting, lexicon: Lexicon, wording: Wording, used: Set[Part]) -> Named:
        """`used` are the datasets and splits of all the paper's results, whose names no other may borrow."""
        named = Named()
        around = f"{wording.row} {wording.caption}"
        tasks = list(self._near_tasks(setting.task, lexicon))
        named.task = self._choose("task", tasks, self._tasks, f"{wording.header} {around}", named)
        metrics = [setting.metric, *lexicon.metrics[setting.metric].stand_ins]
        named.metric = self._choose("metric", metrics, self._metrics, wording.header, named)
        named.test = self._dataset(setting.part, setting.subset, lexicon, used, named)
        if setting.is_zero_shot and not setting.train:
            return named
        trained = setting.train or setting.dataset
        variant = self._training_variant(trained, wording)
        # A list that has a dataset only as subsets (MNLI-m, MNLI-mm) uses those for the training data too.
        subset = variant or (setting.subset if not setting.train and self._has_only_subsets(trained) else "")
        try:
            part = Part(trained, "train" if variant else "test")
            named.train = self._dataset(part, subset, lexicon, frozenset(), Named())
        except Unplaced:
            named.compromises.append(f"trained on {lexicon.benchmark(trained).name}")
        return named

    def _learn(self, vocabulary: Vocabulary) -> None:
        names = Names()
        for name in vocabulary.tasks:
            label = names.task(name).label
            within = read_clues(label, self.lexicon, "prose").tasks
            task = self.lexicon.learn_task(label)
            self._tasks[task].append(_Listed(name, label))
            if len(within) == 1 and within[0] != task:
                self._narrower[within[0]].append(task)
                self.lexicon.tasks[task] = self.lexicon.tasks[within[0]]
        for name in vocabulary.metrics:
            label = names.metric(name).label
            clues = read_clues(label, self.lexicon, "label")  # `Test perplexity` is perplexity.
            is_known = len(clues.metrics) == 1 and not (clues.rest or clues.tasks or clues.datasets)
            metric = clues.metrics[0] if is_known and clues.splits else self.lexicon.learn_metric(label)
            self._metrics[metric].append(_Listed(name, label))
        for name in vocabulary.datasets:
            folded = names.dataset(name)
            subset = folded.subset.label if folded.subset else ""
            for dataset in self.lexicon.learn_dataset(folded.family.label if folded.family else name):
                listed = self._datasets[dataset].setdefault((folded.split, key(subset)), [])
                listed.append(_Listed(name, folded.label))
                self.lexicon.listed.add(dataset)
                if subset and folded.split != "train":
                    self.lexicon.subsets.setdefault(dataset.corpus, {}).setdefault(key(subset), subset)
                elif subset:
                    self._datasets[dataset]["variant", subset] = listed

    def _near_tasks(self, task: str, lexicon: Lexicon) -> Iterator[str]:
        """A listed task that qualifies it will do, unless there are several to choose among."""
        for near in (task, *lexicon.tasks[task].stand_ins):
            yield near
            if len(self._narrower[near]) == 1:
                yield from self._narrower[near]

    def _choose(
        self, kind: str, wanted: list[str], listed: dict[str, list[_Listed]], text: str, named: Named
    ) -> str:
        for concept in wanted if self.closed else wanted[:1]:
            if options := listed.get(concept):
                if concept != wanted[0]:
                    named.compromises.append(f"the paper's {kind} is {wanted[0]}")
                if len(options) == 1:
                    return options[0].name
                # Where the list tells apart what the lexicon doesn't (BLEU, SacreBLEU), the paper decides.
                printed = [option for option in options if key(option.canonical) in key(text)]
                if printed:
                    meant = max((option.canonical for option in printed), key=len)
                else:
                    meant = max(
                        (option.canonical for option in options), key=lambda n: fuzz.ratio(n, concept)
                    )
                return _best_spelling(option for option in options if option.canonical == meant)
        if self.closed:
            raise Unplaced(f"the {kind} '{wanted[0]}' is not in the vocabulary")
        return wanted[0]

    def _dataset(self, part: Part, subset: str, lexicon: Lexicon, used: Set[Part], named: Named) -> str:
        if not self.closed and part.dataset.edition == ("13",):
            part = next(iter(_as_test_set(part)), part)
        family = lexicon.benchmark(part.dataset).name
        own_name = " ".join(filter(None, (family, _SPLIT_NAMES[part.split], subset)))
        if not self.closed:
            if listed := self._datasets.get(part.dataset, {}).get(("test", "")):
                return own_name.replace(family, _best_spelling(listed), 1)
            return own_name
        usual = next(iter(lexicon.subsets.get(part.dataset.corpus, {}).values()), "")
        for near in (part, *_as_test_set(part), *(p for p in self._stand_ins(part, used) if p not in used)):
            for name in (subset, "" if VERSION.fullmatch(subset) else subset or usual):
                if listed := self._datasets.get(near.dataset, {}).get((near.split, key(name))):
                    is_same = part in (near, near._replace(dataset=near.dataset._replace(language="en")))
                    if not is_same or (subset and not name):
                        named.compromises.append(f"the paper's dataset is {own_name}")
                    return _best_spelling(listed)
        raise Unplaced(f"the dataset '{own_name}' is not in the vocabulary")

    def _stand_ins(self, part: Part, used: Set[Part]) -> Iterator[Part]:
        """What a vocabulary that lacks a dataset's split may call it, nearest first."""
        dataset, split = part
        relative = dataset if dataset in self._datasets else self._relative(dataset)
        if relative is None or (relative != dataset and _is_shared(relative, dataset, used)):
            return
        yield Part(relative, split)
        if split != "train":
            yield from (Part(relative, "test"), Part(relative, "dev"))

    def _relative(self, dataset: Dataset) -> Dataset | None:
        """The one listed dataset that says more or less of it; for translation, the same parallel text."""
        relatives = [listed for listed in self._datasets if listed.corpus == dataset.corpus]
        both_ways = (dataset.language, "-".join(reversed(dataset.language.split("-"))))
        for matches in (
            [listed for listed in relatives if dataset.covers(listed)],
            [
                listed
                for listed in relatives
                if listed.covers(dataset) and dataset.language in ("", "en", listed.language)
            ],
            [r for r in relatives if r.edition == dataset.edition and r.language in both_ways],
        ):
            if matches:
                return matches[0] if len(matches) == 1 else None
        return None

    def _training_variant(self, dataset: Dataset, wording: Wording) -> str:
        """A listed variant such as `10K examples`, if the row has its words, or the caption and no other row."""
        for kind, name in self._datasets.get(dataset, ()):
            if kind != "variant":
                continue
            wanted = set(words(name)) - {"with", "examples"}
            is_by_row = wanted <= set(words(f"{wording.row} {wording.sections}"))
            if wanted <= set(words(wording.row if is_by_row else wording.caption)):
                return name
        return ""

    def _has_only_subsets(self, dataset: Dataset) -> bool:
        parts = self._datasets.get(dataset, {})
        return self.closed and bool(parts) and all(subset for _, subset in parts)


@lru_cache(maxsize=2)
def namer_for(vocabulary: Vocabulary | None) -> Namer:
    """Papers add to copies of its lexicon, so one serves for every run."""
    return Namer(vocabulary)


def _is_shared(vague: Dataset, dataset: Dataset, used: Set[Part]) -> bool:
    """Whether a name like `SQuAD` would also be given to another of the paper's datasets."""
    return any(
        vague.covers(other) and other.edition != dataset.edition and other.edition for other, _ in used
    )


def _as_test_set(part: Part) -> list[Part]:
    """WMT'14 is tuned on the test set of WMT'13, and papers call that the development set of either year."""
    dataset = part.dataset
    is_tuning_set = dataset.corpus == "WMT" and part.split == "dev" and dataset.edition in (("13",), ("14",))
    return [Part(dataset._replace(edition=("13",)), "test")] if is_tuning_set else []


def _best_spelling(options: Iterable[_Listed]) -> str:
    """Of several spellings of one name, the nearest to the canonical one."""
    return max(options, key=lambda option: fuzz.ratio(option.name, option.canonical)).name


def _built_in_vocabulary() -> Vocabulary:
    datasets = [
        f"{term.label} {subset}".strip() for term in terms("dataset") for subset in ("", *term.subsets)
    ]
    return Vocabulary(
        tuple(term.label for term in terms("task")),
        tuple(datasets),
        tuple(term.label for term in terms("metric")),
    )
