from collections import Counter
from typing import Any

import click

from metalead_kg.cli.shared import graph, reading_options, say, show
from metalead_kg.curate.audit.checks import CHECKS
from metalead_kg.model.text import counted


@click.command("audit")
@click.option(
    "--check",
    "checks",
    metavar="NAME",
    type=click.Choice(list(CHECKS), case_sensitive=False),
    multiple=True,
    help=f"Only this check (repeatable): {', '.join(CHECKS)}.",
)
@click.option(
    "--entries", is_flag=True, help="Print what settles each finding, as a file of corrections to prune."
)
@reading_options
def command(checks: tuple[str, ...], entries: bool, format: str, **options: Any) -> None:
    """List what would corrupt a leaderboard, each with its reason and a remedy.

    It changes nothing, and exits with 0 whatever it finds. `names` and `corrections` are the remedies.

    \b
    Example:
      metalead-kg audit
      metalead-kg audit --check baseline-on-top --entries > corrections.yaml
    """
    findings = graph().audit(checks, **options)
    if entries:
        click.echo(findings.entries(), nl=False)
    else:
        show(findings, format, brief=None if format == "table" else ("check", "subject", "reason", "remedy"))
    counts = ", ".join(f"{n:,} {check}" for check, n in Counter(row["check"] for row in findings).items())
    say(f"{counted(len(findings), 'finding')}: {counts}." if findings else "Nothing suspect was found.")
