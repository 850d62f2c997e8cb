from pathlib import Path

import click

from metalead_kg.cli.shared import format_option, show


@click.command("tables")
@click.argument("pdf", type=click.Path(path_type=Path))
@click.option(
    "--table",
    "-t",
    "tables",
    metavar="NUMBER",
    multiple=True,
    help="Only this table, as printed: 3, IV (repeatable).",
)
@click.option("--appendix", is_flag=True, help="Read the appendix's tables too.")
@format_option()
def command(pdf: Path, tables: tuple[str, ...], appendix: bool, format: str) -> None:
    """Print the tables that are found in a PDF.

    JSON and CSV have a row for each number, with its label, its header and its place on the page.

    \b
    Example:
      metalead-kg tables paper.pdf --table 3 --format markdown
    """
    from metalead_kg.extraction.table_listing import read_tables

    show(read_tables(pdf, tables=tables, appendix=appendix), format)
