import sys
from pathlib import Path
from typing import Any

import click

from metalead_kg._export import WRITERS
from metalead_kg.cli.shared import graph, source_option


@click.command("export")
@click.option(
    "--format",
    "-f",
    type=click.Choice(list(WRITERS), case_sensitive=False),
    help="[default: by the file's suffix, else turtle]",
)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="[default: standard output]",
)
@click.option("--base-iri", metavar="URL", help="Mint resources under this address.")
@source_option
def command(output: Path | None, **options: Any) -> None:
    """Write the graph as RDF, or its records as they were ingested.

    \b
    Example:
      metalead-kg export --format turtle -o results.ttl
    """
    graph().export(output if output and str(output) != "-" else sys.stdout.buffer, **options)
