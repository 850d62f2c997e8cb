"""A typeset paper with labels of our own, so that no test of reviewing depends on what the labeller says."""

import hashlib
import json

import pymupdf

from tests.read.pdf.typeset import Paper

TABLE = """
Model & Params & Dev & Test
---
Alpha & 110 & 94.1 & 90.7
Beta & 340 & 95.2 & 91.8
Gamma & 350 & 96.3 & 92.9
"""
SECOND = """
Model & Chunks
---
Alpha & 81.5
Gamma & 83.5
"""


class Labelled:
    """The column Dev is wrongly taken for the test set, and Gamma's 92.9 is too doubtful to be placed."""

    def __init__(self, folder):
        paper = Paper("neurips", title="A Study of Taggers").table(TABLE, "Results on entities.")
        self.pdf = paper.prose().table(SECOND, "Results on chunks.").prose().save(folder / "tagger.pdf")
        self._words = {word[4]: word[:4] for word in pymupdf.open(self.pdf)[0].get_text("words")}

    def label(self, first, last, **said):
        (left, top, _, _), (_, _, right, bottom) = self._words[first], self._words[last]
        return {"box": [left, top, right, bottom], **said}

    def centre(self, word):
        left, top, right, bottom = self._words[word]
        return (left + right) / 2, (top + bottom) / 2

    def entities(self, *more):
        labels = [
            self.label("110", "92.9", test="CoNLL-2003", metric="F1", type="baseline"),
            self.label("110", "350", skip="a size"),
            self.label("110", "90.7", system="Alpha"),
            self.label("340", "91.8", system="Beta"),
            self.label("350", "92.9", system="</script><b>Gamma", type="proposed"),
        ]
        scores = {"94.1": 0.6, "95.2": 0.6, "96.3": 0.6, "90.7": 0.9, "91.8": 0.9, "92.9": 0.3}
        confidence = [[*self.centre(score), 0, sure] for score, sure in scores.items()]
        return {"table": "Table 1", "page": 1, "labels": [*labels, *more], "confidence": confidence}

    def chunks(self, *more):
        labels = [
            self.label("81.5", "83.5", test="CoNLL-2000", metric="F1", system="Alpha"),
            self.label("83.5", "83.5", system="Gamma"),
        ]
        return {"table": "Table 2", "page": 1, "labels": [*labels, *more]}

    def file(self, path, *tables):
        checksum = hashlib.sha256(self.pdf.read_bytes()).hexdigest()
        paper = {"paper": self.pdf.name, "sha256": checksum, "tables": tables}
        path.write_text(json.dumps({"format": "metalead-kg labels 1", "papers": [paper]}))
        return path


def board(kg, test, **options):
    return [str(row["score"]) for row in kg.leaderboard(test=test, metric="F1", all_rows=True, **options)]
