import sys

import click

from metalead_kg.cli.shared import graph, reading_options, say, show
from metalead_kg.model.text import counted


@click.command("validate")
@reading_options
def command(sources: tuple[str, ...], names: str, format: str) -> None:
    """Check the graph against the SHACL shapes; exit 1 if it doesn't conform.

    \b
    Example:
      metalead-kg validate --source my-run
    """
    violations = graph().validate(sources=sources)
    if violations or format != "table":
        show(violations, format)
    if violations:
        say(f"The graph has {counted(len(violations), 'violation')} of the shapes.")
        sys.exit(1)
    say("The graph conforms to the shapes.")
