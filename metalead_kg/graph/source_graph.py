"""The triples of one source's named graph."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache

from metalead_kg.graph import scales, terms
from metalead_kg.graph.catalogue import Source
from metalead_kg.graph.record_file import RecordFile
from metalead_kg.graph.results import NO_PAPER, Result
from metalead_kg.graph.terms import WrittenNames, decimal, iri, optional_text, statement, text
from metalead_kg.model.records import Evidence, PaperRef
from metalead_kg.model.text import digest, plain
from metalead_kg.names.folding import Names
from metalead_kg.names.papers import Clues, clues_of
from metalead_kg.namespaces import BASE, TYPE_TERMS

_TYPE_PAIRS = {kind: f" ; mlkg:experimentType mlkg:{term}" for kind, term in TYPE_TERMS.items()}


def mention_clues(records: RecordFile) -> list[Clues]:
    return [clues_of(vars(mention)) for mention in records.mentions]


def result_paths(result_id: str) -> tuple[str, str]:
    """The subjects that say anything of a result."""
    return f"result/{result_id}", f"result/{result_id}#evidence"


class SourceGraph:
    """Writes the graph as Turtle statements."""

    def __init__(self, source: Source, records: RecordFile, paper_ids: Sequence[str], names: Names) -> None:
        self._source = source
        self._records = records
        self._names = names
        self._path = terms.source_path(source.name)
        self._iri = iri(self._path)
        self._paper_ids = paper_ids
        self._mention_counts = Counter(paper_ids)
        self._shared_pairs = cache(self._pairs_of_setting)

    def statements(self, by_paper: Iterable[tuple[str, Iterable[Result]]]) -> Iterator[str]:
        """The source itself, with these of its results."""
        yield from self._about_source()
        yield from (said for _, said in sorted(self.mentions(self._mention_counts)))
        yield from self.results(by_paper)
        yield from self._set_aside()

    def mentions(self, papers: Collection[str]) -> Iterator[tuple[str, str]]:
        """The path of each mention of these papers, and what is said of it."""
        for mention, paper_id in zip(self._records.mentions, self._paper_ids, strict=True):
            if paper_id in papers:
                yield self._mention_path(mention), self._mention(mention, paper_id)

    def results(self, by_paper: Iterable[tuple[str, Iterable[Result]]]) -> Iterator[str]:
        for paper_id, results in by_paper:
            paper = "" if paper_id == NO_PAPER else f" ; mlkg:reportedIn {iri(f'paper/{paper_id}')}"
            for result in results:
                if result.excluded:
                    yield self._excluded(result)
                    continue
                record = result.record
                yield (
                    f"<{BASE}result/{result.id}> a mlkg:Result{paper} ; {self._place(result)} ; "
                    f"mlkg:printedScore {text(record.printed)}"
                    f"{_TYPE_PAIRS.get(record.experiment_type or '', '')}{self._particulars(result, paper_id)} .\n"
                )
                if record.evidence:
                    yield _evidence(result.id, record.evidence)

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

    def _mention_path(self, mention: PaperRef) -> str:
        return f"{self._path}#paper-{digest(mention.to_json(), 12)}"

    def _mention_iri(self, mention: PaperRef) -> str:
        return iri(self._mention_path(mention))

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

    def _pairs_of_setting(self, names: WrittenNames) -> tuple[str, str, str]:
        """The pairs that all results of a setting share, and the IRIs of its leaderboard and of itself."""
        board = self._names.board(*names)
        pairs = (
            ("task", board.task and f"task/{board.task.id}"),
            ("trainedOn", board.train and f"dataset/{board.train.id}"),
            ("testedOn", f"dataset/{board.test.id}"),
            ("metric", f"metric/{board.metric.id}"),
            ("source", self._path),
        )
        shared = " ; ".join(f"mlkg:{term} {iri(path)}" for term, path in pairs if path)
        return shared, iri(terms.board_path(board.key)), iri(terms.setting_path(names))

    def _place(self, result: Result) -> str:
        """A result in doubt has none of the terms by which results are ranked and counted."""
        shared, board, setting = self._shared_pairs(result.names)
        written = f'"{plain(result.record.score)}"^^xsd:decimal'
        if result.doubt:
            return (
                f"{shared} ; mlkg:writtenScore {written} ; mlkg:withheldFrom {board} ; "
                f"mlkg:writtenWithheldFrom {setting} ; mlkg:doubt {text(result.doubt)} ; "
                f"mlkg:remedy {text(result.remedy)}{' ; mlkg:scaleInDoubt true' * (result.doubt == scales.DOUBT)}"
            )
        return (
            f"{shared} ; mlkg:onLeaderboard {board} ; mlkg:setting {setting} ; mlkg:writtenScore {written} ; "
            f"mlkg:score {decimal(result.score) if result.converted else written} ; "
            f'mlkg:claimKey "{result.claim}" ; mlkg:writtenClaimKey "{result.written_claim}"'
        )

    def _particulars(self, result: Result, paper_id: str) -> str:
        """The pairs that only some results have."""
        record = result.record
        pairs = ""
        if record.method and result.method:
            pairs += (
                f" ; mlkg:method <{BASE}method/{result.method.id}> ; mlkg:methodName {text(record.method)}"
            )
        if record.scale:
            pairs += f' ; mlkg:statedScale "{record.scale}"'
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
        if result.correction:
            pairs += f" ; mlkg:correctionReason {text(result.correction['reason'])}"
        if result.stored and not _reads_back(result):
            pairs += f" ; mlkg:asWritten {text(result.stored.to_json())}"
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


def _reads_back(result: Result) -> bool:
    """Whether its terms, and its setting's, give the record as the source has it."""
    record = result.record
    return (
        record is result.stored
        and not result.doubt
        and len(result.names.conditions) == len(record.conditions)
    )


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
