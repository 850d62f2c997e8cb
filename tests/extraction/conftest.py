import pytest

from training.invention import invented_document


@pytest.fixture(scope="session")
def document():
    """Makes a document of a paper that is written as plain text."""
    return invented_document
