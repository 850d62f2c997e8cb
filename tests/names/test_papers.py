import pytest

from metalead_kg.names.papers import clues_of, resolve


def papers(*mentions):
    return resolve([clues_of({"key": m} if isinstance(m, str) else m) for m in mentions])


def test_an_arxiv_paper_is_one_however_it_is_named():
    found = papers(
        "1603.01354.pdf",
        "arXiv:1603.01354v5",
        "https://arxiv.org/pdf/1603.01354v2.pdf",
        {"key": "ma.pdf", "doi": "10.48550/arXiv.1603.01354"},
    )
    assert {paper.id for paper in found} == {"arxiv-1603.01354"}


def test_identifiers_join_through_a_mention_that_has_both():
    found = papers("P16-1101.pdf", "1603.01354", {"key": "1603.01354", "doi": "10.18653/v1/P16-1101"})
    assert len({paper.id for paper in found}) == 1


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ({"url": "http://proceedings.mlr.press/v97/wang19f/wang19f.pdf"}, {}, True),
        ({"title": "One Title"}, {"title": "one title."}, True),
        ({"title": "One Title"}, {"title": "Another"}, False),
        ({"pdf_sha256": "aa"}, {"pdf_sha256": "bb"}, False),
        ({"arxiv": "1603.01354", "title": "T"}, {"arxiv": "1603.01360", "title": "T"}, False),
    ],
)
def test_a_file_name_joins_only_where_nothing_disagrees(one, other, same):
    first, second = papers({"key": "paper.pdf", **one}, {"key": "paper.pdf", **other})
    assert (first.id == second.id) is same


def test_a_mention_that_fits_two_papers_joins_neither():
    found = papers({"key": "paper.pdf", "title": "One"}, {"key": "paper.pdf", "title": "Two"}, "paper.pdf")
    assert len({paper.id for paper in found}) == 3


@pytest.mark.parametrize(
    ("mention", "date"),
    [
        ("1603.01354.pdf", "2016-03"),
        ("cs/9905014", "1999-05"),
        ("D18-1279.pdf", "2018"),
        ("2020.emnlp-main.152.pdf", "2020"),
        ({"key": "1609.02907", "date": "2020-05-01"}, "2016-09"),
        ({"key": "1609.02907", "date": "2016-09-09"}, "2016-09-09"),
        ("128538.pdf", None),
    ],
)
def test_a_date_has_the_precision_that_is_known(mention, date):
    assert papers(mention)[0].date == date


def test_openreview_links_are_one_paper_only_by_their_id():
    paths = ("forum?id=a&noteId=b", "pdf?id=a", "pdf?id=c", "document/1", "document/2")
    ids = [paper.id for paper in papers(*(f"https://openreview.net/{path}" for path in paths))]
    assert [ids.index(paper) for paper in ids] == [0, 0, 2, 3, 4]
