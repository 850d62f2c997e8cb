import hashlib
import re

import httpx2
import pymupdf
import pytest

from metalead_kg.web.pages import analyses
from tests.web.support import read, serving

BOX = [300, 200, 330, 212]


def write_pdf(path, text):
    path.parent.mkdir(exist_ok=True)
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=600, height=800)
        page.insert_text((72, 100), "A paper about toys, and how well they can be told from one another.")
        page.insert_text((300, 210), text)
        pdf.save(path)


@pytest.fixture
def result(kg, write, tmp_path, monkeypatch):
    """The path of a result that was read from papers/toy.pdf."""
    write_pdf(pdf := tmp_path / "papers" / "toy.pdf", "91.2")
    record = {"Task": "NER", "Test-Dataset": "ToyNER", "Metric": "F1", "Result": 91.2}
    paper = {"PDF-SHA256": hashlib.sha256(pdf.read_bytes()).hexdigest()}
    kg.ingest(
        write("run.json", {"toy.pdf": paper | {"TDMs": [record | {"Evidence": {"page": 1, "box": BOX}}]}})
    )
    monkeypatch.chdir(tmp_path)
    return "result/" + kg.leaderboard()[0]["result"].rpartition("/")[2]


def test_the_cell_is_marked_in_the_very_pdf_and_in_no_other(kg, result, tmp_path):
    with serving(kg.web_app()) as url, httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
        assert f"../{result}.svg" in read(client, result).loads
        # At 144 dpi a point is two pixels, and the mark has a margin of 5 by 2.
        mark = re.search(r'<rect x="(.+?)" y="(.+?)" width="(.+?)"', client.get(f"{result}.svg").text)
        assert [float(number) for number in mark.groups()] == [595, 398, 70]
        write_pdf(tmp_path / "papers" / "toy.pdf", "19.2, in another version")
        assert "--pdfs DIR" in read(client, result).text
        assert client.get(f"{result}.svg").status_code == 404


def test_a_renamed_pdf_is_found_in_a_folder_that_is_given(kg, result, tmp_path):
    (tmp_path / "papers" / "toy.pdf").rename(tmp_path / "papers" / "renamed.PDF")
    with serving(kg.web_app(pdfs=tmp_path / "papers")) as url:
        assert "<rect" in httpx2.get(f"{url}{result}.svg", trust_env=False, timeout=60).text


def test_a_static_site_has_no_picture_and_no_local_path(kg, result, tmp_path, monkeypatch):
    monkeypatch.setattr(analyses, "query_names", list)
    kg.publish_site(tmp_path / "site", base_iri="https://example.org/")
    assert (tmp_path / "site" / result / "index.html").is_file()
    for path in (path for path in (tmp_path / "site").rglob("*") if path.is_file()):
        assert b"image/png" not in path.read_bytes() and bytes(tmp_path) not in path.read_bytes(), path
