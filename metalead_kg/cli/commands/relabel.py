from pathlib import Path

import click

from metalead_kg.cli.shared import format_option, graph, say, show, source_option
from metalead_kg.model.text import counted

_FILE = click.Path(path_type=Path, dir_okay=False, exists=True)


@click.command("relabel")
@click.argument("labels", type=_FILE)
@click.argument("pdfs", nargs=-1, required=True, metavar="PDF...", type=click.Path(path_type=Path))
@source_option
@click.option("--vocabulary", type=_FILE, help="The one that the source was extracted with, if any.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@format_option()
def command(
    labels: Path,
    pdfs: tuple[Path, ...],
    sources: tuple[str, ...],
    vocabulary: Path | None,
    dry_run: bool,
    format: str,
) -> None:
    """Apply the labels that the review page saved.

    Their tables are read again from the PDFs, or folders of PDFs, and replace the same tables in the source that
    holds the paper. Nothing else changes. They stay when `ingest --replace` brings a new run of the same PDF.

    \b
    Example:
      metalead-kg relabel labels.json papers/
    """
    changed = graph().relabel(labels, pdfs, sources=sources, vocabulary=vocabulary, dry_run=dry_run)
    if changed or format != "table":
        show(changed, format)
    tables = counted(len(changed), "table")
    if not changed:
        say("Nothing changed: the store already has these labels.")
    else:
        say(f"This would relabel {tables}. Nothing was changed." if dry_run else f"Relabelled {tables}.")
