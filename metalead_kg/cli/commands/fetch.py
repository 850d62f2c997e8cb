from typing import Any

import click

from metalead_kg.cli.commands.ingest import tell
from metalead_kg.cli.shared import graph, say


@click.command("fetch")
@click.argument("dataset", metavar="metalead")
@click.option("--url", help="Download from this address instead.")
@click.option("--name", help="The source's name. [default: metalead]")
@click.option("--replace", is_flag=True, help="Replace a source of that name.")
def command(dataset: str, **options: Any) -> None:
    """Download the published METALEAD gold and ingest it.

    Its licence, CC BY-NC 4.0, allows no commercial use.

    \b
    Example:
      metalead-kg fetch metalead
    """
    from metalead_kg.read.download import published

    known = published(dataset)
    say(f"{known.credit}. Licence: {known.licence}.")
    tell(graph().fetch(dataset, **options))
