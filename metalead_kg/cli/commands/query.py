import sys
from pathlib import Path
from typing import Any

import click

from metalead_kg.cli.outputs import output_option
from metalead_kg.cli.shared import format_option, graph, key_values, say, show, source_option
from metalead_kg.query.queries import ANSWER_FORMATS, MAX_QUERY_BYTES
from metalead_kg.show.files import PLOT
from metalead_kg.store.base import Limits


@click.command("query")
@click.argument("query", metavar="NAME|FILE|TEXT|-")
@click.option(
    "-p",
    "--param",
    "parameters",
    metavar="KEY=VALUE",
    multiple=True,
    callback=key_values,
    help="A parameter (repeatable).",
)
@click.option(
    "--show", "show_text", is_flag=True, help="Print the SPARQL, with its description, instead of running it."
)
@output_option(
    "--plot", suffixes=PLOT, help="Also draw the answer, if the query has a plot (.png, .svg or .pdf)."
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 10**6, min_open=True),
    default=Limits.seconds,
    show_default=True,
    help="The time limit of your own query.",
)
@click.option("--allow-service", is_flag=True, help="Let SERVICE clauses reach other endpoints.")
@source_option
@click.option(
    "--names",
    type=click.Choice(["canonical", "exact"], case_sensitive=False),
    help="Fold spellings, or not. [default: canonical; exact to score a run, as in `evaluate`]",
)
@format_option(ANSWER_FORMATS)
def command(
    query: str, parameters: dict[str, str], show_text: bool, plot: Path | None, format: str, **options: Any
) -> None:
    """Run a query of the catalogue, or your own SPARQL.

    The prefixes mlkg, rdf, rdfs, xsd, owl, skos, prov, schema and a few more are declared.

    \b
    Example:
      metalead-kg query cross-domain -p task=summarization
      metalead-kg query 'SELECT (COUNT(*) AS ?n) { ?result a mlkg:Result }'
    """
    if query == "-":
        query = _from_standard_input()
    if show_text:
        click.echo(graph().query_text(query, parameters, names=options["names"]).rstrip())
        return
    answer = graph().query(query, parameters, **options)
    if plot:
        answer.plot(plot)
    show(answer, format)
    if not answer and format == "table" and not answer.notes:
        say("No rows.")


def _from_standard_input() -> str:
    from metalead_kg.read.files import decode

    if len(content := sys.stdin.buffer.read(MAX_QUERY_BYTES + 1)) > MAX_QUERY_BYTES:
        raise click.ClickException(f"The query is longer than the limit of {MAX_QUERY_BYTES // 2**20} MiB.")
    return decode(content)
