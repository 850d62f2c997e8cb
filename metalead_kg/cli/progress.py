"""Progress bars. They go to stderr, and only where that is a terminal."""

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


def progress_bar() -> Progress:
    console = Console(stderr=True)
    console.quiet = not console.is_terminal  # A disabled bar still ends with a blank line in rich 13.
    *first, _, remaining = Progress.get_default_columns()
    return Progress(
        *first, MofNCompleteColumn(), remaining, console=console, transient=True, disable=console.quiet
    )
