"""Small, valid inputs of each kind, which benchmarks/fuzz.py damages."""

ROWS = [
    {
        "paper": "2001.00001",
        "task": "Named Entity Recognition (NER)",
        "train": "CoNLL-2003 + OntoNotes 5.0",
        "test": "CoNLL-2003 - English Dev OOTV",
        "metric": "F1",
        "score": "0.915 ± 0.002",
        "type": "baseline",
        "method": "Tagger",
    },
    {
        "paper": "https://aclanthology.org/P16-1101.pdf",
        "task": "Machine Translation",
        "train": "WMT'14 EN-DE (10%)",
        "test": "the test set of WMT14 English to German",
        "metric": "Word Error Rate (%) ↓",
        "score": 28.4,
        "type": "proposed",
        "method": "Ünet",
    },
]
PAPERS = {
    "2001.00001.pdf": {
        "PaperURL": "https://doi.org/10.1000/toy",
        "Title": "A toy paper on tagging",
        "Authors": ["A. One", "B. Two"],
        "Date": "2020-01-02",
        "Run": {"engine": "toy", "settings": {"seed": 1}, "licence": "CC0-1.0"},
        "TDMs": [
            {**{key: value for key, value in row.items() if key != "paper"}, **more}
            for row, more in zip(
                [*ROWS, ROWS[1]],
                [
                    {"Evidence": {"page": 6, "table": "Table 3", "row": 2, "box": [1, 2.5, 3, 4]}},
                    {"Confidence": 0.5, "Notes": "best", "Code": ["https://example.org/a"], "Seed": 3},
                    {"score": "n/a"},
                ],
                strict=True,
            )
        ],
    }
}
LONG_TABLE = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
WIDE_TABLE = [
    ["Paper", "Year", "Task", "Dataset", "Model", "F1 (dev)", "Accuracy", "Params"],
    [2001.00001, 2020, "NER", "ToyNER", "Tagger", 91.5, "97.1%", "3M"],
    ["", "", "", "", "+ CRF", 92, "-", "4M"],
]
_ENTRY = {
    "model_name": "Net (One et al., 2020) ♦",
    "paper_title": "A toy paper",
    "paper_url": "https://arxiv.org/abs/2001.00001",
    "paper_date": "2020-01-02",
    "metrics": {"Test F1": "91.5", "EM / F1": "80.1 / 85.2", "Params": "3M"},
    "code_links": [{"url": "https://example.org/a"}],
}
_BOARD = {"dataset": "Toy", "sota": {"rows": [_ENTRY]}}
PAPERS_WITH_CODE = [
    {"task": "Tagging", "subtasks": [{"task": "NER", "datasets": [{**_BOARD, "subdatasets": [_BOARD]}]}]}
]
SCILEAD = {
    "2001.00001.pdf": {"output": "Here: [{'Task': 'NER', 'Dataset': 'Toy', 'Metric': 'F1', 'Result': 91.5}]"},
    "2001.00002.pdf": {
        "normalized_output": [{"Task": "NER", "Dataset": "Toy", "Metric": "F1", "Result": "9"}]
    },
}
MODEL_CARD = """\
---
model-index:
- name: tiny-asr
  results:
  - task: &a {type: automatic-speech-recognition}
    dataset: {type: acme/voices, name: Voices, config: en, split: validation, args: {shots: 5}}
    metrics:
    - {type: wer, value: 7.50, verified: true}
  - task: *a
    dataset: {type: librispeech_asr, config: clean}
    metrics:
    - {type: wer, name: Test WER, value: "3.1 ± 0.2"}
    source: {name: The paper, url: "https://arxiv.org/abs/2001.00001"}
---
# Tiny
"""
CORRECTIONS = """\
- where: {source: sample, paper: 2001.00001, method: Tagger, score: 0.915}
  count: 1
  set: &a {train: unknown, score: 0.92 ± 0.01, type: variation}
  reason: A typing error.
- where: {task: Machine Translation, type: proposed}
  exclude: true
  reason: "It is a dev score."
"""
QUERY_WITH_HEADER = """\
#+ summary: Scores above a bound
#+ defaults:
#+   - least: &a 10.5
#+   - top: 3
#+   - task: Machine Translation
#+   - word: "a \\"b\\""
SELECT ?_least_number ?score { ?result mlkg:task ?_task_iri ; mlkg:score ?score
FILTER (?score > ?_least_number && ?_top_integer > 0 && ?_word != ?__other_en) }
"""
GRAPHS = """\
@prefix : <x:> .
:g { :a :p 7, "FROM <x:h> {" ; :q :b } :h { :b :p 2 }
"""
QUERIES = [
    "SELECT ?s (SUM(?o) / 2 AS ?half) FROM :g FROM NAMED :h WHERE { ?s :p ?o FILTER (?o < 9 && ?o > 1) } GROUP BY ?s",
    'SELECT * { GRAPH ?g { ?s :q/:p|:p ?o } FILTER REGEX(STR(?o), "7|FROM") } # FROM :h {\n',
    "ASK FROM :h { ?s ?p '''FROM <x:h> {''' }",
    "CONSTRUCT { ?s :r ?o } FROM <x:g> WHERE { ?s :p ?o MINUS { GRAPH :h { ?s ?p 2 } } }",
    "DESCRIBE :a ?s FROM :g { VALUES ?s { :b } }",
]
QUERY_PIECES = (
    *("FROM ", "FROM", " FROM NAMED :g ", "GRAPH ", "GRAPH?g", "WHERE", "SELECT", " :from ", "?graph", "from:"),
    *(*"{}()<>#.;/|*'\"\\ \n\r·", "\\u0022", "\\u000A", "1", "1e1", "\\#", "@from", "_:graph", "[]", "{}", "<x:h>"),
)  # fmt: skip
SCORE_FORMS = (
    *("{}", "{}%", " {} % ", "{} ± 0.3", "{} (± 0.3)", "{}+/-0.3", "{}†", "*{}", "{}²", "{} (+1.2)", "{} [12]"),
    *("\\textbf{{{}}}", "${} \\pm 0.3$", "<b>{}</b>", "{} points"),
)  # fmt: skip
LM_EVAL = {
    "results": {
        "hellaswag": {
            "alias": "hellaswag",
            "acc,none": 0.4412,
            "acc_stderr,none": 0.005,
            "acc_norm,none": 0.5873,
        },
        "gsm8k_cot": {"exact_match,strict-match": 0.25, "exact_match,flexible-extract": 0.5},
        "mmlu": {"acc,none": 0.3, "acc_stderr,none": "N/A"},
        "mmlu_anatomy": {"alias": " - anatomy", "acc,none": 0.4},
    },
    "groups": {"mmlu": {"acc,none": 0.3}},
    "group_subtasks": {"mmlu": ["mmlu_anatomy"], "hellaswag": []},
    "configs": {"hellaswag": {"validation_split": "validation", "num_fewshot": 0}},
    "n-shot": {"hellaswag": 0, "gsm8k_cot": 8, "mmlu": 0, "mmlu_anatomy": 5},
    "higher_is_better": {"hellaswag": {"acc": True, "acc_norm": True}},
    "n-samples": {"hellaswag": {"original": 10042, "effective": 10042}},
    "config": {"model": "hf", "model_args": "pretrained=toy/zork-1b,revision=main", "limit": None},
}
MTEB = {
    "task_name": "ToySTS",
    "mteb_version": "2.1.0",
    "scores": {
        "test": [
            {"cosine_spearman": 0.72, "spearman": 0.71, "main_score": 0.72, "hf_subset": "default"},
            {"v_measure": 0.5, "v_measure_std": 0.01, "v_measures": [0.49, 0.51], "hf_subset": "de"},
        ]
    },
}
INSPECT = {
    "version": 2,
    "status": "success",
    "eval": {
        "task": "inspect_evals/toyqa",
        "task_id": "a",
        "task_args": {"fewshot": 5, "seed": 1},
        "task_args_passed": {},
        "dataset": {"samples": 500},
        "model": "mockllm/zork",
        "config": {"epochs": 2},
    },
    "results": {
        "completed_samples": 1000,
        "scores": [
            {
                "name": "choice",
                "scorer": "choice",
                "metrics": {"accuracy": {"value": 0.75}, "stderr": {"value": 0.02}},
            }
        ],
    },
    "samples": [{"id": 1, "input": "Which?", "scores": {"choice": {"value": "C"}}}],
}
HELM_SPEC = {
    "name": "toy_qa:subject=law,model=toy_zork",
    "scenario_spec": {"args": {"subject": "law"}},
    "adapter_spec": {
        "method": "multiple_choice_joint",
        "model": "toy/zork",
        "max_train_instances": 5,
        "max_eval_instances": 1000,
    },
}
HELM_STATS = [
    {"name": {"name": name, "split": "test", **more}, "count": 1, "sum_squared": mean**2, "mean": mean}
    for name, more, mean in (
        ("exact_match", {}, 0.5),
        (
            "exact_match",
            {"perturbation": {"name": "typos", "robustness": True, "computed_on": "worst"}},
            0.25,
        ),
        ("num_instances", {}, 300),
    )
]
EVERY_EVAL_EVER = {
    "schema_version": "0.3.0",
    "model_info": {"name": "zork", "id": "toy/zork"},
    "evaluation_results": [
        {
            "evaluation_name": "ToyQA",
            "source_data": {"dataset_name": "ToyQA", "samples_number": 9, "sample_ids": ["1", "2"]},
            "metric_config": {
                "metric_name": "accuracy",
                "lower_is_better": False,
                "min_score": 0,
                "max_score": 1,
            },
            "score_details": {"score": 0.5, "uncertainty": {"standard_error": {"value": 0.1}}},
            "generation_config": {"additional_details": {"num_fewshot": "5"}},
        }
    ],
}
MARKDOWN = """\
# Tagging

Tagging is the task of giving tags. Models are evaluated by F1.

## Toy corpus
**Small split (5-shot)**

| Model | Size | Dev F1 | EM/F1 | Paper / Source | Code |
|---|:-:|--:|---|---|---|
| **Wren** (One, 2020) | 7B | 91.5<sup>1</sup> | 80.1/85.2 | [A toy paper](https://arxiv.org/abs/2001.00001) | - |
| | 13B | $92 \\pm 0.1$ | - | | [Official](https://example.org/a) |

<details><summary>Results on SNLI</summary>
<table><tr><th rowspan="2">Model<th colspan="2">Accuracy</tr><tr><th>Dev<th>Test</tr>
<tr><td>Heron<td>88.1<td>87.0</tr></table></details>
"""
HARNESS_TABLE = """\
hf (pretrained=acme/wren), gen_kwargs: (None), limit: 0.5, num_fewshot: 5
|Tasks|Version|Filter|n-shot|Metric| |Value| |Stderr|
|---|--:|---|--:|---|---|--:|---|--:|
|mmlu|2|none| |acc|↑|0.2500|±|0.0100|
| - anatomy|1|none|5|acc|↑|0.3000|±|0.0200|
| | |none|5|acc_norm|↑|0.3100|±|N/A|
"""
LATEX = r"""\newcommand{\ours}{Wren}\newcommand{\std}[1]{$_{\pm#1}$}\title{A toy paper}
\begin{table}\caption{Accuracy on Office-31 with 40 labels.}
\resizebox{\linewidth}{!}{\begin{tabular}{@{}lcc@{}}\toprule
\multirow{2}{*}{Method} & \multicolumn{2}{c}{Test} \\ \cmidrule(lr){2-3}
 & A$\to$W & \makecell{D$\to$W} \\ \midrule % both
\multicolumn{3}{l}{\emph{Zero-shot}} \\
Heron~\cite{one} & 82.0\std{0.2} & -- \\[2pt]
\ours{} & \textbf{90.1} & \href{https://example.org}{96.9} \\ \bottomrule
\end{tabular}}\end{table}
"""
ODS_CONTENT = """\
<c xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:x="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:o="urn:oasis:names:tc:opendocument:xmlns:office:1.0"><t:table t:name="SNLI">
<t:table-row><t:table-cell><x:p>Model</x:p></t:table-cell><t:table-cell><x:p>F1</x:p></t:table-cell></t:table-row>
<t:table-row t:number-rows-repeated="2"><t:table-cell t:number-rows-spanned="2"><x:p>A</x:p></t:table-cell>
<t:table-cell o:value-type="percentage" o:value="0.915" t:number-columns-repeated="1"/></t:table-row></t:table></c>
"""
