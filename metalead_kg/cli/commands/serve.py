from typing import Any

import click

from metalead_kg.api.serving import PORT, QUERY_MEBIBYTES, QUERY_SECONDS, TITLE
from metalead_kg.cli.shared import graph, say


@click.command("serve", context_settings={"show_default": True})
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", default=PORT, help="0 takes any free port."
)
@click.option("--host", default="127.0.0.1", help="The address to listen on. 0.0.0.0 lets other machines in.")
@click.option("--title", default=TITLE, help="The site's name.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 10**6, min_open=True),
    default=QUERY_SECONDS,
    help="The time limit of a query.",
)
@click.option(
    "--memory",
    metavar="MIB",
    type=click.IntRange(128, 2**30),
    default=QUERY_MEBIBYTES,
    help="The memory limit of a query.",
)
@click.option(
    "--workers",
    metavar="N",
    type=click.IntRange(1),
    help="Queries at once. [default: one a core, at least 4]",
)
@click.option(
    "--pdfs",
    metavar="DIR",
    multiple=True,
    help="A folder of the papers that were extracted, so that a result's page shows its table. Repeatable.",
)
@click.option(
    "--allow-origin",
    "allow_origins",
    metavar="URL",
    multiple=True,
    help="Let the pages of this site, or of '*', read the server. Repeatable.",
)
@click.option(
    "--allow-host",
    "allow_hosts",
    metavar="NAME",
    multiple=True,
    help="On 127.0.0.1, answer under this name too, as a proxy may need. Repeatable.",
)
def command(**options: Any) -> None:
    """Serve pages to browse, and a read-only SPARQL endpoint at /sparql.

    An ingest beside it shows up without a restart.

    \b
    Example:
      metalead-kg serve --port 8000
    """
    graph().serve(
        ready=lambda url: say(f"Serving {url} with SPARQL at {url}sparql (Ctrl+C stops)."), **options
    )
