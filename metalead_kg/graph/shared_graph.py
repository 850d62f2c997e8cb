"""The triples of the things that sources share: papers, tasks, datasets, metrics, methods, settings, boards."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from metalead_kg.graph import terms
from metalead_kg.graph.counts import board_size
from metalead_kg.graph.index import Index
from metalead_kg.graph.labels import ThingLabels
from metalead_kg.graph.terms import WrittenNames, iri, optional_text, outside_iri, statement, text
from metalead_kg.model.things import Board, Dataset, Kind, Metric, Named
from metalead_kg.names.folding import Names
from metalead_kg.names.papers import Paper
from metalead_kg.names.search import search_keys, search_text
from metalead_kg.names.vocabulary import find_term

_Pairs = list[tuple[str, str | None]]
_DATE_TYPES = {4: "gYear", 7: "gYearMonth", 10: "date"}
_IDENTIFIERS = (
    ("arxiv", "arxivId", "https://arxiv.org/abs/"),
    ("anthology", "anthologyId", "https://aclanthology.org/"),
    ("doi", "doi", "https://doi.org/"),
)


@dataclass
class Scope:
    """The shared things that some sources use."""

    papers: set[str] = field(default_factory=set)
    methods: set[str] = field(default_factory=set)
    settings: set[WrittenNames] = field(default_factory=set)

    @classmethod
    def of(cls, index: Index) -> "Scope":
        return cls(
            set(index.column("SELECT paper FROM mentions")),
            set(index.column("SELECT name FROM methods")),
            set(index.rows("SELECT task, train, test, metric FROM settings")),
        )


class SharedGraph:
    def __init__(self, index: Index, names: Names) -> None:
        self._index = index
        self._names = names
        self.labels = ThingLabels(index)

    def statements(self) -> Iterator[str]:
        return (description for _, description in self.describe(Scope.of(self._index)) if description)

    def describe(self, scope: Scope) -> Iterator[tuple[str, str | None]]:
        """The path of each thing in `scope` and what is said of it: nothing where no source uses it any more."""
        for paper_id in sorted(scope.papers):
            paper = self._index.paper(paper_id)
            yield f"paper/{paper_id}", _paper(paper) if paper else None
        for name in sorted(scope.methods):
            path = terms.method_path(name)
            yield path, _labelled(path, "Method", name) if self._index.has_method(name) else None
        boards: dict[str, Board] = {}
        settings: dict[str, list[WrittenNames]] = defaultdict(list)
        for names in sorted(scope.settings, key=lambda names: [name or "" for name in names]):
            board = self.labels.board(self._names.board(*names))
            boards[board.key] = board
            settings[board.key].append(names)
        yield from sorted(self._things(boards.values()).items())
        for key in sorted(boards):
            yield from self._board_and_settings(boards[key], settings[key])

    def _board_and_settings(
        self, board: Board, settings: list[WrittenNames]
    ) -> Iterator[tuple[str, str | None]]:
        cells = self._index.cells_of_board(board.key)
        labels = (board.task.label, board.train and board.train.label, board.test.label, board.metric.label)
        path = terms.board_path(board.key)
        size = board_size(cells, exact=False)
        yield path, _board(path, [("a", "mlkg:Leaderboard")], labels, board, size) if cells else None
        pairs: _Pairs = [("a", "mlkg:Setting"), ("mlkg:foldsTo", iri(path))]
        for names in settings:
            path = terms.setting_path(names)
            size = board_size((cell for cell in cells if cell.names == names), exact=True)
            yield path, _board(path, pairs, names, board, size) if size[0] else None

    def _things(self, boards: Iterable[Board]) -> dict[str, str | None]:
        things: dict[str, Named | Metric | Dataset] = {}
        for board in boards:
            things[f"task/{board.task.id}"] = board.task
            things[f"metric/{board.metric.id}"] = board.metric
            for whole in filter(None, (board.train, board.test)):
                things |= {f"dataset/{dataset.id}": dataset for dataset in (whole, *whole.parts)}
                things |= {f"family/{part.family.id}": part.family for part in whole.members if part.family}
        return {path: self._thing(path, thing) for path, thing in things.items()}

    def _thing(self, path: str, thing: Named | Metric | Dataset) -> str | None:
        if path.startswith("family/"):
            return _labelled(path, "DatasetFamily", thing.label) if self.labels.winner(path) else None
        spellings = self._index.spellings(path)
        if spellings is None:
            return None
        pairs: _Pairs = [("skos:altLabel", text(name)) for name in spellings if name != thing.label]
        if isinstance(thing, Dataset):
            return _labelled(path, "Dataset", thing.label, *pairs, *_dataset_pairs(thing))
        if isinstance(thing, Metric):
            pairs += [*_direction_pairs(thing), ("mlkg:isPercentage", _boolean(thing.percentage))]
            return _labelled(path, "Metric", thing.label, *pairs, _match("metric", thing.label))
        return _labelled(path, "Task", thing.label, *pairs, _match("task", thing.label))


def _labelled(path: str, kind: str, label: str, *pairs: tuple[str, str | None]) -> str:
    return statement(iri(path), [("a", f"mlkg:{kind}"), ("rdfs:label", text(label)), *pairs])


def _boolean(value: bool) -> str:
    return "true" if value else "false"


def _match(kind: Kind, label: str) -> tuple[str, str | None]:
    term = find_term(kind, label)
    return "skos:closeMatch", f"<{term.match}>" if term and term.match else None


def _direction_pairs(metric: Metric) -> _Pairs:
    return [
        ("mlkg:direction", text(metric.direction)),
        ("mlkg:directionAssumed", _boolean(metric.direction_assumed)),
    ]


def _dataset_pairs(dataset: Dataset) -> _Pairs:
    if dataset.family is None:
        return [("mlkg:hasPart", iri(f"dataset/{part.id}")) for part in dataset.parts]
    return [
        ("mlkg:family", iri(f"family/{dataset.family.id}")),
        ("mlkg:split", text(dataset.split)),
        ("mlkg:subset", dataset.subset and text(dataset.subset.label)),
    ]


def _board(path: str, pairs: _Pairs, names: WrittenNames, board: Board, size: tuple[int, int]) -> str:
    task, train, test, metric = names
    trained = "" if train == test else f", trained on {train}" if train else ", training data unknown"
    return statement(
        iri(path),
        [
            *pairs,
            ("rdfs:label", text(f"{task}: {metric} on {test}{trained}")),
            ("mlkg:taskName", text(task)),
            ("mlkg:trainName", optional_text(train)),
            ("mlkg:testName", text(test)),
            ("mlkg:metricName", text(metric)),
            ("mlkg:boardTask", iri(f"task/{board.task.id}")),
            ("mlkg:boardTrain", board.train and iri(f"dataset/{board.train.id}")),
            ("mlkg:boardTest", iri(f"dataset/{board.test.id}")),
            ("mlkg:boardMetric", iri(f"metric/{board.metric.id}")),
            ("mlkg:trainTestRelation", optional_text(board.relation)),
            ("mlkg:isMainBoard", _boolean(board.is_main)),
            ("mlkg:searchText", text(search_text(task, test, metric, train))),
            *(("mlkg:searchKey", text(key)) for key in search_keys(task, test, metric, train)),
            ("mlkg:resultCount", str(size[0])),
            ("mlkg:paperCount", str(size[1])),
        ],
    )


def _paper(paper: Paper) -> str:
    details = paper.details
    authors = details.get("authors", ())
    pairs: _Pairs = [
        ("mlkg:title", optional_text(details.get("title"))),
        ("mlkg:url", details.get("url") and terms.link(details["url"])),
        ("mlkg:authorList", optional_text("; ".join(authors))),
        *(("mlkg:author", text(author)) for author in dict.fromkeys(authors)),
    ]
    for kind, term, prefix in _IDENTIFIERS:
        if identifier := details.get(kind):
            pairs += [(f"mlkg:{term}", text(identifier)), ("schema:sameAs", outside_iri(prefix, identifier))]
    names = {mention["name"] for mention in paper.mentions} - {paper.label}
    pairs += [("skos:altLabel", text(name)) for name in sorted(names)]
    if date := paper.date:
        year, month = int(date[:4]), int(date[5:7] or 0)
        pairs += [
            ("mlkg:date", f'"{date}"^^xsd:{_DATE_TYPES[len(date)]}'),
            ("mlkg:year", str(year)),
            ("mlkg:earliestMonth", str(year * 12 + (month or 1) - 1)),
            ("mlkg:latestMonth", str(year * 12 + (month or 12) - 1)),
        ]
    return _labelled(f"paper/{paper.id}", "Paper", paper.label, *pairs)
