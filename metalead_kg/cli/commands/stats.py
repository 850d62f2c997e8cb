import json
from typing import Any

import click

from metalead_kg.cli.shared import graph, reading_options, show
from metalead_kg.show.table import Table


@click.command("stats")
@reading_options
def command(format: str, **scope: Any) -> None:
    """Count papers, results, names and leaderboards.

    \b
    Example:
      metalead-kg stats --names exact --format json
    """
    stats = graph().stats(**scope)
    if format == "json":
        click.echo(json.dumps(stats, indent=1))
        return
    types = {f"{kind}_results": count for kind, count in stats.pop("experiment_types").items()}
    counts = (stats | types).items()
    rows = (
        {"what": what if format == "csv" else what.replace("_", " "), "count": count}
        for what, count in counts
    )
    show(Table(("what", "count"), rows), format)
