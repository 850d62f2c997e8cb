"""The page on which people write their own queries."""

from typing import Any

from metalead_kg.errors import NotFoundError, QueryError, UsageError
from metalead_kg.evaluate.options import is_scoring
from metalead_kg.query.catalogue import Query, named_query, query_names
from metalead_kg.query.queries import bound_text, run_query
from metalead_kg.store.outline import outline_of
from metalead_kg.web.pages.analyses import ROWS, query_groups, required_of, suggestions, without_header
from metalead_kg.web.request import PageRequest, Reply

_FIELD = "p."  # starts the name of a parameter's field, which could be called `query` too
_STARTER = """SELECT ?task (COUNT(DISTINCT ?claim) AS ?results) (COUNT(DISTINCT ?paper) AS ?papers)
WHERE {
  ?result mlkg:task/rdfs:label ?task ;
          mlkg:claimKey ?claim ;  # equal where several sources agree on a result
          mlkg:reportedIn ?paper .
}
GROUP BY ?task
ORDER BY DESC(?results) ?task
"""
_TABLE_FILES = {"CSV": ("csv", ".csv"), "JSON": ("json", ".json")}
_GRAPH_FILES = {"Turtle": ("turtle", ".ttl"), "JSON-LD": ("jsonld", ".jsonld")}


def page(request: PageRequest) -> Reply:
    example, text = request.choice("example", query_names()), request.parameters.get("query")
    context: dict[str, Any] = {"answer": None, "problem": None}
    if text:
        query = Query("the query", text)
        typed = {name: request.parameters.get(_FIELD + name) for name in query.parameters}
        given = {name: value for name, value in typed.items() if value}
        try:
            context |= _answer(request, query, given)
        except (NotFoundError, QueryError, UsageError) as error:
            context["problem"] = str(error)
    elif example:
        listed = named_query(example)
        if is_scoring(listed):
            raise UsageError(
                f"{example} reads a graph that `evaluate` makes for it. Run it at /analysis/{example}."
            )
        query = Query(example, f"# {listed.header['summary']}\n{without_header(listed.text)}")
        given = listed.defaults
    else:
        query, given = Query("the query", _STARTER), {}
    return request.html(
        "query",
        query=query,
        given=given,
        field=_FIELD,
        suggestions=suggestions(request, query),
        example=example,
        is_scoring=is_scoring,
        groups=query_groups(),
        **context,
    )


def _answer(request: PageRequest, query: Query, given: dict[str, str]) -> dict[str, Any]:
    # Left as a variable, a parameter would match everything, and the answer would look right.
    if unfilled := [f"`{name}`" for name in required_of(query) if name not in given]:
        raise UsageError(f"The query was not run. Fill in {' and '.join(unfilled)} first.")
    answer = run_query(request.edition, query, given, request.site.limits)
    sent = bound_text(request.edition, query, given)
    is_graph = outline_of(sent).form in ("CONSTRUCT", "DESCRIBE")
    files = {
        name: (request.href("sparql", query=sent, format=format), f"answer{suffix}")
        for name, (format, suffix) in (_GRAPH_FILES if is_graph else _TABLE_FILES).items()
    }
    return {"answer": answer, "rows": answer[:ROWS], "files": files}
