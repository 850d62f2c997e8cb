"""Compiles LaTeX as a user would."""

import os
import shutil
import subprocess

import pymupdf
import pytest


def compiled(folder, body, preamble="", bibliography=None):
    """The text of the PDF that pdflatex makes of this body, with one space between words."""
    if not shutil.which("pdflatex"):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("pdflatex is not installed: apt-get install texlive-latex-base texlive-latex-recommended")
    steps = [["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper"]]
    if bibliography is not None:
        (folder / "refs.bib").write_text(bibliography, encoding="utf-8")
        body += "\\bibliographystyle{plain}\\bibliography{refs}"
        steps += [["bibtex", "paper"], *steps, *steps]
    document = f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    (folder / "paper.tex").write_text(document, encoding="utf-8")
    for step in steps:
        done = subprocess.run(step, cwd=folder, capture_output=True, check=False)
        assert done.returncode == 0, done.stdout[-1500:].decode("latin-1")
    log = (folder / "paper.log").read_text(encoding="latin-1")
    assert [fault for fault in ("Missing character", "undefined", "Overfull \\vbox") if fault in log] == []
    with pymupdf.open(folder / "paper.pdf") as pdf:
        return " ".join(word for page in pdf for word in page.get_text().split())
