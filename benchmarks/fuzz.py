"""Gives damaged input to each parser that the project wrote.

    python -m benchmarks.fuzz [--cases 1000] [--seed 0] [TARGET]...

A case must be read rightly, or refused with a short message. A crash, a hang or a wrong result fails the run.
"""

import argparse
import csv
import gzip
import io
import json
import re
import signal
import tempfile
import traceback
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import pyoxigraph as ox
import yaml
from openpyxl import Workbook

from benchmarks import fuzz_samples as samples
from benchmarks import mutation
from metalead_kg import KnowledgeGraph, MetaleadError
from metalead_kg.graph.ingest import IngestOptions, stage_file
from metalead_kg.model.text import tidy
from metalead_kg.names.folding import Names
from metalead_kg.names.papers import clues_of, resolve
from metalead_kg.names.search import word_options
from metalead_kg.query.catalogue import Query
from metalead_kg.query.queries import bound_text
from metalead_kg.query.view import open_view
from metalead_kg.read.fields import MAX_NAME_LENGTH
from metalead_kg.read.json_stream import JsonStream
from metalead_kg.read.scores import parse_score
from metalead_kg.store import open_store
from metalead_kg.store.guard import check_query
from metalead_kg.store.outline import with_dataset
from metalead_kg.store.remote import virtuoso
from metalead_kg.store.worker import checked_outline

HANG_CPU_SECONDS = 5
FINE = ("read", "refused")
_FILES_A_STORE = 50
_LONGEST_MESSAGE = 1000


class Hang(BaseException):
    """No reader's `except Exception` catches it."""


class Case:
    """Each public method is a target: it makes one input, and checks what its parser does with it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.chance = Random()
        self.number = 0
        self.input: object = None
        self.read_files: list[Path] = []

    def scores(self) -> None:
        """A decorated number keeps its value, and a damaged one never gains digits."""
        chance = self.chance
        number = Decimal(chance.randrange(-(10**5), 10**6)).scaleb(-chance.randrange(7))
        self.input = chance.choice(samples.SCORE_FORMS).format(
            f"{number:f}".replace("-", chance.choice("-−"))
        )
        with _must_be_read():
            assert parse_score(self.input).value == number
        self.input = printed = mutation.text(self.input, chance)
        value = parse_score(printed).value
        digits = "".join(map(str, value.as_tuple().digits)).strip("0")
        assert digits[:-1] in re.sub(
            "[^0-9]", "", unicodedata.normalize("NFKC", printed)
        )  # the last may be rounded

    def names(self) -> None:
        """Any name folds to ids that fit in an IRI, whatever its case."""
        sample = self.chance.choice([row[key] for row in samples.ROWS for key in row if key != "score"])
        self.input = name = tidy(mutation.text(sample, self.chance))[:MAX_NAME_LENGTH].strip() or "x"
        names = Names()
        board = names.board(name, name, name, name)
        [paper] = resolve([clues_of({"key": name})])
        for thing in filter(None, (*board[:4], names.method(name), paper)):
            assert thing.id and ox.NamedNode(f"x:{thing.id}")
        if name.isascii() and name.upper() != name:
            assert names.board(*[name.upper()] * 4).key == board.key
        word_options(name, names)

    def json_syntax(self) -> None:
        """What the standard library reads, the streaming reader reads the same, or refuses for a stated reason."""
        self.input = content = mutation.text(json.dumps(samples.ROWS), self.chance)
        stream = JsonStream(io.StringIO(content))
        found = [stream.value() for _ in stream.elements()]
        with suppress(ValueError, RecursionError):
            numbers = dict.fromkeys(("parse_int", "parse_float", "parse_constant"), str)
            expected = json.loads(content, **numbers, object_pairs_hook=_without_repeats)
            assert json.dumps(found) == json.dumps(expected)

    def json(self) -> None:
        self._read("json", self._damaged_json(self.chance.choice([samples.PAPERS, samples.ROWS])))

    def json_lines(self) -> None:
        self._read("jsonl", f"{json.dumps(samples.ROWS[0])}\n{self._damaged_json(samples.ROWS[1])}\n")

    def papers_with_code(self) -> None:
        self._read("json", self._damaged_json(samples.PAPERS_WITH_CODE))

    def scilead(self) -> None:
        self._read("json", self._damaged_json(samples.SCILEAD))

    def lm_eval(self) -> None:
        self._read("json", self._damaged_json(samples.LM_EVAL))

    def mteb(self) -> None:
        self._read("json", self._damaged_json(samples.MTEB))

    def inspect(self) -> None:
        self._read("json", self._damaged_json(samples.INSPECT))

    def every_eval_ever(self) -> None:
        self._read("json", self._damaged_json(samples.EVERY_EVAL_EVER))

    def helm_folder(self) -> None:
        files = {"run_spec.json": samples.HELM_SPEC, "stats.json": samples.HELM_STATS}
        damaged = self.chance.choice(list(files))
        (folder := self._folder / f"run-{self.number}").mkdir()
        for name, sample in files.items():
            self._file("json", self._damaged_json(sample) if name == damaged else json.dumps(sample)).rename(
                folder / name
            )
        self.input = (folder / damaged).read_bytes()
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            list(stage_file(folder, IngestOptions(), Path(scratch)))
        self.read_files.append(folder)

    def parquet(self) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        rows = [{"model_name": "A", "metrics": {"F1": "91.2"}}, {"model_name": "B", "metrics": {"EM": "80"}}]
        tasks = [{"task": "NER", "subtasks": [], "datasets": [{"dataset": "Toy", "sota": {"rows": rows}}]}]
        if is_whole := self.chance.random() < 0.5:
            with suppress(Exception):  # Arrow has no type for some damage
                tasks = pa.Table.from_pylist(mutation.data(tasks, self.chance)).to_pylist()
        with suppress(pa.ArrowException):
            pq.write_table(pa.Table.from_pylist(tasks), content := io.BytesIO())
        self._read(
            "parquet", content.getvalue() if is_whole else mutation.raw(content.getvalue(), self.chance)
        )

    def model_index(self) -> None:
        if self.chance.random() < 0.5:
            self._read("md", mutation.text(samples.MODEL_CARD, self.chance))
        else:
            index = next(yaml.safe_load_all(samples.MODEL_CARD))
            self._read("yaml", yaml.safe_dump(mutation.data(index, self.chance)))

    def csv(self) -> None:
        table = self.chance.choice([samples.LONG_TABLE, samples.WIDE_TABLE])
        csv.writer(content := io.StringIO(), delimiter=self.chance.choice(",;\t")).writerows(table)
        self._read("csv", mutation.text(content.getvalue(), self.chance))

    def markdown(self) -> None:
        self._read("md", mutation.text(samples.MARKDOWN, self.chance))

    def harness_table(self) -> None:
        self._read("md", mutation.text(samples.HARNESS_TABLE, self.chance))

    def latex(self) -> None:
        self._read("tex", mutation.text(samples.LATEX, self.chance))

    def ods(self) -> None:
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.writestr(
                "content.xml", mutation.text(samples.ODS_CONTENT, self.chance).encode(errors="replace")
            )
        self._read("ods", content.getvalue())

    def xlsx(self) -> None:
        damage = mutation.archive if self.chance.random() < 0.9 else mutation.raw
        self._read("xlsx", damage(self._workbook, self.chance))

    def rdf(self) -> None:
        suffix, export = self.chance.choice(self._exports)
        self._read(suffix, mutation.text(export, self.chance))

    def corrections(self) -> None:
        """A file that is applied matches no more results than the one it was made from."""
        content = mutation.text(samples.CORRECTIONS, self.chance)
        if self.chance.random() < 0.4:
            content = json.dumps(mutation.data(yaml.safe_load(samples.CORRECTIONS), self.chance))
        rows = self._graph.correct(
            self._file("yaml", content), dry_run=self.chance.random() < 0.9, replace=True
        )
        assert 0 < len(rows) <= 2

    def query_headers(self) -> None:
        header, select, body = samples.QUERY_WITH_HEADER.partition("SELECT")
        parts = [header, select + body]
        damaged = self.chance.random() < 0.3
        parts[damaged] = mutation.text(parts[damaged], self.chance)
        self.input = "".join(parts)
        with open_view(open_store(self._graph_folder)) as view:
            bound_text(view, Query("the query", self.input), {})

    def sparql_outline(self) -> None:
        """A query that is taken apart and put together again, for Virtuoso too, has the same answer."""
        damaged = mutation.text(self.chance.choice(samples.QUERIES), self.chance, samples.QUERY_PIECES, 2)
        self.input = query = f"PREFIX : <x:> PREFIX from: <x:>\n{damaged}"
        with_dataset(query, [ox.NamedNode("x:g")], [])
        check_query(query, allow_service=False)
        outline = checked_outline(query)
        expected = self._answer(query)
        assert self._answer(outline.whole) == expected
        assert self._answer(virtuoso.rewritten(outline).whole) == expected

    def _answer(self, query: str) -> object:
        answer = self._database.query(query)
        if isinstance(answer, ox.QueryBoolean):
            return bool(answer)
        return sorted(re.sub(r"_:\w+", "_:", " ".join(map(str, row))) for row in answer)

    def _damaged_json(self, sample: Any) -> str:
        if self.chance.random() < 0.3:
            return mutation.text(json.dumps(sample), self.chance)
        return json.dumps(mutation.data(sample, self.chance))

    def _file(self, suffix: str, content: str | bytes) -> Path:
        """Now and then in another encoding, packed, or with damaged bytes."""
        self.input = content
        if isinstance(content, str):
            content = content.encode(
                self.chance.choices(["utf-8", "utf-16", "cp1252"], [18, 1, 1])[0], "replace"
            )
            content = gzip.compress(content, mtime=0) if self.chance.random() < 0.05 else content
            content = (
                mutation.raw(content, self.chance) if content and self.chance.random() < 0.05 else content
            )
        path = self._folder / f"case-{self.number}.{suffix}"
        path.write_bytes(content)
        return path

    def _read(self, suffix: str, content: str | bytes) -> None:
        path = self._file(suffix, content)
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            staged = list(stage_file(path, IngestOptions(), Path(scratch)))
        if suffix not in dict(self._exports):
            self.read_files.append(path)
        elif self._as_exported(staged) != self._intact_export:  # else there is nothing new to store
            assert [one.source.checksum for one in staged] == [self._intact_export[0][0]], "other records"
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                KnowledgeGraph(scratch).ingest(path)

    @staticmethod
    def _as_exported(staged: Any) -> list[tuple[str, object]]:
        return [(one.source.checksum, one.rules) for one in staged]

    @cached_property
    def _intact_export(self) -> list[tuple[str, object]]:
        path = self._folder / "intact.ttl"
        path.write_text(dict(self._exports)["ttl"], encoding="utf-8")
        return self._as_exported(list(stage_file(path, IngestOptions(), self._folder)))

    @cached_property
    def _graph_folder(self) -> Path:
        (path := self._folder / "sample.json").write_text(json.dumps(samples.PAPERS))
        KnowledgeGraph(self._folder / "sample").ingest(path)
        return self._folder / "sample"

    @cached_property
    def _graph(self) -> KnowledgeGraph:
        return KnowledgeGraph(self._graph_folder)

    @cached_property
    def _exports(self) -> list[tuple[str, str]]:
        """Without the ontology, where most edits would land otherwise."""
        self._graph.correct(yaml.safe_load(samples.CORRECTIONS), replace=True)
        self._graph.set_alias("metric", "F1", "F")
        quads = ox.parse(self._graph.export(format="nquads"), ox.RdfFormat.N_QUADS)
        triples = sorted((q.triple for q in quads if "/ontology" not in q.subject.value), key=str)
        formats = (ox.RdfFormat.from_extension(suffix) for suffix in ("ttl", "nt", "rdf", "jsonld"))
        return [(one.file_extension, ox.serialize(triples, format=one).decode()) for one in formats]

    @cached_property
    def _workbook(self) -> bytes:
        book = Workbook()
        for sheet, table in ((book.active, samples.WIDE_TABLE), (book.create_sheet(), samples.LONG_TABLE)):
            for row in table:
                sheet.append(row)
        book.active.merge_cells("C2:C3")
        book.active["F2"].number_format = "0.0%"
        book.save(content := io.BytesIO())
        return content.getvalue()

    @cached_property
    def _database(self) -> ox.Store:
        database = ox.Store()
        database.load(samples.GRAPHS, ox.RdfFormat.TRIG)
        database.extend([ox.Quad(*quad.triple) for quad in database])
        return database


TARGETS = [name for name, member in vars(Case).items() if callable(member) and not name.startswith("_")]


def fuzz(target: str, cases: int, seed: int = 0) -> tuple[Counter[str], list[str]]:
    """How the cases ended, and a report of each that failed."""
    counts: Counter[str] = Counter()
    reports: list[str] = []

    def attempt(action: Callable[[], object], name: Callable[[], str], seconds: float) -> str:
        outcome, detail = _outcome(action, seconds)
        if outcome not in FINE:
            reports.append(f"{target}, {name()}: {outcome}\n{detail}")
        return outcome

    with tempfile.TemporaryDirectory(prefix="metalead-kg-fuzz-") as folder:
        case = Case(Path(folder))
        for case.number in range(cases):
            case.chance.seed(f"{seed} {target} {case.number}")
            name = lambda: f"case {case.number}, {_abridged(repr(case.input))}"  # noqa: E731
            counts[attempt(getattr(case, target), name, HANG_CPU_SECONDS)] += 1
        for start in range(0, len(case.read_files), _FILES_A_STORE):
            files = case.read_files[start : start + _FILES_A_STORE]
            if _outcome(lambda files=files: _round_trip(files), 10 * HANG_CPU_SECONDS)[0] == "read":
                continue
            for path in files:
                name = lambda path=path: f"{path.name}, {_abridged(repr(path.is_dir() or path.read_bytes()))}"  # noqa: E731
                counts["read"] -= 1
                counts[attempt(lambda path=path: _round_trip([path]), name, HANG_CPU_SECONDS)] += 1
    return +counts, reports


def _round_trip(files: list[Path]) -> None:
    """What was read can be stored and exported, and the export holds the same records: `ingest` checks that."""
    with tempfile.TemporaryDirectory(dir=files[0].parent) as folder, _must_be_read():
        graph, export = KnowledgeGraph(Path(folder, "store")), Path(folder, "export.nt")
        graph.ingest(files)
        graph.export(export)
        assert len(list(stage_file(export, IngestOptions(), Path(folder)))) == len(graph.sources())


def _outcome(action: Callable[[], object], seconds: float) -> tuple[str, str]:
    def hang(*_: object) -> None:
        raise Hang

    before = signal.signal(signal.SIGPROF, hang)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        action()
    except MetaleadError as error:
        is_short = len(str(error)) < _LONGEST_MESSAGE and str(error).count("\n") < 2
        return "refused" if is_short else "unclear", _abridged(str(error))
    except (Exception, Hang) as error:
        kind = {Hang: "hang", AssertionError: "wrong"}.get(type(error), "crash")
        return kind, _abridged(traceback.format_exc(limit=-3))
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
    return "read", ""


@contextmanager
def _must_be_read() -> Iterator[None]:
    try:
        yield
    except MetaleadError as error:
        raise AssertionError(error) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("the standard library would lose a value")
    return dict(pairs)


def _abridged(text: str) -> str:
    return re.sub(r"(.{1,40}?)\1{9,}", r"\1\1…", text)[:2000]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(TARGETS)}; by default all")
    parser.add_argument("--cases", type=int, default=1000, help="for each target")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if set(options.targets) - set(TARGETS):
        parser.error(f"the targets are {', '.join(TARGETS)}")
    failures = 0
    for target in options.targets or TARGETS:
        counts, reports = fuzz(target, options.cases, options.seed)
        failures += len(reports)
        summary = ", ".join(f"{count:,} {outcome}" for outcome, count in sorted(counts.items()))
        print(*reports, f"{target}: {summary}", sep="\n", flush=True)
    if failures:
        raise SystemExit(f"{failures:,} cases failed.")


if __name__ == "__main__":
    main()
