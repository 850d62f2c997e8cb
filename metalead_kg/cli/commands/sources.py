import click

from metalead_kg.cli.shared import graph, reading_options, say, show
from metalead_kg.model.text import counted

_BRIEF = ("name", "results", "papers", "set_aside", "format", "engine", "model", "licence")
_MOST_SET_ASIDE = 20


@click.command("sources")
@click.option("--set-aside", is_flag=True, help="List the records that could not be read instead.")
@reading_options
def command(set_aside: bool, sources: tuple[str, ...], names: str, format: str) -> None:
    """List the sources, and the records that were set aside.

    \b
    Example:
      metalead-kg sources --set-aside --format json
    """
    if set_aside:
        show(graph().set_aside(sources=sources), format, brief=("source", "place", "reason"))
        return
    table = graph().sources(sources=sources)
    show(table, format, brief=_BRIEF)
    if format == "table" and (count := sum(row["set_aside"] for row in table)):
        records = graph().set_aside(sources=sources)
        del records[_MOST_SET_ASIDE:]
        click.echo(f"\n{counted(count, 'record')} set aside:")
        show(records, format, brief=("source", "place", "reason"))
        if count > _MOST_SET_ASIDE:
            say("`sources --set-aside` lists them all.")
