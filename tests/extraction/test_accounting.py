"""Whatever a table says, each of its numbers ends as a result, a repeat, not placed or no result."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from metalead_kg.extraction.learned.engine import TablesEngine
from metalead_kg.extraction.vocabulary import Vocabulary

WORDS = [
    *(
        "CoNLL-2003",
        "German",
        "WMT14",
        "En-De",
        "SQuAD",
        "MNLI-m/mm",
        "NER",
        "F1",
        "EM/F1",
        "BLEU",
        "Dev",
        "Avg.",
    ),
    *(
        "Ours",
        "Model",
        "+ CRF",
        "w/o",
        "Lee et al. (2019)",
        "✓",
        "12",
        "-",
        "(",
        "*",
        "Source",
        "→",
        "Scale",
        "",
    ),
]
CELLS = [
    "91.2",
    "0.5",
    "44.1/21.3/40.9",
    "80.1/-",
    "28.4 (+1.2)",
    "91.2 (90.8)",
    "12",
    "3M",
    "-0.3",
    "-",
    "0",
]
ENGINES = [TablesEngine(), TablesEngine(Vocabulary(("NER",), ("CoNLL-2003", "WMT14 EN-DE"), ("F1", "BLEU")))]

phrases = st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)


@st.composite
def tables(draw):
    labels, columns = draw(st.integers(1, 2)), draw(st.integers(1, 3))

    def line(cells):
        left = " | ".join(draw(phrases) for _ in range(labels))
        return f"| {left} || {' | '.join(draw(cells) for _ in range(columns))}"

    header = line(st.lists(phrases, min_size=1, max_size=2).map(" > ".join))
    rows = [line(st.sampled_from(CELLS)) for _ in range(draw(st.integers(1, 3)))]
    return "\n".join([f"Results {draw(phrases)}.", header, *rows])


@given(st.lists(tables(), min_size=1, max_size=2), st.sampled_from(ENGINES))
def test_no_number_is_dropped_or_counted_twice(document, bodies, engine):
    text = "".join(f"Table {number}: {body}\n" for number, body in enumerate(bodies, 1))
    paper = document(f"# Tagging\nWe study named entity recognition on CoNLL-2003.\n{text}")
    outcome = engine.read(paper)
    accounted = (*outcome.records, *outcome.repeats, *outcome.unplaced, *outcome.ignored)
    assert Counter(each.evidence.table for each in accounted) == +Counter(
        {table.label: sum(len(cell.numbers) for _, cell in table.cells()) for table in paper.tables}
    )
    assert all(0.5 <= record.confidence <= 1 for record in outcome.records)
