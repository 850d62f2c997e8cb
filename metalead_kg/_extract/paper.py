"""What a paper as a whole says: which tasks it runs on which datasets, and what it says of each table."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from metalead_kg._extract.clues import Clues, read_clues
from metalead_kg._extract.lexicon import Dataset, Lexicon
from metalead_kg._extract.own_names import learn_own_names, own_task
from metalead_kg._extract.phrases import words
from metalead_kg._extract.prose import Sentence, headings_over, sentences_of
from metalead_kg._pdf import Document, Table

_UNIVERSAL_METRICS = ("F1", "Precision", "Recall", "AVG", "Error Rate", "Macro-F1", "Exact Match (EM)")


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
        self._forget_foreign_metrics()
        learn_own_names(document, self.lexicon)
        self._clues = [read_clues(sentence.text, self.lexicon, "prose") for sentence in self.sentences]

    def citing(self, table: Table) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.cites(table)]

    def passages(self, table: Table) -> list[Passage]:
        """The text about a table, nearest first."""
        citing = self.citing(table)
        paragraphs = {sentence.paragraph for sentence in citing}
        sections = [sentence.section for sentence in citing if sentence.section] or [
            section for section in self.document.sections if section.heading == table.section
        ]
        headings = [heading for section in sections for heading in headings_over(section, self.document)]
        read = list(zip(self.sentences, self._clues, strict=True))
        return [
            Passage("citing sentence", 4, tuple(clues for s, clues in read if s in citing)),
            Passage(
                "section heading", 3, tuple(read_clues(text, self.lexicon, "caption") for text in headings)
            ),
            Passage("citing paragraph", 2, tuple(clues for s, clues in read if s.paragraph in paragraphs)),
            Passage(
                "section", 1.5, tuple(clues for s, clues in read if any(s.section is c for c in sections))
            ),
        ]

    def metrics_near(self, dataset: Dataset) -> Counter[str]:
        """The metrics of the sentences and captions that name this dataset and no other."""
        return Counter(
            metric
            for clues, _ in self._mentions
            if {named.corpus for named in clues.datasets} == {dataset.corpus}
            for metric in clues.metrics
        )

    @cached_property
    def row_words(self) -> list[frozenset[str]]:
        labels = {row.label for table in self.document.tables for row in table.rows}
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
        stated = read_clues(f"{self.document.title}. {self.document.abstract}", self.lexicon, "prose").tasks
        if not stated and (name := own_task(self.document)):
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
        if known and not any(support.values()):
            # A known dataset put to another use, such as CIFAR-10 for anomaly detection.
            title = read_clues(self.document.title, self.lexicon, "prose").tasks
            support = {task: together[task] for task in title if together[task] > 1} or {known[0]: 0.2}
        total = sum(support.values())
        return {task: value / total * min(1, total) for task, value in support.items() if value} or {"": 1}

    def _forget_foreign_metrics(self) -> None:
        """`PER` is an error rate in a paper on speech, and a kind of entity in one on tagging."""
        document, lexicon = self.document, self.lexicon
        tables = (" . ".join([table.caption, *map(" . ".join, table.grid)]) for table in document.tables)
        clues = read_clues(" . ".join([document.title, document.text, *tables]), lexicon, "prose")
        tasks = {
            *clues.tasks,
            *(task for named in clues.datasets for task in lexicon.benchmark(named).tasks[:1]),
        }
        likely = {
            *_UNIVERSAL_METRICS,
            *clues.metrics,
            *(m for task in tasks for m in lexicon.tasks[task].metrics),
        }
        lexicon.phrases.discard(
            lambda form: form.short and form.kind == "metric" and form.meaning not in likely
        )

    @cached_property
    def _mentions(self) -> list[tuple[Clues, float]]:
        read = [(read_clues(self.document.title, self.lexicon, "prose"), 10.0)]
        for sentence, clues in zip(self.sentences, self._clues, strict=True):
            read.append((clues, 2 if sentence.section is None else 0.2 if sentence.is_about_others else 1))
        read += [(read_clues(s.heading, self.lexicon, "prose"), 2) for s in self.document.sections]
        for table in self.document.tables:
            labels = {" \n".join(cell.header) for _, cell in table.cells()}
            labels |= {text for row in table.rows for text in (row.section, row.subcaption)}
            labels |= {cell.text for row in table.rows for cell in row.labels}
            read.append((read_clues(table.caption, self.lexicon, "prose"), 3))
            named = (read_clues(label, self.lexicon, "label") for label in sorted(labels))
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
                is_foreign = len(pool) > 1 and dataset.language not in {"", "en", *languages}
                is_other_edition = editions and dataset.edition and dataset.edition[:1] not in editions
                doubt = 0.05 if is_foreign or is_other_edition else 1
                weights[dataset] = max(weight, 0.01) * doubt * self._familiarity(dataset, pool)
        return weights

    def _familiarity(self, dataset: Dataset, pool: list[Dataset]) -> float:
        """A bare `SST` is SST-2, and `WMT Zh-En` is of a year that is known for that pair."""
        listed = self.lexicon.listed
        mirror = replace(dataset, language="-".join(reversed(dataset.language.split("-"))))
        if dataset.corpus in self.lexicon.yearly:
            return 1 if dataset in listed or mirror in listed else 0.05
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
        return pool + sorted(mention for mention in named if not any(map(mention.covers, known)))


def _closeness(named: Dataset, dataset: Dataset, clues: Clues) -> float:
    """A mention counts the more for a dataset, the more of its name it spells out."""
    edition = 1 if named.edition[:1] == dataset.edition[:1] else 0.2
    if dataset.language in (named.language, "", *clues.languages):
        return edition
    return edition * (0.02 if "-" in dataset.language else 0.8 if dataset.language == "en" else 0.2)
