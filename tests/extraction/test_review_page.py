"""Chromium mends a table on the review page, opened as a file, and the board changes."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import metalead_kg
from metalead_kg.extraction.review.page import review_page
from tests.extraction.reviewing import Labelled, board
from tests.web.test_browser import browser  # noqa: F401


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return Labelled(tmp_path_factory.mktemp("papers"))


@pytest.fixture(scope="module")
def run(paper):
    folder = paper.pdf.parent
    run = metalead_kg.extract(
        paper.pdf, labels=paper.file(folder / "l.json", paper.chunks(), paper.entities())
    )
    run.write(folder / "run.json")
    run.write_review(folder / "review.html")
    return run


@pytest.fixture
def page(browser, paper, run, kg):  # noqa: F811
    kg.ingest(paper.pdf.parent / "run.json")
    problems = []
    with browser.new_context(viewport={"width": 1280, "height": 800}, offline=True) as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: problems.append(error))
        tab.goto((paper.pdf.parent / "review.html").as_uri())
        yield tab
    assert problems == []


def click_beside(page, mark, across=0, down=0):
    """At a distance from a number, in its own widths and heights."""
    box = page.locator(".mark").nth(mark).bounding_box()
    page.mouse.click(box["x"] + (0.5 + across) * box["width"], box["y"] + (0.5 + down) * box["height"])


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def saved(page, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save labels").click()
    download.value.save_as(folder / "labels.json")
    expect(page.get_by_role("dialog")).to_contain_text("metalead-kg relabel labels.json")
    press(page, "Escape")
    return folder / "labels.json"


def test_a_column_is_corrected_and_the_board_changes(page, cli, kg, paper, tmp_path):
    assert board(kg, "CoNLL-2003") == ["96.3", "95.2", "94.1", "91.8", "90.7"]
    click_beside(page, 1, down=-1.5)
    expect(page.locator("#chosen h3")).to_have_text("Column Dev")
    page.get_by_label("Split").select_option("dev")
    page.reload()
    expect(page.locator("#boards li")).to_have_text(["CoNLL-2003 (dev) · F1 × 3", "CoNLL-2003 · F1 × 3"])
    expect(page.get_by_role("status")).to_have_text("1 of 2 tables edited · not saved yet")
    assert cli("relabel", saved(page, tmp_path), paper.pdf.parent).exit_code == 0
    assert board(kg, "CoNLL-2003") == ["91.8", "90.7"]
    assert board(kg, "CoNLL-2003 Dev") == ["96.3", "95.2", "94.1"]


def test_everything_can_be_done_by_keyboard(page, kg, paper, tmp_path):
    press(page, "d c x")  # The first doubtful number is in the column Dev.
    press(page, "d")
    expect(page.locator("#chosen")).to_contain_text("Not placed")
    expect(page.get_by_label("System")).to_have_value("</script><b>Gamma")
    press(page, "a ArrowUp x u Shift+ArrowUp e")
    page.keyboard.type("OntoNotes")
    press(page, "Escape n t e")
    page.keyboard.type("Genia")
    press(page, "Enter")
    with page.expect_download() as download:
        press(page, "s")
    kg.relabel(download.value.path(), paper.pdf)
    assert (board(kg, "CoNLL-2003"), board(kg, "Genia")) == (["92.9", "91.8", "90.7"], ["83.5", "81.5"])


def test_the_page_and_the_store_agree_on_scattered_cells_and_conditions(page, kg, paper, tmp_path):
    click_beside(page, 1)
    page.keyboard.down("Control")
    click_beside(page, 8)
    page.keyboard.up("Control")
    page.get_by_label("Condition").fill("5-shot")
    press(page, "Enter")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    page.get_by_label("Condition").fill("shots = 5")
    press(page, "Enter")
    expect(page.locator(".mark.unplaced")).to_have_count(1)  # A change alone accepts nothing.
    click_beside(page, 6, across=-2)
    expect(page.locator("#chosen h3")).to_have_text("Row Gamma")
    press(page, "a")
    expect(page.locator(".mark.ignored")).to_have_count(3)
    (change,) = kg.relabel(saved(page, tmp_path), paper.pdf)
    assert (change["results"], change["added"], change["changed"]) == (6, 1, 1)
    assert board(kg, "CoNLL-2003 5-shot") == ["94.1", "92.9"]


def test_the_most_doubtful_table_is_first_and_nothing_scrolls_sideways(page):
    expect(page.locator("#list small")).to_have_text(["Table 1 · 1 not placed", "Table 2 · 2 results"])
    expect(page.locator("#systems li").last).to_have_text("</script><b>Gamma × 2")
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_an_engine_without_labels_can_be_edited_and_an_undone_edit_is_saved_too(
    page, kg, paper, run, tmp_path
):
    listed = replace(run.papers[0], labels=None, unplaced=(), ignored=(), run={})
    (tmp_path / "listed.html").write_text(
        "".join(review_page([paper.pdf], [listed], is_closed=False)), "utf-8"
    )
    page.goto((tmp_path / "listed.html").as_uri())
    click_beside(page, 1)
    press(page, "c x")
    labels = saved(page, tmp_path)
    assert [table["table"] for table in json.loads(labels.read_text())["papers"][0]["tables"]] == ["Table 1"]
    kg.relabel(labels, paper.pdf)
    assert board(kg, "CoNLL-2003") == ["91.8", "90.7"]
    page.get_by_role("button", name="Undo").click()
    kg.relabel(saved(page, tmp_path), paper.pdf)
    assert board(kg, "CoNLL-2003") == ["96.3", "95.2", "94.1", "91.8", "90.7"]
