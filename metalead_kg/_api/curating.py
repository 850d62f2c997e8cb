"""The methods that audit and correct results."""

from metalead_kg._api.base import GraphBase


class Curating(GraphBase):
    pass
