"""One table, however it is saved as text."""

import csv
import gzip
import io
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from metalead_kg.errors import InputError, UsageError
from tests.read.own_data.reading import read

CLEAN = """\
Paper,Task,Dataset,Method,Metric,Score,Type
1603.01360,NER,ToyNER,Müller et al.,F1,90.94,baseline
2001.00001,NER,ToyNER,Señal,F1,91.5,proposed
2001.00001,LM,ToyLM,Señal,Perplexity,1234.5,proposed
"""
FIELDS = ("paper", "task", "test", "method", "metric", "score", "experiment_type")
EXPECTED = [
    ("1603.01360", "NER", "ToyNER", "Müller et al.", "F1", 90.94, "baseline"),
    ("2001.00001", "NER", "ToyNER", "Señal", "F1", 91.5, "proposed"),
    ("2001.00001", "LM", "ToyLM", "Señal", "Perplexity", 1234.5, "proposed"),
]
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = (
    CLEAN.replace(",", ";").replace("90.94", "90,94").replace("91.5", "91,5").replace("1234.5", "1.234,5")
)
PIPES = "".join(
    f"| {line.replace(',', ' | ')} |\n" for line in [HEADER, ",".join(["---"] * 7), *BODY.splitlines()]
)
SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": GERMAN,
    "thousands apart": GERMAN.replace("1.234,5", "1\u202f234,5"),
    "stated separator": "sep=;\n" + GERMAN,
    "markdown": PIPES,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "gzip": gzip.compress(CLEAN.encode()),
    "titles": "[Table 2] Results; final\nExported,2024-03-01\nAuthor,Kim\n,,,,,,\n" + CLEAN,
    "comment": "# made by eval.py, seed 1\n" + CLEAN,
    "offset": "\n\n" + "".join(f",,{line},\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " ,  "),
    "header spelling": "paper_id,TASK,Test set,Model name,evaluation metric,Value,Experiment type\n" + BODY,
    "header again": CLEAN.replace("2001.00001,LM", f"\n{HEADER}\n2001.00001,LM"),
    "footnote": CLEAN + "\n* best of 5 runs\n",
    "pandas index": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "id saved as a number": CLEAN.replace("1603.01360", "1603.0136"),
    "id kept as text": CLEAN.replace("1603.01360", '"=""1603.01360"""'),
}
UNDER_FIXTURES = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize("way", SAVED)
def test_saved_another_way(write, way):
    found = read(write("results.csv", SAVED[way]))
    assert found.values(*FIELDS) == EXPECTED
    assert found.set_aside == []


@pytest.mark.parametrize("name", ["results.txt", "stdin", "RESULTS.TSV", "results.xls"])
def test_the_suffix_does_not_matter(write, name):
    assert read(write(name, SAVED["tabs"])).values(*FIELDS) == EXPECTED


@pytest.mark.parametrize(
    ("method", "encoding"), [("Şahin", "cp1254"), ("Café ±", "cp1252"), ("提案手法", "cp932")]
)
def test_a_code_page_is_stated_and_never_guessed(write, method, encoding):
    path = write("t.csv", f"Task,Dataset,Model,F1\nNER,Toy,{method},91.2\n".encode(encoding))
    with pytest.raises(InputError, match=r"near '.*NER,Toy,.*' is not UTF-8.*--encoding"):
        read(path)
    assert read(path, encoding=encoding).values("method") == [method]
    with pytest.raises(UsageError, match="'klingon' names no encoding"):
        read(path, encoding="klingon")


def scores(write, *cells):
    text = "Task;Dataset;PPL\n" + "".join(f"LM;Toy;{cell}\n" for cell in cells)
    return read(write("t.csv", text))


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_percentage_is_never_in_the_thousands(write, separator):
    text = "Dataset;Metric;Score\nToy;Accuracy;91,234\nToy;WER;1,234\nToy;Reward;1,234\nToy;Reward;950\n"
    found = read(write("t.csv", text.replace(";", separator)))
    assert found.values("score") == [91.234, 1.234, 950]
    assert found.set_aside == [("line 4", "the score '1,234' could be 1.234 or 1234; write one of them")]


def test_the_other_scores_settle_a_doubtful_mark(write):
    assert scores(write, "1,234", "20,5").values("score", "printed") == [(1.234, "1,234"), (20.5, "20,5")]
    for cells in (("1,234", "20.5"), ("1.234", "20,5")):
        found = scores(write, *cells)
        assert found.values("score") == [1234, 20.5]
        assert found.said(f"line 2: '{cells[0]}' was read as 1234")


def test_a_doubtful_mark_that_nothing_settles_is_named(write):
    found = scores(write, "1,234", "20")
    assert found.values("score") == [20]
    assert found.set_aside == [("line 2", "the score '1,234' could be 1.234 or 1234; write one of them")]


@pytest.mark.parametrize("rest", ["F1\nNER,Toy,91,2\n", "F1,Notes\nNER,Toy,91,2,\n"])
def test_an_unquoted_decimal_comma_is_not_cut_off(write, rest):
    found = read(write("t.csv", f"Task,Dataset,{rest}NER,Toy,90.1\n"))
    assert found.values("score") == [90.1]
    assert found.set_aside[0][0] == "line 2"
    assert "put quotes round" in found.set_aside[0][1]


def test_an_open_quote_does_not_swallow_rows(write):
    with pytest.raises(InputError, match="line 2 opens a quote"):
        read(write("t.csv", 'Task,Dataset,Model,F1\nNER,Toy,"A,90\nNER,Toy,B,91\nNER,Toy,"C",92\n'))


def test_a_cell_may_span_lines(write):
    found = read(write("t.csv", 'Task,Dataset,Model,F1\nNER,Toy,"big\nnet",90\nNER,Toy,B,high\n'))
    assert found.values("method") == ["big net"]
    assert found.set_aside == [("line 4", "the score 'high' is not a number")]


def test_a_short_row_is_reported(write):
    assert read(write("t.csv", CLEAN[:-12])).said("line 4: it has fewer cells than the header")


def test_an_endless_line_is_refused(write):
    with pytest.raises(InputError, match="a line is longer than the limit"):
        read(write("t.csv.gz", gzip.compress(b"Task,Dataset,F1\n" + b"a" * 2**22)))


NAMES = st.from_regex(r"[a-z]{2}[a-z,;|\"' é]{0,8}q[a-z]", fullmatch=True).map(
    lambda name: " ".join(name.split())
)


@UNDER_FIXTURES
@given(
    st.lists(st.tuples(NAMES, NAMES, st.decimals(-999, 999, places=2)), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_writes_is_read_back(write, rows, separator, mark, encoding, quoting):
    writer = csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerows([("Dataset", "Model", "F1"), *((a, b, str(c).replace(".", mark)) for a, b, c in rows)])
    found = read(write("t.csv", text.getvalue().encode(encoding)), task="NER")
    assert sorted(found.values("test", "method", "score")) == sorted((a, b, float(c)) for a, b, c in rows)


CELLS = st.sampled_from(
    [
        *HEADER.split(","),
        "",
        "",
        "",
        "F1",
        "P/R",
        "1/2",
        "Dev",
        "Test",
        "Std",
        "%",
        "-",
        "91.2",
        "1,234",
        '"',
        "MNLI",
        "x",
    ]
)


@settings(UNDER_FIXTURES, max_examples=150)
@given(st.lists(st.lists(CELLS, max_size=7), max_size=7) | st.binary(max_size=60))
def test_any_grid_or_bytes_are_read_or_refused(write, content):
    data = CLEAN.encode() + content if isinstance(content, bytes) else "\n".join(map(";".join, content))
    with suppress(InputError):
        found = read(write("t.csv", data), task="NER")
        assert isinstance(content, bytes) or set(found.values("score")) <= {1, 2, 91.2, 1.234, 1234}
