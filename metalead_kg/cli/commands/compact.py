import click

from metalead_kg.cli.shared import graph, say


@click.command("compact")
def command() -> None:
    """Merge a folder store's files, so that analyses of a large store run faster.

    No answer changes. It is worth doing after an ingest of about a million results, and needs room for a second
    copy of the store while it runs.

    \b
    Example:
      metalead-kg compact
    """
    graph().compact()
    say("Compacted the store.")
