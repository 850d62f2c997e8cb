"""Headless Chromium drives the live pages and the static site alike."""

import os
import shutil
from functools import partial
from itertools import combinations
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from metalead_kg.web.extent import Extent
from metalead_kg.web.pages import analyses
from tests.web.support import ALPHA, MARKUP, QuietFiles, hosting, path_of

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def page(tab):
    """Fails a test in which a script errs, a file is missing or anything is asked of another host."""
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: message.type == "error" and problems.append(message.text),
        "request": lambda request: (
            request.url.startswith("http://127.0.0.1:") or problems.append(request.url)
        ),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1280, "height": 800})
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


@pytest.fixture(params=["live", "static"])
def site(request):
    found = request.getfixturevalue(request.param)
    return getattr(found, "url", found)


def test_search_then_filter_a_board_by_keyboard(page, site):
    page.goto(site)
    page.keyboard.press("/")
    page.keyboard.insert_text("best f1 on toyner")
    expect(page.get_by_role("option").first).to_contain_text("F1 on ToyNER")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    scores = page.locator(".ranking .figure")
    expect(scores).to_have_count(9)
    page.get_by_role("link", name="ToyNER 8").click()
    expect(scores).to_have_text(["99", "92.5", "91.5", "91", "90.0", "89", "85"])
    page.wait_for_load_state()
    page.get_by_role("link", name="Proposed 3").press("Enter")
    expect(page.get_by_role("link", name="Proposed 3")).to_be_focused()
    expect(scores).to_have_text(["92.5", "91.5", "90.0"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(scores).to_have_text(["91", "89"])
    page.get_by_role("link", name="Best per paper").click()
    expect(scores).to_have_text(["91"])
    assert "variation" in page.url and "best" in page.url
    page.go_back()
    expect(scores).to_have_text(["91", "89"])


def test_the_plot_and_the_downloads(page, site, board):
    page.goto(site + board)
    page.locator("circle.proposed").nth(1).hover()
    expect(page.locator(".tip")).to_contain_text(f"91.5 {MARKUP}")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.path().read_text().splitlines()[1].startswith("1,99,99,")
    page.get_by_role("link", name="Cross-domain").click()
    expect(page.locator(".ranking .figure")).to_have_text(["70"])


def test_the_search_page_shows_markup_as_text(page, site):
    page.goto(f"{site}search?q=ONERROR+task")
    expect(page.locator("#matches a")).to_have_text([f"Task {MARKUP}", f"Metric {MARKUP} on Test {MARKUP}"])
    assert page.title() == "Search · metalead-kg"


def test_the_query_page_runs_an_example_and_explains_a_mistake(page, live):
    page.goto(f"{live}query")
    page.locator(".examples a[href$='=cross-domain']").click()
    page.wait_for_url("**example=cross-domain")
    page.get_by_label("Query").press("Control+Enter")
    expect(page.locator(".answer tbody tr")).to_contain_text(["Transfer"])
    page.get_by_label("Query").fill("SELECT </textarea>")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("not valid SPARQL")
    expect(page.get_by_label("Query")).to_have_value("SELECT </textarea>")


@pytest.mark.parametrize(
    ("query", "said", "line", "word"),
    [
        ("SELECT * {\n\n?r foaf:name ?n }", "The prefix foaf:", "3", "foaf:name"),
        ("SELECT\n?b (COUNT(*) AS ?n) { ?a ?b 1 } GROUP BY ?a", "missing from GROUP BY", "2", "?b"),
        ("SELECT * {\n?r mlkg:testedon ?d }", "Did you mean mlkg:testedOn?", "2", "mlkg:testedon"),
    ],
)
def test_the_editor_numbers_its_lines_and_goes_to_the_mistake(page, live, query, said, line, word):
    page.goto(f"{live}query?query={quote(query)}#answer")
    expect(page.get_by_role("alert")).to_contain_text(said)
    expect(page.locator(".gutter .faulty")).to_have_text(line)
    assert page.get_by_label("Query").evaluate("a => a.value.slice(a.selectionStart, a.selectionEnd)") == word


def test_a_lean_sites_404_page_forwards_a_result_to_its_row(browser, toy, tmp_path, monkeypatch):
    class Host(QuietFiles):
        def send_error(self, *arguments):
            self.path = "/404.html"
            self.do_GET()

    monkeypatch.setattr(Extent, "of_static_site", lambda _: Extent.LEANEST)
    monkeypatch.setattr(analyses, "query_names", list)
    with hosting(partial(Host, directory=tmp_path)) as url, browser.new_page() as page:
        toy.publish_site(tmp_path, base_iri=url)
        page.goto(url + path_of(toy.leaderboard(test="ToyNER")[0]["result"]), wait_until="commit")
        expect(page.locator("tr:has(:target)")).to_contain_text("Oracle")


def test_nothing_scrolls_sideways_on_a_small_phone(page, live, board):
    page.set_viewport_size({"width": 320, "height": 640})
    scrolling = """() => [...document.querySelectorAll("html, body *:not(textarea, input)")]
        .filter(e => e.scrollWidth > e.clientWidth && (e.tagName == "HTML" || getComputedStyle(e).overflowX == "auto"))
        .map(e => e.tagName + "." + e.className)"""
    things = (f"paper/arxiv-{ALPHA}", "task/named-entity-recognition", "dataset/toyner", "method/alpha")
    for path in (
        "",
        f"{board}?train=all",
        *things,
        "methods",
        "compare",
        "analysis/gains",
        "audit",
        "query",
        "data",
    ):
        page.goto(live + path)
        assert page.evaluate(scrolling) == [], path


@pytest.mark.parametrize(("width", "height"), [(320, 640), (780, 800), (1280, 720)])
def test_the_ranking_is_on_the_first_screen_and_chart_labels_stay_apart(page, live, board, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.goto(live + board)
    assert page.locator(".ranking .figure").first.bounding_box()["y"] < height - 30
    boxes = [box for text in page.locator(".plot text").all() if (box := text.bounding_box())]
    assert len(boxes) > 5
    for a, b in combinations(boxes, 2):
        assert any(
            a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at]
            for at, size in (("x", "width"), ("y", "height"))
        )


def test_a_phone_labels_the_cells_whose_heading_it_hides(page, live, board):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{live}{board}?train=all")
    labels = page.locator("td.evidence").evaluate_all(
        "cells => cells.filter(c => c.innerText.trim()).map(c => getComputedStyle(c, '::before').content)"
    )
    assert set(labels) == {'"Evidence: "'}
