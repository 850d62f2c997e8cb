import click

from metalead_kg.cli.shared import graph, reading_options, show


@click.command("queries")
@reading_options
def command(format: str, **_: object) -> None:
    """List the query catalogue. Optional parameters are in brackets.

    \b
    Example:
      metalead-kg queries
      metalead-kg query cross-domain --show
    """
    show(graph().queries(), format, brief=("name", "summary", "parameters"))
