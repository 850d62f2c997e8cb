"""Learning a paper's own names for datasets, metrics and tasks, and its abbreviations of known ones."""

import re
from collections.abc import Iterator

from metalead_kg._extract.clues import read_clues
from metalead_kg._extract.lexicon import Dataset, Form, Lexicon
from metalead_kg._extract.phrases import key, plain, words
from metalead_kg._pdf import Document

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
_NOT_A_NAME = re.compile(
    r"^(?:(?:an?|all|and|as|both|each|every|fig(?:ure)?|for|from|in|it|of|on|one|other|our|section|tables?"
    r"|that|the[sy]?e?|this|three|to|two|we|which|with)\b ?)+",
    re.IGNORECASE,
)
_MEASURE = re.compile(
    r"\b(score|rate|accuracy|error|correlation|coefficient|precision|recall|measure|index|similarity|distance"
    r"|ratio|loss|match|quality|gain|metric)s?$",
    re.IGNORECASE,
)
_TASK_PHRASE = re.compile(
    r"(?:\bfor|\btask of|\bproblem of) ((?:[\w-]+ ){0,3}(?:classification|detection|recognition|segmentation"
    r"|prediction|estimation|generation|extraction|retrieval|tagging|labell?ing|parsing|identification|tracking"
    r"|verification|reconstruction|synthesis|forecasting|answering|matching|ranking|localization|counting"
    r"|completion|restoration|enhancement|disambiguation|clustering|grounding|correction|conversion))\b",
    re.IGNORECASE,
)
_MEANS = "stands for|denotes|means|refers to|indicates|is short for"
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "in", "per", "to", "with", "over"})


def learn_own_names(document: Document, lexicon: Lexicon) -> None:
    """Adds to the lexicon what the paper's tables need, and nothing that they don't mention."""
    captions = [plain(table.caption) for table in document.tables]
    text = "\n".join([plain(document.text), *map(plain, document.footnotes), *captions])
    labels = _labels(document)
    headers = [line for table in document.tables for row in table.grid[: table.header_rows] for line in row]
    headings = [
        text for table in document.tables for row in table.rows for text in (row.section, row.subcaption)
    ]
    in_tables = f" {' '.join(words(' '.join([*headers, *headings, *captions])))} "
    whole_labels = set(map(key, labels))
    for name in dict.fromkeys([*_dataset_names(text), *_dataset_labels(document)]):
        if (f" {' '.join(words(name))} " in in_tables or key(name) in whole_labels) and _is_new(
            name, lexicon
        ):
            lexicon.learn_dataset(name)
    mentioned = {dataset.corpus for dataset in read_clues(text, lexicon, "prose").datasets}
    text_words = set(words(text))
    for label in labels:
        if read_clues(label, lexicon, "label").rest or len(label) <= 3:
            is_learnt = _learn_defined(label, text, lexicon)
            if not is_learnt:
                _learn_shortened(label, mentioned, text_words, lexicon)


def own_task(document: Document) -> str | None:
    """The task as the title or the abstract words it: `… for Crowd Counting`."""
    match = _TASK_PHRASE.search(document.title) or _TASK_PHRASE.search(document.abstract)
    return match[1].title() if match else None


def long_form(short: str, text: str) -> str | None:
    """What the paper says that an abbreviation stands for."""
    name = re.escape(short)
    for match in re.finditer(rf"\((?:[a-z ]+ as )?{name}[),;]", text):
        before = re.split(r"[.,;:()]", text[max(0, match.start() - 100) : match.start()].rstrip())[-1].split()
        for count in range(1, min(len(before), len(short) + 3) + 1):
            if _abbreviates(short, " ".join(before[-count:])):
                return " ".join(before[-count:])
    defined = rf"(?<![\w-]){name}[\"”’]?(?: ?[=:] ?| \(| (?:{_MEANS}) )"
    for match in re.finditer(rf"{defined}(?:the )?([A-Za-z][\w’' /-]*)", text):
        after = re.split(r" (?:and|while|which|on|for|in) ", match[1])[0].strip()
        if len(after.split()) <= 6 and len(after) > len(short):
            return after
    return None


def _abbreviates(short: str, long: str) -> bool:
    """Whether the letters of one are among those of the other, in order and from its first."""
    letters, source = key(short), key(long)
    remaining = iter(source)
    starts_well = source[:1] == letters[:1] and words(long)[0] not in _SMALL_WORDS if source else False
    return starts_well and len(source) > len(letters) and all(letter in remaining for letter in letters)


def _labels(document: Document) -> list[str]:
    """Every header, and every label of a row."""
    found: list[str] = []
    for table in document.tables:
        for row in table.rows:
            found += [
                part for cell in row.cells for level in cell.header for part in (level, *level.split("/"))
            ]
            found += [row.section, *(cell.text for cell in row.labels)]
    stripped = (re.sub(r"\(%\)|[↑↓*†‡%]", "", plain(label)).strip() for label in found)
    return [label for label in dict.fromkeys(stripped) if key(label)]


def _dataset_names(text: str) -> Iterator[str]:
    for pattern in _DATASET_MENTIONS:
        for match in pattern.finditer(text):
            starts_sentence = text[max(0, match.start("names") - 2) : match.start("names")].strip() in (
                ".",
                "",
            )
            for written in re.split(r", and |, | and ", re.sub(_ASIDE, "", match["names"])):
                name = _NOT_A_NAME.sub("", written)
                is_author = re.search(rf"{re.escape(name)}(?: et al| and [A-Z]\w+,? \(?\d{{4}})", text)
                if name and not (name.isdigit() or is_author or (starts_sentence and written.istitle())):
                    yield name


def _dataset_labels(document: Document) -> Iterator[str]:
    """The entries of a column headed `Dataset`."""
    for table in document.tables:
        for row in table.rows:
            for cell in row.labels:
                heads = cell.header[-1:] and key(cell.header[-1]) in (
                    "dataset",
                    "datasets",
                    "corpus",
                    "benchmark",
                )
                name = re.sub(r" ?(\([^()]*\)|\[[^\]]*\])", "", plain(cell.text)).strip()
                if (
                    heads
                    and re.fullmatch(_NAME, name)
                    and not _holds_datasets(table.grid[: table.header_rows])
                ):
                    yield name


def _holds_datasets(header: tuple[tuple[str, ...], ...]) -> bool:
    """`Dataset` above `Model` in the corner names what is to its right, not what is under it."""
    return any(key(line[0]) in ("model", "models", "method", "methods", "system") for line in header)


def _is_new(name: str, lexicon: Lexicon) -> bool:
    clues = read_clues(name, lexicon, "label")
    is_derived = (
        bool(clues.datasets) and " " not in name and not lexicon.subsets.get(clues.datasets[0].corpus)
    )
    return len(key(name)) > 2 and bool(clues.rest) and (is_derived or not clues.names_something)


def _learn_defined(label: str, text: str, lexicon: Lexicon) -> bool:
    """Learns a label that the paper defines as a dataset, a task or a metric."""
    long = long_form(label, text) if len(label) <= 12 else None
    if not long:
        return False
    clues = read_clues(long, lexicon, "label")
    if len(clues.datasets) == 1:
        form = Form(clues.datasets[0], "dataset", short=len(label) < 3, capitalised=True)
    elif len(clues.metrics) == 1 and not clues.rest:
        form = Form(clues.metrics[0], "metric", short=True)
    elif len(clues.tasks) == 1 and not clues.rest:
        form = Form(clues.tasks[0], "task", short=True)
    elif _MEASURE.search(long) and not any(not known.short for known in lexicon.phrases.get(label)):
        form = Form(lexicon.learn_metric(f"{long.title()} ({label})"), "metric", short=True)
    else:
        return False
    lexicon.phrases.put(label, form)
    return True


def _learn_shortened(label: str, mentioned: set[str], text_words: set[str], lexicon: Lexicon) -> bool:
    """Learns `Giga` for Gigaword, `C100` for CIFAR-100, or one word of a longer name, if only one fits."""
    short = key(label)
    if len(short) < 3 or not short[0].isalpha() or read_clues(label, lexicon, "label").names_something:
        return False
    fits: list[Dataset] = []
    for dataset, benchmark in lexicon.benchmarks.items():
        name = words(benchmark.name)
        if dataset.corpus in mentioned and not label.islower():
            same_number = (
                short[-1].isdigit() and words(label)[-1] == name[-1] and _abbreviates(label, benchmark.name)
            )
            if same_number or (key(dataset.corpus).startswith(short) and len(short) > 3):
                fits.append(dataset)
        elif not benchmark.tasks and len(name) > 1 and set(words(label)) < set(name) <= text_words:
            fits.append(dataset)
    if len({dataset.corpus for dataset in fits}) != 1:
        return False
    lexicon.phrases.put(
        label, Form(fits[0] if len(fits) == 1 else Dataset(fits[0].corpus), "dataset", short=True)
    )
    return True
