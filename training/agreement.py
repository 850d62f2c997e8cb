"""How well a second, independent labelling agrees with the training set: python -m training.agreement"""

from metalead_kg.extraction.labels.file import read_labels
from training.figures import report
from training.papers import FOLDERS, LABELS, Paper, labelled_documents


def main() -> None:
    papers = []
    for document, second in labelled_documents(LABELS.with_name("second"), FOLDERS):
        [first] = read_labels((LABELS / second.paper).with_suffix(".json"))
        papers.append(Paper.of(document, first))
        for table, meanings in zip(
            papers[-1].study.tables, Paper.of(document, second).truth.values(), strict=True
        ):
            for finding, meaning in zip(table.findings, meanings, strict=True):
                finding.meaning = meaning
    print(*report(papers), sep="\n")


if __name__ == "__main__":
    main()
