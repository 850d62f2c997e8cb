"""The option that chooses conditions."""

import click

condition_option = click.option(
    "--condition",
    "conditions",
    metavar="NAME=VALUE",
    multiple=True,
    help="Only under this condition, such as shots=5; shots=none for where it is not stated (repeatable).",
)
