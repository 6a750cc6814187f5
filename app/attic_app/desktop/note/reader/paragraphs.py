"""What a page is made of: a flat list of paragraphs and tables, ready to be typeset."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from attic_app.desktop.note.reader.pictures import Figure

FOLD = "fold:"
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BULLETS = "•◦"


class TextRun(NamedTuple):
    text: str
    styles: tuple[str, ...] = ()
    link: str = ""
    figure: Figure | None = None
    """Shown in place of the text, which is then what is copied."""
    tip: str = ""


@dataclass(eq=False)
class Panel:
    """A callout or an embedded note. Its paragraphs hold the same object."""

    kind: str
    depth: int
    """Its place among their `boxes`."""
    fold: str = ""
    """The link that opens and closes it, if there is one."""
    closed: bool = False


@dataclass
class Paragraph:
    role: str
    """text, code, figure, caption, callout, rule, h1 to h6, cell, or one of the page's own."""
    runs: list[TextRun] = field(default_factory=list)
    boxes: tuple[str, ...] = ()
    """`quote`, `item` or `panel`, outermost first."""
    marker: str = ""
    done: bool | None = None
    """None unless it begins a task."""
    line: int = -1
    """Where it starts in the markdown. -1 if it is not from there, as a title is not."""
    item_line: int = -1
    """The same, for the list item that it begins."""
    align: str = ""
    panels: tuple[Panel, ...] = ()
    anchors: tuple[str, ...] = ()
    """The `^names` that lead here."""
    marker_link: str = ""
    rtl: bool = False
    """Whether its markers and indentation are on the right."""


@dataclass
class Table:
    boxes: tuple[str, ...]
    panels: tuple[Panel, ...] = ()
    rows: list[list[Paragraph]] = field(default_factory=list)
    rtl: bool = False

    def narrowest(self) -> float:
        """About how many ems it takes to show it without breaking ordinary words."""
        longest = (
            max((_longest_word(run) for cell in cells for run in cell.runs), default=1)
            for cells in zip(*self.rows, strict=False)
        )
        return sum(min(letters, 14) * 0.5 + 1.1 for letters in longest)

    def as_list(self) -> Iterator[Paragraph]:
        """For a pane too narrow for it: an item for each row, and in that a line for each cell."""
        head, *rows = self.rows
        names = ["".join(run.text for run in cell.runs) for cell in head]
        for cells in rows or [head]:
            runs: list[TextRun] = []
            for name, cell in zip(names, cells, strict=False):
                runs += (
                    TextRun(f"{name}: " if name and rows else "", ("muted",)),
                    *cell.runs,
                    TextRun("\u2028"),
                )
            item = Paragraph("text", runs[:-1], (*self.boxes, "item"), BULLETS[0])
            item.panels, item.rtl = self.panels, self.rtl
            item.anchors = tuple(name for cell in cells for name in cell.anchors)
            yield item


def _longest_word(run: TextRun) -> int:
    """In letters."""
    if run.figure:
        return round(run.figure.width / 8)
    return max(map(len, run.text.split()), default=1)
