"""Safe HTML as a flat list of paragraphs and tables, made off the UI thread."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from attic import Attic
from attic.text.markdown import pieces

_LARGEST_IMAGE = QSize(1400, 2800)
_MOST_PIXELS = 30_000_000
"""Decoded for one note, all its images together."""
_FORMATS = (b"png", b"jpeg", b"gif", b"webp", b"bmp")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BULLETS = "•◦"


class TextRun(NamedTuple):
    text: str
    styles: tuple[str, ...] = ()
    link: str = ""
    image: QImage | None = None


@dataclass
class Paragraph:
    role: str
    """text, code, rule, h1 to h6, cell, or one of the page's own."""
    runs: list[TextRun] = field(default_factory=list)
    boxes: tuple[str, ...] = ()
    """`quote` or `item`, outermost first."""
    marker: str = ""
    done: bool | None = None
    """None unless it begins a task."""
    line: int = -1
    item_line: int = -1
    align: str = ""


@dataclass
class Table:
    boxes: tuple[str, ...]
    rows: list[list[Paragraph]] = field(default_factory=list)

    def narrowest(self) -> float:
        """About how many ems it takes to show it without breaking ordinary words."""
        longest = (
            max(
                (len(word) for cell in cells for run in cell.runs for word in run.text.split()),
                default=1,
            )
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
            yield Paragraph("text", runs[:-1], (*self.boxes, "item"), _BULLETS[0])


class Part(NamedTuple):
    items: list[Paragraph | Table]
    cost: int
    last: bool


def parts(markdown: str, attic: Attic | None) -> Iterator[Part]:
    images = _Images(attic)
    rendered = pieces(markdown)
    piece = next(rendered, None)
    if piece is None:
        yield Part([], 0, True)
    while piece:
        reader = _Reader(images)
        reader.feed(piece.html)
        reader.close()
        cost, piece = piece.cost, next(rendered, None)
        yield Part(reader.items, cost, piece is None)


class _Images:
    def __init__(self, attic: Attic | None) -> None:
        self._attic = attic
        self._loaded: dict[str, QImage | None] = {}
        self._pixels = 0

    def get(self, source: str) -> QImage | None:
        if source not in self._loaded:
            self._loaded[source] = self._load(source)
        return self._loaded[source]

    def _load(self, source: str) -> QImage | None:
        if not self._attic or not (data := self._attic.image(source)):
            return None
        buffer = QBuffer()
        buffer.setData(QByteArray(data))
        reader = QImageReader(buffer)
        reader.setAutoTransform(True)
        # Qt goes by content, and would take an SVG that is named .png.
        if reader.format().data() not in _FORMATS or (size := reader.size()).isEmpty():
            return None
        if self._pixels + size.width() * size.height() > _MOST_PIXELS:
            return None
        self._pixels += size.width() * size.height()
        if size.boundedTo(_LARGEST_IMAGE) != size:
            reader.setScaledSize(size.scaled(_LARGEST_IMAGE, Qt.AspectRatioMode.KeepAspectRatio))
        image = reader.read()
        return None if image.isNull() else image


class _Reader(HTMLParser):
    def __init__(self, images: _Images) -> None:
        super().__init__()
        self.items: list[Paragraph | Table] = []
        self._images = images
        self._boxes: list[str] = []
        self._inline: list[tuple[str, str]] = []
        self._item: dict[str, str] | None = None
        self._paragraph: Paragraph | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if tag in ("li", "blockquote"):
            self._begin_item()
            self._boxes.append("item" if tag == "li" else "quote")
            self._item = values if tag == "li" and values.get("class") != "continued" else None
        elif tag in ("table", "tr", "td", "th"):
            self._in_table(tag, values)
        elif tag in ("p", *_HEADINGS):
            self._begin("text" if tag == "p" else tag, values)
        elif tag in ("pre", "hr"):
            self._begin_item()
            self._begin("code" if tag == "pre" else "rule", values)
        elif tag == "br":
            self._add("\u2028")
        elif tag == "img":
            image = self._images.get(values.get("src", ""))
            words = f"Image not shown: {values.get('alt') or values.get('src', '')}"
            self._add("" if image else words, "muted", image)
        elif tag in ("a", "code", "del", "em", "span", "strong"):
            self._inline.append((values.get("class") or tag, values.get("href", "")))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("li", "blockquote"):
            self._begin_item()
            self._boxes.pop()
        elif tag in ("a", "code", "del", "em", "span", "strong"):
            self._inline.pop()
        else:
            self._paragraph = None

    def handle_data(self, data: str) -> None:
        if self._paragraph and self._paragraph.role == "code":
            self._add(data.replace("\n", "\u2028"))
        elif self._paragraph:
            runs = self._paragraph.runs
            text = data.replace("\n", " ")
            self._add(text.lstrip() if runs and runs[-1].text == "\u2028" else text)

    def _begin(self, role: str, values: dict[str, str]) -> None:
        paragraph = Paragraph(role, boxes=tuple(self._boxes), line=int(values.get("data-line", -1)))
        if (item := self._item) is not None:
            bullet = _BULLETS[(self._boxes.count("item") - 1) % len(_BULLETS)]
            paragraph.marker = f"{item['value']}." if "value" in item else bullet
            paragraph.item_line = int(item["data-line"])
            if "task" in item.get("class", ""):
                paragraph.done = "done" in item["class"]
        self._item, self._paragraph = None, paragraph
        self.items.append(paragraph)

    def _begin_item(self) -> None:
        """An item that does not start with words still shows its marker."""
        if self._item is not None:
            self._begin("text", {})
            self._paragraph = None

    def _in_table(self, tag: str, values: dict[str, str]) -> None:
        if tag == "table":
            self._begin_item()
            self.items.append(Table(tuple(self._boxes)))
        elif isinstance(table := self.items[-1], Table):
            if tag == "tr":
                table.rows.append([])
            else:
                self._paragraph = Paragraph("cell", align=values.get("align", ""))
                table.rows[-1].append(self._paragraph)

    def _add(self, text: str, style: str = "", image: QImage | None = None) -> None:
        if not self._paragraph or not (text or image):
            return
        styles = [name for name, _ in self._inline] + [style]
        unused = ("", "a", "code") if self._paragraph.role == "code" else ("", "a")
        link = next((link for _, link in self._inline if link), "")
        kept = tuple(name for name in styles if name not in unused)
        self._paragraph.runs.append(TextRun(text, kept, link, image))
