"""Short runs of benchmarks/fuzz.py and benchmarks/limits.py, and what their long runs found."""

import io
import json

import pyoxigraph as ox
import pytest

from benchmarks import fuzz, limits
from metalead_kg import KnowledgeGraph
from metalead_kg.curate.corrections.file import read_corrections
from metalead_kg.errors import InputError
from metalead_kg.names.folding import Names
from metalead_kg.names.papers import clues_of, resolve
from metalead_kg.read.rdf_limits import check_limits
from tests.read.own_data.reading import read
from tests.support import row

QUICK_LIMITS = (
    *("gzip, JSON Lines", "XLSX expansion", "JSON repeated key", "JSON repeated top key", "JSON-LD nesting"),
    *("Turtle nesting", "XML nesting", "XML entities", "query aliases"),
)


@pytest.mark.slow
@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_damaged_input_is_read_rightly_or_refused(target):
    counts, reports = fuzz.fuzz(target, 12)
    assert reports == []
    assert counts["read"]


@pytest.fixture(scope="module")
def small_store(tmp_path_factory):
    return limits.small_store(tmp_path_factory.mktemp("limits"))


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n in QUICK_LIMITS else pytest.mark.optional) for n in limits.CASES]
)
def test_a_limit_refuses_within_capped_memory(small_store, name):
    refusal = limits.refusal(limits.CASES[name], small_store)
    assert refusal.is_clear, refusal.message


@pytest.mark.parametrize("shift", range(4))
def test_brackets_in_a_json_ld_string_are_no_nesting_wherever_a_block_ends(shift):
    start = '{"x:p": "' + "a" * (2**20 - 11 + shift) + '\\"' + "[" * 100 + '", "x:q": '
    check_limits(io.StringIO(start + "[" * 63), ox.RdfFormat.JSON_LD)
    with pytest.raises(InputError, match="64 levels"):
        check_limits(io.StringIO(start + "[" * 64), ox.RdfFormat.JSON_LD)


@pytest.mark.parametrize(
    "rules",
    [
        {"alias": {}},
        {"directions": {"F1": "up"}},
        {"corrections": {"a": {"1": {"exclude": True}}}},
        {"corrections": {"a": {"1": {"reason": "r", "set": {"score": "high"}}}}},
    ],
)
def test_an_export_with_edited_rules_is_refused(tmp_path, write, rules):
    rules = json.dumps(json.dumps(rules))
    export = f"@prefix m: <https://w3id.org/metalead-kg/ontology#> . <x:a> a m:Source ; m:userRules {rules} ."
    with pytest.raises(InputError, match="was edited"):
        KnowledgeGraph(tmp_path / "store").ingest(write("a.ttl", export))


@pytest.mark.parametrize("form", ["```json\n{}\n```\n", "// my run\n{}", "# my run\n{}\n# the end\n"])
def test_json_in_a_fence_or_under_a_comment(write, form):
    for content in ([row(90), row(91)], {"2001.00001": {"TDMs": [row(90), row(91)]}}):
        assert read(write("a.json", form.format(json.dumps(content)))).values("score") == [90, 91]


def test_corrections_pasted_from_a_chat(write):
    text = "```yaml\n// mine\n- where:\u00a0{score: 9}\n  count: 2.0\n  exclude: true\n  reason: r\n```"
    [found] = read_corrections(write("a.yaml", text))
    assert (found.where, found.count, found.entry[-6:]) == ({"score": 9}, 2, "line 3")


def test_a_paper_with_an_endless_name_is_unknown(write):
    found = read(write("a.json", [row(90, paper="aclweb.org/" * 100)]))
    assert found.values("paper", "score") == [(None, 90)]
    assert found.said("longer than 1,000 characters")


def test_a_paper_named_by_its_suffix_alone():
    assert [paper.label for paper in resolve([clues_of({"key": ".pdf"})])] == [".pdf"]


def test_case_never_decides_whether_a_name_is_two_datasets():
    assert [part.id for part in Names().train("Zork AND Blip").parts] == ["blip", "zork"]
