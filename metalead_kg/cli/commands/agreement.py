from typing import Any

import click

from metalead_kg.cli.shared import format_option, graph, names_option, show


@click.command("agreement")
@click.argument("first")
@click.argument("second", required=False)
@names_option("exact")
@format_option()
def command(first: str, second: str | None, format: str, **options: Any) -> None:
    """Give Cohen's kappa on experiment types.

    FIRST and SECOND are sources or files. With FIRST alone, its annotators are compared in each round, by the
    keys that the published METALEAD gold has: Experimental-type-ann1-round1 and the like.

    \b
    Example:
      metalead-kg agreement metalead
      metalead-kg agreement run.json gold.json
    """
    table = graph().agreement(first, second, **options)
    show(table, format, brief=table.columns)
