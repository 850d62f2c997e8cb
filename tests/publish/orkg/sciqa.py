"""The eight benchmark templates of SciQA, and ORKG's leaderboard pattern in SPARQL."""

from decimal import Decimal
from string import Template

import pyoxigraph as ox
import rdflib

PREFIXES = {
    "orkgp": "http://orkg.org/orkg/predicate/",
    "orkgc": "http://orkg.org/orkg/class/",
    "orkgr": "http://orkg.org/orkg/resource/",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "mlkg": "https://w3id.org/metalead-kg/ontology#",
}


def _named(variable, of_class):
    label = f"?{variable}_lbl"
    return f'?{variable} a orkgc:{of_class}; rdfs:label {label}. FILTER (str({label}) = "${variable}")'


_DATASET = f"{_named('dataset', 'Dataset')} ?benchmark orkgp:HAS_DATASET ?dataset"
_EVALUATED = f"{_DATASET}; orkgp:HAS_EVALUATION ?eval."
_METRIC = "OPTIONAL { ?eval orkgp:HAS_METRIC ?metric. ?metric rdfs:label ?metric_lbl. }"
_MODEL = """?cont orkgp:HAS_BENCHMARK ?benchmark.
    OPTIONAL { ?cont orkgp:HAS_MODEL ?model. ?model rdfs:label ?model_lbl. }"""
QUERIES = {
    "T01": f"SELECT DISTINCT ?model ?model_lbl WHERE {{ {_EVALUATED} {_MODEL} }}",
    "T02": f"""SELECT DISTINCT ?paper ?paper_lbl WHERE {{ {_DATASET}.
        ?cont orkgp:HAS_BENCHMARK ?benchmark. ?paper orkgp:P31 ?cont; rdfs:label ?paper_lbl. }}""",
    "T03": f"SELECT DISTINCT ?metric ?metric_lbl WHERE {{ {_EVALUATED} {_METRIC} }}",
    "T04": f"""SELECT DISTINCT ?metric ?metric_lbl (MAX(?value) AS ?score) WHERE {{ {{
        SELECT ?metric ?metric_lbl ?value WHERE {{ {_EVALUATED} ?eval orkgp:HAS_VALUE ?value. {_METRIC} {_MODEL} }}
        ORDER BY DESC(?value) }} }} GROUP BY ?metric ?metric_lbl""",
    "T05": f"""SELECT DISTINCT ?model ?model_lbl WHERE {{ {_named("metric", "Metric")} {{
        SELECT ?model ?model_lbl WHERE {{ {_EVALUATED} ?eval orkgp:HAS_VALUE ?value; orkgp:HAS_METRIC ?metric.
        ?cont orkgp:HAS_BENCHMARK ?benchmark; orkgp:HAS_MODEL ?model. ?model rdfs:label ?model_lbl. }}
        ORDER BY DESC(?value) LIMIT 1 }} }}""",
    "T06": f"""SELECT DISTINCT ?dataset ?dataset_lbl WHERE {{ {_named("problem", "Problem")}
        ?dataset a orkgc:Dataset; rdfs:label ?dataset_lbl. ?benchmark orkgp:HAS_DATASET ?dataset.
        ?cont orkgp:HAS_BENCHMARK ?benchmark; orkgp:P32 ?problem. }}""",
    "T07": f"""SELECT DISTINCT ?code WHERE {{ {_named("model", "Model")} ?benchmark orkgp:HAS_DATASET ?dataset.
        ?cont orkgp:HAS_BENCHMARK ?benchmark. ?cont orkgp:HAS_MODEL ?model; orkgp:HAS_SOURCE_CODE ?code. }}""",
    "T08": f"""SELECT DISTINCT ?problem ?problem_lbl WHERE {{ {_named("rf", "ResearchField")}
        ?paper orkgp:P30 ?rf; orkgp:P31 ?cont. ?cont orkgp:HAS_BENCHMARK ?benchmark; orkgp:P32 ?problem.
        ?problem rdfs:label ?problem_lbl. }}""",
    "boards": """SELECT ?paper ?task ?train ?test ?metric ?score ?type WHERE {
        { SELECT * WHERE { ?p a orkgc:Paper; rdfs:label ?paper; orkgp:P31 ?c.
          ?c a orkgc:Contribution; orkgp:P32 [ a orkgc:Problem; rdfs:label ?task ]; orkgp:PWC_HAS_BENCHMARK ?b.
          OPTIONAL { ?c mlkg:experimentType/rdfs:label ?type } } }
        { SELECT * WHERE { ?b a orkgc:C14022; orkgp:P2005 [ a orkgc:BENCHMARK_DATASET; rdfs:label ?test ].
          OPTIONAL { ?b mlkg:trainedOn ?trained. ?trained rdfs:label ?train } } }
        { SELECT * WHERE { ?b orkgp:P34 ?e. ?e a orkgc:C23007; orkgp:P45074 [ a orkgc:C20041; rdfs:label ?metric ];
          orkgp:P45073 [ a orkgc:C23008; orkgp:P45075 ?score ]. } } }""",
}


def in_oxigraph(turtle):
    """Gives a function that answers a query with its rows, less the IRI that SciQA puts before each label."""
    store = ox.Store()
    store.load(turtle, ox.RdfFormat.TURTLE)

    def value(term):
        is_number = isinstance(term, ox.Literal) and term.datatype.value.endswith("#decimal")
        return Decimal(term.value) if is_number else term and term.value

    return _asker(lambda query: (map(value, row) for row in store.query(query, prefixes=PREFIXES)))


def in_rdflib(turtle):
    """As `in_oxigraph`. The prefixes are those that the file declares."""
    graph = rdflib.Graph().parse(data=turtle, format="turtle")

    def rows(query):
        answer = graph.query(query)  # its iterator skips a row in which nothing is bound
        return (
            [row[name].toPython() if name in row else None for name in answer.vars] for row in answer.bindings
        )

    return _asker(rows)


def _asker(rows_of):
    def ask(name, **labels):
        rows = [
            tuple(row)[name not in ("T07", "boards") :]
            for row in rows_of(Template(QUERIES[name]).substitute(labels))
        ]
        values = [tuple(float(v) if isinstance(v, Decimal) else v for v in row) for row in rows]
        return sorted((row[0] if len(row) == 1 else row for row in values), key=str)

    return ask
