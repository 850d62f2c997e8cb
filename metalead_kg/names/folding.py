"""Folds names into tasks, datasets and metrics: by the user's aliases, the vocabulary and rules."""

import re
from functools import cache

from metalead_kg.model.things import Board, Conditions, Dataset, Direction, Kind, Method, Metric, Named
from metalead_kg.names.conditions import fold_conditions, take_conditions
from metalead_kg.names.datasets import DatasetReader, as_training_data, take_split
from metalead_kg.names.keys import name_key, slug_of_key, without_acronym
from metalead_kg.names.methods import bare_method, method_key, read_method
from metalead_kg.names.rules import Rules
from metalead_kg.names.vocabulary import Term, find_term, key_function, term_within

_METRIC_DECORATION = re.compile(
    r"\(\s*(?:in )?[%↑↓\s]+\)|[↑↓]|^%|%$|\((?:lower|higher) is better\)", re.IGNORECASE
)
_SAYS_LOWER = re.compile(r"↓|lower is better", re.IGNORECASE)
_SAYS_HIGHER = re.compile(r"↑|higher is better", re.IGNORECASE)
_NEGATED = re.compile(r"^[-−–](?=\w)")
_SOUNDS_LOWER = re.compile(
    r"\b(err(ors?)?|loss|perplexity|ppl|[wcpde]er|r?mse|mae|mape|nll|bits|bp[cbd]|entropy|distance|fid|"
    r"latency|regret|divergence|time|runtime|chamfer|epe|[pa]*mpjpe|[amf]de|nme|ece|fpr|fvd|kid|niqe|rmsle)\b(?!.*reduction)",
    re.IGNORECASE,
)


class Names:
    """Folding is a pure function of a name and the rules, so it never depends on what else is stored."""

    def __init__(self, rules: Rules | None = None) -> None:
        self._rules = rules or Rules()
        kinds: tuple[Kind, ...] = ("task", "dataset", "metric", "method")
        self._aliases = {kind: self._alias_table(kind) for kind in kinds}
        self._datasets = DatasetReader(lambda name: self._alias("dataset", name))
        self.task = cache(self._task)
        self.dataset = cache(self._test_data)
        self.metric = cache(self._metric)
        self.method = cache(self._method)
        self.board = cache(self._board)
        self._directions = {self._plain_metric(name).id: way for name, way in self._rules.directions.items()}

    def train(self, name: str) -> Dataset:
        return as_training_data(self._datasets.read(name))

    def _test_data(self, name: str) -> Dataset:
        """Scores on "Zork (5-shot)" are on its test split, though as training data the name is a train subset."""
        dataset = self._datasets.read(name)
        if (
            dataset.split == "train"
            and dataset.subset
            and take_split(self._alias("dataset", name)[0])[1] is None
        ):
            return dataset._replace(split="test")
        return dataset

    def _board(
        self, task: str | None, train: str | None, test: str, metric: str, conditions: Conditions = ()
    ) -> Board:
        """`conditions` are as written, and outrank those found inside the names."""
        found: dict[str, str] = {}

        def bare(kind: Kind, name: str) -> str:
            rest, inside = take_conditions(self._alias(kind, name)[0])
            found.update(inside)
            return rest if inside else name

        board = Board(
            self.task(bare("task", task)) if task else None,
            self.train(bare("dataset", train)) if train else None,
            self.dataset(bare("dataset", test)),
            self.metric(bare("metric", metric)),
        )
        board = board._replace(conditions=fold_conditions(found | dict(fold_conditions(dict(conditions)))))
        board = _in_context(board)
        term = board.task and term_within("metric", board.metric.label, board.task.label)
        return board._replace(metric=self.metric(term.label)) if term else board

    def _method(self, name: str, paper: str = "") -> Method:
        """`paper` is the id of the paper that uses the name, or whatever stands in for one."""
        name, chosen = self._alias("method", name)
        return read_method(name, paper, chosen)

    def _task(self, name: str) -> Named:
        name, chosen = self._alias("task", name)
        term = _term("task", name, "task")
        return term.named if term else _unlisted(name, chosen)

    def _metric(self, name: str) -> Metric:
        metric = self._plain_metric(name)
        if metric.id in self._directions:
            return metric._replace(direction=self._directions[metric.id], direction_assumed=False)
        return metric

    def _plain_metric(self, written: str) -> Metric:
        name, chosen = self._alias("metric", _undecorated(written))
        stated = _stated_direction(written)
        spelt_out = _NEGATED.sub("negative ", name)
        if term := listed_metric(spelt_out):
            if stated in (None, term.direction):
                return Metric(*term.named, term.direction, False, term.percentage)
            # An attack's "Accuracy ↓" can't be ranked with accuracy.
            label = f"{term.label} {'↓' if stated == 'lower' else '↑'}"
            return Metric(f"{term.named.id}-{stated}", label, True, stated, False, term.percentage)
        sounds_lower = _SOUNDS_LOWER.search(name.replace("_", " ")) and spelt_out == name
        direction = stated or ("lower" if sounds_lower else "higher")
        return Metric(_unlisted(spelt_out, chosen).id, name, chosen, direction, direction_assumed=not stated)

    def _alias(self, kind: Kind, name: str) -> tuple[str, bool]:
        table = self._aliases[kind]
        target = table.get(alias_key(kind, name)) if table else None
        return (name, False) if target is None else (target, True)

    def _alias_table(self, kind: Kind) -> dict[str, str]:
        """Each aliased name, and each target, to the end of its chain of aliases."""
        steps = {alias_key(kind, name): target for name, target in self._rules.aliases.get(kind, {}).items()}
        table = {}
        for start, target in steps.items():
            seen = {start}
            while (key := alias_key(kind, target)) in steps and key not in seen:
                seen.add(key)
                target = steps[key]
            table[start] = table[alias_key(kind, target)] = target
        return table


def alias_key(kind: Kind, name: str) -> str:
    """An alias of one spelling of a listed name holds for all of its spellings."""
    if kind == "method":
        return method_key(bare_method(name))
    name = _NEGATED.sub("negative ", _undecorated(name)) if kind == "metric" else name
    term = find_term(kind, name)
    return key_function(kind)(term.label if term else without_acronym(name))


def _in_context(board: Board) -> Board:
    """Some names mean one thing only beside another: in chunking, the Penn Treebank is CoNLL-2000."""
    family, train = board.test.family, board.train
    if family is None or board.task is None:
        return board
    if dataset := term_within("dataset", family.label, board.task.label):
        if train and train.family and train.family.id == family.id:
            train = train._replace(family=dataset.named)
        return board._replace(train=train, test=board.test._replace(family=dataset.named))
    task = term_within("task", board.task.label, family.label)
    return board._replace(task=task.named) if task else board


def _stated_direction(metric: str) -> Direction | None:
    return "lower" if _SAYS_LOWER.search(metric) else "higher" if _SAYS_HIGHER.search(metric) else None


def _undecorated(metric: str) -> str:
    if re.search(r"@ ?[\d.]+ ?%$", metric):  # P@10% is not P@10
        return metric
    return " ".join(_METRIC_DECORATION.sub(" ", metric).split()) or metric


def listed_metric(name: str) -> Term | None:
    """The vocabulary's metric that `name` spells, with any unit, arrow or footnote mark."""
    name = _undecorated(name)
    return _term("metric", name, "score") or _term("metric", name.rstrip("*†‡ "), "score")


def _term(kind: Kind, name: str, idle_ending: str) -> Term | None:
    bare = without_acronym(name)
    shorter = re.sub(rf"[ _-]{idle_ending}$", "", bare, flags=re.IGNORECASE)
    return find_term(kind, name) or find_term(kind, bare) or find_term(kind, shorter)


def _unlisted(name: str, chosen: bool) -> Named:
    return Named(slug_of_key(name_key(without_acronym(name))), name, listed=chosen)
