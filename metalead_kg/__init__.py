"""Every result of every ML paper as a knowledge graph.

The public API is what `__all__` lists here and in `metalead_kg.errors`. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from metalead_kg._version import VERSION as __version__
from metalead_kg.errors import MetaleadError

if TYPE_CHECKING:
    from metalead_kg._answers.leaderboard import Leaderboard, Ranking
    from metalead_kg._answers.queries import QueryResult
    from metalead_kg._api.extraction import extract
    from metalead_kg._api.knowledge_graph import KnowledgeGraph
    from metalead_kg._api.normalisation import normalise
    from metalead_kg._enrich.enrichment import Enrichment
    from metalead_kg._evaluate.evaluation import Evaluation
    from metalead_kg._extract.llm.normalising import Normalisation
    from metalead_kg._extract.llm.options import Model, Usage
    from metalead_kg._extract.outcome import Outcome
    from metalead_kg._extract.run import Run
    from metalead_kg._graph.ingest import IngestReport
    from metalead_kg._orkg.report import OrkgReport
    from metalead_kg._output.table import Table

__all__ = [
    "Enrichment",
    "Evaluation",
    "IngestReport",
    "KnowledgeGraph",
    "Leaderboard",
    "MetaleadError",
    "Model",
    "Normalisation",
    "OrkgReport",
    "Outcome",
    "QueryResult",
    "Ranking",
    "Run",
    "Table",
    "Usage",
    "__version__",
    "extract",
    "normalise",
]

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "Enrichment": "_enrich.enrichment",
    "Evaluation": "_evaluate.evaluation",
    "IngestReport": "_graph.ingest",
    "KnowledgeGraph": "_api.knowledge_graph",
    "Leaderboard": "_answers.leaderboard",
    "QueryResult": "_answers.queries",
    "Ranking": "_answers.leaderboard",
    "Model": "_extract.llm.options",
    "Usage": "_extract.llm.options",
    "Normalisation": "_extract.llm.normalising",
    "OrkgReport": "_orkg.report",
    "Outcome": "_extract.outcome",
    "Run": "_extract.run",
    "Table": "_output.table",
    "extract": "_api.extraction",
    "normalise": "_api.normalisation",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
