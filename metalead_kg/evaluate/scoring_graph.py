"""A graph in memory that holds just what the evaluation queries read, in the terms that a store has it in."""

from collections.abc import Collection, Iterator, Sequence

import pyoxigraph as ox

from metalead_kg.evaluate.tuples import Tuples
from metalead_kg.graph.terms import documents, iri, optional_text, statement, text
from metalead_kg.model.text import plain
from metalead_kg.namespaces import BASE, TYPE_TERMS
from metalead_kg.query.catalogue import named_query
from metalead_kg.show.formats import Row
from metalead_kg.store.base import Solutions, solutions_of
from metalead_kg.store.binding import Value, bind
from metalead_kg.store.values import python_rows

_TYPE_PAIRS = {kind: f" ; mlkg:experimentType mlkg:{term}" for kind, term in TYPE_TERMS.items()}
_GOLD, _RUN = "source/gold", "source/run"


class ScoringGraph:
    """The gold and one run, on the gold's `papers`."""

    def __init__(self, papers: Sequence[str], gold: Tuples, run: Tuples) -> None:
        self._papers = {f"{BASE}paper/{paper}": paper for paper in papers}
        self._load(documents(self._statements({_GOLD: gold, _RUN: run})))

    def select(self, query: str, ignored: Collection[str] = ()) -> list[Row]:
        """The rows of a query of the catalogue, with paper ids for papers' IRIs."""
        return [
            row | {"name": self._papers[row["name"]]} if row.get("by") == "paper" else row
            for row in python_rows(self.solutions(query, ignored))
        ]

    def solutions(self, query: str, ignored: Collection[str]) -> Solutions:
        values: dict[str, Value] = {
            "gold": ox.NamedNode(BASE + _GOLD),
            "run": ox.NamedNode(BASE + _RUN),
            "ignore": ox.Literal(" ".join(ignored)),
        }
        return self._solve(bind(named_query(query).text, values))

    def _load(self, turtle: Iterator[str]) -> None:
        self._store = ox.Store()
        for document in turtle:
            self._store.load(document, ox.RdfFormat.TURTLE)

    def _solve(self, query: str) -> Solutions:
        answer = self._store.query(query)
        assert isinstance(answer, ox.QuerySolutions)
        return solutions_of(answer)

    def _statements(self, sides: dict[str, Tuples]) -> Iterator[str]:
        boards: dict[tuple[str | None, ...], str] = {}
        count = 0
        for direction in ("higher", "lower"):
            yield statement(iri(f"metric/{direction}"), [("mlkg:direction", text(direction))])
        for number, paper_iri in enumerate(self._papers):
            mention = [("mlkg:mentionOf", f"<{paper_iri}>"), ("mlkg:partOfSource", iri(_GOLD))]
            yield statement(iri(f"mention/{number}"), mention)
        for source, tuples in sides.items():
            for paper_iri, paper in self._papers.items():
                for (task, train, test, metric, score, kind, stated), _, direction in tuples.get(paper, ()):
                    if (names := (task, train, test, metric, stated)) not in boards:
                        boards[names] = iri(f"leaderboard/{len(boards)}")
                        pairs = [
                            ("mlkg:taskName", optional_text(task)),
                            ("mlkg:trainName", optional_text(train)),
                            ("mlkg:testName", text(test)),
                            ("mlkg:metricName", text(metric)),
                            ("mlkg:conditionsName", optional_text(stated)),
                            ("mlkg:boardMetric", iri(f"metric/{direction}")),
                        ]
                        yield statement(boards[names], pairs)
                    count += 1
                    yield (
                        f"<{BASE}result/{count}> mlkg:source <{BASE}{source}> ; mlkg:reportedIn <{paper_iri}> ; "
                        f'mlkg:onLeaderboard {boards[names]} ; mlkg:score "{plain(score)}"^^xsd:decimal'
                        f"{_TYPE_PAIRS[kind] if kind else ''} .\n"
                    )
