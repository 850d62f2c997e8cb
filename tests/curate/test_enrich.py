"""Papers' details from tables, PDFs and a stand-in for arXiv."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import escape

import pytest

from metalead_kg.curate.enrich import arxiv as arxiv_module
from tests.read.pdf.typeset import Paper
from tests.support import columns, row

PAPERS = ["2001.00010.pdf", "2002.00002v2.pdf", "2003.00003.pdf", "draft.pdf"]
ON_ARXIV = {"2001.00010": "Taggers &\n  Parsers", "2002.00002": "A Second Look"}
ENTRY = """<entry><id>http://arxiv.org/abs/{id}v3</id><published>20{id[0]}{id[1]}-{id[2]}{id[3]}-09T18:00:00Z</published>
<updated>2023-01-01T00:00:00Z</updated><title>{title}</title>
<author><name>Zoë Li</name></author><author><name>Bo Chen</name></author></entry>"""
REFUSAL = """<entry><id>http://arxiv.org/api/errors#incorrect_id_format_for_{id}</id><title>Error</title>
<summary>incorrect id format for {id}</summary></entry>"""


@pytest.fixture(autouse=True)
def ingested(kg, write):
    kg.ingest(write("toy.json", [row(90, paper=paper) for paper in PAPERS]))


@pytest.fixture
def arxiv(monkeypatch):
    """Keeps the ids of each request in `asked`, and answers only the first `capacity` of them."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            ids = parse_qs(urlsplit(self.path).query)["id_list"][0].split(",")
            server.asked.append(ids)
            entries = (ENTRY.format(id=id, title=escape(ON_ARXIV[id])) for id in ids if id in ON_ARXIV)
            if false := next((id for id in ids if id in server.refused), None):
                entries = [REFUSAL.format(id=false)]
            feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'
            is_busy = len(server.asked) > server.capacity
            self.send_response(429 if is_busy else 400 if false else 200)
            self.end_headers()
            self.wfile.write(b"Rate exceeded." if is_busy else feed.encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.capacity, server.refused = [], 99, ()
        monkeypatch.setattr(arxiv_module, "PAUSE_SECONDS", 0)
        monkeypatch.setenv("METALEAD_KG_ARXIV_URL", f"http://127.0.0.1:{server.server_port}/api/query")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def details(kg):
    """Title, authors and date of each paper that has a title, as the graph has them."""
    found = kg.query(
        "SELECT ?paper ?title ?authors (STR(?d) AS ?date) { ?p rdfs:label ?paper; mlkg:title ?title"
        " OPTIONAL { ?p mlkg:authorList ?authors } OPTIONAL { ?p mlkg:date ?d } }"
    )
    return {paper["paper"]: (paper["title"], paper["authors"], paper["date"]) for paper in found}


def test_the_list_of_untitled_papers_can_be_filled_in_and_given_back(cli, kg, write):
    before = kg.export(format="ntriples")
    table = cli("enrich", "--format", "csv").stdout
    assert [line.split(",")[0] for line in table.splitlines()[1:]] == [
        "2001.00010",
        "2002.00002",
        "2003.00003",
        "draft",
    ]
    filled = write("titles.csv", table.replace("draft,,,", 'draft,"Trees, Again",Ann Lee; Bo Chen,2019-05'))
    done = cli("enrich", filled)
    assert details(kg) == {"draft": ("Trees, Again", "Ann Lee; Bo Chen", "2019-05")}
    assert "Still without a title: 3 papers (2001.00010, 2002.00002, 2003.00003)" in done.stderr
    assert (kg.stats()["papers"], kg.stats()["results"]) == (4, 4)
    assert "Nothing new" in cli("enrich", filled).stderr
    kg.remove("paper-details")
    assert kg.export(format="ntriples") == before


@pytest.mark.parametrize(
    "table",
    [
        "paper,title,authors,date\n2001.00010.pdf,Über Taggers,Ann Lee; Bo Chen,2020-01-09\n",
        'URL\tTitle\tAuthors\tDate\nhttps://arxiv.org/pdf/2001.00010v4\tÜber Taggers\t"Ann Lee, Bo Chen"\t9 Jan 2020',
        "My papers\r\n\r\narXiv;Title;Authors;Date\r\n2001,0001;Über Taggers;Ann Lee and Bo Chen;2020/01/09".encode(
            "utf-16"
        ),
    ],
)
def test_a_table_as_people_save_it(kg, write, table):
    kg.enrich(write("titles.csv", table))
    assert details(kg) == {"2001.00010": ("Über Taggers", "Ann Lee; Bo Chen", "2020-01-09")}


def test_doubtful_rows_are_named_and_not_used(kg, write):
    rows = [
        "2001.00010,One",
        "2001.00010,Another",
        "2002.00002,Twins",
        "draft,Twins",
        "2003.00003,Big, Small",
        "other,X",
    ]
    done = kg.enrich(write("titles.csv", "\n".join(["paper,title", *rows])))
    assert (done.filled, details(kg), kg.stats()["papers"]) == ([], {}, 4)
    for cause in ("different titles", "would make one paper of", "line 6: it has more cells", "fits: other."):
        assert cause in " ".join(done.notes)


def test_an_ingested_title_stays_unless_it_is_a_file_name(kg, write):
    kg.ingest(
        write("more.json", [row(1, paper="2002.00002", title="Mine"), row(1, paper="b.pdf", title="b.pdf")])
    )
    done = kg.enrich(write("titles.csv", "paper,title\n2002.00002,Theirs\nb,A Real Title\ndraft,draft.pdf"))
    assert columns(done.filled, "paper", "title") == [("b", "A Real Title")]
    assert (details(kg)["2002.00002"][0], kg.stats()["papers"]) == ("Mine", 5)
    assert "keeps its title 'Mine'" in done.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.csv", "x,y\n1,2\n", "needs a header"), ("a.csv", None, "No such file"), ("a.pdf", "text", "a.pdf")],
)
def test_a_file_that_cannot_be_used_changes_nothing(cli, kg, write, tmp_path, name, content, cause):
    done = cli("enrich", write(name, content) if content else tmp_path / name)
    assert (done.exit_code, cause in done.stderr, len(kg.sources())) == (1, True, 1)


def test_a_source_of_results_is_never_replaced(cli, kg, write):
    done = cli("enrich", write("titles.csv", "paper,title\ndraft,Trees"), "--name", "toy")
    assert (done.exit_code, kg.stats()["results"]) == (2, 4)


def test_a_folder_of_pdfs(cli, kg, write):
    folder = write("papers/broken.pdf", "not a PDF").parent
    Paper().save(folder / "draft.pdf")
    Paper().save(folder / "stranger.pdf")
    done = cli("enrich", folder, "--jobs", "1")
    assert (done.exit_code, details(kg)) == (0, {"draft": ("A Study of Things", "Ann Lee; Bo Chen", None)})
    assert "broken.pdf" in done.stderr and "fits: stranger.pdf" in done.stderr


def test_real_pdfs_give_the_gold_its_titles(kg, corpus):
    kg.ingest(corpus / "metalead" / "gold.json")
    kg.enrich([corpus / "papers" / name for name in ("1603.01354.pdf", "wang19f.pdf")])
    assert details(kg) == {
        "1603.01354": (
            "End-to-end Sequence Labeling via Bi-directional LSTM-CNNs-CRF",
            "Xuezhe Ma; Eduard Hovy",
            "2016-03",
        ),
        "wang19f": (
            "Improving Neural Language Modeling via Adversarial Training",
            "Dilin Wang; Chengyue Gong; Qiang Liu",
            "2019",
        ),
    }


def test_arxiv_is_asked_only_on_request_and_only_for_what_is_lacking(cli, kg, arxiv):
    cli("enrich")
    assert arxiv.asked == []
    done = cli("enrich", "--arxiv", "--format", "json")
    assert details(kg) == {
        "2001.00010": ("Taggers & Parsers", "Zoë Li; Bo Chen", "2020-01-09"),
        "2002.00002": ("A Second Look", "Zoë Li; Bo Chen", "2020-02-09"),
    }
    assert columns(json.loads(done.stdout), "filled") == [["title", "authors", "date"]] * 2
    assert "arXiv doesn't know 2003.00003" in done.stderr
    cli("enrich", "--arxiv")
    assert arxiv.asked == [["2001.00010", "2002.00002", "2003.00003"], ["2003.00003"]]


def test_a_false_id_costs_no_other_paper_its_details(cli, kg, arxiv, write):
    kg.ingest(write("old.json", [row(80, paper="papers/2012345"), row(70, paper="cs/9901000")]))
    arxiv.refused = ("papers/2012345", "cs/9901000")
    assert (cli("enrich", "--arxiv").exit_code, sorted(details(kg))) == (0, ["2001.00010", "2002.00002"])


def test_when_arxiv_stops_answering_what_came_is_kept(cli, kg, arxiv, monkeypatch):
    monkeypatch.setattr(arxiv_module, "BATCH", 1)
    arxiv.capacity = 1
    partly, failed = cli("enrich", "--arxiv"), cli("enrich", "--arxiv")
    assert (partly.exit_code, failed.exit_code, list(details(kg))) == (3, 1, ["2001.00010"])
    assert "HTTP 429, 'Rate exceeded.'" in failed.stderr
    arxiv.capacity = 99
    assert (cli("enrich", "--arxiv").exit_code, len(details(kg))) == (0, 2)


def test_a_table_outranks_arxiv_and_arxiv_a_pdf(cli, kg, arxiv, write, tmp_path):
    pdf, table = Paper().save(tmp_path / PAPERS[0]), write("titles.csv", "paper,title\n2001.00010,Corrected")
    titles = []
    for given in (pdf, "--arxiv", pdf, table, "--arxiv"):
        cli("enrich", given, "--jobs", "1")
        titles.append(details(kg)["2001.00010"][0])
    assert titles == ["A Study of Things", "Taggers & Parsers", "Taggers & Parsers", "Corrected", "Corrected"]
