"""Learning a paper's own names for its datasets and its task."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, product

from metalead_kg.extraction.phrases import key, plain, words
from metalead_kg.extraction.prose import Sentence, split_sentences
from metalead_kg.extraction.rules.abbreviations import learn_abbreviations
from metalead_kg.extraction.rules.clues import read_clues
from metalead_kg.extraction.rules.labels import continues, is_coined, is_known_model
from metalead_kg.extraction.rules.lexicon import Form, Lexicon
from metalead_kg.extraction.rules.quantities import is_summary, other_quantity
from metalead_kg.model.document import Document, PaperTable

_WORD = r"[A-Za-z0-9][\w+]*(?:[-./'’][\w+]+)*"
_NAME = rf"(?=[\w-]*[A-Z]){_WORD}(?: (?=[A-Z0-9]){_WORD}){{0,3}}"
_ASIDE = r"(?: ?(?:\([^()]{1,80}\)|\[[\d, ]+\]))*"
_NAMES = rf"{_NAME}{_ASIDE}(?:(?:, and |, | and ){_NAME}{_ASIDE})*"
_DATA = r"(?:data ?sets?|corpus|corpora|benchmarks?|database)"
_INTRODUCED = r"(?::|,| \(|,? (?:called|named|namely|including|i\.e\.,?|which we call))"
# Each with a quick test of whether a sentence is worth the slow search.
_DATASET_MENTIONS = [
    (re.compile(hint), re.compile(pattern))
    for hint, pattern in [
        (
            f" (?:{_DATA}|sets?)",
            rf"(?<![\w-])(?P<names>{_NAMES}) (?:{_DATA}|(?:test|validation|dev|development) sets?)\b",
        ),
        (_DATA, rf"\b{_DATA}{_INTRODUCED} ?(?P<names>{_NAMES})"),
        (
            " on ",
            rf"\b(?i:evaluate\w*|experiments?|results)(?: [\w-]+){{0,3}} on (?:the )?(?P<names>{_NAMES})",
        ),
    ]
]
_ON_NAME = re.compile(rf"(?<!ased )\bon (?:the )?(?!\S*[GCT]PU|GLUE|SuperGLUE)({_WORD})(?: ?[.,(]|$)")
_NAMES_DATA = re.compile(rf"{_DATA}|subset|collected")
_NOT_A_NAME = re.compile(
    r"^(?:(?:an?|all|and|as|both|each|every|fig(?:ure)?|for|from|in|it|of|on|one|other|our|section|tables?"
    r"|that|the[sy]?e?|this|three|to|two|we|which|with)\b ?)+",
    re.IGNORECASE,
)
_ACTIVITY = (
    "classification|detection|recognition|segmentation|prediction|estimation|generation|extraction|retrieval"
    "|tagging|labell?ing|parsing|identification|tracking|verification|reconstruction|synthesis|forecasting"
    "|answering|matching|ranking|localization|counting|completion|restoration|enhancement|disambiguation"
    "|clustering|grounding|correction|conversion|transfer|selection|resolution|captioning|diagnosis"
)
_TASK_PHRASE = re.compile(
    rf"(?:\bfor|\btask of|\bproblem of|\bwe (?:study|address|tackle)) (?!the )((?:[\w-]+ ){{1,3}}(?:{_ACTIVITY}))\b",
    re.IGNORECASE,
)
_TASK_WORDS = re.compile(
    rf"\b(?!(?:the|this|for|and|our|that|with|feature|model)\b)[a-z]{{3,}} (?:{_ACTIVITY})\b"
)
_LONGEST_LEAD_IN = 60
_DEEDS = {
    **{verb: f"{verb}ion" for verb in ("detect", "predict", "extract", "generat", "estimat")},
    "classify": "classification",
    "identify": "identification",
    "recogniz": "recognition",
}
_DOING = re.compile(
    rf"(?:^|: |\bfor )({'|'.join(_DEEDS)})ing ([\w -]+?)(?= (?:in|with|from|using|by|via|on|for)\b|$)",
    re.IGNORECASE,
)


def learn_own_names(document: Document, body: list[Sentence], corpora: set[str], lexicon: Lexicon) -> None:
    """Adds to the lexicon only what the paper's tables need. `corpora` are the known ones that it names."""
    captions = [table.caption for table in document.tables]
    asides = split_sentences("\n".join([*document.footnotes, *captions]))
    sentences = [*(sentence.text for sentence in body), *asides]
    text = "\n".join(sentences)
    rows = [row for table in document.tables for row in table.rows]
    headers = _cleaned(
        part for row in rows for cell in row.cells for line in cell.header for part in _parts(line)
    )
    labels = _cleaned(text for row in rows for text in (row.section, *(cell.text for cell in row.labels)))
    headings = " ".join([*headers, *captions, *(f"{row.section} {row.subcaption}" for row in rows)])
    in_headings, whole_labels = f" {' '.join(words(headings))} ", set(map(key, labels))
    for name in dict.fromkeys([*_dataset_names(sentences), *_caption_names(captions, labels, lexicon)]):
        if f" {' '.join(words(name))} " in in_headings or key(name) in whole_labels:
            _learn_dataset(name, lexicon)
    groups = _group_headers(document, lexicon)
    headers = [header for header in headers if header not in groups]
    learn_abbreviations([*headers, *labels], text, corpora, lexicon)
    _learn_lead_ins(headers, sentences, lexicon)
    about_data = " ".join(sentence for sentence in sentences if _NAMES_DATA.search(sentence))
    for table in document.tables:
        for heading, names in _lists(table):
            for name in _among_datasets(heading, [n for n in names if n not in groups], about_data, lexicon):
                _learn_dataset(name, lexicon)
        for names in _group_lists(table):
            for name in _beside_dataset([name for name in names if name not in groups], lexicon):
                _learn_dataset(name, lexicon)


def _group_headers(document: Document, lexicon: Lexicon) -> set[str]:
    """The headers that stand above a dataset, and so are none themselves."""
    headers = {cell.header for table in document.tables for _, cell in table.cells() if len(cell.header) > 1}
    named = {level for level in set(chain(*headers)) if read_clues(level, lexicon, "label").datasets}
    return {level for header in headers for at, level in enumerate(header) if named & set(header[at + 1 :])}


def own_task(document: Document, *, in_title: bool) -> str | None:
    """The task as the title words it (`… for Crowd Counting`), else the abstract, else the text most often."""
    if match := _TASK_PHRASE.search(document.title):
        return match[1].title()
    if match := _DOING.search(document.title):
        return f"{match[2]} {_DEEDS[match[1].casefold()]}".title()
    if in_title:
        return None
    if match := _TASK_PHRASE.search(document.abstract):
        return match[1].title()
    phrases = Counter(_TASK_WORDS.findall(f"{document.title} {document.text}".casefold()))
    return next((phrase.title() for phrase, count in phrases.most_common(1) if count > 1), None)


def _learn_lead_ins(headers: list[str], sentences: list[str], lexicon: Lexicon) -> None:
    """`Biomedical: We use BC5CDR.` says what the header `Biomedical` stands for."""
    for sentence in sentences:
        lead, _, rest = sentence.partition(": ")
        for header in headers if rest and len(lead) < _LONGEST_LEAD_IN else ():
            is_led = header == lead or f"({header})" in lead
            if is_led and not read_clues(header, lexicon, "label").names_something:
                datasets = read_clues(rest, lexicon, "prose").datasets
                if len(datasets) == 1:
                    lexicon.phrases.put(header, Form(datasets[0], "dataset", short=True))


def _parts(header: str) -> list[str]:
    return [header, *header.split("/")]


def _cleaned(labels: Iterable[str]) -> list[str]:
    cleaned = (re.sub(r"\(%\)|[↑↓*†‡%]", "", plain(label)).strip() for label in dict.fromkeys(labels))
    return [label for label in dict.fromkeys(cleaned) if key(label)]


def _dataset_names(sentences: list[str]) -> Iterator[str]:
    """The names that the text calls a dataset, or evaluates on."""
    for sentence, (hint, pattern) in product(sentences, _DATASET_MENTIONS):
        if not hint.search(sentence):
            continue
        for match in pattern.finditer(sentence):
            for written in re.split(r", and |, | and ", re.sub(_ASIDE, "", match["names"])):
                name = _NOT_A_NAME.sub("", written)
                is_author = re.search(rf"{re.escape(name)}(?: et al| and [A-Z]\w+,? \(?\d{{4}})", sentence)
                if name and not (
                    name.isdigit() or is_author or (sentence.startswith(name) and name.istitle())
                ):
                    yield name


def _caption_names(captions: list[str], labels: list[str], lexicon: Lexicon) -> Iterator[str]:
    """The coined name in "Denoising on X", where the caption has no known dataset and X is no row's system."""
    for caption in map(plain, captions):
        match = _ON_NAME.search(caption.partition(". ")[0])
        name = match[1] if match and is_coined(match[1]) and not is_known_model(match[1]) else ""
        if name and not (
            any(name in label for label in labels) or read_clues(caption, lexicon, "caption").datasets
        ):
            yield name


def _lists(table: PaperTable) -> Iterator[tuple[str, list[str]]]:
    """Each level of the headers, and each column of labels with its header."""
    cells = [cell for _, cell in table.cells()]
    for level in range(max((len(cell.header) for cell in cells), default=0)):
        yield "", _cleaned(cell.header[level] for cell in cells if level < len(cell.header))
    labels = sorted((cell for row in table.rows for cell in row.labels), key=lambda cell: cell.column)
    for header, column in groupby(labels, lambda cell: " ".join(cell.header)):
        yield header, _cleaned(cell.text for cell in column)


def _group_lists(table: PaperTable) -> Iterator[list[str]]:
    """The section rows, and the headers that span others."""
    yield _cleaned(row.section for row in table.rows)
    yield _cleaned(cell.header[0] for _, cell in table.cells() if len(cell.header) > 1)


def _beside_dataset(names: list[str], lexicon: Lexicon) -> list[str]:
    """Where one group of rows or columns is a dataset, a coined name over another is one too."""
    read = [read_clues(name, lexicon, "label") for name in names]
    if not any(clues.datasets and not clues.rest for clues in read):
        return []
    others = [c.text for c in read if re.fullmatch(_NAME, c.text) and not other_quantity(c)]
    return [name for name in others if is_coined(name) and not is_known_model(name)]


def _among_datasets(heading: str, entries: list[str], about_data: str, lexicon: Lexicon) -> list[str]:
    """The names in a list that is headed `Dataset` or mostly has datasets; beside one, those said to be data."""
    names = [re.sub(_ASIDE, "", entry).strip() for entry in entries]
    read = [read_clues(name, lexicon, "label") for name in names]
    known = sum(bool(clues.datasets) and not clues.rest.strip("0123456789.") for clues in read)
    others = [
        c.text for c in read if re.fullmatch(_NAME, c.text) and not other_quantity(c) and not is_summary(c)
    ]
    is_headed = key(heading) in ("dataset", "datasets", "corpus", "benchmark", "benchmarks")
    if is_headed or (not heading and known >= 2 and 2 * known >= len(others)):
        return others
    return [
        name for name in others if known and not heading and re.search(rf"\b{re.escape(name)}\b", about_data)
    ]


def _learn_dataset(name: str, lexicon: Lexicon) -> None:
    """A name that is a known one and more, like `ImageNet-C`, is new if it is one word."""
    if continues(name):
        return  # `With LM`
    clues = read_clues(name, lexicon, "label")
    is_derived = (
        bool(clues.datasets) and " " not in name and not lexicon.subsets.get(clues.datasets[0].corpus)
    )
    is_version = len(clues.datasets) == 1 and bool(clues.datasets[0].edition) and not clues.rest
    if is_version and not any(
        lexicon.benchmarks[d].tasks for d in lexicon.editions(clues.datasets[0].corpus)
    ):
        lexicon.learn_dataset(name)  # A further version of the paper's own dataset keeps its spelling.
    if (
        len(key(name)) > 2
        and clues.rest
        and not is_summary(clues)
        and (is_derived or not clues.names_something)
    ):
        lexicon.learn_dataset(name)
