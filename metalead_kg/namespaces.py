"""The namespaces that the graph uses."""

ONTOLOGY = "https://w3id.org/metalead-kg/ontology"
MLKG = f"{ONTOLOGY}#"
BASE = "https://w3id.org/metalead-kg/resource/"
SHARED_GRAPH = f"{BASE}shared"
STANDINGS_GRAPH = f"{BASE}standings"

PREFIXES = {
    "mlkg": MLKG,
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "prov": "http://www.w3.org/ns/prov#",
    "schema": "https://schema.org/",
    "dcterms": "http://purl.org/dc/terms/",
    "mls": "http://www.w3.org/ns/mls#",
    "fabio": "http://purl.org/spar/fabio/",
    "void": "http://rdfs.org/ns/void#",
    "dcat": "http://www.w3.org/ns/dcat#",
}
TYPE_TERMS = {"baseline": "Baseline", "proposed": "ProposedMethod", "variation": "Variation"}
