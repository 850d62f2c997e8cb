"""The methods that show the graph as pages."""

from metalead_kg._api.base import GraphBase


class Serving(GraphBase):
    pass
