"""Reading what a header, a label, a caption or a sentence says of task, dataset, split and metric."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from metalead_kg.extraction.phrases import Tokens, plain, tokenize
from metalead_kg.extraction.rules.lexicon import Dataset, Form, Lexicon, edition_of

T = TypeVar("T")
Register = Literal["label", "caption", "prose"]
"""The shorter the text, the shorter the forms that can be trusted in it."""

_SPLITS = {
    **dict.fromkeys(["dev", "devel", "development", "valid", "validation", "val", "minival", "testa"], "dev"),
    **dict.fromkeys(["test", "testing", "tst", "testb"], "test"),
    **dict.fromkeys(["train", "training"], "train"),
}
_SPLIT_IN_PROSE = re.compile(
    r"\b(?:(?P<test>test[- ]dev|(?<=WSJ )section 23"
    r"|test(?=[- ](?:set|data|split|result|score|acc|err|perpl|perf|portion|server))"
    r"|(?<=\band )test|(?<=\bon )test)"
    r"|(?P<dev>dev|val|minival|(?<=WSJ )section 22"
    r"|(?:development|validation|valid)(?=[- ](?:set|data|split|result|score|acc|err"
    r"|perpl|perf|portion|and test|F1|BLEU))|(?<=\bon )(?:validation|development)))(?![a-z])",
    re.IGNORECASE,
)
# The development set is spoken of as what a model was chosen or trained on, and not as what a table reports.
_TUNING = re.compile(
    r"(?<!fine-)(?<!fine)\b(?:tuned?|tuning|chosen|choose|selected|select|picked|early.stop\w*|checkpoint)\b"
    r"|\btrain(?:ed|ing|s)? (?:on|with|using)\b[^.;,]{0,30}(?:\btrain\w*(?: \w+)? ?(?:and|\+|plus|&)|both)"
    r"|\b(?:dev|val)\w*(?: \w+)? for training|\btrain ?\+ ?(?:dev|val)",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"scores?|results?|performance|sets?|data(?:sets?)?|corpus|tasks?|benchmark|metrics?|value|measure|rate"
    r"|eval(?:uation)?|split|v|version|on|of|the|in|for|and"
)
_PAIR_JOINT = re.compile(r"\s*(?:[-–—−→⇒↔>/]+|to|-to-|2)\s*")
_GLUED_SPLIT = re.compile(r"\b(test|dev)(?=clean|other)", re.IGNORECASE)
_YEAR = re.compile(r"20\d\d|9\d")
_SERIES = re.compile(
    r"\b(ROUGE|BLEU|NIST|Distinct|Dist|R|RG|B|[Tt]op|Hits@|R@)[- ]?[{(]?(\d+|L)((?:\s*[/,]\s*-?(?:\d+|L)\b)+)"
)


@dataclass(frozen=True, slots=True)
class Clues:
    """Everything that one piece of text names, in the order written."""

    text: str = ""
    tasks: tuple[str, ...] = ()
    datasets: tuple[Dataset, ...] = ()
    languages: tuple[str, ...] = ()
    """Those that are not part of a dataset's name."""
    metrics: tuple[str, ...] = ()
    splits: tuple[str, ...] = ()
    rest: str = ""
    """The words that name none of these."""

    @property
    def names_something(self) -> bool:
        return bool(self.tasks or self.datasets or self.languages or self.metrics or self.splits)

    def slot(self, position: int, slots: int) -> "Clues":
        """What applies to one number of an `a/b/c` cell: a list as long as the cell goes in step with it."""

        def pick(values: tuple[T, ...]) -> tuple[T, ...]:
            return (values[position],) if len(values) == slots else values

        parts = [part.strip(" ()") for part in self.rest.split("/")]
        return replace(
            self,
            datasets=pick(self.datasets),
            languages=pick(self.languages),
            metrics=pick(self.metrics),
            splits=pick(self.splits),
            rest=parts[position] if len(parts) == slots else self.rest,
        )


@dataclass
class _Found:
    """What some tokens mean."""

    start: int
    end: int
    forms: Sequence[Form] = ()
    datasets: list[Dataset] = field(default_factory=list)
    language: str = ""
    split: str = ""


def read_clues(text: str, lexicon: Lexicon, register: Register) -> Clues:
    """Reads a text. The lines of a label are the levels of a header."""
    text = _SERIES.sub(_spell_out, plain(text))
    text = _GLUED_SPLIT.sub(r"\1 ", text) if register == "label" else text
    reader = _Reader(text, tokenize(text), lexicon, register)
    found = reader.find_all()
    if not found and register != "label":
        return Clues(text, splits=_splits(text))
    _bind_languages(found, reader)
    forms = [form for item in found for form in item.forms]
    metrics = _unique(str(form.meaning) for form in forms if form.kind == "metric")
    refined = {general for metric in metrics for general in lexicon.metrics[metric].refines}
    return Clues(
        text=text,
        tasks=_unique(str(form.meaning) for form in forms if form.kind == "task"),
        datasets=_unique(_share_editions([dataset for item in found for dataset in item.datasets])),
        languages=_unique(item.language for item in found if item.language),
        metrics=tuple(metric for metric in metrics if metric not in refined),
        splits=_unique(item.split for item in found if item.split) if register == "label" else _splits(text),
        rest=reader.rest(found) if register == "label" else "",
    )


def _spell_out(series: re.Match[str]) -> str:
    """`ROUGE-1/2/L` as `ROUGE-1/ROUGE-2/ROUGE-L`."""
    return "/".join(f"{series[1]}-{part}" for part in [series[2], *re.findall(r"\d+|L", series[3])])


def _share_editions(datasets: list[Dataset]) -> Iterator[Dataset]:
    """`WMT En-De on newstest2014` names one dataset, and not two."""
    for dataset in datasets:
        relatives = [other for other in datasets if other.corpus == dataset.corpus]
        editions = {other.edition for other in relatives if other.edition}
        languages = {other.language for other in relatives if other.language}
        if "-" in dataset.language and not dataset.edition and len(editions) == 1:
            yield dataset._replace(edition=editions.pop())
        elif dataset.language or not any("-" in language for language in languages) or len(editions) != 1:
            yield dataset


def _unique(values: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(values))


def _splits(text: str) -> tuple[str, ...]:
    folded = text.casefold()
    if not any(hint in folded for hint in ("test", "dev", "val", "section 2")):
        return ()
    splits = _unique(match.lastgroup or "" for match in _SPLIT_IN_PROSE.finditer(text))
    return tuple(split for split in splits if split != "dev" or not _TUNING.search(text))


def _bind_languages(found: list[_Found], reader: "_Reader") -> None:
    """A language beside a corpus is part of its name: `WMT14 En-De`, `German CoNLL03`."""
    for neighbour, reach in ((-1, 2), (1, 1), (-1, 5), (1, 6)):
        for index, item in enumerate(found):
            if not item.language or not 0 <= index + neighbour < len(found):
                continue
            other = found[index + neighbour]
            gap = max(item.start - other.end, other.start - item.end)
            is_pair = "-" in item.language
            if (
                gap <= reach
                and (is_pair or gap <= 1)
                and reader.takes_language(other.datasets, item.language)
            ):
                whole = [dataset for dataset in other.datasets if not dataset.language] or other.datasets[:1]
                bound = [dataset._replace(language=item.language) for dataset in whole]
                other.datasets = [dataset for dataset in other.datasets if dataset.language] + bound
                # It stays as a dataset, so that the next of `WMT En-De and En-Fr` binds to it in turn.
                item.datasets, item.language = bound, ""


@dataclass
class _Reader:
    text: str
    tokens: Tokens
    lexicon: Lexicon
    register: Register

    def find_all(self) -> list[_Found]:
        found = self._find(short=self.register != "prose")
        if self.register != "label":
            return found
        # `R` is recall in a header of its own, but not in `R-NET`.
        unexplained = {self._line(index) for index in self._unused(found)}
        return [
            item
            for item in found
            if self._line(item.start) not in unexplained or not self._is_short(item) or self._is_apart(item)
        ]

    def rest(self, found: list[_Found]) -> str:
        """The text between the things found, less words like `score` and `set`."""
        runs: list[list[int]] = []
        for index in self._unused(found):
            if runs and runs[-1][-1] == index - 1:
                runs[-1].append(index)
            else:
                runs.append([index])
        return " ".join(" ".join(self._span(run[0], run[-1] + 1).split()) for run in runs)

    def takes_language(self, datasets: list[Dataset], language: str) -> bool:
        """Pairs go with translation corpora, and single languages with those that come in several."""
        return any(
            ("Translation" in " ".join(self.lexicon.benchmark(dataset).tasks) or "-" in known.language)
            if "-" in language
            else (known.language and "-" not in known.language)
            for dataset in datasets
            for known in self.lexicon.editions(dataset.corpus)
        )

    def _find(self, *, short: bool) -> list[_Found]:
        found: list[_Found] = []
        keys = self.tokens.keys
        starts = (
            range(len(keys))
            if self.register == "label"
            else self.lexicon.phrases.starts(keys, self.lexicon.languages)
        )
        for index in starts:
            is_taken = found and index < found[-1].end
            if not is_taken and (
                item := self._pair(index) or self._phrase(index, short) or self._word(index)
            ):
                found.append(item)
        return found

    def _phrase(self, start: int, short: bool) -> _Found | None:
        for end, meanings in reversed(list(self.lexicon.phrases.starting_at(self.tokens.keys, start))):
            forms = [form for form in meanings if self._trusted(form, start, end, short)]
            if forms:
                item = _Found(start, end, forms)
                for form in forms:
                    if isinstance(form.meaning, Dataset):
                        self._read_editions(item, form.meaning, end)
                return item
        return None

    def _trusted(self, form: Form, start: int, end: int, short: bool) -> bool:
        if form.kind == "dataset" and end - start > 1 and self._key(end - 1) in _SPLITS:
            return self._key(end).isdigit()  # `News Test` is a split of the news, unless a year follows.
        if self.register == "label":
            return True
        if form.short and not (short and form.kind == "task"):
            return False
        written = self._span(start, end)
        if len(written) < 5 and " " in written:
            return False
        return not (form.capitalised and written.islower())

    def _read_editions(self, item: _Found, dataset: Dataset, index: int) -> None:
        """Reads the `v1.1` of `SQuAD v1.1`, and all of `CoNLL 2002/2003` or `SemEval 2010 Task 14`."""
        editions: list[tuple[str, ...]] = []
        while True:
            index += self._key(index) in ("v", "version") or (bool(editions) and self._key(index) == "and")
            number = self._key(index)
            if not number[:1].isdigit() or not self._is_edition(dataset, index, first=not editions):
                break
            has_task = self._key(index + 1) == "task" and self._key(index + 2).isdigit()
            editions.append((edition_of(number), self._key(index + 2)) if has_task else (edition_of(number),))
            index += 3 if has_task else 1
            item.end = max(item.end, index)
        is_editioned = dataset.corpus in self.lexicon.yearly or self._known_editions(dataset)
        item.datasets += [dataset._replace(edition=e) for e in editions if is_editioned] or [dataset]

    def _is_edition(self, dataset: Dataset, index: int, *, first: bool) -> bool:
        number, known = self._key(index), self._known_editions(dataset)
        if edition_of(number) in known:
            return True
        gap = self.text[self.tokens.end(index - 1) : self.tokens.start(index)]
        if not first or "(" in gap or "," in gap:
            return False
        is_year = re.fullmatch(r"(19|20)\d\d", number) is not None
        is_short_year = len(number) == 2 and (dataset.corpus in self.lexicon.yearly or (known and gap != " "))
        return bool(is_year or is_short_year or (known and (gap == "-" or self._key(index - 1) == "v")))

    def _known_editions(self, dataset: Dataset) -> set[str]:
        return {known.edition[0] for known in self.lexicon.editions(dataset.corpus) if known.edition}

    def _pair(self, start: int) -> _Found | None:
        first = self._key(start)
        if first not in self.lexicon.languages:
            glued = self.lexicon.language_of(first[:2], first[2:]) if len(first) == 4 else ""
            is_label = self.register == "label" and "en" in glued
            return _Found(start, start + 1, language=glued) if is_label else None
        second = start + 1 + (self._key(start + 1) in ("to", "2"))
        language = self.lexicon.language_of(first, self._key(second)) if self._key(second) else ""
        if not language:
            return None
        joint = self.text[self.tokens.end(start) : self.tokens.start(second)]
        # An arrow set in a mathematical font is often lost, which leaves a space.
        is_joined = _PAIR_JOINT.fullmatch(joint) or (joint.strip() in ("", "!") and len(first) == 2)
        return _Found(start, second + 1, language=language) if is_joined else None

    def _word(self, index: int) -> _Found | None:
        word = self._key(index)
        code = self.lexicon.languages.get(word)
        if code and (self.register == "label" or len(word) > 3):
            return _Found(index, index + 1, language=code)
        if word == "eval" and self.register == "label" and _YEAR.fullmatch(self._key(index + 1)):
            return _Found(index, index + 2, split="test")
        if word in _SPLITS and self.register == "label":
            is_test_dev = word == "test" and self._span(index, index + 2).casefold() == "test-dev"
            has_year = _YEAR.fullmatch(self._key(index + 1)) is not None
            return _Found(index, index + 1 + (is_test_dev or has_year), split=_SPLITS[word])
        return None

    def _is_short(self, item: _Found) -> bool:
        is_code = len(item.language) == 2 and len(self._key(item.start)) <= 3
        return is_code or (bool(item.forms) and all(form.short for form in item.forms))

    def _is_apart(self, item: _Found) -> bool:
        """A metric's short form that closes a label as a word of its own: `Overall P`, `Slot (F)`."""
        is_last = item.end == len(self.tokens.keys) or self._line(item.end) != self._line(item.start)
        before = self.text[: self.tokens.start(item.start)][-1:]
        return is_last and before in (" ", "(") and any(form.kind == "metric" for form in item.forms)

    def _unused(self, found: list[_Found]) -> list[int]:
        used = {index for item in found for index in range(item.start, item.end)}
        return [i for i, word in enumerate(self.tokens.keys) if i not in used and not _FILLER.fullmatch(word)]

    def _key(self, index: int) -> str:
        return self.tokens.keys[index] if index < len(self.tokens.keys) else ""

    def _span(self, start: int, end: int) -> str:
        return self.text[self.tokens.start(start) : self.tokens.end(min(end, len(self.tokens.keys)) - 1)]

    def _line(self, index: int) -> int:
        return self.text.count("\n", 0, self.tokens.start(index))
