import re

import pytest

from metalead_kg import KnowledgeGraph
from tests.docs.pages import DOCS, PAGES
from tests.support import ROOT


@pytest.mark.parametrize("page", PAGES)
def test_a_written_page_is_current(page):
    assert (DOCS / page).read_text(encoding="utf-8") == PAGES[page](), "run `make docs`"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    linked = {}
    for page in (ROOT / "README.md", *DOCS.glob("*.md")):
        targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
        linked[page.name] = {(page.parent / target).resolve() for target in targets}
    assert [path for paths in linked.values() for path in paths if not path.exists()] == []
    assert set(DOCS.resolve().glob("*.md")) - linked["README.md"] == set()


def test_links_lead_to_headings():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in (ROOT / "README.md", *DOCS.glob("*.md")):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text(encoding="utf-8")):
            assert anchor in anchors(page.parent / target if target else page), page.name


def test_the_library_page_runs_and_names_every_method(tmp_path, monkeypatch, capsys):
    page = (DOCS / "library.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").symlink_to(ROOT / "data")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("LUKE 94.3\n")
    assert [name for name in dir(KnowledgeGraph) if name[0] != "_" and f"`{name}`" not in page] == []
