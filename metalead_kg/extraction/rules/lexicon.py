"""What is known before a paper is opened: how tasks, datasets and metrics are written, and combined."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, NamedTuple

import yaml

from metalead_kg.assets import ASSETS
from metalead_kg.extraction.phrases import PhraseIndex, key, plain

_ABBREVIATION = re.compile(r"\s*\(([^()]+)\)")
_EDITION = re.compile(
    r"(?P<corpus>.*?[^\d\s.'’-])[\s'’-]*?(?:v|\bV)?(?P<number>\d+(?:\.\d+)?)(?: [Tt]ask (?P<task>\d+))?"
)
_LANGUAGE = re.compile(
    r"(?P<rest>.+?)(?: - | |, | ?\()(?P<first>[A-Za-z]+)(?:[-–→](?P<second>[A-Za-z]+))?\)?"
)


class Dataset(NamedTuple):
    """A corpus, with its year or version and its language or language pair where those are known."""

    corpus: str
    edition: tuple[str, ...] = ()
    language: str = ""

    def covers(self, other: "Dataset") -> bool:
        """Whether this mention, which may leave things out, can mean the other."""
        return (
            self.corpus in (other.corpus, "")
            and (not other.edition or other.edition[: len(self.edition)] == self.edition)
            and (self.language in ("", other.language) or (bool(self.corpus) and not other.language))
        )


class Form(NamedTuple):
    """What a phrase means, and where it can be trusted to."""

    meaning: str | Dataset
    kind: Literal["task", "dataset", "metric"]
    short: bool = False
    """Too ambiguous for running text."""
    capitalised: bool = False
    """An ordinary word when it is all in lower case, like `record` or `map`."""


@dataclass(frozen=True, slots=True)
class Benchmark:
    name: str
    tasks: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ()
    """For its first task."""


@dataclass(frozen=True, slots=True)
class Task:
    metrics: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    classes: frozenset[str] = frozenset()
    stand_ins: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Metric:
    refines: tuple[str, ...] = ()
    largest: float | None = 100
    stand_ins: tuple[str, ...] = ()


def edition_of(number: str) -> str:
    """`2003` and `03` are one edition; so are `5.0` and `5`."""
    return number[2:] if re.fullmatch(r"(19|20)\d\d", number) else number.removesuffix(".0")


def spellings(name: str) -> list[str]:
    """`Penn Treebank (PTB)` is also written without its bracket, and as the bracket alone."""
    return list(dict.fromkeys([name, _ABBREVIATION.sub("", name), *_ABBREVIATION.findall(name)]))


@dataclass
class Lexicon:
    """The built-in knowledge, to which a vocabulary and then each paper add their own names."""

    phrases: PhraseIndex[Form] = field(default_factory=PhraseIndex)
    tasks: dict[str, Task] = field(default_factory=dict)
    metrics: dict[str, Metric] = field(default_factory=dict)
    benchmarks: dict[Dataset, Benchmark] = field(default_factory=dict)
    subsets: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each corpus, the keys that its subsets are written as, and their names."""
    listed: set[Dataset] = field(default_factory=set)
    """The vocabulary's datasets, which are the likelier readings of a vague name."""
    yearly: set[str] = field(default_factory=set)
    spoken: dict[Dataset, str] = field(default_factory=dict)
    """The language of those that are neither in English nor named for their language, or `several`."""
    languages: dict[str, str] = field(default_factory=dict)
    """Any spelling, in lower case, and its code."""
    language_names: dict[str, str] = field(default_factory=dict)
    _editions: dict[str, tuple[Dataset, ...]] = field(default_factory=dict)

    def copy(self) -> "Lexicon":
        return replace(
            self,
            phrases=self.phrases.copy(),
            tasks=dict(self.tasks),
            metrics=dict(self.metrics),
            benchmarks=dict(self.benchmarks),
            _editions=dict(self._editions),
            listed=set(self.listed),
            subsets={corpus: dict(subsets) for corpus, subsets in self.subsets.items()},
        )

    def add_phrase(self, phrase: str, form: Form) -> None:
        one_word = " " not in phrase and "-" not in phrase and phrase.isalpha()
        is_name = form.kind == "dataset" or sum(letter.isupper() for letter in phrase) > 1
        self.phrases.add(phrase, form._replace(capitalised=one_word and is_name and not phrase.islower()))

    def learn_task(self, name: str) -> str:
        """The known task that a name means; an unknown one is added."""
        task = self._learn(name, "task")
        self.tasks.setdefault(task, Task())
        return task

    def learn_metric(self, name: str, *, alone: bool = False) -> str:
        """With `alone`, it is new even if its abbreviation is known as that of another."""
        metric = name if alone else self._learn(name, "metric")
        self.metrics.setdefault(metric, Metric(largest=None))
        return metric

    def learn_dataset(self, name: str) -> list[Dataset]:
        """The known datasets that a name means (`WSJ` is two); an unknown one is added."""
        written, edition, language = self.parse_dataset(name)
        meanings = [
            form.meaning
            for spelling in spellings(written)
            for form in self.phrases.get(spelling)
            if isinstance(form.meaning, Dataset)
        ]
        if not meanings:
            return [self._add_dataset(name)]
        datasets = [
            Dataset(meaning.corpus, edition or meaning.edition, language or meaning.language)
            for meaning in dict.fromkeys(meanings)
        ]
        for dataset in datasets:
            # A name that leaves the version out, like `SQuAD`, is no further version.
            if not any(
                dataset.covers(known) and (known.edition or known.language)
                for known in self.editions(dataset.corpus)
            ):
                self._add(dataset, replace(self.benchmark(dataset), name=name))
        return datasets

    def benchmark(self, dataset: Dataset) -> Benchmark:
        """What is known of a dataset, or else of its nearest relative."""
        if dataset in self.benchmarks:
            return self.benchmarks[dataset]
        relatives = sorted(self.editions(dataset.corpus), key=lambda other: not dataset.covers(other))
        known = self.benchmarks[relatives[0]] if relatives else Benchmark("")
        if dataset.edition and all(other.edition[:1] != dataset.edition[:1] for other in relatives):
            # Each year of a campaign like SemEval has tasks of its own.
            tasks = {self.benchmarks[other].tasks[:1] for other in relatives}
            known = known if len(tasks) == 1 else Benchmark("")
        return replace(known, name=self._compose_name(dataset))

    def language(self, dataset: Dataset) -> str:
        """A code, a pair of them, `several`, or nothing if the dataset is not known."""
        if dataset.language:
            return dataset.language
        stated = self.spoken.get(dataset) or self.spoken.get(Dataset(dataset.corpus))
        return stated or ("en" if self.benchmark(dataset).tasks else "")

    def editions(self, corpus: str) -> tuple[Dataset, ...]:
        return self._editions.get(corpus, ())

    def language_of(self, first: str, second: str | None = None) -> str:
        """The code of a language or of a pair, or nothing."""
        codes = [self.languages.get(word.casefold(), "") for word in (first, second) if word]
        return "-".join(codes) if all(codes) and len(set(codes)) == len(codes) else ""

    def parse_dataset(self, name: str) -> tuple[str, tuple[str, ...], str]:
        """The corpus as written, the edition and the language of a name like `CoNLL-2003 - English`."""
        name, language = plain(name).strip(), ""
        if match := _LANGUAGE.fullmatch(name):
            language = self.language_of(match["first"], match["second"])
            name = match["rest"].rstrip(" -") if language else name
        match = _EDITION.fullmatch(name)
        if not match or not self._has_editions(match["corpus"], match["number"]):
            return name, (), language
        return match["corpus"], tuple(edition_of(n) for n in (match["number"], match["task"]) if n), language

    def _has_editions(self, corpus: str, number: str) -> bool:
        """`CIFAR` alone names a corpus; the `Set` of `Set5` doesn't, and `FB15k` is not `FB15k-237`."""
        if Dataset(corpus) in self.benchmarks and corpus not in self.yearly:
            return edition_of(number) != number
        return sum(letter.isupper() for letter in corpus) > 1 or len(corpus) > 6

    def _compose_name(self, dataset: Dataset) -> str:
        name = dataset.corpus
        if dataset.edition:
            number = dataset.edition[0]
            names = " ".join(self.benchmarks[other].name for other in self.editions(name))
            is_year = len(number) == 2 and number.isdigit() and re.search(r"\b20\d\d\b", names)
            joint = "'" if name in self.yearly else "-20" if is_year else "-"
            name += joint + " Task ".join(dataset.edition)
        if "-" in dataset.language:
            return f"{name} {dataset.language.upper()}"
        return f"{name} - {self.language_names[dataset.language]}" if dataset.language else name

    def _learn(self, name: str, kind: Literal["task", "metric"]) -> str:
        known = (
            form.meaning for text in spellings(name) for form in self.phrases.get(text) if form.kind == kind
        )
        meaning = str(next(known, name))
        for spelling in spellings(name):
            is_short = len(key(spelling)) < 3 and not spelling.isalnum()
            if all(form.meaning != meaning for form in self.phrases.get(spelling)):
                self.add_phrase(spelling, Form(meaning, kind, short=is_short))
        return meaning

    def _add(self, dataset: Dataset, benchmark: Benchmark) -> None:
        if dataset not in self.benchmarks:
            self.benchmarks[dataset] = benchmark
            self._editions[dataset.corpus] = (*self.editions(dataset.corpus), dataset)

    def _add_dataset(self, name: str) -> Dataset:
        corpus, edition, language = self.parse_dataset(name)
        dataset = Dataset(corpus, edition, language)
        self._add(dataset, Benchmark(name))
        for spelling in spellings(corpus):
            self.add_phrase(spelling, Form(Dataset(corpus), "dataset"))
        return dataset

    def _add_entry(self, name: str, kind: Literal["task", "metric"], entry: dict[str, Any]) -> None:
        for phrase in [*spellings(name), *entry.get("says", ())]:
            self.add_phrase(phrase, Form(name, kind, short=phrase in entry.get("heads", ())))
        for phrase in entry.get("heads", ()):
            self.add_phrase(phrase, Form(name, kind, short=True))

    def _add_benchmark(self, name: str, task: str, entry: dict[str, Any]) -> None:
        dataset = self._add_dataset(name)
        known = self.benchmarks[dataset]
        metrics = known.metrics or tuple(entry.get("metrics", ()))
        self.benchmarks[dataset] = Benchmark(name, (*known.tasks, task), metrics)
        for phrase in entry.get("says", ()):
            self.add_phrase(phrase, Form(Dataset(dataset.corpus), "dataset"))
        for phrase in entry.get("heads", ()):
            self.add_phrase(phrase, Form(dataset, "dataset", short=True))
        if "language" in entry:
            self.spoken[dataset] = entry["language"]
        for phrase in entry.get("means", ()):
            self.add_phrase(phrase, Form(dataset, "dataset"))
        for subset, forms in entry.get("subsets", {}).items():
            self.subsets.setdefault(dataset.corpus, {}).update({key(f): subset for f in (subset, *forms)})
        if entry.get("yearly"):
            self.yearly.add(dataset.corpus)


def load_data(name: str) -> dict[str, Any]:
    text = (ASSETS / "data" / "extraction" / name).read_text(encoding="utf-8")
    loaded: dict[str, Any] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return loaded


@cache
def built_in_lexicon() -> Lexicon:
    """The lexicon of data/extraction. Copy it before adding to it."""
    lexicon = Lexicon()
    for code, (name, *others) in load_data("languages.yaml").items():
        lexicon.language_names[code] = name
        lexicon.languages.update({spelling.casefold(): code for spelling in (code, name, *others)})
    for name, entry in load_data("metrics.yaml").items():
        lexicon.metrics[name] = Metric(
            tuple(entry.get("refines", ())), entry.get("range", 100), tuple(entry.get("or", ()))
        )
        lexicon._add_entry(name, "metric", entry)
    for name, entry in load_data("tasks.yaml").items():
        columns = {key(head): metric for metric, heads in entry.get("columns", {}).items() for head in heads}
        lexicon.tasks[name] = Task(
            tuple(entry["metrics"]),
            columns,
            frozenset(map(key, entry.get("classes", ()))),
            tuple(entry.get("or", ())),
        )
        lexicon._add_entry(name, "task", entry)
    for task, benchmarks in load_data("benchmarks.yaml").items():
        for name, entry in benchmarks.items():
            lexicon._add_benchmark(name, task, entry)
    return lexicon
