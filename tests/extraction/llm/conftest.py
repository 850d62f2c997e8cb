import json
import os

import pymupdf
import pytest

from metalead_kg import Model, extract
from tests.extraction.llm.stand_in import StandIn

_PROSE = (
    "We tag the names in each sentence of the corpus, and compare the systems on the same data as before."
)
_TABLES = {
    "Table 1: Sizes of the data.": [
        ["Split", "Sentences", "Tokens"],
        ["Train", "900", "8k"],
        ["Test", "300", "2500"],
    ],
    "Table 2: Results on ToyNER.": [
        ["Model", "Recall", "F1"],
        ["CRF (Lee, 2001)", "80.5", "81.20"],
        ["BiLSTM", "87.4", "88.1"],
        ["ToyNet", "88.1", "91.3"],
        ["ToyNet small", "86.6", "88.1"],
    ],
}


def _write_pdf(path, title):
    with pymupdf.open() as pdf:
        page, y = pdf.new_page(), 90

        def line(text, size=10, font="tiro", gap=13):
            nonlocal y
            page.insert_text((72, y), text, fontsize=size, fontname=font)
            y += gap

        line(title, 16, "tibo", 40)
        for heading, last in {
            "Abstract": "We propose ToyNet, a tagger.",
            "1 Introduction": "Penguins are fond of herring.",
            "2 Experiments": "Table 2 has the results. An ensemble of five reaches 92.7 F1.",
        }.items():
            line(heading, 12, "tibo", 18)
            for text in (_PROSE, _PROSE):
                line(text)
            line(last, gap=30)
        for caption, rows in _TABLES.items():
            for index, row in enumerate([*rows, None]):
                if index < 2 or not row:
                    page.draw_line((68, y - 10), (340, y - 10), width=0.6)
                    y += 3
                for x, text in zip((72, 200, 280), row or (), strict=False):
                    page.insert_text((x, y), text, fontsize=10, fontname="tiro")
                y += 13 if row else 4
            line(caption, gap=44)
        line("References", 12, "tibo", 18)
        line("Ann Lee. 2001. Walruses and random fields. In Proceedings of the Toy Workshop.")
        pdf.save(path)
    return path


@pytest.fixture(scope="session")
def papers(tmp_path_factory):
    """Three papers that differ in their titles alone."""
    folder = tmp_path_factory.mktemp("papers")
    return [
        _write_pdf(folder / f"{name.lower()}.pdf", f"{name} Tagging") for name in ("Alpha", "Beta", "Gamma")
    ]


@pytest.fixture
def paper(papers):
    return papers[0]


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test sees the user's keys, servers, proxies or cache."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "AZURE_OPENAI_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def server():
    stand_in = StandIn()
    yield stand_in
    stand_in.close()


@pytest.fixture
def ask(server, paper):
    """Runs an engine on one paper through the library, and gives its outcome."""

    def run(engine="llm", vocabulary=None, **options):
        model = Model("toy", base_url=server.url, **options)
        return extract(paper, engine=engine, vocabulary=vocabulary, model=model).papers[0]

    return run


@pytest.fixture
def command(cli, server, tmp_path):
    """Runs `extract`. The result's `run` is the file that it wrote, if any."""

    def run(*arguments, engine="llm"):
        output = tmp_path / "run.json"
        output.unlink(missing_ok=True)
        model = ["--engine", engine, "--model", "toy", "--base-url", server.url]
        done = cli("extract", *model, "-j1", "-o", output, *arguments)
        done.run = json.loads(output.read_text()) if output.exists() else None
        return done

    return run
