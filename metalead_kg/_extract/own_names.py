"""Learning a paper's own names for its datasets and its task."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, product

from metalead_kg._extract.abbreviations import learn_abbreviations
from metalead_kg._extract.clues import read_clues
from metalead_kg._extract.lexicon import Lexicon
from metalead_kg._extract.phrases import key, plain, words
from metalead_kg._extract.prose import split_sentences
from metalead_kg._extract.screening import is_summary, other_quantity
from metalead_kg._pdf import Document, Table

_WORD = r"[A-Za-z0-9][\w+]*(?:[-./'’][\w+]+)*"
_NAME = rf"(?=[\w-]*[A-Z]){_WORD}(?: (?=[A-Z0-9]){_WORD}){{0,3}}"
_ASIDE = r"(?: ?(?:\([^()]{1,80}\)|\[[\d, ]+\]))*"
_NAMES = rf"{_NAME}{_ASIDE}(?:(?:, and |, | and ){_NAME}{_ASIDE})*"
_DATA = r"(?:data ?sets?|corpus|corpora|benchmarks?|database)"
_INTRODUCED = r"(?::|,| \(|,? (?:called|named|namely|including|i\.e\.,?|which we call))"
_DATASET_MENTIONS = [
    re.compile(rf"(?<![\w-])(?P<names>{_NAMES}) (?:{_DATA}|(?:test|validation|dev|development) sets?)\b"),
    re.compile(rf"\b{_DATA}{_INTRODUCED} ?(?P<names>{_NAMES})"),
    re.compile(rf"\b(?i:evaluate\w*|experiments?|results)(?: [\w-]+){{0,3}} on (?:the )?(?P<names>{_NAMES})"),
]
_SPEAKS_OF_DATA = re.compile(r"data|corp|benchmark|sets?\b|[Ee]valuat|[Ee]xperiment|[Rr]esults")
_NOT_A_NAME = re.compile(
    r"^(?:(?:an?|all|and|as|both|each|every|fig(?:ure)?|for|from|in|it|of|on|one|other|our|section|tables?"
    r"|that|the[sy]?e?|this|three|to|two|we|which|with)\b ?)+",
    re.IGNORECASE,
)
_TASK_PHRASE = re.compile(
    r"(?:\bfor|\btask of|\bproblem of) ((?:[\w-]+ ){0,3}(?:classification|detection|recognition|segmentation"
    r"|prediction|estimation|generation|extraction|retrieval|tagging|labell?ing|parsing|identification|tracking"
    r"|verification|reconstruction|synthesis|forecasting|answering|matching|ranking|localization|counting"
    r"|completion|restoration|enhancement|disambiguation|clustering|grounding|correction|conversion))\b",
    re.IGNORECASE,
)


def learn_own_names(document: Document, lexicon: Lexicon) -> None:
    """Adds to the lexicon what the paper's tables need, and nothing that they don't mention."""
    captions = [table.caption for table in document.tables]
    text = plain("\n".join([document.text, *document.footnotes, *captions]))
    rows = [row for table in document.tables for row in table.rows]
    headers = _cleaned(
        part for row in rows for cell in row.cells for line in cell.header for part in _parts(line)
    )
    labels = _cleaned(text for row in rows for text in (row.section, *(cell.text for cell in row.labels)))
    headings = " ".join([*headers, *captions, *(f"{row.section} {row.subcaption}" for row in rows)])
    in_headings, whole_labels = f" {' '.join(words(headings))} ", set(map(key, labels))
    for name in dict.fromkeys(_dataset_names(text)):
        if f" {' '.join(words(name))} " in in_headings or key(name) in whole_labels:
            _learn_dataset(name, lexicon)
    learn_abbreviations([*headers, *labels], text, lexicon)
    for table in document.tables:
        for heading, names in _lists(table):
            for name in _among_datasets(heading, names, lexicon):
                _learn_dataset(name, lexicon)


def own_task(document: Document) -> str | None:
    """The task as the title or the abstract words it: `… for Crowd Counting`."""
    match = _TASK_PHRASE.search(document.title) or _TASK_PHRASE.search(document.abstract)
    return match[1].title() if match else None


def _parts(header: str) -> list[str]:
    return [header, *header.split("/")]


def _cleaned(labels: Iterable[str]) -> list[str]:
    cleaned = (re.sub(r"\(%\)|[↑↓*†‡%]", "", plain(label)).strip() for label in dict.fromkeys(labels))
    return [label for label in dict.fromkeys(cleaned) if key(label)]


def _dataset_names(text: str) -> Iterator[str]:
    """The names that the text calls a dataset, or evaluates on."""
    sentences = (sentence for sentence in split_sentences(text) if _SPEAKS_OF_DATA.search(sentence))
    for sentence, pattern in product(sentences, _DATASET_MENTIONS):
        for match in pattern.finditer(sentence):
            for written in re.split(r", and |, | and ", re.sub(_ASIDE, "", match["names"])):
                name = _NOT_A_NAME.sub("", written)
                is_author = re.search(rf"{re.escape(name)}(?: et al| and [A-Z]\w+,? \(?\d{{4}})", sentence)
                if name and not (
                    name.isdigit() or is_author or (sentence.startswith(name) and name.istitle())
                ):
                    yield name


def _lists(table: Table) -> Iterator[tuple[str, list[str]]]:
    """Each level of the headers, and each column of labels with its header."""
    cells = [cell for _, cell in table.cells()]
    for level in range(max((len(cell.header) for cell in cells), default=0)):
        yield "", _cleaned(cell.header[level] for cell in cells if level < len(cell.header))
    labels = sorted((cell for row in table.rows for cell in row.labels), key=lambda cell: cell.column)
    for header, column in groupby(labels, lambda cell: " ".join(cell.header)):
        yield header, _cleaned(cell.text for cell in column)


def _among_datasets(heading: str, entries: list[str], lexicon: Lexicon) -> list[str]:
    """The names in a list that is headed `Dataset`, or that mostly has known datasets."""
    names = [re.sub(_ASIDE, "", entry).strip() for entry in entries]
    read = [read_clues(name, lexicon, "label") for name in names]
    known = sum(bool(clues.datasets) and not clues.rest for clues in read)
    others = [
        c.text for c in read if re.fullmatch(_NAME, c.text) and not other_quantity(c) and not is_summary(c)
    ]
    is_headed = key(heading) in ("dataset", "datasets", "corpus", "benchmark", "benchmarks")
    return others if is_headed or (not heading and known >= 2 and 2 * known >= len(others)) else []


def _learn_dataset(name: str, lexicon: Lexicon) -> None:
    """A name that is a known one and more, like `ImageNet-C`, is new if it is one word."""
    clues = read_clues(name, lexicon, "label")
    is_derived = (
        bool(clues.datasets) and " " not in name and not lexicon.subsets.get(clues.datasets[0].corpus)
    )
    if (
        len(key(name)) > 2
        and clues.rest
        and not is_summary(clues)
        and (is_derived or not clues.names_something)
    ):
        lexicon.learn_dataset(name)
