"""The methods that enrich papers and publish them to ORKG."""

from metalead_kg._api.base import GraphBase


class Publishing(GraphBase):
    pass
