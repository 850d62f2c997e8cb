import click

from metalead_kg.cli.shared import graph, say


@click.command("remove")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def command(names: tuple[str, ...]) -> None:
    """Remove sources, and all that was computed from them.

    \b
    Example:
      metalead-kg remove my-run
    """
    graph().remove(*names)
    for name in names:
        say(f"Removed the source '{name}'.")
