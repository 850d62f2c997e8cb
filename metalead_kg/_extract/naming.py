"""Naming what a cell was found to be: by a closed vocabulary, else the built-in one or the paper's words."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz

from metalead_kg._extract.lexicon import Dataset, Lexicon, built_in_lexicon
from metalead_kg._extract.phrases import key, words
from metalead_kg._extract.vocabulary import Vocabulary
from metalead_kg._names.folding import Names
from metalead_kg._names.vocabulary import terms

_SPLIT_NAMES = {"test": "", "dev": "Dev", "train": "Train"}


class Unplaced(Exception):
    """A number may be a result, but of what is not known. The message says what is missing."""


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
        self._learn(vocabulary or _built_in_vocabulary())

    def name(self, setting: Setting, lexicon: Lexicon, header: str, around: str) -> Named:
        """`header` is the cell's, and `around` its row and caption."""
        named = Named()
        named.task = self._choose("task", [setting.task], self._tasks, f"{header} {around}", named)
        metrics = [setting.metric, *lexicon.metrics[setting.metric].stand_ins]
        named.metric = self._choose("metric", metrics, self._metrics, header, named)
        named.test = self._dataset(setting.dataset, setting.split, setting.subset, lexicon, named)
        if setting.is_zero_shot and not setting.train:
            return named
        trained = setting.train or setting.dataset
        variant = self._training_variant(trained, around)
        # A list that has a dataset only as subsets (MNLI-m, MNLI-mm) uses those for the training data too.
        subset = variant or (setting.subset if not setting.train and self._has_only_subsets(trained) else "")
        try:
            named.train = self._dataset(trained, "train" if variant else "test", subset, lexicon, Named())
        except Unplaced:
            named.compromises.append(f"trained on {lexicon.benchmark(trained).name}")
        return named

    def _learn(self, vocabulary: Vocabulary) -> None:
        names = Names()
        for name in vocabulary.tasks:
            label = names.task(name).label
            self._tasks[self.lexicon.learn_task(label)].append(_Listed(name, label))
        for name in vocabulary.metrics:
            label = names.metric(name).label
            self._metrics[self.lexicon.learn_metric(label)].append(_Listed(name, label))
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

    def _choose(
        self, kind: str, wanted: list[str], listed: dict[str, list[_Listed]], text: str, named: Named
    ) -> str:
        for concept in wanted if self.closed else wanted[:1]:
            if options := listed.get(concept):
                if concept != wanted[0]:
                    named.compromises.append(f"the paper's {kind} is {wanted[0]}")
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

    def _dataset(self, dataset: Dataset, split: str, subset: str, lexicon: Lexicon, named: Named) -> str:
        family = lexicon.benchmark(dataset).name
        own_name = " ".join(filter(None, (family, _SPLIT_NAMES[split], subset)))
        if not self.closed:
            if listed := self._datasets.get(dataset, {}).get(("test", "")):
                return own_name.replace(family, _best_spelling(listed), 1)
            return own_name
        relative = dataset if dataset in self._datasets else self._relative(dataset)
        parts = self._datasets[relative] if relative else {}
        usual = next(iter(lexicon.subsets.get(dataset.corpus, {}).values()), "")
        splits = [split, *(other for other in ("test", "dev") if split != "train")]
        for part in ((each, key(name)) for name in (subset, subset or usual) for each in splits):
            if part in parts:
                if relative != dataset or part[0] != split:
                    named.compromises.append(f"the paper's dataset is {own_name}")
                return _best_spelling(parts[part])
        raise Unplaced(f"the dataset '{own_name}' is not in the vocabulary")

    def _relative(self, dataset: Dataset) -> Dataset | None:
        """The one listed dataset that says more or less of it; for translation, the same parallel text."""
        relatives = [listed for listed in self._datasets if listed.corpus == dataset.corpus]
        both_ways = (dataset.language, "-".join(reversed(dataset.language.split("-"))))
        for matches in (
            [listed for listed in relatives if dataset.covers(listed)],
            [
                listed
                for listed in relatives
                if listed.edition == dataset.edition and listed.language in both_ways
            ],
        ):
            if matches:
                return matches[0] if len(matches) == 1 else None
        return None

    def _training_variant(self, dataset: Dataset, text: str) -> str:
        """A listed variant such as `10K examples`, if the row or the caption has its words."""
        written = set(words(text))
        variants = (subset for kind, subset in self._datasets.get(dataset, ()) if kind == "variant")
        return next((name for name in variants if set(words(name)) - {"with", "examples"} <= written), "")

    def _has_only_subsets(self, dataset: Dataset) -> bool:
        parts = self._datasets.get(dataset, {})
        return self.closed and bool(parts) and all(subset for _, subset in parts)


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
