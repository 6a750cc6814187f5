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
    QFontMetricsF,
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
    QTextTable,
    QTextTableCellFormat,
    QTextTableFormat,
)

from attic.text.naming import HANDLE_PREFIX
from attic_app.desktop.note.reader.link_targets import Target
from attic_app.desktop.note.reader.paragraphs import HEADINGS, Panel, Paragraph, Table, TextRun
from attic_app.desktop.note.reader.pictures import Figure
from attic_app.desktop.note.reader.typography import CALLOUTS, ROLES, Typography
from attic_app.desktop.widgets.basics import plain_tip
from attic_app.desktop.widgets.text_views import (
    cursor_over,
)

TASK, PICTURE = "task:", "picture:"
_COPY_BUTTON_ROOM = 24
_ALIGNMENTS = {"right": Qt.AlignmentFlag.AlignRight, "center": Qt.AlignmentFlag.AlignHCenter}
_FIXED = QTextBlockFormat.LineHeightTypes.FixedHeight.value
_ADDED = QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value
_DIRECTIONS = (Qt.LayoutDirection.LeftToRight, Qt.LayoutDirection.RightToLeft)
_CHIPS = {"code", "tag"}


@dataclass
class Picture:
    """The document only keeps room for it: Qt would scale it without smoothing."""

    position: int
    figure: Figure
    text: str
    indent: float
    share: float = 1
    """Of the column, for one in a table."""
    scaled: QImage | None = None

    def size(self, column: float) -> QSizeF:
        image = self.figure.image
        width = min(self.figure.width, max(48, column * self.share - self.indent - 2))
        return QSizeF(width, width * image.height() / image.width())

    def depth(self, column: float) -> float:
        return self.figure.depth * self.size(column).width() / self.figure.width


@dataclass(eq=False)
class Placed:
    """A paragraph that is in the document, with the positions of what is painted behind it."""

    paragraph: Paragraph
    position: int
    chips: list[tuple[int, int]] = field(default_factory=list)
    """Inline code and tags, as positions in the document."""
    runs: list[tuple[int, TextRun]] = field(default_factory=list)
    """As they are shown, each with its position."""
    highlights: list[tuple[int, int]] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    continues: bool = False
    """Whether it is a later piece of one code block."""


class Typesetter:
    def __init__(
        self, document: QTextDocument, look: Typography, describe: Callable[[str], Target]
    ) -> None:
        self.placed: list[Placed] = []
        self.links: dict[str, Target] = {}
        self.pictures: list[Picture] = []
        self.panels: dict[Panel, tuple[Placed, Placed]] = {}
        """The first and last paragraph of each."""
        self.width = float(look.column)
        self._document, self._look, self._describe = document, look, describe
        self._tables: list[tuple[float, bool]] = []
        """The width that each needs, and whether it had it."""
        self._unused_block = True
        """Whether the document ends in an empty block, which the next paragraph should take."""
        self._grid: QTextTable | None = None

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
        end = self._document.characterCount()
        cursor_over(self._document, self.placed[count].position, end).removeSelectedText()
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
        for picture in self.pictures:
            letter = cursor_over(self._document, picture.position, picture.position + 1)
            letter.mergeCharFormat(self._room_for(picture))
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
        styles: tuple[str, ...] = ("muted",) if paragraph.done or "quote" in paragraph.boxes else ()
        if paragraph.role == "callout":
            styles = (CALLOUTS[paragraph.panels[-1].kind][0],)
        self._fill(cursor, paragraph, () if paragraph.role == "code" else styles)
        self.placed[-1].continues = continues

    def _room_above(self, wanted: float, panels: tuple[Panel, ...]) -> float:
        """Margins collapse, so this one also holds the edges of the panels that end or begin."""
        look, last = self._look, self.placed[-1].paragraph if self.placed else None
        if edges := len({*panels} ^ {*(last.panels if last else ())}):
            below_last = 1.5 if last and last.role == "code" else 0.8
            wanted = max(wanted, round(look.em * below_last)) + edges * look.panel_padding
        if self._grid and last and last.role == "cell":  # Qt ignores a margin that follows a table
            shape = self._grid.format()
            shape.setBottomMargin(max(look.em * 1.1, wanted))
            self._grid.setFormat(shape)
        return wanted

    def _shape(self, paragraph: Paragraph, last: Paragraph | None) -> QTextBlockFormat:
        look, role, shape = self._look, ROLES[paragraph.role], QTextBlockFormat()
        above, below = role.above, role.below
        if paragraph.role == "text" and "item" in paragraph.boxes:
            below = 0.3
        ends_list = (
            last and len(last.boxes) > len(paragraph.boxes) and "item" not in paragraph.boxes
        )
        if ends_list or (last and last.boxes and last.boxes[:1] != paragraph.boxes[:1]):
            above = max(above, 0.8)
        if last and (last.role == "caption" or (last.role, paragraph.role) == ("section", "code")):
            above = 1.0
        if last and last.role == "code" and paragraph.role in HEADINGS:
            above += 0.65  # the block's painted edge reaches that far into the margin
        if last and last.role == "property" and paragraph.role == "gap":
            above = 0.9
        top = self._room_above(round(above * look.em) if last else 0, paragraph.panels)
        shape.setTopMargin(top)
        shape.setBottomMargin(round(below * look.em))
        shape.setLineHeight(look.leading(paragraph.role), _ADDED)
        left, right = look.margins(paragraph.boxes, paragraph.rtl)
        hang = self._hang(paragraph)
        if paragraph.role == "code":
            left, right = left + look.code_padding, right + look.code_padding + _COPY_BUTTON_ROOM
            shape.setTopMargin(top if last else look.code_padding)
        elif paragraph.role == "callout":
            left, right = (left, right + hang) if paragraph.rtl else (left + hang, right)
        elif paragraph.role == "property":  # its name, a tab, and its value
            hang = look.em * 8
            left += hang
        if hang:
            shape.setTextIndent(-hang)
            shape.setTabPositions([QTextOption.Tab(hang, QTextOption.TabType.LeftTab)])
        shape.setLeftMargin(left)
        shape.setRightMargin(right)
        if paragraph.role == "figure" or paragraph.align:
            shape.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        if paragraph.line >= 0 or paragraph.boxes or paragraph.rtl:  # else Qt goes by its text
            shape.setLayoutDirection(_DIRECTIONS[paragraph.rtl and paragraph.role != "code"])
        return shape

    def _fill(
        self, cursor: QTextCursor, paragraph: Paragraph, styles: tuple[str, ...], share: float = 1
    ) -> None:
        placed = Placed(paragraph, cursor.position())
        cursor.block().setUserState(len(self.placed))
        self.placed.append(placed)
        for panel in paragraph.panels:
            self.panels[panel] = self.panels.get(panel, (placed,))[0], placed
        self._marker(cursor, paragraph)
        runs = list(map(self._titled, paragraph.runs))
        if paragraph.rtl and paragraph.role != "code":
            runs = _with_code_isolated(runs)
        for run, following in zip(runs, [*runs[1:], TextRun("")], strict=False):
            start, is_chip = cursor.position(), not _CHIPS.isdisjoint(run.styles)
            placed.runs.append((start, run))
            if run.figure:
                self._image(cursor, run, run.figure, placed, share)
            elif is_chip or not _CHIPS.isdisjoint(following.styles):
                # Rich text has no padding: a wider last letter makes room for the chip's edge.
                cursor.insertText(run.text[:-1], self._letters(paragraph, run, styles))
                spaced = (*styles, "spaced")
                cursor.insertText(run.text[-1:], self._letters(paragraph, run, spaced))
            else:
                cursor.insertText(run.text, self._letters(paragraph, run, styles))
            if is_chip:
                placed.chips.append((start, cursor.position()))
            if "mark" in run.styles:
                goes_on = placed.highlights and placed.highlights[-1][1] == start
                start = placed.highlights.pop()[0] if goes_on else start
                placed.highlights.append((start, cursor.position()))

    def _hang(self, paragraph: Paragraph) -> float:
        """The room for its marker, or for a callout's icon."""
        is_wide = paragraph.marker[2:] and paragraph.done is None
        has_one = paragraph.marker or paragraph.role == "callout"
        return self._look.em * (2.0 if is_wide else 1.6 if has_one else 0)

    def _target(self, link: TextRun) -> tuple[str, Target]:
        slug = link.link.removeprefix(HANDLE_PREFIX).partition("#")[0]
        if slug not in self.links:
            self.links[slug] = self._describe(slug)
        return slug, self.links[slug]

    def _titled(self, run: TextRun) -> TextRun:
        """A link that has no words but its slug shows the note's title."""
        if not run.link.startswith(HANDLE_PREFIX):
            return run
        (slug, target), (name, *heading) = self._target(run), run.text.partition(" › ")
        is_bare = target.title and name.removeprefix(HANDLE_PREFIX) == slug
        return run._replace(text=target.title + "".join(heading)) if is_bare else run

    def _marker(self, cursor: QTextCursor, paragraph: Paragraph) -> None:
        if not (hang := self._hang(paragraph)):
            return
        if paragraph.done is not None:
            # The box is painted. Its letter is there to be copied, read aloud and tabbed to.
            link = f"{TASK}{paragraph.item_line}" if paragraph.item_line >= 0 else ""
            text, style = "☑" if paragraph.done else "☐", "unseen"
        else:
            text, link, style = paragraph.marker, paragraph.marker_link, "link"
            text = text if text[:1].isdigit() or not text else f" {text}"
        letters = _linked(self._look.letters("text", (style,)), link)
        if not paragraph.rtl:
            cursor.insertText(text + ("\t" if len(text) < 4 else " "), letters)
            return
        # From the right, Qt's tab stops have no width. The mark keeps Latin words off the number.
        gap = QTextCharFormat(letters)
        gap.setFontWordSpacing(
            max(0, hang - QFontMetricsF(gap.font()).horizontalAdvance(f"{text} "))
        )
        cursor.insertText(text, letters)
        cursor.insertText(" \u200f", gap)

    def _letters(
        self, paragraph: Paragraph, run: TextRun, styles: tuple[str, ...]
    ) -> QTextCharFormat:
        if not run.link:
            fold = paragraph.panels[-1].fold if paragraph.role == "callout" else ""
            return _linked(self._look.letters(paragraph.role, styles + run.styles), fold, run.tip)
        kind: tuple[str, ...] = ("link",)
        tip = ""
        if run.link.startswith(HANDLE_PREFIX):
            target = self._target(run)[1]
            kind, tip = (target.style,), target.tip
        elif run.link.lower().startswith("http"):
            kind, tip = ("link", "web"), run.link
        letters = self._look.letters(paragraph.role, styles + kind + run.styles)
        return _linked(letters, run.link, "\n".join(filter(None, (run.tip, tip))))

    def _image(
        self, cursor: QTextCursor, run: TextRun, figure: Figure, placed: Placed, share: float
    ) -> None:
        paragraph, em = placed.paragraph, self._look.em
        is_cell = paragraph.role == "cell"
        indent = 1.5 * em if is_cell else sum(self._look.margins(paragraph.boxes, False))
        if not figure.depth and figure.width < 2 * em:  # an icon among words
            figure = figure._replace(depth=em * 0.2)
        share = 1 if figure.depth else share  # the table has made room for a formula
        picture = Picture(cursor.position(), figure, run.text, indent, share)
        is_shrunk = picture.size(self.width).width() < figure.image.width() / self._look.ratio - 2
        link = run.link or (f"{PICTURE}{len(self.pictures)}" if is_shrunk else "")
        self.pictures.append(picture)
        placed.pictures.append(picture)
        cursor.insertImage(_linked(self._room_for(picture), link, run.tip).toImageFormat())

    def _room_for(self, picture: Picture) -> QTextImageFormat:
        room, size, em = QTextImageFormat(), picture.size(self.width), self._look.em
        depth = picture.depth(self.width)
        height = size.height() - depth
        room.setName("blank:")
        room.setWidth(size.width())
        # Qt can stand a picture on the baseline or centre it there. A slight depth fits anyway.
        if depth > em * 0.45:
            room.setFont(self._look.font("text"))
            room.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
            height = 2 * max(height, depth) - em * 0.25
        room.setHeight(max(height, em * 0.9))  # or alone on a line it would sit too high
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
        left, right = look.margins(table.boxes, table.rtl)
        shape.setLeftMargin(left)
        shape.setRightMargin(right)
        shape.setTopMargin(self._room_above(look.em * 0.3, table.panels))
        shape.setBottomMargin(look.em * 1.1)
        grid = self._grid = cursor.insertTable(len(table.rows), max(map(len, table.rows)), shape)
        for row, cells in enumerate(table.rows):
            edges = self._cell_edges(row == 0)
            for column, paragraph in enumerate(cells[::-1] if table.rtl else cells):
                cell = grid.cellAt(row, column)
                cell.setFormat(edges)
                inside, words = cell.firstCursorPosition(), QTextBlockFormat()
                words.setLineHeight(look.leading("cell"), _ADDED)
                words.setAlignment(_ALIGNMENTS.get(paragraph.align, Qt.AlignmentFlag.AlignLeading))
                words.setLayoutDirection(_DIRECTIONS[table.rtl])
                inside.setBlockFormat(words)
                self._fill(inside, paragraph, () if row else ("strong", "muted"), 1 / len(cells))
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


def _with_code_isolated(runs: list[TextRun]) -> list[TextRun]:
    """Or among words from the right, the brackets at the ends of `f(x[0])` would change sides."""
    before, after = TextRun("\u2066"), TextRun("\u2069")
    return [
        each for run in runs for each in ((before, run, after) if "code" in run.styles else (run,))
    ]


def _linked(letters: QTextCharFormat, link: str, tip: str = "") -> QTextCharFormat:
    if not (link or tip):
        return letters
    letters = QTextCharFormat(letters)
    letters.setAnchor(bool(link))
    letters.setAnchorHref(link)
    letters.setToolTip(plain_tip(tip))
    return letters


def _hairline() -> QTextBlockFormat:
    """For the empty block that Qt keeps before a table."""
    shape = QTextBlockFormat()
    shape.setLineHeight(1, _FIXED)
    return shape
