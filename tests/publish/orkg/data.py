"""Three invented papers, of which the last has no title, and the store's own account of its results."""

from tests.support import row

TAGGERS, PARSERS = "Small Taggers for Noisy Text", 'Taggers & "Parsers": a Study'
CODE = "https://example.org/tinytag"
TWEETS = "Tweets (trained on ToyNER)"
_FIRST = {"title": TAGGERS, "authors": ["Ann Lee", "Bo Chen"], "task": "Toy Tagging"}
_SECOND = {"paper": "10.1234/example.1", "title": PARSERS, "date": "2021-06-03", "task": "Toy Tagging"}
RECORDS = [
    row(80.1, method="TinyTag", code=CODE, **_FIRST),
    row(48.2, method="TinyTag", test="Tweets", **_FIRST),
    row(9.5, type="baseline", method="Majority", **_FIRST),
    row(79, type="variation", method="TinyTag small", **_FIRST),
    row(85, method="BigTag", **_SECOND),
    row(97.5, type="baseline", method="MegaTag", metric="Accuracy", **_SECOND),
    row(70, paper="draft.pdf", task="Toy Parsing", train=None, test="ToyTrees"),
]
PROPOSED = [
    (TAGGERS, "Toy Tagging", "ToyNER", "ToyNER", "F1", 80.1, "proposed method", "TinyTag"),
    (TAGGERS, "Toy Tagging", "ToyNER", TWEETS, "F1", 48.2, "proposed method", "TinyTag"),
    (PARSERS, "Toy Tagging", "ToyNER", "ToyNER", "F1", 85, "proposed method", "BigTag"),
]
OTHERS = [
    (TAGGERS, "Toy Tagging", "ToyNER", "ToyNER", "F1", 9.5, "baseline", "Majority"),
    (TAGGERS, "Toy Tagging", "ToyNER", "ToyNER", "F1", 79, "variation", "TinyTag small"),
    (PARSERS, "Toy Tagging", "ToyNER", "ToyNER", "Accuracy", 97.5, "baseline", "MegaTag"),
]
TITLED = RECORDS[:-1]


def stored(kg):
    """Each result as the store's graph has it. The exports are made from the records, not from the graph."""
    results = kg.query("""SELECT * {
        ?result mlkg:score ?score; mlkg:reportedIn ?p; mlkg:task/rdfs:label ?task; mlkg:testedOn/rdfs:label ?test;
            mlkg:metric/rdfs:label ?metric. ?p rdfs:label ?paper.
        OPTIONAL { ?p mlkg:title ?title } OPTIONAL { ?result mlkg:trainedOn ?t. ?t rdfs:label ?train }
        OPTIONAL { ?result mlkg:experimentType ?e. ?e rdfs:label ?experiment_type }
        OPTIONAL { ?result mlkg:method ?m. ?m rdfs:label ?method }
        OPTIONAL { ?result mlkg:onLeaderboard/mlkg:isCrossDomain ?is_cross_domain } }""")
    return [
        result | {"test": "{test} (trained on {train})".format(**result)}
        if result["is_cross_domain"]
        else result
        for result in results
    ]
