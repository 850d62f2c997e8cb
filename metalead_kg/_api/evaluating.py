"""The methods that score runs against gold."""

from metalead_kg._api.base import GraphBase


class Evaluating(GraphBase):
    pass
