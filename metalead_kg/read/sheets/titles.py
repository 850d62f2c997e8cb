"""What the headings, captions and prose around a table say of its task, dataset, variant and metric."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

from metalead_kg.names.conditions import condition_name, only_conditions, take_conditions
from metalead_kg.names.datasets import take_split
from metalead_kg.names.folding import listed_metric
from metalead_kg.names.headings import is_listed_dataset
from metalead_kg.names.vocabulary import find_term
from metalead_kg.read.fields import squash
from metalead_kg.read.grids.model import TableTitle

_MOST_CHARACTERS = 1500
_SENTENCES = ("caption", "sentence")
_LONGEST_NAME = 5  # words
_NUMBERING = re.compile(r"^[^\w(]*(?:(?:table|tab\.|sheet) ?\d+\w?\b[.:]?|\d\d?(?:\.\d\d?)*[.)]? )?\s*", re.I)
_GLUE = "the|(?-i:a)|an|on|of|for|in|at|and|or|to|by|"
_GLUE += "our|its|main|results?|version|sets?|performance|evaluation|comparisons?"
_GENERIC = re.compile(
    rf"{_GLUE}|with|experiments?|experimental|benchmarks?|benchmarking|data(?:sets?)?|tasks?|leaderboards?|scores?|"
    r"metrics?|models?|zoo|open|llms?|(?:pre-?)?trained|weights|checkpoints?|overview|summary|introduction|readme|usage|"
    r"examples?|notes?|details?|detailed|quantitative|final|overall|all|full|other|more|additional|available|"
    r"supported|released|reproduc\w+|expected|previous|existing|state.of.the.art|sota|official|standard|original|"
    r"default|non-\w+ed|downstream|evaluations|eval|average|mean|best|training|testing|tables?|we|report(?:ed)?|"
    r"is|are|below|here|following|follows|as|shows?|shown|click|expand|compared?|different|various|methods?|\W*",
    re.IGNORECASE,
)
_EDGES = re.compile(rf"^(?:(?:{_GLUE}) |[^\w(])++|(?: (?:{_GLUE}))++$", re.IGNORECASE)
_ABOUT_SYSTEMS = re.compile(r"\b(?:models?|methods?|approach(?:es)?|systems?|baselines?|llms|series)$", re.I)
LIKE_A_SYSTEM = re.compile(r"\d|_|\S[A-Z]|^Ours|^Baseline")
_STATED = re.compile(
    r"^(?:(?:eval\w*|test\w*) )?(data ?set|metric): (.{1,60})$", re.IGNORECASE | re.MULTILINE
)
_DATA = re.compile(r"\b(?:data ?set|corpus|benchmark|treebank)\b", re.IGNORECASE)
_TRAINED_ON = re.compile(
    r"(?:trained|training|tuned|tuning) (?:only )?on (?:the )?(?!\S+ (?:training|train)\b)\S+"
)
_TESTED_ON = re.compile(r"(?i)(?:result|evaluat|report|perform|accura|tested|score)[^.]{0,80}?( on .*)")
_SETTING = re.compile(
    r"\b(?:under|against) (?:the )?([^,.;:\0]+?)(?= on |[,.;:\0]|$)|([\w-]+ (?:setting|protocol|version))"
)
_UNLISTED = re.compile(
    r"\bon (?:the )?([A-Z][\w+-]*(?:\.\d+)?(?: [A-Z\d][\w+-]*)*)(?![\w+-]|,? and [A-Z]|, [A-Z])"
)


@dataclass
class Said:
    """What one title says, or all of a table's titles together."""

    fields: dict[str, str] = field(default_factory=dict)  # task, test, train, split, metric and method
    conditions: dict[str, str] = field(default_factory=dict)
    variants: list[str] = field(default_factory=list)  # of the dataset, or a name that the vocabulary lacks
    remarks: list[str] = field(default_factory=list)  # not understood; they may tell two tables apart
    hints: dict[str, str] = field(default_factory=dict)  # for a table that says nothing itself


def read_titles(titles: Sequence[TableTitle], systems: Iterable[str], *, needs: set[str]) -> Said:
    """`systems` are the table's methods, and `needs` the fields that its own cells don't give."""
    whole, named = Said(), {squash(word) for name in systems for word in (name, *re.split(r"[ -]", name))}
    unknown: list[tuple[str, TableTitle]] = []  # the names that may be a method, a dataset or a variant
    for title in titles:
        said, is_heading = _read(title), title.kind not in _SENTENCES
        fields, variants = dict(said.fields), [text for text in said.variants if squash(text) not in named]
        if "test" in fields and is_heading:
            unknown = [one for one in unknown if one[1].kind == "top"]
        elif "test" in whole.fields:
            fields.pop("test", None)
        if "test" not in fields and title is not titles[-1] and _names_a_task(title):
            fields, variants, unknown = {"task": title.text} | fields, [], []
        if title.kind == "sentence" and any(
            earlier.kind == "heading" for _, earlier in unknown[1:] or unknown
        ):
            variants = []  # it repeats the heading
        if "test" not in fields and title.kind == "heading" and (opening := _opening_dataset(title)):
            fields["test"], variants = opening, []
        whole.fields |= fields
        whole.conditions |= said.conditions
        whole.hints |= said.hints
        whole.remarks += [*variants, *said.remarks, *filter(None, [fields.get("test")])]
        unknown += [(text, title) for text in variants if title.kind != "label"]
    has_dataset = "test" in whole.fields or "test" not in needs
    top = [one for one in unknown if one[1].kind == "top" and not _DATA.search(one[0])]
    if "method" in needs and (top or (has_dataset and unknown and LIKE_A_SYSTEM.search(unknown[-1][0]))):
        whole.fields["method"] = unknown.pop(-1 if "test" not in needs or not top else 0)[0]
    if has_dataset or len([title for title in titles if title.kind != "sentence"]) > 1:
        unknown = [one for one in unknown if one not in top]  # it names the project
    if not has_dataset and unknown and unknown[0][1].kind not in _SENTENCES:
        marked = (i for i, (text, title) in enumerate(unknown) if _DATA.search(f"{text} {title.prose[:300]}"))
        (whole.hints["test"], _), *unknown = unknown[next(marked, 0) :]
    whole.variants = [text for text, _ in unknown]
    return whole


def _names_a_task(title: TableTitle) -> bool:
    """ "Sentence compression produces…", under a heading of the same words."""
    name, opening = title.text.casefold(), title.prose[:300].casefold()
    return name in opening[: len(name) + 12] and bool(
        re.search(r"(?:ion|ing|sis)$", name) or "task of" in opening
    )


def _opening_dataset(title: TableTitle) -> str | None:
    """A heading that only describes, above "The WNUT 2017 task…"."""
    if title.prose.startswith("The ") and title.text[1:].islower() and title.text not in title.prose:
        return next(
            (name for name in _listed(title.prose[4:80], _is_dataset) if title.prose[4:].startswith(name)),
            None,
        )
    return None


@lru_cache(maxsize=1024)
def _read(title: TableTitle) -> Said:
    said, text = Said(), _NUMBERING.sub("", title.text[:_MOST_CHARACTERS]).rstrip(" :.")
    is_sentence = title.kind in _SENTENCES
    prose = f"{text if is_sentence else ''}.\n{title.prose[:_MOST_CHARACTERS]}"
    about = (
        s
        for s in re.split(r"\.\s", prose)
        if s == text or re.search(r"evaluat|metric|report|measur|score", s)
    )
    metrics = {term.label: m for s in about for m in _listed(s, _is_metric) if (term := listed_metric(m))}
    if len(metrics) == 1:
        [said.hints["metric"]] = metrics.values()
    said.hints |= {"metric" if "m" in key.lower() else "test": value for key, value in _STATED.findall(prose)}
    if condition := next(_listed(re.sub(r"s\b", "", text).replace("label", "#labels"), condition_name), None):
        said.hints["condition"] = condition_name(condition) or ""
    if title.kind == "sentence":  # it may be about anything, so only "evaluated on…" counts
        text = found[1] if (found := _TESTED_ON.search(text)) else ""
    text = re.split(r"(?<!\bal)(?<!\bvs)\. (?=[A-Z])", text)[0] if is_sentence else text
    text = re.sub(r"\b(\d)x\b", r"\1-fold", text)  # a training schedule, and no image's scale factor
    text, said.conditions = ("", only) if (only := only_conditions(text)) else take_conditions(text)
    if is_listed_dataset(text) and not re.search(r" with(?:out)? ", text):
        said.fields["test"] = text
        return said
    for segment in [text] if is_sentence else re.split(r": | [-–—|] |,? (?=with |using )", text):
        if _ABOUT_SYSTEMS.search(segment) and not is_sentence and not find_term("task", segment):
            said.hints |= zip(["test"], _listed(segment, _is_dataset), strict=False)
        elif rest := _take_names(_TRAINED_ON.sub("", segment), said, is_sentence):
            {"caption": said.remarks, "sentence": []}.get(title.kind, said.variants).append(rest)
    return said


def _take_names(text: str, said: Said, is_sentence: bool) -> str:
    """Takes what the vocabulary knows out of a title, and gives back the rest if it says anything."""
    for name, test in (("test", _is_dataset), ("task", partial(find_term, "task")), ("metric", _is_metric)):
        found = list(dict.fromkeys(_listed(text, test)))
        if len(found) == 1 and (name == "test" or not is_sentence):
            said.fields[name] = found[0]
        if name == "test" and len(found) == 1 and f"({found[0]}" in text:
            return ""  # "Binary classification (SST-2, 56k examples)" only describes it
        for one in found:
            text = text.replace(one, "\0")
    rest, split = take_split(text)
    if split in ("dev", "test") and not re.search(
        r"test[ -]time|cross[ -]valid|\d\S* (?:val|dev|test)\w* \w+s\b", text
    ):
        if take_split(rest)[1] is None:
            said.fields["split"], text = split, rest
        elif re.search(r"test[ -]dev", text, re.IGNORECASE):
            said.fields["split"], text = "test dev", take_split(rest)[0]
    if is_sentence:
        said.variants += filter(None, (_own_words(match[1] or match[2]) for match in _SETTING.finditer(text)))
        if "test" not in said.fields and (unlisted := _UNLISTED.search(text)):
            said.hints["test"], text = unlisted[1], text.replace(unlisted[1], "")
    return _own_words(text)


def _own_words(text: str) -> str:
    text = " ".join(re.sub(r"\(\W*\)|\0", " ", text).split())
    text = _EDGES.sub("", text).strip(" ,;:/&-")
    is_generic = all(map(_GENERIC.fullmatch, re.findall(r"[^\s(),]+", text)))
    return "" if is_generic else re.sub(r"^\(([^()]*)\)$", r"\1", text)


def _is_dataset(name: str) -> bool:
    """Only as a name is written: "race" and "Drop" are words."""
    term = find_term("dataset", name)
    return bool(term and (name == term.label or re.search(r"\d|.[A-Z]", name)))


def _is_metric(name: str) -> bool:
    return len(name) > 1 and (len(name) > 3 or not name.islower()) and bool(listed_metric(name))


def _listed(text: str, is_listed: Callable[[str], object]) -> Iterator[str]:
    """The longest runs of words that the vocabulary lists, from left to right."""
    for clause in re.split(r"[,;:()\0]|\.(?: |$)", text):
        words, start = clause.split(), 0
        while start < len(words):
            runs = (words[start : start + size] for size in range(_LONGEST_NAME, 0, -1))
            run = next((run for run in runs if is_listed(" ".join(run))), None)
            start += len(run) if run else 1
            if run:
                yield " ".join(run)
