"""Headless Chromium drives the live pages and the static site alike."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.support import ALPHA, MARKUP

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
    page.keyboard.insert_text("toyner f1")
    expect(page.get_by_role("option").first).to_contain_text("F1 on ToyNER")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    scores = page.locator(".ranking .figure")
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


def test_pages_fit_a_phone(page, live, board):
    page.set_viewport_size({"width": 360, "height": 740})
    for path in (
        "",
        f"{board}?train=all",
        f"paper/arxiv-{ALPHA}",
        "task/named-entity-recognition",
        "query",
        "data",
    ):
        page.goto(live + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_a_phone_labels_the_cells_whose_heading_it_hides(page, live, board):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{live}{board}?train=all")
    labels = page.locator("td.train, td.evidence").evaluate_all(
        "cells => cells.filter(c => c.innerText.trim()).map(c => getComputedStyle(c, '::before').content)"
    )
    assert set(labels) == {'"Trained on: "', '"Evidence: "'}
