import pytest

from metalead_kg.read.pdf.document import read_document
from tests.read.pdf.typeset import Paper


@pytest.fixture
def read(tmp_path):
    """Saves a typeset paper and reads it back."""
    return lambda paper, **options: read_document(paper.save(tmp_path / "paper.pdf"), **options)


@pytest.fixture
def read_table(read):
    """Sets one table between two paragraphs and reads it back."""

    def typeset_and_read(source, style="neurips", **options):
        (table,) = read(Paper(style).table(source, **options).prose()).tables
        return table

    return typeset_and_read
