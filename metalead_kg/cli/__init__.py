"""The command line. Its commands and options are public; these modules are not."""

import gc
import io
import os
import sys

from metalead_kg.cli.root import cli

__all__ = ["main"]


def main() -> None:
    gc.set_threshold(50_000)  # commands make many objects that last, and few cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            cli(prog_name="metalead-kg")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
