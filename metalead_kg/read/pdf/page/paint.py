"""What a page paints besides its text. Each kind costs a run of the page, so it is read on demand."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from metalead_kg.model.document import Box
from metalead_kg.read.pdf.page.boxes import width

if TYPE_CHECKING:
    import pymupdf

_NOWHERE = Box(0, 0, 0, 0)
_SMALLEST_COVER = 2.7
_FILL_OPERATOR = re.compile(rb"\n[fB]\*?\s| [fB]\*?\s")


class Fill(NamedTuple):
    """An opaque rectangle."""

    box: Box
    order: int
    """It hides what has a lower one."""


class Paint:
    def __init__(self, page: pymupdf.Page) -> None:
        self._page = page

    @cached_property
    def _contents(self) -> bytes:
        return bytes(self._page.read_contents())

    @property
    def has_own_fills(self) -> bool:
        """Whether the page itself may fill a shape, apart from the figures that it includes."""
        return _FILL_OPERATOR.search(self._contents) is not None

    @cached_property
    def _steps(self) -> list[Any]:
        """Paths, with the clips and the transparency groups around them."""
        return list(self._page.get_cdrawings(extended=True))

    @cached_property
    def paths(self) -> list[Any]:
        return [step for step in self._steps if step["type"] not in ("clip", "group")]

    @cached_property
    def images(self) -> list[Box]:
        # `Do` draws an object, `BI` an inline image and `sh` a gradient.
        if not any(operator in self._contents for operator in (b"Do", b"BI", b" sh\n")):
            return []
        kinds = ("fill-image", "fill-imgmask", "fill-shade")
        return [Box(*edges) for kind, edges in self._page.get_bboxlog() if kind in kinds]

    @cached_property
    def grounds(self) -> list[Box]:
        """Where white text would show."""
        return [
            Box(*path["rect"]) for path in self.paths if min(path.get("fill") or (1,)) < 0.97
        ] + self.images

    @cached_property
    def fills(self) -> list[Fill]:
        found = []
        windows: list[Box | None] = []  # For each enclosing clip or group, the part that it leaves opaque.
        for step in self._steps:
            del windows[step["level"] :]
            if step["type"] == "clip":
                windows.append(Box(*step["scissor"]) if _is_rectangle(step) else _NOWHERE)
            elif step["type"] == "group":
                windows.append(None if step["opacity"] == 1 and step["blendmode"] == "Normal" else _NOWHERE)
            elif step.get("fill") and step["fill_opacity"] == 1 and _is_rectangle(step):
                left, top, right, bottom = zip(step["rect"], *filter(None, windows), strict=True)
                box = Box(max(left), max(top), min(right), min(bottom))
                if min(width(box), box.y1 - box.y0) > _SMALLEST_COVER:
                    found.append(Fill(box, step["seqno"]))
        return found

    def texts(self) -> list[Any]:
        """Each run of characters, with its place in the order of painting."""
        return list(self._page.get_texttrace())


def _is_rectangle(path: Any) -> bool:
    items = path["items"]
    if len(items) == 1:
        return bool(items[0][0] == "re")
    return len(items) in (3, 4) and all(
        item[0] == "l" and (item[1][0] == item[2][0] or item[1][1] == item[2][1]) for item in items
    )
