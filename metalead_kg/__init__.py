"""Every result of every ML paper as a knowledge graph.

The public API is what `__all__` lists here and in `metalead_kg.errors`. What the docs do not name is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from metalead_kg.errors import MetaleadError
from metalead_kg.version import VERSION as __version__

if TYPE_CHECKING:
    from metalead_kg.api.extraction import extract
    from metalead_kg.api.knowledge_graph import KnowledgeGraph
    from metalead_kg.api.normalisation import normalise
    from metalead_kg.curate.enrich.enrichment import Enrichment
    from metalead_kg.curate.normalise.normalising import Normalisation
    from metalead_kg.evaluate.evaluation import Evaluation
    from metalead_kg.extraction.llm.client.options import Model, Usage
    from metalead_kg.extraction.outcome import Outcome
    from metalead_kg.extraction.runs.run import Run
    from metalead_kg.graph.ingest import IngestReport
    from metalead_kg.publish.orkg.report import OrkgReport
    from metalead_kg.query.comparison import Comparison
    from metalead_kg.query.leaderboard import Leaderboard
    from metalead_kg.query.method_ranks import MethodRanks
    from metalead_kg.query.queries import QueryResult
    from metalead_kg.query.ranking import Ranking
    from metalead_kg.show.table import Table

__all__ = [
    "Comparison",
    "Enrichment",
    "Evaluation",
    "IngestReport",
    "KnowledgeGraph",
    "Leaderboard",
    "MetaleadError",
    "MethodRanks",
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
    "Comparison": "query.comparison",
    "Enrichment": "curate.enrich.enrichment",
    "Evaluation": "evaluate.evaluation",
    "IngestReport": "graph.ingest",
    "KnowledgeGraph": "api.knowledge_graph",
    "Leaderboard": "query.leaderboard",
    "MethodRanks": "query.method_ranks",
    "QueryResult": "query.queries",
    "Ranking": "query.ranking",
    "Model": "extraction.llm.client.options",
    "Usage": "extraction.llm.client.options",
    "Normalisation": "curate.normalise.normalising",
    "OrkgReport": "publish.orkg.report",
    "Outcome": "extraction.outcome",
    "Run": "extraction.runs.run",
    "Table": "show.table",
    "extract": "api.extraction",
    "normalise": "api.normalisation",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
