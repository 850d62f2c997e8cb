"""The rules that every command follows."""

import csv
import io
import json
import shlex
import subprocess
import sys

import click
import pytest

from metalead_kg.cli import root
from tests.support import COMMAND, ROOT, row

READING = ["stats", "sources", "leaderboards", "leaderboard", "names", "queries", "query cross-domain"]


def commands(group=root.cli, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield pytest.param((*path, name), command, id=" ".join((*path, name)))
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


@pytest.mark.parametrize(("path", "command"), list(commands()))
def test_help_has_an_example_whose_options_exist(path, command):
    start = " ".join(("metalead-kg", *path))
    examples = [line for line in command.help.splitlines() if line.strip().startswith(start)]
    assert examples
    if not isinstance(command, click.Group):
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        words = {word for line in examples for word in shlex.split(line.split("|")[0].rstrip("\\"))}
        assert {word for word in words if word.startswith("--")} <= known


@pytest.mark.parametrize("command", READING)
def test_listings_come_in_every_format(cli, example_store, command):
    def output(format):
        return cli(*command.split(), "--format", format, store=example_store).stdout

    assert json.loads(output("json"))
    assert len({len(cells) for cells in csv.reader(io.StringIO(output("csv")))}) == 1
    assert ("| ---" in output("markdown"), r"\end{tabular}" in output("latex")) == (True, True)


@pytest.mark.parametrize("command", ["stats", "sources", "leaderboard", "export", "validate", "remove x"])
def test_only_ingest_creates_a_store(cli, tmp_path, command):
    done = cli(*command.split(), store=tmp_path / "none")
    assert (done.exit_code, done.stdout, (tmp_path / "none").exists()) == (1, "", False)
    assert "There is no store" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("ingest nowhere.json", 1, "nowhere.json: No such file"),
        ("leaderbord", 2, "Nearest: leaderboard"),
        ("leaderboard --top 0", 2, "--top"),
        ("stats --source exmaple", 1, "Nearest: example"),
        ("query cross-domain -p task", 2, "KEY=VALUE"),
        ("export -o no/such/folder.ttl", 1, "no/such"),
        ("export --base-iri nonsense", 2, "nonsense"),
    ],
)
def test_an_error_has_its_exit_code_and_names_its_cause(cli, example_store, arguments, code, cause):
    done = cli(*arguments.split(), store=example_store)
    assert (done.exit_code, done.stdout) == (code, "")
    assert cause in done.stderr.splitlines()[-1]


def test_a_folder_without_results_is_refused(cli, write, tmp_path):
    done = cli("ingest", write("notes.txt", "Nothing yet.").parent, store=tmp_path / ".store")
    assert (done.exit_code, done.stdout, (tmp_path / ".store").exists()) == (1, "", False)
    assert "no usable result" in done.stderr


def test_messages_go_to_stderr_and_set_aside_records_are_no_failure(cli, write):
    done = cli("ingest", write("run.json", [row(90), row("-")]))
    assert (done.exit_code, done.stdout) == (0, "")
    assert "row 2 (line 1): the score is missing" in done.stderr


def test_a_closed_pipe_is_quiet(example_store):
    command = [*COMMAND, "--store", example_store, "export", "--format", "ntriples"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_leaderboard_imports_no_slow_library(example_store):
    script = (
        "import sys; from metalead_kg.cli.root import cli;"
        "cli(sys.argv[1:], standalone_mode=False); print(*sys.modules, file=sys.stderr)"
    )
    command = [sys.executable, "-c", script, "--store", example_store, "leaderboard", "conll"]
    modules = set(
        subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr.split()
    )
    assert "pyoxigraph" in modules
    assert modules & {"pymupdf", "openai", "matplotlib", "pydantic", "starlette"} == set()
