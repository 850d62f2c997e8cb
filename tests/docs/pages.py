"""Works out the parts of the docs that the product writes. `make docs` runs this to bring them up to date."""

import contextlib
import re
import shlex
import tempfile
from functools import partial
from pathlib import Path

import click
from click.testing import CliRunner

from metalead_kg.cli import root
from tests.docs.catalogue import catalogue_page
from tests.support import ROOT

DOCS = ROOT / "docs"
_INTRODUCTION = """# Commands

This page is written from the commands' help by `make docs`.

Data goes to stdout and messages to stderr. Exit codes: 0 done; 1 failed, with nothing changed; 2 wrong usage;
3 done in part, and worth running again.
"""


def command_contexts(command=root.cli, name="metalead-kg", parent=None):
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    yield context
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from command_contexts(command.get_command(context, child), child, context)


def commands_page():
    sections = (
        f"\n## {context.command_path.removeprefix('metalead-kg ')}\n\n```text\n{context.get_help()}\n```\n"
        for context in command_contexts()
    )
    return _INTRODUCTION + "".join(sections)


def replayed_page(page):
    """A page, with what each of its commands prints now. A block under "Save this as `NAME`" is a file."""

    def replayed(block):
        if block["file"]:
            Path(block["file"]).write_text(block["content"], encoding="utf-8")
            return block[0]
        commands = re.findall(r"^\$ (metalead-kg .*)$", block["session"], re.MULTILINE)
        return "```console\n" + "".join(f"$ {command}\n{_output(command)}" for command in commands) + "```"

    blocks = r"Save this as `(?P<file>\S+)`[^`]*```\w+\n(?P<content>.*?)```|```console\n(?P<session>.*?)```"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("data").symlink_to(ROOT / "data")
        return re.sub(blocks, replayed, (DOCS / page).read_text(encoding="utf-8"), flags=re.DOTALL)


def _output(command):
    done = CliRunner(env={"METALEAD_KG_STORE": None, "COLUMNS": "100"}).invoke(
        root.cli, shlex.split(command)[1:]
    )
    assert done.exit_code == 0, done.output
    return done.output


PAGES = {
    "commands.md": commands_page,
    "queries.md": lambda: catalogue_page((DOCS / "queries.md").read_text(encoding="utf-8")),
    **{page: partial(replayed_page, page) for page in ("tutorial.md", "questions.md", "audit.md")},
}

if __name__ == "__main__":
    for page, text in PAGES.items():
        (DOCS / page).write_text(text(), encoding="utf-8")
