"""The library's one entry point to a store."""

from metalead_kg._api.curating import Curating
from metalead_kg._api.evaluating import Evaluating
from metalead_kg._api.exporting import Exporting
from metalead_kg._api.publishing import Publishing
from metalead_kg._api.reading import Reading
from metalead_kg._api.serving import Serving
from metalead_kg._api.writing import Writing


class KnowledgeGraph(Writing, Reading, Curating, Evaluating, Exporting, Publishing, Serving):
    """The results in a store: a folder or a SPARQL server's URL, by default $METALEAD_KG_STORE or ./metalead-kg.store.

    It holds nothing open between calls, so there is nothing to close, and each call sees the latest write.
    """
