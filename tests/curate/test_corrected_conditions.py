from tests.support import row


def test_a_condition_in_a_corrected_name_takes_the_place_of_the_records(kg, write):
    kg.ingest(write("a.json", [row(68.3, test="BoolQ", Conditions={"num_fewshot": 0, "horizon": 96})]))
    kg.correct([{"where": {"score": 68.3}, "set": {"test": "BoolQ 1-shot"}, "reason": "It has an example."}])
    assert [result["conditions"] for result in kg.leaderboard()] == [{"horizon": "96", "shots": "1"}]
