"""A store on a SPARQL 1.1 server. layout.py says what is kept where."""
