"""One result: where it is ranked, who reports it, and its table's picture where the PDF is at hand."""

import json
from base64 import b64encode
from pathlib import Path

from metalead_kg.model.document import Box
from metalead_kg.show.formats import Row
from metalead_kg.web import directory
from metalead_kg.web.nodes import Node, node_at, nodes, nothing_at, pointing
from metalead_kg.web.pages import data
from metalead_kg.web.pictures import find_pdf, table_picture
from metalead_kg.web.request import PageRequest, Reply
from metalead_kg.web.results import details


def page(request: PageRequest) -> Reply:
    edition, node = request.edition, node_at(request.edition, request.path)
    row = details(edition, [node.iri])[node.iri]
    file = _file_read(request, node, row)
    pdf = file and find_pdf(request.site.pdfs, *file)
    if request.target.suffix:
        if not (file and pdf):
            raise nothing_at(request.path + request.target.suffix)
        return _picture(request, pdf, file[1], row["evidence"])
    if not row["board"]:  # a correction excludes it
        return data.resource(request)
    same = edition.select("page-same-results", result=[node.iri])
    return request.html(
        "result",
        node=node,
        row=row,
        board=directory.boards_at(edition, [row["board"]])[0],
        reports=details(edition, {other["other"] for other in same} - {node.iri}).values(),
        file_name=file and file[0],
        pictured=bool(pdf),
        **data.facts(request),
    )


def _file_read(request: PageRequest, node: Node, row: Row) -> tuple[str, str] | None:
    """The name and the checksum of the PDF. A static site gets none, as a paper is not ours to publish."""
    if request.site.links.is_static or not (row["paper_iri"] and row["evidence"] and row["evidence"]["page"]):
        return None
    iris = node.all("underMention") or pointing(request.edition, row["paper_iri"], "mentionOf")
    for mention in nodes(request.edition, iris).values():
        written = json.loads(mention["asWritten"])
        if mention["partOfSource"] == row["source_iri"] and written.get("pdf_sha256"):
            return Path(written["key"]).name, written["pdf_sha256"]
    return None


def _picture(request: PageRequest, pdf: Path, sha256: str, evidence: Node) -> str:
    picture = table_picture(pdf, sha256, evidence["page"], evidence["table"])
    mark = evidence["box"] and picture.place(Box(*map(float, evidence["box"].split())))
    return request.html("table_picture", picture=picture, png=b64encode(picture.png).decode(), mark=mark)
