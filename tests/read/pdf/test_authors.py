"""The authors, as a citation needs them."""

import pytest

from tests.read.pdf.typeset import TOP, WIDTH, Paper


def front(lines, notice=False):
    paper = Paper("acl", front=False)
    if notice:
        paper.column(0, 20).prose(2)
    paper.centred("**A Study of Things**", WIDTH / 2, TOP + 20, 15)
    for number, line in enumerate(lines):
        paper.centred(line, WIDTH / 2, TOP + 48 + 14 * number, 12)
    return paper.column(0, TOP + 110).heading("Abstract").prose(4).heading("1 Introduction").prose(4)


@pytest.mark.parametrize(
    ("lines", "authors"),
    [
        (["Ann Lee, Bo Chen, Cy", "Diaz, Eve Fox"], ("Ann Lee", "Bo Chen", "Cy Diaz", "Eve Fox")),
        (["Ann Lee, Bo Chen, Cy Jo", "Diaz, Eve Fox"], ("Ann Lee", "Bo Chen", "Cy Jo Diaz", "Eve Fox")),
        (["Ann Lee, Bo Chen, Cy Diaz", "Zorkworks"], ("Ann Lee", "Bo Chen", "Cy Diaz")),
        (["Zork Team, Quux Research"], ("Zork Team",)),
        (["Zork-AI", "papers@example.org"], ("Zork-AI",)),
        (["Anonymous submission"], ()),
    ],
)
def test_a_name_may_be_broken_by_a_line_or_be_a_teams(read, lines, authors):
    assert read(front(lines)).authors == authors


def test_a_notice_above_the_title_hides_no_author(read):
    assert read(front(["Ann Lee, Bo Chen"], notice=True)).authors == ("Ann Lee", "Bo Chen")
