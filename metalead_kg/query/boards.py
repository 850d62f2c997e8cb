"""Finds boards by words and by names."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import pyoxigraph as ox

from metalead_kg.errors import NotFoundError, not_found
from metalead_kg.model.text import counted, tidy
from metalead_kg.names.keys import name_key
from metalead_kg.names.search import FIELDS, word_options
from metalead_kg.query.lookup import nothing_named, stored_node
from metalead_kg.query.view import View
from metalead_kg.show.formats import Row
from metalead_kg.show.table import Table

UNKNOWN = "unknown"
_Word = tuple[str, tuple[str, ...]]  # a word, and the fields in which it may stand
_LISTING = ("task", "train", "test", "metric", "results", "papers", "cross_domain", "board")


@dataclass(frozen=True)
class Selection:
    words: str = ""
    task: str | None = None
    train: str | None = None
    test: str | None = None
    metric: str | None = None

    @property
    def named(self) -> dict[str, str]:
        return {field: tidy(name) for field in FIELDS if (name := getattr(self, field))}

    def __str__(self) -> str:
        return " ".join(filter(None, (tidy(self.words), *self.named.values())))


class Found(NamedTuple):
    boards: list[Row]
    notes: list[str]


def list_boards(view: View, selection: Selection) -> Table:
    boards, notes = find_boards(view, selection, in_train=True)
    boards.sort(key=lambda board: (-board["papers"], -board["results"]))
    return Table(_LISTING, (board | {"cross_domain": is_cross_domain(board)} for board in boards), notes)


def boards_to_rank(view: View, selection: Selection) -> Found:
    """Words are about the test set first, and don't bring in its dev split or subsets unless they name them."""
    try:
        boards, notes = find_boards(view, selection, in_train=False)
    except NotFoundError:
        boards, notes = find_boards(view, selection, in_train=True)
    relatives = defaultdict(list)
    for board in boards:
        dataset = view.names.dataset(board["test"])
        narrowing = (dataset.split != "test") + dataset.is_narrowed
        relatives[board["task"], board["metric"], dataset.family and dataset.family.id].append(
            (narrowing, board)
        )
    widest = [
        b for group in relatives.values() for narrowing, b in group if narrowing == min(n for n, _ in group)
    ]
    if len(widest) < len(boards):
        others = counted(len(boards) - len(widest), "more board")
        notes.append(f"Not shown: {others} on other splits and subsets. `leaderboards` lists them.")
    return Found(widest, notes)


def is_cross_domain(row: Row) -> bool | None:
    return None if row["relation"] is None else bool(row["relation"] == "other family")


def find_boards(view: View, selection: Selection, *, in_train: bool) -> Found:
    named = selection.named
    unknown_train = named.get("train", "").casefold() == UNKNOWN
    nodes = {
        f: stored_node(view, f, name) for f, name in named.items() if not (unknown_train and f == "train")
    }
    anywhere = FIELDS if in_train else FIELDS[:-1]
    wanted: list[_Word] = [(word, anywhere) for word in selection.words.split()]
    notes = []
    for field in (field for field, node in nodes.items() if node is None):
        words: list[_Word] = [(word, (field,)) for word in named[field].split()]
        # The vocabulary's chrF must not find chrF++, but a name that it doesn't know may be part of one.
        if _is_listed(view, field, named[field]) or not _search(view, words):
            raise nothing_named(view, field, named[field])
        wanted += words
        notes.append(f"No {field} is called '{named[field]}'; these boards have it as part of the name.")
    boards = view.select("boards", nodes, **({"board": _search(view, wanted)} if wanted else {}))
    if unknown_train:
        boards = [board for board in boards if board["train"] is None]
    if view.exact:
        for field in (field for field, node in nodes.items() if node):
            boards = _spelt_most_like(boards, field, named[field])
    if not view.is_whole:
        sizes = {row["board"]: row for row in view.select("board-sizes", board=[b["board"] for b in boards])}
        boards = [board | sizes[board["board"]] for board in boards if board["board"] in sizes]
    if not boards and str(selection):
        known = (f"{board['task']}: {board['metric']} on {board['test']}" for board in view.select("boards"))
        raise not_found(
            "leaderboard" if view.is_whole else "leaderboard of these sources", str(selection), known
        )
    return Found(boards, notes)


def _search(view: View, words: list[_Word]) -> list[str]:
    """The boards that have each word in one of its fields."""
    wanted = [(options, fields) for word, fields in words if (options := word_options(word, view.names))]
    if not wanted:
        return []
    every_key = sorted({key for options, _ in wanted for keys in options.values() for key in keys})
    size = {
        key: view.select("search-key-uses", {"key": ox.Literal(key)})[0]["uses"] if len(every_key) > 1 else 1
        for key in every_key
    }
    # A board has one of each word's options, and all the keys of that option; so the rarest keys find it.
    choices = (
        {min(sorted(keys), key=size.__getitem__) for keys in options.values()} for options, _ in wanted
    )
    found = set()
    for key in min(choices, key=lambda keys: sum(size[key] for key in keys)):
        for row in view.select("boards-matching", {"key": ox.Literal(key)}):
            names = dict(zip(FIELDS, row["text"].split("|"), strict=True))
            if all(any(o in names[field] for o in options for field in fields) for options, fields in wanted):
                found.add(row["board"])
    return sorted(found)


def _is_listed(view: View, field: str, name: str) -> bool:
    names = view.names
    thing = (
        names.task(name)
        if field == "task"
        else names.metric(name)
        if field == "metric"
        else names.dataset(name).family
    )
    return bool(thing and thing.listed)


def _spelt_most_like(boards: list[Row], field: str, name: str) -> list[Row]:
    """Among names as written: the very name, else those that differ in case and punctuation, else all."""
    return (
        [board for board in boards if board[field] == name]
        or [board for board in boards if name_key(board[field]) == name_key(name)]
        or boards
    )
