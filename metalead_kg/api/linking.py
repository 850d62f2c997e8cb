"""The methods that tie things to other graphs."""

from pathlib import Path

from metalead_kg.api.base import FilePath, GraphBase
from metalead_kg.model.things import Kind


class Linking(GraphBase):
    def link(self, kind: Kind, name: str, iri: str) -> None:
        """Ties a task, dataset, metric or method, however it is spelt, to the same thing in another graph."""
        from metalead_kg.graph.name_rules import add_links
        from metalead_kg.names.links import checked_link

        add_links(self._store, [checked_link(kind, name, iri)])

    def link_file(self, path: FilePath) -> int:
        """Adds the links of a CSV with the columns kind, name and iri, all or none, and says how many are new."""
        from metalead_kg.graph.name_rules import add_links
        from metalead_kg.read.link_file import read_links

        return add_links(self._store, read_links(Path(path)))

    def unlink(self, kind: Kind, name: str, iri: str | None = None) -> int:
        """Removes one of your links of a thing, or with None all of them, and says how many."""
        from metalead_kg.graph.name_rules import remove_links

        return remove_links(self._store, kind, name, iri)
