"""What the headings, captions and prose around a table say of its task, dataset, variant and metric."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from metalead_kg.names.conditions import condition_name, only_conditions, take_conditions
from metalead_kg.names.datasets import take_split
from metalead_kg.names.headings import is_listed_dataset
from metalead_kg.names.mentions import find_mentions
from metalead_kg.read.fields import squash
from metalead_kg.read.grids.model import TableTitle

LIKE_A_SYSTEM = re.compile(r"\d|_|\S[A-Z]|^Ours|^Baseline")
_MOST_CHARACTERS = 1500
_SENTENCES = ("caption", "sentence")
_NUMBERING = re.compile(r"^[^\w(]*(?:(?:table|tab\.|sheet) ?\d+\w?\b[.:]?|\d\d?(?:\.\d\d?)*[.)] )?\s*", re.I)
_GLUE = r"the|(?-i:a)|an|on|of|for|in|at|and|to|by|our|main|results?|version|sets?|performance|evaluation"
_EDGES = re.compile(rf"^(?:(?:{_GLUE}) |[^\w(])++|(?: (?:{_GLUE})\b)++$", re.IGNORECASE)
_GENERIC = re.compile(
    rf"{_GLUE}|(?:experiment|benchmark|dataset|task|leaderboard|score|metric|model|method|weight|checkpoint|llm|"
    r"example|note|detail|table|comparison|evaluation|report|show|follow)(?:s|al|ed|ing|n)?|(?:pre-?)?trained|"
    r"with|data|zoo|open|overview|summary|introduction|readme|usage|quantitative|final|overall|all|full|other|more|"
    r"additional|available|supported|released|reproduc\w+|expected|previous|existing|state.of.the.art|sota|shared|"
    r"official|standard|original|default|non-\w+ed|downstream|eval|average|mean|best|training|testing|compared?|"
    r"we|is|are|below|here|as|click|expand|different|various|achieves|\W*",
    re.IGNORECASE,
)
_ABOUT_SYSTEMS = re.compile(r"\b(?:models?|methods?|approach(?:es)?|systems?|baselines?|llms|series)$", re.I)
_DATA = re.compile(r"\b(?:data ?set|corpus|benchmark|treebank)\b", re.IGNORECASE)
_STATED = re.compile(r"^(?:(?:eval\w*|test\w*) )?(data ?set|metric): (.{1,60})$", re.I | re.MULTILINE)
_TRAINED_ON = re.compile(r"(?:train|tun)(?:ed|ing) (?:only )?on (?:the )?\S+")
_TESTED_ON = re.compile(r"(?:result|evaluat|report|perform|accura|tested|score)[^.]{0,80}?( on .*)", re.I)
_DEV_REMARK = re.compile(r"\((?:dev|development|val|validation)(?: set| split)?[,;)]", re.IGNORECASE)
_NO_SPLIT = re.compile(r"test[ -]time|cross[ -]valid|\d\S* (?:val|dev|test)\w* \w+s\b", re.IGNORECASE)
_SETTING = re.compile(
    r"\b(?:under|against) [^,.;:\0]+?(?= on |[,.;:\0]|$)|[\w-]+ (?:setting|protocol|version)|mini-?val"
)
_UNLISTED = re.compile(r"\bon (?:the )?([A-Z][\w+-]*+(?:\.\d+)?(?: [A-Z\d][\w+-]*+)*+)(?!(?:,|,? and) [A-Z])")


@dataclass
class Said:
    """What one title says, or all of a table's titles together."""

    fields: dict[str, str] = field(default_factory=dict)  # task, test, split and metric
    conditions: dict[str, str] = field(default_factory=dict)
    variants: list[str] = field(default_factory=list)  # of the dataset, or names that the vocabulary lacks
    remarks: list[str] = field(default_factory=list)  # not understood; they may tell two tables apart
    hints: dict[str, str] = field(default_factory=dict)  # fields for a table that gives none itself


def read_titles(titles: Sequence[TableTitle], systems: Iterable[str], *, needs: set[str]) -> Said:
    """`systems` are the table's methods, and `needs` the fields that its own cells don't give."""
    whole, named = Said(), {squash(word) for name in systems for word in (name, *re.split(r"[ -]", name))}
    unknown: list[tuple[str, TableTitle]] = []  # each may be a method, a dataset or a variant
    for title in titles:
        said = _read(title)
        fields, variants = dict(said.fields), [text for text in said.variants if squash(text) not in named]
        whole.remarks += [*variants, *said.remarks, *filter(None, [fields.get("test")])]
        if title.kind in _SENTENCES and "test" in whole.fields:
            fields.pop("test", None)
        elif title.kind not in _SENTENCES and "test" in fields:
            unknown = [one for one in unknown if one[1].kind == "top"]
        elif variants and title is not titles[-1] and _names_a_task(title):
            fields["task"], variants, unknown = title.text, [], []
        elif variants and (opening := _opening_dataset(title)):
            fields["test"], variants = opening, []
        repeats = title.kind == "sentence" and any(earlier.kind == "heading" for _, earlier in unknown)
        unknown += [(text, title) for text in variants if title.kind != "label" and not repeats]
        whole.fields |= fields
        whole.conditions |= said.conditions
        whole.hints |= said.hints
    has_dataset = "test" in whole.fields or "test" not in needs
    top = [one for one in unknown if one[1].kind == "top" and not _DATA.search(one[0])]
    if "method" in needs and (top or (has_dataset and unknown and LIKE_A_SYSTEM.search(unknown[-1][0]))):
        whole.hints["method"] = unknown.pop(-1 if "test" not in needs or not top else 0)[0]
    if has_dataset or sum(title.kind != "sentence" for title in titles) > 1:
        unknown = [one for one in unknown if one not in top]  # it names the project
    if not has_dataset and unknown and unknown[0][1].kind not in _SENTENCES:
        marked = (i for i, (text, title) in enumerate(unknown) if _DATA.search(f"{text} {title.prose[:300]}"))
        (whole.hints["test"], _), *unknown = unknown[next(marked, 0) :]
    whole.variants = [text for text, _ in unknown]
    return whole


def _names_a_task(title: TableTitle) -> bool:
    """As above the words "Sentence compression produces…"."""
    name, opening = title.text.casefold(), title.prose[:200].casefold()
    return "is the task of" in opening or (opening.startswith(name) and name.endswith(("ion", "ing", "sis")))


def _opening_dataset(title: TableTitle) -> str | None:
    """A heading that only describes, above the words "The WNUT 2017 task…"."""
    names = (
        _listed(title.prose[:80], "dataset")
        if title.text[1:].islower() and title.text not in title.prose
        else ()
    )
    return next((name for name in names if title.prose.startswith(f"The {name}")), None)


@lru_cache(maxsize=1024)
def _read(title: TableTitle) -> Said:
    said, text = Said(), _NUMBERING.sub("", title.text[:_MOST_CHARACTERS]).rstrip(" :.")
    is_sentence, prose = title.kind in _SENTENCES, title.prose[:_MOST_CHARACTERS]
    about = [s for s in re.split(r"\.\s", prose) if re.search(r"evaluat|metric|report|measur|score", s)]
    if len(metrics := _listed(". ".join([text] * is_sentence + about), "metric")) == 1:
        said.hints["metric"] = metrics[0]
    said.hints |= {"metric" if "m" in key.lower() else "test": value for key, value in _STATED.findall(prose)}
    words = re.sub(r"s\b", "", text).replace("label", "#labels").split()
    if key := next(filter(condition_name, (*map(" ".join, pairwise(words)), *words)), None):
        said.hints["condition"] = key  # what bare numbers in the table count
    if title.kind == "sentence":  # it may be about anything, so only "evaluated on…" counts, and "(dev set)"
        text = found[1] if (found := _TESTED_ON.search(text)) else "dev" if _DEV_REMARK.search(text) else ""
    text = re.split(r"(?<!\bal)(?<!\bvs)\. (?=[A-Z])", text)[0] if is_sentence else text
    text = re.sub(r"\b(\d)x\b", r"\1-fold", text)  # a training schedule, and no image's scale factor
    text, said.conditions = ("", only) if (only := only_conditions(text)) else take_conditions(text)
    if is_listed_dataset(text) and not re.search(r" with(?:out)? ", text):
        said.fields["test"] = text
        if (split := take_split(text)[1]) in ("dev", "test"):  # it holds for the tasks of "GLUE dev" too
            said.fields["split"] = "test" if "test" in text.lower() else split
        return said
    for segment in [text] if is_sentence else re.split(r": | [-–—|] |,? (?=with |using )", text):
        if _ABOUT_SYSTEMS.search(segment) and not is_sentence and segment not in _listed(segment, "task"):
            said.hints |= zip(["test"], _listed(segment, "dataset"), strict=False)
        elif rest := _take_names(_TRAINED_ON.sub("", segment), said, is_sentence):
            {"caption": said.remarks, "sentence": []}.get(title.kind, said.variants).append(rest)
    return said


def _take_names(text: str, said: Said, is_sentence: bool) -> str:
    """Takes what the vocabulary knows out of a title, and gives back the rest if it says anything."""
    for name, kind in (("test", "dataset"), ("task", "task"), ("metric", "metric")):
        found = _listed(text, kind, loosely=kind == "task" and "test" in said.fields)
        if len(found) == 1 and (name == "test" or not is_sentence):
            said.fields[name] = found[0]
            if name == "test" and f"({found[0]}," in text:
                return ""  # "Binary classification (SST-2, 56k examples)" only describes it
        for one in found:
            text = text.replace(one, "\0")
    rest, split = take_split(text)
    if re.search(r"test[ -]dev", text, re.IGNORECASE):
        said.fields["split"], text = "test dev", take_split(rest)[0]
    elif split in ("dev", "test") and take_split(rest)[1] is None and not _NO_SPLIT.search(text):
        said.fields["split"], text = split, rest
    if is_sentence:
        said.variants += filter(None, map(_own_words, _SETTING.findall(text)))
        if "test" not in said.fields and (unlisted := _UNLISTED.search(text)):
            said.hints["test"], text = unlisted[1], text.replace(unlisted[1], "")
    return _own_words(text)


def _own_words(text: str) -> str:
    text = _EDGES.sub("", " ".join(re.sub(r"\(\W*\)|\0", " ", text).split())).strip(" ,;:/&-")
    is_generic = all(map(_GENERIC.fullmatch, re.findall(r"[^\s(),]+", text)))
    return "" if is_generic else re.sub(r"^\(([^()]*)\)$", r"\1", text)


def _listed(text: str, kind: str, *, loosely: bool = False) -> list[str]:
    """The vocabulary's terms of a kind, once each, where they are whole names: "MNLI-Hard" is not MNLI."""
    found: dict[str, str] = {}
    for start, end, _, term, is_ambiguous in (one for one in find_mentions(text) if one.kind == kind):
        name = text[start:end]
        is_spelt = loosely or not is_ambiguous or name.casefold() in map(str.casefold, term.spellings)
        is_whole = not {text[start - 1 : start], text[end : end + 1]} & {"-", "_"}
        if is_whole and (is_listed_dataset(name) if kind == "dataset" else is_spelt):
            found.setdefault(term.label, name)
    return list(dict.fromkeys(found.values()))
