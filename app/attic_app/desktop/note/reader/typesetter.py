"""Writes paragraphs into a QTextDocument.

Qt never parses a note's HTML: so nothing in a note can make it load anything, and we know which
block is which when we paint what its rich text cannot (rounded code, tick boxes, quote bars).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextImageFormat,
    QTextLength,
    QTextOption,
    QTextTableCellFormat,
    QTextTableFormat,
)

from attic.text.naming import HANDLE_PREFIX
from attic_app.desktop.note.reader.paragraphs import Paragraph, Table, TextRun
from attic_app.desktop.note.reader.typography import ROLES, Typography
from attic_app.desktop.widgets.basics import plain_tip

TASK = "task:"
COPY_BUTTON_ROOM = 24
_ALIGNMENTS = {"right": Qt.AlignmentFlag.AlignRight, "center": Qt.AlignmentFlag.AlignHCenter}
_FIXED = QTextBlockFormat.LineHeightTypes.FixedHeight.value
_ADDED = QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value
_CHIPS = {"code", "tag"}


@dataclass
class Picture:
    """The document only keeps room for it: Qt would scale it without smoothing."""

    position: int
    image: QImage
    indent: float
    scaled: QImage | None = None

    def size(self, column: float) -> QSizeF:
        width = min(self.image.width(), max(48, column - self.indent - 2))
        return QSizeF(width, width * self.image.height() / self.image.width())


@dataclass
class Placed:
    paragraph: Paragraph
    position: int
    chips: list[tuple[int, int]] = field(default_factory=list)
    """Inline code and tags, as positions in the document."""
    pictures: list[Picture] = field(default_factory=list)
    continues: bool = False
    """Whether it is a later piece of one code block."""


class Typesetter:
    def __init__(
        self, document: QTextDocument, look: Typography, describe: Callable[[str], str | None]
    ) -> None:
        """`describe` a slug is None where there is no such note."""
        self.placed: list[Placed] = []
        self.links: dict[str, str | None] = {}
        self._pictures: list[Picture] = []
        self.width = float(look.column)
        self._document, self._look, self._describe = document, look, describe
        self._tables: list[tuple[float, bool]] = []
        """The width that each needs, and whether it had it."""
        self._unused_block = True

    @property
    def suits_width(self) -> bool:
        return all((needed <= self.width) == fitted for needed, fitted in self._tables)

    def at(self, block: QTextBlock) -> Placed | None:
        place = block.userState()
        return self.placed[place] if 0 <= place < len(self.placed) else None

    def add(self, items: Iterable[Paragraph | Table]) -> None:
        cursor = QTextCursor(self._document)
        cursor.beginEditBlock()
        for item in items:
            cursor.movePosition(QTextCursor.MoveOperation.End)
            if isinstance(item, Paragraph):
                self._paragraph(cursor, item)
                continue
            needed = item.narrowest() * self._look.em + self._look.indent(item.boxes)
            self._tables.append((needed, fits := needed <= self.width))
            if fits:
                self._table(cursor, item)
            else:
                for paragraph in item.as_list():
                    self._paragraph(cursor, paragraph)
        cursor.endEditBlock()

    def cut(self, count: int) -> None:
        """Keep only the first `count` paragraphs. Those that go must not be in tables."""
        if count >= len(self.placed):
            return
        cursor = QTextCursor(self._document)
        cursor.setPosition(self.placed[count].position)
        cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        del self.placed[count:]
        self._unused_block = True

    def set_height(self, place: int, height: float) -> None:
        cursor = QTextCursor(self._document.findBlock(self.placed[place].position))
        if (shape := cursor.blockFormat()).lineHeight() != max(height, 1):
            shape.setLineHeight(max(height, 1), _FIXED)
            cursor.setBlockFormat(shape)

    def fit_images(self, width: float) -> None:
        self.width = width
        cursor = QTextCursor(self._document)
        cursor.beginEditBlock()
        for picture in self._pictures:
            cursor.setPosition(picture.position)
            cursor.setPosition(picture.position + 1, QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(self._room_for(picture))
        cursor.endEditBlock()

    def _paragraph(self, cursor: QTextCursor, paragraph: Paragraph) -> None:
        last = self.placed[-1].paragraph if self.placed else None
        if paragraph.role == "rule" and last and last.role == "cell":
            return  # the table ends in a line of its own
        line = paragraph.line if paragraph.role == "code" else -1
        continues = bool(last and last.role == "code" and last.line == line >= 0)
        shape = self._shape(paragraph, last)
        if continues:
            shape.setTopMargin(0)
            (above := cursor.blockFormat()).setBottomMargin(0)
            cursor.setBlockFormat(above)
        letters = self._look.letters(paragraph.role)
        if self._unused_block:
            cursor.setBlockFormat(shape)
            cursor.setBlockCharFormat(letters)
        else:
            cursor.insertBlock(shape, letters)
        self._unused_block = False
        styles = ("muted",) if paragraph.done or "quote" in paragraph.boxes else ()
        self._fill(cursor, paragraph, () if paragraph.role == "code" else styles)
        self.placed[-1].continues = continues

    def _shape(self, paragraph: Paragraph, last: Paragraph | None) -> QTextBlockFormat:
        look, role, shape = self._look, ROLES[paragraph.role], QTextBlockFormat()
        above, below = role.above, role.below
        if paragraph.role == "text" and "item" in paragraph.boxes:
            below = 0.3
        if last and last.boxes and last.boxes[:1] != paragraph.boxes[:1]:
            above = max(above, 0.8)
        if last and last.role == "section" and paragraph.role == "code":
            above = 1.0
        shape.setTopMargin(round(above * look.em) if last else 0)
        shape.setBottomMargin(round(below * look.em))
        shape.setLineHeight(look.leading(paragraph.role), _ADDED)
        left = look.indent(paragraph.boxes)
        shape.setLeftMargin(left)
        if paragraph.role == "code":
            shape.setLeftMargin(left + look.code_padding)
            shape.setRightMargin(look.code_padding + COPY_BUTTON_ROOM)
            shape.setTopMargin(shape.topMargin() if last else look.code_padding)
        elif paragraph.marker:
            shape.setLeftMargin(max(left, look.em * 1.6))
            hang = look.em * (2.0 if paragraph.marker[2:] and paragraph.done is None else 1.6)
            shape.setTextIndent(-hang)
            shape.setTabPositions([QTextOption.Tab(hang, QTextOption.TabType.LeftTab)])
        return shape

    def _fill(self, cursor: QTextCursor, paragraph: Paragraph, styles: tuple[str, ...]) -> None:
        placed = Placed(paragraph, cursor.position())
        cursor.block().setUserState(len(self.placed))
        self.placed.append(placed)
        self._marker(cursor, paragraph)
        runs = paragraph.runs
        for run, following in zip(runs, [*runs[1:], TextRun("")], strict=False):
            start, is_chip = cursor.position(), not _CHIPS.isdisjoint(run.styles)
            if run.image:
                self._image(cursor, run.link, run.image, placed)
            elif is_chip or not _CHIPS.isdisjoint(following.styles):
                # Rich text has no padding: a wider last letter makes room for the chip's edge.
                cursor.insertText(run.text[:-1], self._letters(paragraph, run, styles))
                spaced = (*styles, "spaced")
                cursor.insertText(run.text[-1:], self._letters(paragraph, run, spaced))
            else:
                cursor.insertText(run.text, self._letters(paragraph, run, styles))
            if is_chip:
                placed.chips.append((start, cursor.position()))

    def _marker(self, cursor: QTextCursor, paragraph: Paragraph) -> None:
        letters = self._look.letters
        if paragraph.done is not None:
            # The box is painted. Its letter is there to be copied, read aloud and tabbed to.
            box = QTextCharFormat(letters("text", ("unseen",)))
            box.setAnchor(True)
            box.setAnchorHref(f"{TASK}{paragraph.item_line}")
            cursor.insertText("☑\t" if paragraph.done else "☐\t", box)
        elif paragraph.marker:
            text = paragraph.marker if paragraph.marker[0].isdigit() else f" {paragraph.marker}"
            cursor.insertText(text + ("\t" if len(text) < 4 else " "), letters("text", ("link",)))

    def _letters(
        self, paragraph: Paragraph, run: TextRun, styles: tuple[str, ...]
    ) -> QTextCharFormat:
        if not run.link:
            return self._look.letters(paragraph.role, styles + run.styles)
        kind: tuple[str, ...] = ("link",)
        tip = ""
        if run.link.startswith(HANDLE_PREFIX):
            slug = run.link.removeprefix(HANDLE_PREFIX).partition("#")[0]
            title = self.links[slug] = self._describe(slug)
            kind, tip = (("missing",), "No note has this name") if title is None else (kind, title)
        elif run.link.lower().startswith("http"):
            kind, tip = ("link", "web"), run.link
        letters = QTextCharFormat(self._look.letters(paragraph.role, styles + kind + run.styles))
        letters.setAnchor(True)
        letters.setAnchorHref(run.link)
        letters.setToolTip(plain_tip(tip))
        return letters

    def _image(self, cursor: QTextCursor, link: str, image: QImage, placed: Placed) -> None:
        paragraph = placed.paragraph
        indent = self.width / 2 if paragraph.role == "cell" else self._look.indent(paragraph.boxes)
        self._pictures.append(picture := Picture(cursor.position(), image, indent))
        placed.pictures.append(picture)
        room = self._room_for(picture)
        room.setAnchor(bool(link))
        room.setAnchorHref(link)
        cursor.insertImage(room)

    def _room_for(self, picture: Picture) -> QTextImageFormat:
        room, size = QTextImageFormat(), picture.size(self.width)
        room.setName("blank:")
        room.setWidth(size.width())
        room.setHeight(size.height())
        return room

    def _table(self, cursor: QTextCursor, table: Table) -> None:
        look = self._look
        if self._unused_block:
            cursor.setBlockFormat(_hairline())
        shape = QTextTableFormat()
        shape.setBorder(0)
        shape.setBorderCollapse(True)
        shape.setCellSpacing(0)
        shape.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
        shape.setLeftMargin(look.indent(table.boxes))
        shape.setTopMargin(look.em * 0.3)
        shape.setBottomMargin(look.em * 1.1)
        grid = cursor.insertTable(len(table.rows), max(map(len, table.rows)), shape)
        for row, cells in enumerate(table.rows):
            edges = self._cell_edges(row == 0)
            for column, paragraph in enumerate(cells):
                cell = grid.cellAt(row, column)
                cell.setFormat(edges)
                inside, words = cell.firstCursorPosition(), QTextBlockFormat()
                words.setLineHeight(look.leading("cell"), _ADDED)
                words.setAlignment(_ALIGNMENTS.get(paragraph.align, Qt.AlignmentFlag.AlignLeft))
                inside.setBlockFormat(words)
                self._fill(inside, paragraph, () if row else ("strong", "muted"))
        self._unused_block = True

    def _cell_edges(self, head: bool) -> QTextTableCellFormat:
        look, edges = self._look, QTextTableCellFormat()
        edges.setPadding(round(look.em * 0.55))
        edges.setTopPadding(round(look.em * 0.5))
        edges.setBottomPadding(round(look.em * 0.35))
        edges.setBottomBorder(1)
        edges.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        edges.setBottomBorderBrush(QColor(look.faint if head else look.tokens.border))
        return edges


def _hairline() -> QTextBlockFormat:
    """For the empty block that Qt keeps before a table."""
    shape = QTextBlockFormat()
    shape.setLineHeight(1, _FIXED)
    return shape
