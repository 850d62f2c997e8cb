"""How a paper's text speaks of the names in its tables' labels: as the authors' own, or as another's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from metalead_kg.extraction.phrases import PhraseIndex, key, plain, tokenize
from metalead_kg.extraction.prose import Sentence
from metalead_kg.extraction.rules.labels import YEAR, is_coined, without_claim, without_size
from metalead_kg.extraction.rules.paper import Paper

_PARTS = re.compile(r"[+(),:;/\[\]]|\bw/o?|\bwith(?:out)?\b| [-–] ", re.IGNORECASE)
_WORD = re.compile(r"[^\s_–-]+")
_LONGEST = 5
_PROPOSE = r"\b(?:propos|introduc|present|develop|describ|releas)(?:e|es|ing|s)?"
_PROPOSES = re.compile(rf"\b(?:we|this (?:paper|work))\b[^.]{{0,90}}{_PROPOSE}\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:we|our|this (?:paper|work))\b", re.IGNORECASE)
_BEFORE = {
    "named": re.compile(
        r"(?:\b(?:called|named|dubbed|termed|namely|we (?:call|name|term|dub)(?: it| (?:the|this|our)(?: \w+){1,2})?"
        rf"|(?:refer\w* to|denote\w*)\b.{{0,40}} as)|{_PROPOSE}) (?:as )?(?:the |an? )?(?:new |novel )?"
        r"(?:(?:[a-z-]+ ){0,3}(?:architecture|model|framework|method|approach|algorithm),? )?[“\"]?$",
        re.IGNORECASE,
    ),
    "ours": re.compile(
        r"\b(?:[Oo]ur|proposed) (?:(?:proposed|new|best|full|final|model|method|approach|system),? ){0,2}\(?$"
    ),
    "rival": re.compile(
        r"\b(?:than|outperform\w*|over|beats?|surpass\w*|compared? (?:\w+ )?(?:to|with)|baselines?,?|against"
        r"|unlike|following|such as|based on|on top of|(?:similar|comparable|superior) to) (?:the |an? )?$"
    ),
}
_AFTER = {
    "cited": re.compile(
        r"[\w-]{0,6}\)?(?: (?:[a-z]+|\([A-Z]\w*\)))?[ ;,]*"
        rf"(?:[(\[;] ?(?:[a-z]+ )?[A-Z][^()]{{1,40}}{YEAR}|\[\d{{1,3}}[\],–-])"
    ),
    "wins": re.compile(
        r" (?:(?:model|method|also|still|\w+ly) )*(?:outperform|achiev|obtain|improv|surpass|beat|reach|set)"
    ),
    "rival": re.compile(r" (?:baseline|(?:re-?)?implementation)"),
}


def names_in(label: str) -> Iterator[str]:
    """Every run of a label's words that may be a name: `A-B + C` has `A`, `A-B`, `B` and `C`."""
    for part in _PARTS.split(without_claim(label)):
        spans = [match.span() for match in _WORD.finditer(part)]
        for index, (start, _) in enumerate(spans):
            for _, end in spans[index : index + _LONGEST]:
                yield from (n for n in {part[start:end], without_size(part[start:end])} if len(key(n)) > 1)


def count_mentions(paper: Paper, names: Iterable[str]) -> dict[str, Counter[str]]:
    """For the key of each name, how often it is met in each place and in each kind of company."""
    index: PhraseIndex[str] = PhraseIndex()
    for name in names:
        index.put(name, key(name))
        if not index.get(f"{name}s"):
            index.add(f"{name}s", key(name))
    document = paper.document
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    places = [("title", document.title), *(("heading", section.heading) for section in document.sections)]
    for place, text in places:
        for name, _, end in _occurrences(plain(text), index):
            counts[name][place] += 1
            counts[name]["title's name"] += place == "title" and re.match(r"\W?:", text[end:]) is not None
    captions = [Sentence(plain(table.caption), None, -1) for table in document.tables]
    for sentence in (*paper.sentences, *captions):
        for name, start, end in _occurrences(sentence.text, index):
            counts[name].update(_company(sentence, start, end))
    return counts


def _occurrences(text: str, index: PhraseIndex[str]) -> Iterator[tuple[str, int, int]]:
    """The longest names, where they are not part of a longer hyphenated one."""
    tokens, reached = tokenize(text), 0
    for at in index.starts(tokens.keys):
        if at >= reached and (found := list(index.starting_at(tokens.keys, at))):
            reached, (name,) = found[-1]
            start, end = tokens.start(at), tokens.end(reached - 1)
            goes_on = re.match(r"-[A-Z]{3}" if is_coined(text[start:end]) else r"-[a-z]", text[end : end + 4])
            if text[max(0, start - 1) : start] != "-" and not goes_on and "," not in text[start:end]:
                yield name, start, end


def _company(sentence: Sentence, start: int, end: int) -> Iterator[str]:
    text = sentence.text
    yield "any"
    if text[max(start, 1) : end] != text[max(start, 1) : end].lower():
        yield "capitals"
    elif " " not in text[start:end] and "-" not in text[start:end]:
        return  # An ordinary word.
    after = {kind for kind, pattern in _AFTER.items() if pattern.match(text, end)}
    yield from after
    if after & {"cited", "rival"} or sentence.is_about_others:
        return
    before = text[max(0, start - 70) : start]
    kinds = {kind for kind, pattern in _BEFORE.items() if pattern.search(before)}
    yield from kinds if _FIRST_PERSON.search(text) else kinds - {"named"}
    if "rival" not in kinds and _PROPOSES.search(text, 0, start):
        yield "apposed" if before.endswith(("(", ", ", ": ", "—")) else "proposal"
    if "rival" not in kinds and sentence.paragraph == 0:
        yield "abstract"
