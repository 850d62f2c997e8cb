"""Draws a table as its page shows it."""

import os
from dataclasses import dataclass
from pathlib import Path

from metalead_kg.model.document import Box, PaperTable, UnreadTable
from metalead_kg.read.pdf import source
from metalead_kg.read.pdf.page.boxes import around, turn_box, width

_MARGIN = 6.0
_LONGEST_SIDE = 4000


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes
    width: int
    height: int
    clip: Box
    """The part of the page that it shows."""
    rotation: int

    def place(self, box: Box) -> tuple[float, float, float, float]:
        """Where a box of the page is in the picture: left, top, width and height, as fractions."""
        whole, part = turn_box(self.clip, self.rotation), turn_box(box, self.rotation)
        across, down = width(whole), whole.y1 - whole.y0
        return (
            (part.x0 - whole.x0) / across,
            (part.y0 - whole.y0) / down,
            width(part) / across,
            (part.y1 - part.y0) / down,
        )


def render_table(path: str | os.PathLike[str], table: PaperTable | UnreadTable, *, dpi: int = 144) -> Picture:
    """The table and its caption, upright. For a table that was not read, its whole page."""
    import pymupdf

    path = Path(path)
    with source.opened(source.read_bytes(path), path) as pdf:
        page = pdf[table.page - 1]
        clip, rotation = page.rect, 0
        if isinstance(table, PaperTable):
            x0, y0, x1, y1 = around([table.box, table.caption_box])
            clip &= pymupdf.Rect(x0 - _MARGIN, y0 - _MARGIN, x1 + _MARGIN, y1 + _MARGIN)
            rotation = table.rotation
        zoom = min(dpi / 72, _LONGEST_SIDE / max(clip.width, clip.height))
        pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom).prerotate(rotation), clip=clip)
        return Picture(pixels.tobytes("png"), pixels.width, pixels.height, Box(*clip), rotation)
