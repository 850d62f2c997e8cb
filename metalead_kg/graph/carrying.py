"""Carries a source's corrections over to the records that replace its own, as after a new extraction."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from metalead_kg.graph.corrections import Rule, TablePlace, parts_of, rule_of, with_part
from metalead_kg.graph.record_file import RecordFile
from metalead_kg.graph.results import NO_PAPER, Corrections, Result, added_under, results_by_paper
from metalead_kg.model.records import Evidence, PaperRef, Record
from metalead_kg.model.text import digest
from metalead_kg.names.conditions import written_conditions
from metalead_kg.names.folding import Names
from metalead_kg.names.methods import bare_method, method_key
from metalead_kg.names.papers import clues_of, resolve

_IDENTITY = {"key", "url", "title", "arxiv", "anthology", "doi", "pdf_sha256"}


def carried(
    source: str, rules: Corrections, old: RecordFile, new: RecordFile, names: Names
) -> dict[str, Rule]:
    """The rules under the new results' ids. One that finds no result keeps an `anchor`, for a later extraction."""
    before = _results(source, old, [str(number) for number in range(len(old.mentions))], names)
    anchored = _anchored(rules, old, [result for results in before.values() for result in results])
    mentions = [rule["anchor"]["paper"] for rule in anchored.values() if rule.get("anchor", {}).get("paper")]
    clues = [clues_of(mention) for mention in (*map(vars, [*new.mentions, *old.mentions]), *mentions)]
    ids = iter([paper.id for paper in resolve(clues)])
    new_papers, old_papers = ([next(ids) for _ in records.mentions] for records in (new, old))
    by_paper: dict[str, dict[str, Rule]] = defaultdict(dict)
    kept = {identity: rule for identity, rule in anchored.items() if "anchor" not in rule}
    for identity, rule in anchored.items():
        if "anchor" in rule:
            by_paper[next(ids) if rule["anchor"]["paper"] else NO_PAPER][identity] = rule
    earlier: dict[str, list[Result]] = defaultdict(list)
    for mention, results in before.items():
        earlier[NO_PAPER if mention == NO_PAPER else old_papers[int(mention)]] += results
    after = _results(source, new, new_papers, names)
    keys = {NO_PAPER: None} | {
        paper: mention.key for paper, mention in zip(new_papers, new.mentions, strict=True)
    }
    for paper, own in by_paper.items():
        moved = _Paper(after.get(paper, []), earlier[paper], names)
        for identity, rule in own.items():
            if "added" not in rule["anchor"]:
                moved.correct(identity, rule)
            elif paper in keys and not moved.has(record := Record.model_validate(rule["anchor"]["added"])):
                addition = {"reason": rule["reason"], "add": rule["anchor"]["added"], "paper": keys[paper]}
                moved.rules[added_id(source, keys[paper], record)] = addition
            else:
                moved.rules[identity] = {"reason": rule["reason"], "anchor": rule["anchor"]}
        moved.fill_places()
        kept |= moved.rules
    return kept


def added_id(source: str, paper_key: str | None, record: Record) -> str:
    """Without the score, so that an entry which is mended and applied again takes its own place."""
    what = record.model_dump_json(
        include={"task", "train", "test", "metric", "method", "conditions", "evidence"}
    )
    return digest(f"{source}\n{paper_key}\nadded {what}")


def is_same_result(one: Record, other: Record, names: Names) -> bool:
    """On one test, whatever they say of its task and its training data."""
    return (
        one.score == other.score
        and _method(one) == _method(other)
        and _test(one, names) == _test(other, names)
    )


def _results(
    source: str, records: RecordFile, papers: Sequence[str], names: Names
) -> dict[str, list[Result]]:
    return dict(results_by_paper(source, records, papers, names, {}))


def _anchored(rules: Corrections, records: RecordFile, results: list[Result]) -> dict[str, Rule]:
    """Each rule with what tells its result in other records: its paper, and the result as it was written."""

    def paper_of(mention: PaperRef | None) -> Rule | None:
        return mention.model_dump(include=_IDENTITY, exclude_none=True) if mention else None

    anchored = {identity: dict(rule) for identity, rule in rules.items()}
    for result in (result for result in results if result.id in rules):
        written = result.record.model_dump(mode="json", exclude_defaults=True)
        anchored[result.id]["anchor"] = {"paper": paper_of(records.paper(result.mention)), "record": written}
    for rule in (rule for rule in anchored.values() if "add" in rule):
        rule["anchor"] = {"paper": paper_of(records.paper(added_under(records, rule))), "added": rule["add"]}
    return anchored


class _Paper:
    """One paper's new results, and the rules that they get."""

    def __init__(self, results: list[Result], earlier: list[Result], names: Names) -> None:
        self.rules: dict[str, Rule] = {}
        self._results = results
        self._names = names
        self._by_score = defaultdict(list)
        for result in results:
            self._by_score[result.record.score].append(result)
        self._earlier = defaultdict(list)
        for result in earlier:
            self._earlier[result.record.score].append(result)
        self._placed: dict[str, Rule] = {}

    def has(self, record: Record) -> bool:
        return any(is_same_result(record, r.record, self._names) for r in self._by_score[record.score])

    def correct(self, identity: str, rule: Rule) -> None:
        parts = parts_of(rule)
        self._placed |= {part["chosen_by"]: part for part in parts if "place" in part}
        if successor := self._successor(identity, rule):
            self.rules[successor.id] = rule_of(parts, successor.record)
        else:
            self.rules[identity] = rule

    def fill_places(self) -> None:
        """What was said of all of a table, a row or a column holds for its cells that are new, too."""
        for part in self._placed.values():
            for result in self._results:
                rule = self.rules.get(result.id)
                if TablePlace(**part["place"]).holds(result.record.evidence) and part not in parts_of(rule):
                    self.rules[result.id] = with_part(rule, part, result.record)

    def _successor(self, identity: str, rule: Rule) -> Result | None:
        was = Record.model_validate(rule["anchor"]["record"])
        scores = dict.fromkeys((was.score, Decimal(rule.get("set", {}).get("score", was.score))))
        free = [result for score in scores for result in self._by_score[score] if result.id not in self.rules]
        for is_it in self._tests(identity, was):
            found = list(filter(is_it, free))
            if len({result.record for result in found}) == 1:
                return found[0]
        return None

    def _tests(self, identity: str, was: Record) -> Iterator[Callable[[Result], bool]]:
        """Ways to know a result again, the surest first."""
        place = was.evidence or Evidence()
        yield lambda now: now.id == identity
        yield lambda now: _in_one_box(place, now.record.evidence)
        yield lambda now: None not in _cell(place) and _cell(place) == _cell(now.record.evidence)
        yield lambda now: _may_be_at(place, now.record.evidence) and self._is_on_its_board(was, now.record)
        yield (
            lambda now: (
                _may_be_at(place, now.record.evidence)
                and (_method(was) or None) == _method(now.record)
                and not any(
                    other.id != identity and is_same_result(other.record, now.record, self._names)
                    for other in self._earlier[now.record.score]
                )
            )
        )

    def _is_on_its_board(self, was: Record, now: Record) -> bool:
        trains = {record.train and self._names.train(record.train).id for record in (was, now)}
        return is_same_result(was, now, self._names) and len(trains) == 1


def _method(record: Record) -> str:
    return method_key(bare_method(record.method)) if record.method else ""


def _test(record: Record, names: Names) -> tuple[object, ...]:
    board = names.board(
        None, None, record.test, record.metric, written_conditions(record.conditions, record.method)
    )
    return board.test.id, board.metric.id, board.conditions


def _cell(evidence: Evidence | None) -> tuple[object, ...]:
    return (evidence.table, evidence.row, evidence.column) if evidence else ()


def _in_one_box(one: Evidence, other: Evidence | None) -> bool:
    if not (other and one.box and other.box and one.page == other.page):
        return False
    left, top, right, bottom = one.box
    return (
        other.box[0] <= (left + right) / 2 <= other.box[2]
        and other.box[1] <= (top + bottom) / 2 <= other.box[3]
    )


def _may_be_at(one: Evidence, other: Evidence | None) -> bool:
    """Unless both say in which cell they are printed: the surer ways have then found them to differ."""
    return not (other and ((one.box and other.box) or None not in (*_cell(one), *_cell(other))))
