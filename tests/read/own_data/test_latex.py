"""LaTeX tabulars, alone or in a paper."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from metalead_kg.errors import InputError
from tests.read.own_data.reading import read


@pytest.fixture
def latex(write):
    def read_latex(body, caption="", before="", **defaults):
        tabular = rf"\begin{{tabular}}{{@{{}}l|cc}}{body}\end{{tabular}}"
        text = rf"{before}\begin{{table}}\resizebox{{\linewidth}}{{!}}{{{tabular}}}\caption{{{caption}}}\end{{table}}"
        return read(write("paper.tex", text), **defaults)

    return read_latex


def test_booktabs_with_spans_macros_and_citations(latex):
    found = latex(
        r"""\toprule
        \multirow{2}{*}{Method} & \multicolumn{2}{c}{CIFAR-10} & \multirow{2}{*}{Params} \\ \cmidrule(lr){2-3}
        & Acc.\ (\%) & \makecell{Macro\\F1} & \\ \midrule
        Wren \& co~\cite{wren20} & 93.6 & -- & 25.6 \\[2pt]
        % Draft & 99.9 & 99.9 & 1 \\
        \rowcolor{gray!20} \ours{} & \textbf{96.2}\std{0.1} & $\mathbf{81.0}$ & 20.0 \\ \bottomrule""",
        before=r"\newcommand{\ours}{Heron\xspace}\newcommand{\std}[1]{{\tiny$\pm$#1}}\title{Herons Wade}",
    )
    assert found.values("method", "test", "metric", "score", "uncertainty") == [
        ("Wren & co", "CIFAR-10", "Acc. (%)", 93.6, None),
        ("Heron", "CIFAR-10", "Acc. (%)", 96.2, 0.1),
        ("Heron", "CIFAR-10", "Macro F1", 81.0, None),
    ]
    assert found.entries[0].record.other_fields == {"Cites": "wren20", "Params": "25.6"}
    assert found.entries[0].paper.title == "Herons Wade"
    assert [reason for _, reason in found.set_aside] == ["the score is missing ('–')"]


@pytest.mark.parametrize(
    ("cell", "score"),
    [
        (r"91$^1$", 91),
        (r"$91_{3}$", 91),
        (r"91\textsuperscript{2}", 91),
        (r"\phantom{1}9.1$^{\dagger}$", 9.1),
        (r"\cellcolor{red!5}\textcolor{blue}{91}", 91),
        (r"$9.1\times10^{-2}$", 0.091),
        (r"91\footnote{5 runs}", 91),
    ],
)
def test_marks_beside_a_score_are_no_digits_of_it(latex, cell, score):
    assert latex(rf"Model & F1 \\ A & {cell}").values("score") == [score]


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Test accuracy on CIFAR-10. Tuned on the dev set.", ("CIFAR-10", "accuracy", {})),
        ("5-shot accuracy on ZorkQA.", ("ZorkQA", "accuracy", {"shots": "5"})),
        ("Accuracy on the SNLI dev set.", ("SNLI Dev", "Accuracy", {})),
        ("Accuracy on CIFAR-10 under PGD attack.", ("CIFAR-10 (under PGD attack)", "Accuracy", {})),
        ("Accuracy on SVHN of models trained on MNIST.", ("SVHN", "Accuracy", {})),
    ],
)
def test_what_a_caption_says(latex, caption, expected):
    assert latex(r"Model & Score \\ A & 1.5", caption).values("test", "metric", "conditions") == [expected]


def test_rows_of_datasets_and_horizons(latex):
    found = latex(
        r"""\multicolumn{2}{c}{Models} & \multicolumn{2}{c}{WrenNet} \\
        \multicolumn{2}{c}{Metric} & MSE & MAE \\
        \multirow{2}{*}{\rotatebox{90}{ETTh1}} & 96 & 0.1 & 0.2 \\ & 192 & 0.3 & \\
        & 96 & 0.4 & \\ \multirow{-2}{*}{ETTm2} & 192 & 0.5 & \\""",
        "Forecasts for several prediction lengths.",
    )
    assert [
        (test, said["prediction length"], score)
        for test, said, score in found.values("test", "conditions", "score")
    ] == [
        ("ETTh1", "96", 0.1),
        ("ETTh1", "96", 0.2),
        ("ETTh1", "192", 0.3),
        ("ETTm2", "96", 0.4),
        ("ETTm2", "192", 0.5),
    ]
    assert set(found.values("method")) == {"WrenNet"}


def test_numbers_under_a_span_are_labels(latex):
    found = latex(
        r"""& \multicolumn{2}{c}{CIFAR-10} & \multicolumn{2}{c}{SVHN} \\
        Method & 40 & 250 & 40 & 250 \\ A & 1.5 & 2.5 & 3.5 & 4.5""",
        "Error rates for different numbers of labels.",
    )
    assert found.values("test", "conditions", "score")[1:3] == [
        ("CIFAR-10", {"#labels": "250"}, 2.5),
        ("SVHN", {"#labels": "40"}, 3.5),
    ]


def test_a_line_across_the_table_holds_for_the_rows_under_it(latex):
    across = r"\multicolumn{2}{l}{\textit{%s}} \\"
    found = latex(
        rf"Model & F1 \\ {across % 'Zero-shot'} A & 1.5 \\ {across % 'Fine-tuned'} B & 2.5", "Results on Toy"
    )
    assert found.values("test", "conditions") == [("Toy", {"shots": "0"}), ("Toy", {})]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\section{A} \input{tables}", "LaTeX with no tabular"),
        ("{" * 5000 + r"\begin{tabular}{c}", "can't be parsed"),
        (r"\def\a{" + r"\a" * 90 + "}" + r"\a" * 500, "its macros take it over the limit"),
    ],
    ids=["no table", "deep", "macros"],
)
def test_refusals(write, text, message):
    with pytest.raises(InputError, match=message):
        read(write("a.tex", text))


EMPHASIS = [r"\textbf{%s}", r"{\bf %s}", r"\underline{%s}", r"%s$^*$"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.decimals(0, 99, places=2), st.lists(st.sampled_from(EMPHASIS), max_size=3))
def test_emphasis_never_changes_a_score(latex, score, wrappers):
    cell = str(score)
    for wrapper in wrappers:
        cell = wrapper % cell
    assert latex(rf"Model & F1 \\ A & {cell}").values("score") == [float(score)]
