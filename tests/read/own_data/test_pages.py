"""Markdown pages: what their headings, prose and links say of their tables."""

from collections import defaultdict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from metalead_kg.errors import InputError
from metalead_kg.names.folding import Names
from tests.read.own_data.reading import read


@pytest.fixture
def page(write):
    return lambda text, **defaults: read(write("README.md", text), **defaults)


def table(*rows):
    header, *rest = (f"| {row.replace(',', ' | ')} |\n" for row in rows)
    return "".join(["\n", header, "|---|---|\n", *rest, "\n"])


ONE, OTHER = table("Model,F1", "A,1.5"), table("Model,F1", "B,2.5")


@pytest.mark.parametrize(
    ("first", "second", "tests"),
    [
        ("## Gigaword", "## XSum", ["Gigaword", "XSum"]),
        ("# Tool\n## Results on ZorkQA", "## 2. Quux results", ["ZorkQA", "Quux"]),
        ("## Zork\n### Small split", "### Large split", ["Zork (Small split)", "Zork (Large split)"]),
        ("## Zork\nShort texts:", "**Long texts**", ["Zork (Short texts)", "Zork (Long texts)"]),
        ("## Zork\n### Extractive models", "### Abstractive models", ["Zork", "Zork"]),
        ("## Zork\n### Masked version", "### Non-masked version", ["Zork (Masked)", "Zork"]),
        ("## Zork\nResults on the dev set:", "Results on the test set:", ["Zork Dev", "Zork"]),
        ("## Zork", "", ["Zork", "Zork (table 2)"]),
        ("<details><summary>SNLI</summary>", "</details><details><summary>RTE</summary>", ["SNLI", "RTE"]),
        ("## Results\nWe report scores on SNLI.", "We also evaluate on RTE.", ["SNLI", "RTE"]),
    ],
)
def test_two_tables_share_a_board_only_if_the_page_says_so(page, first, second, tests):
    assert page(f"{first}\n{ONE}{second}\n{OTHER}").values("test") == tests


def test_a_default_dataset_does_not_join_what_headings_keep_apart(page):
    assert page(f"## SNLI\n{ONE}## RTE\n{OTHER}", dataset="Toy").values("test") == ["SNLI", "RTE"]
    assert page(f"## North\n{ONE}## South\n{OTHER}", dataset="Toy").values("test") == [
        "Toy (North)",
        "Toy (South)",
    ]


def test_pages_that_name_no_dataset_never_meet(page):
    one, other = (page(f"# Tool\n## Results\n{text}").values("test") for text in (ONE, OTHER))
    assert one != other and one[0].startswith("Unnamed dataset")


def test_a_heading_gives_conditions_and_a_task(page):
    found = page(f"# Zorking\nZorking is the task of zorks.\n## Toy\n### 5-shot\n{ONE}")
    assert found.values("task", "test", "conditions") == [("Zorking", "Toy", {"shots": "5"})]


def test_a_heading_says_which_error_rate_a_table_holds(page):
    scores = "dataset,Snt,Corr,Sub,Err", "toy/test,120,93.0,5.0,{}"
    found = page(f"## asr_wren\n### WER\n{table(*scores).format(7.5)}### CER\n{table(*scores).format(3.4)}")
    assert found.values("method", "metric", "score") == [("asr_wren", "WER", 7.5), ("asr_wren", "CER", 3.4)]


def test_prose_gives_the_metric_of_columns_that_name_none(page):
    found = page(f"## Toy\nThe evaluation metric is accuracy.\n{table('Model,North,South', 'A,1.5,2.5')}")
    assert found.values("test", "metric") == [("Toy (North)", "accuracy"), ("Toy (South)", "accuracy")]


def test_a_score_whose_metric_nothing_names_is_not_ranked(page):
    found = page(table("Benchmark,GPT-2,T5", "SQuAD 1.1,1.5,2.5", "SQuAD 2.0 (F1),3.5,4.5"))
    assert found.values("method", "metric")[2:] == [("GPT-2", "F1"), ("T5", "F1")]
    assert [bool(doubt) for doubt in found.values("doubt")] == [True, True, False, False]


def test_links_give_papers_and_code(page):
    found = page(
        table(
            "Model,F1,Paper / Source,Code",
            "A,1,[Herons Wade](https://arxiv.org/abs/2201.00011),[Official](https://example.org/a)",
            "B,2,[paper](https://example.org/b.pdf),-",
            "[C](https://arxiv.org/abs/2201.00033),[3](log.txt),,https://example.org/c",
        )
    )
    assert [(entry.paper.url, entry.paper.title) for entry in found.entries] == [
        ("https://arxiv.org/abs/2201.00011", "Herons Wade"),
        ("https://example.org/b.pdf", None),
        ("https://arxiv.org/abs/2201.00033", None),
    ]
    assert found.values("method", "score", "code_links") == [
        ("A", 1, ("https://example.org/a",)),
        ("B", 2, ()),
        ("C", 3, ("https://example.org/c",)),
    ]


@pytest.mark.parametrize(
    ("cell", "score", "spread"),
    [
        ("91.2<sup>1</sup>", 91.2, None),
        ("91<sub>3</sub>", 91, None),
        ("91.2<sub>±0.3</sub>", 91.2, 0.3),
        (r"$91.2 \pm 0.3$", 91.2, 0.3),
        ("~~88~~ 91.2", 91.2, None),
    ],
)
def test_marks_beside_a_score_are_no_digits_of_it(page, cell, score, spread):
    assert page(table("Model,F1", f"A,{cell}")).values("score", "uncertainty") == [(score, spread)]


def test_html_tables_with_spans(page):
    found = page(
        "<table><tr><th rowspan=2>Model<th rowspan=2>Shots<th colspan=2>Toy</tr><tr><th>EM<th>F1</tr>"
        "<tr><td rowspan=2>A<td>0<td>1.5<td>2.5</tr><tr><td>5<td colspan=2>3.5</table>"
    )
    assert found.values("method", "test", "metric", "conditions", "score") == [
        ("A", "Toy", "EM", {"shots": "0"}, 1.5),
        ("A", "Toy", "F1", {"shots": "0"}, 2.5),
        ("A", "Toy", "EM", {"shots": "5"}, 3.5),
    ]
    assert "spans" in found.values("doubt")[2]


def test_counts_examples_and_code_are_no_results(page):
    others = (
        table("Feature,Train,Test", "Posts,3395,1287") + table("Mark,Watney", "B,I") + f"```\n{OTHER}```\n"
    )
    found = page(f"## Toy\nModels are evaluated by F1.\n{others}{ONE}")
    assert found.values("test", "score") == [("Toy", 1.5)]
    assert [place for place, _ in found.set_aside] == ["table at line 4, row 2"]


def test_the_harness_table(page):
    rows = (
        "Tasks,Version,Filter,n-shot,Metric,,Value,,Stderr",
        "hellaswag,1,none,0,acc,↑,0.4412,±,0.0050",
        ",,none,0,acc_norm,↑,0.5873,±,0.0049",
        "mmlu,2,none,,acc,↑,0.25,±,0.01",
        "- anatomy,1,none,5,acc,↑,0.3,±,0.02",
    )
    groups = table(rows[0].replace("Tasks", "Groups"), rows[3])
    found = page(
        f"hf (pretrained=acme/wren,dtype=float), limit: 10.0, num_fewshot: None\n{table(*rows)}{groups}"
    )
    assert found.values("score", "uncertainty") == [
        (0.4412, 0.005),
        (0.5873, 0.0049),
        (0.25, 0.01),
        (0.3, 0.02),
    ]
    assert set(found.values("method", "scale")) == {("acme/wren", "fraction")}
    assert found.values("conditions")[1:3] == [{"limit": "10", "shots": "0"}, {"limit": "10", "shots": "5"}]
    assert len(set(found.values("test", "metric"))) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# Tool\nProse only.", "a Markdown page with no table"),
        ("a" * (2**22 + 1), "over the limit"),
        ("<table><tr><td colspan=99999>F1", "16,384 columns"),
    ],
    ids=["no table", "long", "wide"],
)
def test_refusals(page, text, message):
    with pytest.raises(InputError, match=message):
        page(text)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    st.dictionaries(st.from_regex(r"Q[a-z]{3}Z", fullmatch=True), st.decimals(0, 99, places=1), min_size=1)
)
def test_each_heading_keeps_its_own_score(page, scores):
    text = "".join(f"## {name}\n{table('Model,F1', f'A,{score}')}" for name, score in scores.items())
    assert page(text).values("test", "score") == [(name, float(score)) for name, score in scores.items()]


# Read off the pages: a board's dataset and metric, its number of results and its best score.
NLP_PROGRESS = {
    "domain_adaptation": (5, [("Multi-Domain Sentiment (Books)", "Accuracy", 4, 74.86)]),
    "language_modeling": (
        14,
        [
            ("Penn Treebank", "Perplexity", 19, 42.9),
            ("Penn Treebank", "BPC", 11, 1.061),
            ("WikiText-103 dev", "Perplexity", 10, 15.8),
            ("enwik8", "BPC", 19, 0.935),
        ],
    ),
    "named_entity_recognition": (
        6,
        [("CoNLL-2003 English", "F1", 27, 94.6), ("CoNLL++", "F1", 6, 94.81), ("WNUT-17", "F1", 5, 50.52)],
    ),
    "summarization": (
        25,
        [
            ("CNN/DailyMail", "ROUGE-1", 36, 47.78),
            ("CNN/DailyMail (Anonymized)", "ROUGE-1", 12, 42.3),
            ("Gigaword", "ROUGE-2", 23, 20.47),
            ("DUC-2004", "ROUGE-L", 12, 28.24),
        ],
    ),
}


@pytest.mark.parametrize("name", NLP_PROGRESS)
def test_the_boards_of_nlp_progress(corpus, name):
    names, boards = Names(), defaultdict(list)
    found = read(corpus / "formats" / "nlp-progress" / f"{name}.md")
    for test, metric, score in found.values("test", "metric", "score"):
        boards[names.dataset(test).id, names.metric(metric).id].append(score)
    count, expected = NLP_PROGRESS[name]
    assert len(boards) == count
    for test, metric, size, best in expected:
        scores = boards[names.dataset(test).id, names.metric(metric).id]
        assert (len(scores), (min if metric in ("Perplexity", "BPC") else max)(scores)) == (size, best)
    assert all(entry.paper.url for entry in found.entries) and not any(found.values("doubt"))
