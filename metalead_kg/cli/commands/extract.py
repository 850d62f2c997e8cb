"""`metalead-kg extract`: from PDFs to a run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from metalead_kg.cli.models import (
    FILE,
    is_any_given,
    is_only_asking,
    model_from,
    model_options,
    report_usage,
    writable,
)
from metalead_kg.extraction.llm.client.options import WAITING
from metalead_kg.model.text import counted, tidy

if TYPE_CHECKING:
    from metalead_kg.extraction.outcome import Outcome
    from metalead_kg.extraction.run import Progress, Run

_DONE_IN_PART = 3


@click.command("extract")
@click.argument("pdfs", nargs=-1, required=True, metavar="PDF...", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=FILE, callback=writable, help="Write the run here, not to stdout.")
@click.option(
    "--engine",
    type=click.Choice(["tables", "hybrid", "llm", "retrieval"]),
    default="tables",
    show_default=True,
    help="What reads the results.",
)
@click.option(
    "--vocabulary",
    type=FILE,
    help='Use only these names: {"tasks": […], "datasets": […], "metrics": […]}, or a file of results.',
)
@click.option("--appendix", is_flag=True, help="Read the appendix too.")
@click.option(
    "--review",
    type=FILE,
    callback=writable,
    help="Write an HTML page of each table with its cells marked.",
)
@click.option(
    "--explain", is_flag=True, help="Print what was made of each number and why, instead of the run."
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    help="How many PDFs to read at once.  [default: one for each core]",
)
@model_options
@click.option(
    "--passage-tokens",
    type=click.IntRange(min=0),
    metavar="N",
    help="How much text goes with the tables.  [default: hybrid 5000, retrieval 1200]",
)
def command(
    pdfs: tuple[Path, ...],
    output: Path | None,
    engine: str,
    vocabulary: Path | None,
    appendix: bool,
    review: Path | None,
    explain: bool,
    jobs: int | None,
    **of_model: Any,
) -> None:
    """Read every result from papers, or folders of papers.

    The default engine reads the tables themselves, with no key and no network. A PDF that can't be read is
    named, the others go on, and the exit code is 3.

    The others ask a --model. `hybrid` has it label the tables' rows and columns, so it can't invent a number.
    `llm` sends the whole text, as the METALEAD paper does. `retrieval` sends a few tables at a time, for small
    contexts. The key is read from OPENAI_API_KEY, or AZURE_OPENAI_API_KEY.

    \b
    Examples:
      metalead-kg extract paper.pdf -o run.json --review review.html
      metalead-kg extract papers/ --vocabulary gold.json -o run.json
      metalead-kg extract papers/ --engine hybrid --dry-run
      metalead-kg extract papers/ --engine hybrid --model gpt-4.1 -o run.json
    """
    from metalead_kg.api.extraction import extract

    if engine == "tables" and is_any_given(of_model):
        raise click.UsageError("The engine `tables` asks no model. Add --engine hybrid, llm or retrieval.")
    model = None if engine == "tables" else model_from(of_model)
    with _progress_bar() as progress:
        run = extract(
            pdfs,
            engine=engine,
            vocabulary=vocabulary,
            model=model,
            appendix=appendix,
            jobs=jobs or os.cpu_count() or 1,
            progress=progress,
        )
    for outcome in run.papers:
        if problem := _problem(outcome):
            click.echo(tidy(problem), err=True)
    report_usage(run.usage, model)
    if is_only_asking(model, run.usage):
        raise click.exceptions.Exit(_DONE_IN_PART * any(each.failure != WAITING for each in run.failures))
    if len(run.failures) < len(run.papers):
        if output and str(output) != "-":
            run.write(output)
        elif not explain:
            click.echo(run.to_json(), nl=False)
        if explain:
            click.echo(run.explain(), nl=False)
        if review:
            run.write_review(review)
    click.echo(_summary(run, is_shown=bool(review or explain)), err=True)
    if run.failures:
        raise click.exceptions.Exit(_DONE_IN_PART)


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    columns = (*Bar.get_default_columns()[:2], MofNCompleteColumn(), Bar.get_default_columns()[-1])
    with Bar(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading papers", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _problem(outcome: "Outcome") -> str | None:
    name = outcome.paper.key
    if outcome.failure == WAITING:
        return None
    if outcome.failure:
        return outcome.failure if name in outcome.failure else f"{name}: {outcome.failure}"
    if outcome.records:
        return None
    if outcome.unplaced:
        return f"{name}: no results; {outcome.unplaced[0].reason}."
    if outcome.run.get("requests") and not outcome.ignored:
        return f"{name}: no results; the model found none."
    cause = "its tables hold none" if outcome.ignored else "no table of scores was found"
    return f"{name}: no results; {cause}."


def _summary(run: "Run", *, is_shown: bool) -> str:
    finished = len(run.papers) - len(run.failures)
    if not finished:
        return "No paper was finished, so nothing was written."
    summary = f"{counted(len(run.records), 'result')} from {counted(finished, 'paper')}"
    if run.failures:
        summary += f"; {counted(len(run.failures), 'paper')} failed"
    if unplaced := sum(len(outcome.unplaced) for outcome in run.papers):
        summary += f"; {counted(unplaced, 'number')} not placed"
        summary += "" if is_shown else " (see --review or --explain)"
    if missing := sum(outcome.run.get("scores_not_found", 0) for outcome in run.papers):
        summary += f"; {counted(missing, 'score')} not found in the PDF, and marked so"
    return f"{summary}."
