"""The triples of one source's named graph."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache

from metalead_kg.graph import terms
from metalead_kg.graph.catalogue import Source
from metalead_kg.graph.record_file import RecordFile
from metalead_kg.graph.results import Result, results_by_paper
from metalead_kg.graph.summary import NO_PAPER, TYPE_LETTERS, BoardTally, Summary
from metalead_kg.graph.terms import WrittenNames, decimal, iri, optional_text, statement, text
from metalead_kg.model.records import Evidence, PaperRef
from metalead_kg.model.text import digest, plain
from metalead_kg.model.things import Board
from metalead_kg.names.folding import Names
from metalead_kg.names.papers import Clues, clues_of
from metalead_kg.names.rules import Rules
from metalead_kg.namespaces import BASE, TYPE_TERMS

_TYPE_PAIRS = {kind: f" ; mlkg:experimentType mlkg:{term}" for kind, term in TYPE_TERMS.items()}


def mention_clues(records: RecordFile) -> list[Clues]:
    return [clues_of(vars(mention)) for mention in records.mentions]


class SourceGraph:
    """Writes the graph as Turtle statements; once they are all written, `summary` is complete."""

    def __init__(
        self, source: Source, records: RecordFile, paper_ids: Sequence[str], names: Names, rules: Rules
    ) -> None:
        self._source = source
        self._records = records
        self._names = names
        self._corrections = rules.corrections.get(source.name, {})
        self._path = terms.source_path(source.name)
        self._iri = iri(self._path)
        self._paper_ids = paper_ids
        self._mention_counts = Counter(paper_ids)
        self._settings: dict[WrittenNames, tuple[int, Board, str]] = {}
        self._uses: Counter[int] = Counter()
        self._method_path = cache(terms.method_path)
        self.summary = Summary()

    def statements(self) -> Iterator[str]:
        yield from self._about_source()
        pairs = zip(self._records.mentions, self._paper_ids, strict=True)
        yield from sorted(self._mention(mention, paper_id) for mention, paper_id in pairs)
        by_paper = results_by_paper(
            self._source.name, self._records, self._paper_ids, self._names, self._corrections
        )
        for paper_id, results in by_paper:
            yield from self._paper_results(paper_id, results)
        yield from self._set_aside()
        self.summary.note_things(
            (names, board, self._uses[index]) for names, (index, board, _) in self._settings.items()
        )

    def _about_source(self) -> Iterator[str]:
        source = self._source
        runs = {iri(f"{self._path}#run-{digest(json.dumps(run), 8)}"): run for run in source.runs}
        yield statement(
            self._iri,
            [
                ("a", "mlkg:Source"),
                ("rdfs:label", text(source.name)),
                ("mlkg:checksum", text(source.checksum)),
                ("mlkg:licence", optional_text(source.licence)),
                ("mlkg:credit", optional_text(source.credit)),
                *(("prov:wasGeneratedBy", run) for run in runs),
            ],
        )
        for subject, run in runs.items():
            details = (
                (f"mlkg:{key}", text(v if isinstance(v, str) else json.dumps(v))) for key, v in run.items()
            )
            yield statement(subject, [("a", "mlkg:Run"), *details])

    def _mention_iri(self, mention: PaperRef) -> str:
        return iri(f"{self._path}#paper-{digest(mention.to_json(), 12)}")

    def _mention(self, mention: PaperRef, paper_id: str) -> str:
        return statement(
            self._mention_iri(mention),
            [
                ("a", "mlkg:PaperMention"),
                ("mlkg:partOfSource", self._iri),
                ("mlkg:mentionOf", iri(f"paper/{paper_id}")),
                ("mlkg:asWritten", text(mention.to_json())),
            ],
        )

    def _setting(self, names: WrittenNames, board: Board) -> tuple[int, Board, str]:
        """The setting's number, and the pairs that all of its results share."""
        pairs = (
            f"mlkg:task {iri(f'task/{board.task.id}')} ; mlkg:testedOn {iri(f'dataset/{board.test.id}')} ; "
            f"mlkg:metric {iri(f'metric/{board.metric.id}')} ; mlkg:source {self._iri} ; "
            f"mlkg:onLeaderboard {iri(terms.board_path(board.key))} ; mlkg:setting {iri(terms.setting_path(names))}"
        )
        if board.train:
            pairs += f" ; mlkg:trainedOn {iri(f'dataset/{board.train.id}')}"
        self._settings[names] = setting = (len(self._settings), board, pairs)
        self.summary.settings.append(names)
        self.summary.boards.append(board.key)
        return setting

    def _paper_results(self, paper_id: str, results: list[Result]) -> Iterator[str]:
        by_setting: dict[WrittenNames, list[Result]] = defaultdict(list)
        for result in results:
            if result.excluded:
                yield self._excluded(result)
            else:
                record = result.record
                by_setting[record.task, record.train, record.test, record.metric].append(result)
        paper = "" if paper_id.startswith(NO_PAPER) else f" ; mlkg:reportedIn {iri(f'paper/{paper_id}')}"
        occurrences: dict[str, int] = {}

        def claim(key: str) -> str:
            occurrences[key] = occurrence = occurrences.get(key, 0) + 1
            return f"{key}#{occurrence}"

        for names, members in by_setting.items():
            index, board, shared = self._settings.get(names) or self._setting(names, members[0].board)
            canonical_cell = digest(f"{paper_id}|{board.key}", 16)
            written_cell = digest(f"{paper_id}{json.dumps(names)}", 16)
            values = []
            for result in members:
                record = result.record
                written, letter = plain(record.score), TYPE_LETTERS[record.experiment_type]
                score = plain(result.score) if result.converted else written
                values.append(letter + written)
                yield (
                    f"<{BASE}result/{result.id}> a mlkg:Result{paper} ; {shared} ; "
                    f'mlkg:score "{score}"^^xsd:decimal ; mlkg:writtenScore "{written}"^^xsd:decimal ; '
                    f"mlkg:printedScore {text(record.printed)} ; "
                    f'mlkg:claimKey "{claim(f"{canonical_cell}:{score}:{letter}")}" ; '
                    f'mlkg:writtenClaimKey "{claim(f"{written_cell}:{written}:{letter}")}"'
                    f"{_TYPE_PAIRS.get(record.experiment_type or '', '')}{self._particulars(result, paper_id)} .\n"
                )
                if record.evidence:
                    yield _evidence(result.id, record.evidence)
            self._uses[index] += len(members)
            self.summary.cells.append(BoardTally(paper_id, index, members[0].converted, " ".join(values)))

    def _particulars(self, result: Result, paper_id: str) -> str:
        """The pairs that only some results have."""
        record = result.record
        pairs = ""
        if record.method:
            self.summary.methods.add(record.method)
            pairs += f" ; mlkg:method {iri(self._method_path(record.method))}"
        if result.converted:
            pairs += " ; mlkg:scaleConverted true"
        if record.uncertainty is not None:
            pairs += f" ; mlkg:uncertainty {decimal(record.uncertainty * (100 if result.converted else 1))}"
        if record.notes:
            pairs += f" ; mlkg:notes {text(record.notes)}"
        if record.confidence is not None:
            pairs += f" ; mlkg:confidence {decimal(Decimal(repr(record.confidence)))}"
        if record.evidence:
            pairs += f" ; mlkg:evidence {iri(f'result/{result.id}#evidence')}"
        for url in record.code_links:
            pairs += f" ; mlkg:codeLink {terms.link(url)}"
        if record.other_fields:
            pairs += f" ; mlkg:otherFields {text(json.dumps(record.other_fields))}"
        if self._mention_counts.get(paper_id, 0) > 1:
            pairs += f" ; mlkg:underMention {self._mention_iri(self._records.mentions[result.mention])}"
        if result.correction and result.original:
            pairs += f" ; mlkg:correctionReason {text(result.correction['reason'])}"
            pairs += f" ; mlkg:asWritten {text(result.original.to_json())}"
        return pairs

    def _excluded(self, result: Result) -> str:
        assert result.correction and result.original
        mention = self._records.paper(result.mention)
        return statement(
            iri(f"result/{result.id}"),
            [
                ("a", "mlkg:ExcludedResult"),
                ("mlkg:partOfSource", self._iri),
                ("mlkg:underMention", self._mention_iri(mention) if mention else None),
                ("mlkg:correctionReason", text(result.correction["reason"])),
                ("mlkg:asWritten", text(result.original.to_json())),
            ],
        )

    def _set_aside(self) -> Iterator[str]:
        occurrences: Counter[str] = Counter()
        statements = []
        for item in self._records.set_aside():
            mention, raw = self._mention_iri(item.paper) if item.paper else None, json.dumps(item.raw)
            occurrences[content := f"{mention}{raw}"] += 1
            pairs = [
                ("a", "mlkg:SetAsideRecord"),
                ("mlkg:partOfSource", self._iri),
                ("mlkg:underMention", mention),
                ("mlkg:place", text(item.place)),
                ("mlkg:reason", text(item.reason)),
                ("mlkg:asWritten", text(raw)),
            ]
            statements.append(
                statement(iri(f"{self._path}#aside-{digest(f'{content}{occurrences[content]}', 12)}"), pairs)
            )
        return iter(sorted(statements))


def _evidence(result_id: str, evidence: Evidence) -> str:
    def position(value: int | str | None) -> str | None:
        return None if value is None else text(value) if isinstance(value, str) else str(value)

    return statement(
        iri(f"result/{result_id}#evidence"),
        [
            ("a", "mlkg:Evidence"),
            *(
                (f"mlkg:{key}", position(getattr(evidence, key)))
                for key in ("page", "table", "row", "column")
            ),
            ("mlkg:box", evidence.box and text(" ".join(map(repr, evidence.box)))),
            ("mlkg:otherFields", text(json.dumps(evidence.model_extra)) if evidence.model_extra else None),
        ],
    )
