import pkgutil
from importlib import import_module

import click

from metalead_kg.cli import publishing


@click.group(
    "publish",
    commands=[
        import_module(f"{publishing.__name__}.{module.name}").command
        for module in pkgutil.iter_modules(publishing.__path__)
    ],
)
def command() -> None:
    """Publish the graph.

    \b
    Example:
      metalead-kg publish site public --base-iri https://example.org/kg/
    """
