"""What a paper as a whole says: which tasks it runs on which datasets, and what it says of each table."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from metalead_kg.extraction.phrases import tokenize, words
from metalead_kg.extraction.prose import Sentence, headings_over, sentences_of
from metalead_kg.extraction.rules.clues import Clues, Register, read_clues
from metalead_kg.extraction.rules.lexicon import Dataset, Form, Lexicon
from metalead_kg.extraction.rules.own_names import learn_own_names, own_task
from metalead_kg.model.document import Document, PaperTable, Section

_UNIVERSAL_METRICS = ("F1", "Precision", "Recall", "AVG", "Error Rate", "Macro-F1", "Exact Match (EM)")
_ALL_HERE = re.compile(r"\bthis (?:sub)?section\b|\ball (?:\w+ )?(?:results|numbers|scores)\b", re.IGNORECASE)


class Experiment(NamedTuple):
    """A task on a dataset. The task is empty where the paper names none."""

    task: str
    dataset: Dataset


@dataclass(frozen=True, slots=True)
class Passage:
    """Some of the text about a table, and how much it counts."""

    source: str
    weight: float
    clues: tuple[Clues, ...]


class Paper:
    def __init__(self, document: Document, lexicon: Lexicon) -> None:
        self.document = document
        self.lexicon = lexicon.copy()
        self.sentences = sentences_of(document)
        self.read = cache(self._read)
        self.usual_metrics = cache(self._usual_metrics)
        self.metrics_near = cache(self._metrics_near)
        self._clues = [self._read(sentence.text, "prose") for sentence in self.sentences]
        tables = (" . ".join([table.caption, *map(" . ".join, table.grid)]) for table in document.tables)
        everything = [*self._clues, *(self._read(text, "prose") for text in (document.title, *tables))]
        self._forget_foreign_forms(everything)
        corpora = {dataset.corpus for clues in everything for dataset in clues.datasets}
        learn_own_names(document, self.sentences, corpora, self.lexicon)
        self._read_again(self.lexicon.phrases.keys() - lexicon.phrases.keys())

    def _read_again(self, new_phrases: set[str]) -> None:
        """Only the sentences that have one of the paper's own names now read differently."""
        for index, sentence in enumerate(self.sentences if new_phrases else ()):
            joined = "".join(tokenize(sentence.text).keys)
            if any(phrase in joined for phrase in new_phrases):
                self._clues[index] = self._read(sentence.text, "prose")

    def _read(self, text: str, register: Register) -> Clues:
        return read_clues(text, self.lexicon, register)

    def citing(self, table: PaperTable) -> list[Sentence]:
        return [sentence for sentence in self.sentences if table.number in sentence.tables]

    def headings(self, table: PaperTable) -> list[str]:
        """Those of the sections that speak of a table, and of the sections that hold them."""
        return [text for section in self._sections(table) for text in headings_over(section, self.document)]

    def passages(self, table: PaperTable) -> list[Passage]:
        """The text about a table, nearest first."""
        paragraphs = {sentence.paragraph for sentence in self.citing(table)}
        sections = set(map(id, self._sections(table)))
        read = list(zip(self.sentences, self._clues, strict=True))
        return [
            Passage("citing sentence", 4, tuple(clues for s, clues in read if table.number in s.tables)),
            Passage("section heading", 3, tuple(self.read(text, "caption") for text in self.headings(table))),
            Passage("citing paragraph", 2, tuple(clues for s, clues in read if s.paragraph in paragraphs)),
            Passage("section", 1.5, tuple(clues for s, clues in read if id(s.section) in sections)),
        ]

    def stated_splits(self, table: PaperTable) -> set[str]:
        """Those that a sentence gives for all the ablations, or for all the numbers of the table's section."""
        is_ablation = any("ablat" in text.casefold() for text in (table.caption, *self.headings(table)))
        sections = set(map(id, self._sections(table)))
        return {
            split
            for sentence, clues in zip(self.sentences, self._clues, strict=True)
            if clues.splits
            and (
                (is_ablation and "ablat" in sentence.text.casefold())
                or (id(sentence.section) in sections and _ALL_HERE.search(sentence.text))
            )
            for split in clues.splits
        }

    def _sections(self, table: PaperTable) -> list[Section]:
        return [sentence.section for sentence in self.citing(table) if sentence.section] or [
            section for section in self.document.sections if section.heading == table.section
        ]

    def _usual_metrics(self, experiment: Experiment) -> tuple[str, ...]:
        if not experiment.task:
            return ()
        benchmark = self.lexicon.benchmark(experiment.dataset)
        own = benchmark.metrics if benchmark.tasks[:1] == (experiment.task,) else ()
        return tuple(dict.fromkeys((*own, *self.lexicon.tasks[experiment.task].metrics)))

    def _metrics_near(self, dataset: Dataset) -> Counter[str]:
        """The metrics of the sentences and captions that name this dataset and no other."""
        return Counter(
            metric
            for clues, _ in self._mentions
            if {named.corpus for named in clues.datasets} == {dataset.corpus}
            for metric in clues.metrics
        )

    @cached_property
    def row_words(self) -> list[frozenset[str]]:
        """The words of each row that has a decimal number, and so may be a system's."""
        rows = (row for table in self.document.tables for row in table.rows)
        labels = {row.label for row in rows if any(re.match(r"\d*\.\d", cell.text) for cell in row.cells)}
        return [frozenset(words(label)) for label in labels]

    @cached_property
    def metrics(self) -> Counter[str]:
        return Counter(metric for clues, weight in self._mentions if weight >= 1 for metric in clues.metrics)

    @cached_property
    def tasks(self) -> dict[str, float]:
        """How much the paper speaks of each task."""
        weights: dict[str, float] = defaultdict(float)
        for clues, weight in self._mentions:
            for task in clues.tasks:
                weights[task] += weight
        title = self.read(self.document.title, "prose").tasks
        stated = title or self.read(self.document.abstract, "prose").tasks
        if not title and (name := own_task(self.document, in_title=bool(stated))):
            weights[self.lexicon.learn_task(name)] += 10
        return dict(weights)

    @cached_property
    def experiments(self) -> dict[Experiment, float]:
        """Every task and dataset that the paper may have run, weighted by how much it speaks of them."""
        return {
            Experiment(task, dataset): weight * share
            for dataset, weight in self._datasets().items()
            for task, share in self.tasks_of(dataset).items()
        }

    def tasks_of(self, dataset: Dataset) -> dict[str, float]:
        known = self.lexicon.benchmark(dataset).tasks
        together = Counter(
            task
            for clues, _ in self._mentions
            if any(named.covers(dataset) for named in clues.datasets)
            for task in clues.tasks
        )
        support = {task: self.tasks.get(task, 0) + 3 * together[task] for task in known or self.tasks}
        for neighbour in () if known else sorted(self._tabled_with[dataset]):
            for task in self.lexicon.benchmark(neighbour).tasks[:1]:
                support[task] = support.get(task, 0) + sum(self.tasks.values()) + 1
        if known and not any(support.values()):
            # A known dataset put to another use, such as CIFAR-10 for anomaly detection.
            title = self.read(self.document.title, "prose").tasks
            likeliest = max(known, key=self._implied_tasks.__getitem__)
            support = {task: together[task] for task in title if together[task] > 1} or {likeliest: 0.2}
        elif not support:
            support = {task: 0.2 for task, _ in self._implied_tasks.most_common(1)}
        total = sum(support.values())
        return {task: value / total * min(1, total) for task, value in support.items() if value} or {"": 1}

    @cached_property
    def _tabled_with(self) -> dict[Dataset, set[Dataset]]:
        """For each dataset, those that head the other columns of its tables."""
        neighbours: dict[Dataset, set[Dataset]] = defaultdict(set)
        for table in self.document.tables:
            headers = {"\n".join(cell.header) for _, cell in table.cells()}
            datasets = {dataset for header in headers for dataset in self.read(header, "label").datasets}
            for dataset in datasets:
                neighbours[dataset] |= datasets
        return neighbours

    @cached_property
    def _implied_tasks(self) -> Counter[str]:
        """The tasks that the paper's datasets are known for: beside Cora, PubMed is a graph."""
        datasets = dict.fromkeys(named for clues, _ in self._mentions for named in clues.datasets)
        return Counter(task for dataset in datasets for task in self.lexicon.benchmark(dataset).tasks[:1])

    def _forget_foreign_forms(self, read: list[Clues]) -> None:
        """`PER` is an error rate in a paper on speech, and a kind of entity in one on tagging."""
        lexicon = self.lexicon
        datasets = {dataset for clues in read for dataset in clues.datasets}
        tasks = {task for clues in read for task in clues.tasks}
        tasks |= {task for dataset in datasets for task in lexicon.benchmark(dataset).tasks[:1]}
        likely = {*_UNIVERSAL_METRICS, *(metric for clues in read for metric in clues.metrics)}
        likely |= {metric for task in tasks for metric in lexicon.tasks[task].metrics}
        likely |= {name for name, metric in lexicon.metrics.items() if "AP" in likely & {*metric.refines}}

        def is_foreign(form: Form) -> bool:
            if isinstance(form.meaning, Dataset):
                return tasks.isdisjoint(lexicon.benchmark(form.meaning).tasks)
            return form.kind == "metric" and form.meaning not in likely

        lexicon.phrases.discard(lambda form: form.short and is_foreign(form))

    @cached_property
    def _mentions(self) -> list[tuple[Clues, float]]:
        read = [(self.read(self.document.title, "prose"), 10.0)]
        for sentence, clues in zip(self.sentences, self._clues, strict=True):
            read.append((clues, 2 if sentence.section is None else 0.2 if sentence.is_about_others else 1))
        read += [(self.read(s.heading, "prose"), 2) for s in self.document.sections]
        for table in self.document.tables:
            labels = {"\n".join(cell.header) for _, cell in table.cells()}
            labels |= {text for row in table.rows for text in (row.section, row.subcaption)}
            labels |= {cell.text for row in table.rows for cell in row.labels}
            read.append((self.read(table.caption, "prose"), 3))
            named = (self.read(label, "label") for label in sorted(labels))
            read += [(clues if not clues.rest else replace(clues, tasks=()), 1) for clues in named]
        return [(clues, weight) for clues, weight in read if clues.names_something]

    def _datasets(self) -> dict[Dataset, float]:
        mentions = [(named, clues, weight) for clues, weight in self._mentions for named in clues.datasets]
        languages = {language for clues, _ in self._mentions for language in clues.languages}
        languages |= {named.language for named, _, _ in mentions}
        weights: dict[Dataset, float] = {}
        for corpus in dict.fromkeys(named.corpus for named, _, _ in mentions):
            own = [mention for mention in mentions if mention[0].corpus == corpus]
            pool = self._pool(corpus, {named for named, _, _ in own}, languages)
            editions = {named.edition[:1] for named, _, _ in own if named.edition}
            for dataset in pool:
                weight = sum(
                    weight * _closeness(named, dataset, clues)
                    for named, clues, weight in own
                    if named.covers(dataset)
                )
                if "-" in dataset.language:  # A corpus that is named in one direction serves for both.
                    mirror = _mirror(dataset)
                    weight = max(weight, 0.1 * sum(each for named, _, each in own if named == mirror))
                is_foreign = len(pool) > 1 and dataset.language not in {"", "en", *languages}
                is_other_edition = editions and dataset.edition and dataset.edition[:1] not in editions
                doubt = 0.05 if is_foreign or is_other_edition else 1
                weights[dataset] = max(weight, 0.01) * doubt * self._familiarity(dataset, pool)
        return weights

    def _familiarity(self, dataset: Dataset, pool: list[Dataset]) -> float:
        """A bare `SST` is SST-2, and `WMT Zh-En` is of a year that is known for that pair."""
        listed = self.lexicon.listed
        if dataset.corpus in self.lexicon.yearly:
            return 1 if dataset in listed else 0.5 if _mirror(dataset) in listed else 0.05
        return (1 if dataset == pool[0] else 0.5) * (
            1 if dataset in listed or listed.isdisjoint(pool) else 0.3
        )

    def _pool(self, corpus: str, named: set[Dataset], languages: set[str]) -> list[Dataset]:
        """The versions of a corpus that its mentions can mean."""
        known = self.lexicon.editions(corpus)
        pairs = {language for language in languages if "-" in language}
        if pairs and any("Translation" in task for task in self.lexicon.benchmark(known[0]).tasks):
            editions = {dataset.edition for dataset in named if dataset.edition} or {()}
            return sorted(Dataset(corpus, edition, pair) for edition in editions for pair in pairs)
        if corpus in self.lexicon.yearly:
            return sorted(named)
        pool = [dataset for dataset in known if any(mention.covers(dataset) for mention in named)]
        several = {dataset for dataset in known if self.lexicon.language(dataset) == "several"}
        parts = {
            mention for mention in named if mention.language and mention._replace(language="") in several
        }
        return pool + sorted(
            mention for mention in named if mention in parts or not any(map(mention.covers, known))
        )


def _mirror(dataset: Dataset) -> Dataset:
    return dataset._replace(language="-".join(reversed(dataset.language.split("-"))))


def _closeness(named: Dataset, dataset: Dataset, clues: Clues) -> float:
    """A mention counts the more for a dataset, the more of its name it spells out."""
    edition = 1 if named.edition[:1] == dataset.edition[:1] else 0.2
    if dataset.language in (named.language, "", *clues.languages):
        return edition
    return edition * (0.02 if "-" in dataset.language else 0.8 if dataset.language == "en" else 0.2)
