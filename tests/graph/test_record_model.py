"""The record's optional fields, and the JSON from which a result's IRI comes."""

from decimal import Decimal

from metalead_kg.model.metalead_json import record_fields
from metalead_kg.model.records import Record

PLAIN = {"task": "QA", "test": "BoolQ", "metric": "Accuracy", "score": Decimal("0.5"), "printed": "0.5"}


def test_a_record_without_optional_fields_has_the_json_of_format_1():
    expected = '{"task":"QA","test":"BoolQ","metric":"Accuracy","score":"0.5","printed":"0.5"}'
    assert Record(**PLAIN).to_json() == Record(**PLAIN, conditions={}).to_json() == expected


def test_the_order_of_conditions_changes_nothing():
    one = Record(**PLAIN, conditions={"shots": "5", "prompting": "CoT"})
    other = Record(**PLAIN, conditions={"prompting": "CoT", "shots": "5"})
    assert one.to_json() == other.to_json()
    assert len({one, other}) == 1


def test_optional_fields_are_written_under_their_keys():
    record = Record(
        **PLAIN | {"task": None}, conditions={"shots": "5"}, doubt="not in the PDF", scale="fraction"
    )
    fields = record_fields(record)
    assert fields["Task"] is None
    assert (fields["Conditions"], fields["Doubt"], fields["Scale"]) == (
        {"shots": "5"},
        "not in the PDF",
        "fraction",
    )
