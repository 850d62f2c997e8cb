"""Results as pages show them: with their paper, method, evidence and sources."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from metalead_kg.query.reports import same_results
from metalead_kg.show.formats import Row
from metalead_kg.web.chart import records, sparkline
from metalead_kg.web.edition import Edition
from metalead_kg.web.nodes import EXPERIMENT_TYPES, Node, nodes

_LINKED = ("reportedIn", "method", "evidence", "source")
_CREDIT = {"proposed": 0, "variation": 1, "baseline": 2, None: 3}


def details(edition: Edition, iris: Iterable[str]) -> dict[str, Row]:
    results = nodes(edition, iris)
    linked = nodes(edition, (result[name] for result in results.values() for name in _LINKED))
    return {
        iri: _row(result, *(linked.get(result[name]) for name in _LINKED)) for iri, result in results.items()
    }


def agreed(rows: Iterable[Row]) -> list[Row]:
    """One row for a result that several sources agree on: the one that says most, with all their names."""
    return [
        max(same, key=lambda row: (bool(row["evidence"]), bool(row["method_node"])))
        | {"sources": sorted(name for row in same for name in row["sources"])}
        for same in same_results(rows)
    ]


def best_first(rows: Iterable[Row], direction: str) -> list[Row]:
    """Of equal scores, the credit goes to a paper that proposes the method, and then to the earliest."""
    sign = 1 if direction == "lower" else -1
    return sorted(
        rows,
        key=lambda row: (
            sign * row["score"],
            _CREDIT[row["experiment_type"]],
            row["date"] or "9",
            row["result"],
        ),
    )


def with_leaders(edition: Edition, boards: Sequence[Row]) -> list[Row]:
    """The boards, each with its best proposed result as `leader`, and the progress of those as `trend`.

    The top score is often a baseline such as an oracle, so another type leads only where nothing is proposed.
    """
    metrics = nodes(edition, (board["metric_iri"] for board in boards))
    scores = defaultdict(list)
    for row in edition.select("page-scores", board=[board["iri"] for board in boards]):
        scores[row["board"]].append(row | {"experiment_type": EXPERIMENT_TYPES.get(row["type"])})
    summaries: list[Row] = []
    for board in boards:
        rows, direction = scores[board["iri"]], metrics[board["metric_iri"]]["direction"]
        proposed = [row for row in rows if row["experiment_type"] == "proposed"]
        trend = sparkline(records((row for row in proposed if row["date"]), direction))
        summaries.append(
            board | {"leader": best_first(proposed or rows, direction)[0]["result"], "trend": trend}
        )
    leaders = details(edition, (summary["leader"] for summary in summaries))
    return [summary | {"leader": leaders[summary["leader"]]} for summary in summaries]


def pdf_of(paper: Node) -> str | None:
    if paper["arxivId"]:
        return f"https://arxiv.org/pdf/{paper['arxivId']}"
    if paper["anthologyId"]:
        return f"https://aclanthology.org/{paper['anthologyId']}.pdf"
    return str(paper["url"]) if (paper["url"] or "").lower().endswith(".pdf") else None


def _row(
    result: Node, paper: Node | None, method: Node | None, evidence: Node | None, source: Node | None
) -> Row:
    pdf = paper and pdf_of(paper)
    page = evidence and evidence["page"]
    return {
        "result": result.iri,
        "claim": result["claimKey"],
        "board": result["onLeaderboard"],
        "score": result["score"],
        "printed": result["printedScore"],
        "experiment_type": EXPERIMENT_TYPES.get(result["experimentType"]),
        "date": paper and paper["date"],
        "paper_node": paper,
        "method": method and method.name,
        "method_node": method,
        "evidence": evidence,
        "evidence_link": f"{pdf}#page={page}" if pdf and page else None,
        "notes": result["notes"],
        "correction": result["correctionReason"],
        "code": result.all("codeLink"),
        "source": source.name if source else "",
        "sources": [source.name] if source else [],
    }
