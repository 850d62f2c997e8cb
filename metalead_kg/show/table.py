"""The listing that reading methods return."""

from collections.abc import Iterable, Sequence

from metalead_kg.show.formats import Row, render


class Table(list[Row]):
    """A list of rows, each a dict. Scores are `Decimal`, and what is unknown is `None`.

    `notes` holds what a reader must know before quoting the rows.
    """

    def __init__(self, columns: Sequence[str], rows: Iterable[Row] = (), notes: Iterable[str] = ()) -> None:
        super().__init__({column: row.get(column) for column in columns} for row in rows)
        self.columns = list(columns)
        self.notes = list(notes)

    def to_text(self, format: str = "table") -> str:
        """The rows as "table", "json", "csv", "markdown" or "latex"."""
        return render(self.columns, self, format)
