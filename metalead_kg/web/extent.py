"""How much a site holds. A large static site leaves out what repeats, so that it fits a free host."""

from typing import NamedTuple


class Extent(NamedTuple):
    has_result_pages: bool = True  # without them, a result's address forwards to its row on its paper's page
    least_filtered: int = 1  # the results that a board needs for each choice of its filters to be a page
    is_lean: bool = False  # one RDF syntax, one format of download, gzipped dumps, and no file for a result

    @classmethod
    def of_static_site(cls, results: int) -> "Extent":
        if results <= 1000:
            return cls()
        return cls(False, 30) if results <= 20_000 else cls(False, 200, True)
