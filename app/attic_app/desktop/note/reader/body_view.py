"""Rendered markdown. Usable by itself: `show_markdown(text, attic)`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from PySide6.QtCore import QMimeData, QPoint, QSizeF, Qt, QUrl, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QImage,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QMenu, QTextBrowser, QToolButton

from attic import Attic
from attic.errors import AtticError
from attic.text.markdown import Heading, code_at, heading_in
from attic.text.naming import ATTACHMENT_PREFIX, HANDLE_PREFIX
from attic.text.plain import one_line
from attic_app.desktop.note.reader.column import Column
from attic_app.desktop.note.reader.decoration import Decorator
from attic_app.desktop.note.reader.html_reader import Part, parts
from attic_app.desktop.note.reader.link_targets import Target, open_attachment, target_of
from attic_app.desktop.note.reader.paragraphs import FOLD, HEADINGS, Paragraph, TextRun
from attic_app.desktop.note.reader.picture_window import PictureWindow
from attic_app.desktop.note.reader.pictures import Drawings
from attic_app.desktop.note.reader.typesetter import PICTURE, TASK, Placed, Typesetter
from attic_app.desktop.note.reader.typography import Typography
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.basics import icon_button
from attic_app.desktop.widgets.text_views import (
    Span,
    block_rect,
    finish_layout,
)

SHOWN_AT_ONCE = 150_000
"""About how many characters are laid out before the reader has to ask for more."""
OVERHANG = 8
ScrollPlace = tuple[int, int]
"""A scroll position that outlasts a new layout: the number of a block, and pixels below it."""
_MORE = "more:"
_REFLOWED_AT_ONCE = 30_000
_MOST_CELLS_IN_A_ROW = 12


class BodyView(QTextBrowser):
    """The markdown is rendered on a thread and added a piece at a time, so no note can stall it."""

    note_clicked = Signal(str, str)
    """A slug, and the heading that the link names, if any."""
    task_clicked = Signal(int, bool)
    """The task's line, and whether it should now be done."""
    begun = Signal()
    """A new text is about to take the place of the old."""
    loaded = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.zoom = 0
        self.look = Typography(services.theme, 0, self.devicePixelRatioF())
        self.setter = Typesetter(self.document(), self.look, self.describe)
        self.markdown = self._shown = ""
        self.waiting = False
        """The page still shows the text before `markdown`."""
        self.loading = False
        """More of `markdown` is on its way."""
        self.cut_short = False
        """The rest of it comes only when the user asks."""
        self.marks: list[Span] = []
        self.current_mark: Span | None = None
        self.toggled: frozenset[str] | None = None
        """The folds that a click has opened or closed. With None, nothing is folded away."""
        self.embedded: set[str] = set()
        """The slugs of the notes that it shows, or would if they existed."""
        self.document_file: str | None = None
        """Set it first to show a project's document, whose pictures start at its own folder."""
        self._attic: Attic | None = None
        self._drawings = Drawings(services, self)
        self._drawings.arrived.connect(self.show_again)
        self._parts: Iterator[Part] = iter(())
        self._room = self._spent = 0
        """The cost of the parts that may be shown, and of those that are."""
        self._body_end = 0
        self._wanted: ScrollPlace | str | None = None
        self._foot: list[Paragraph] = []
        self._copy_buttons: list[QToolButton] = []
        self._column = Column(self)
        self._arranging = Soon(self, self.arrange)
        self.setAccessibleName("Note")
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.anchorClicked.connect(self._clicked)
        self.document().documentLayout().documentSizeChanged.connect(self._laid_out)
        services.theme.changed.connect(self.restyle)

    def show_markdown(
        self, markdown: str, attic: Attic | None = None, *, at: ScrollPlace | str | None = None
    ) -> None:
        """Starts at the top, at a `place()`, or at the heading with that name."""
        pictures, style = self._drawings.pictures, self.look.drawing_style
        is_same_text = (self.markdown, self._attic) == (markdown, attic)
        folder = posixpath.dirname(self.document_file or "")
        if not (pictures and is_same_text and (pictures.folder, pictures.style) == (folder, style)):
            pictures = self._drawings.start(attic, folder, style)
        self.markdown, self._attic, self._wanted = markdown, attic, at
        self.embedded = set()
        read = partial(self._read, attic, self.embedded)
        self._room = max(SHOWN_AT_ONCE, self._room if isinstance(at, tuple) and at[0] else 0)
        self._parts, self._spent = parts(markdown, pictures, read, self.toggled), 0
        self.waiting = True
        self._ask(first=True)

    def describe(self, slug: str) -> Target:
        return target_of(self.services, self._attic, slug)

    def restyle(self) -> None:
        self.look = Typography(self.services.theme, self.zoom, self.devicePixelRatioF())
        self.show_again()

    def show_again(self) -> None:
        if self.setter.placed or self.loading:
            self.show_markdown(self.markdown, self._attic, at=self.place())

    def unfold(self) -> None:
        """Until the next note. What is folded away cannot be found."""
        was_folding, self.toggled = self.toggled is not None, None
        if was_folding and (self.loading or any(_folds(p.paragraph) for p in self.setter.placed)):
            self.show_again()

    def place(self) -> ScrollPlace | str:
        if self._wanted is not None:
            return self._wanted
        if not (top := self.verticalScrollBar().value()):
            return 0, 0
        block = self.cursorForPosition(QPoint(OVERHANG, 0)).block()
        return block.blockNumber(), top - round(block_rect(block).top())

    @property
    def progress(self) -> float:
        """How far down the text the middle of the view is, from 0 to 1. 0 if that is not known."""
        bar = self.verticalScrollBar()
        if self.cut_short or not bar.value():
            return 0
        return (bar.value() + bar.pageStep() / 2) / (bar.maximum() + bar.pageStep())

    def headings(self) -> list[Heading]:
        """Of the part that is shown."""
        found = (
            p for p in self.setter.placed if p.paragraph.role in HEADINGS and p.paragraph.line >= 0
        )
        return [Heading(int(p.paragraph.role[1]), _words(p.paragraph), p.position) for p in found]

    def scroll_to(self, position: int, below: int = -16) -> None:
        top = block_rect(self.document().findBlock(position)).top()
        self.verticalScrollBar().setValue(round(top) + below)

    def show_heading(self, name: str) -> bool:
        """Or the block or footnote with that `^name`."""
        named = (each for each in self.setter.placed if name.lower() in each.paragraph.anchors)
        if found := next(named, None) if name[:1] == "^" else heading_in(self.headings(), name):
            self.scroll_to(found.position)
        return found is not None

    def show_task(self, line: int, done: bool) -> None:
        """At once, while the file is being written."""
        self._task(line).done = done
        self.viewport().update()

    def head(self) -> list[Paragraph]:
        """What a subclass puts above the body."""
        return []

    def foot(self) -> list[Paragraph]:
        return []

    def key_of(self, attic: Attic, slug: str) -> str:
        """The name under which to read an embedded note. Called on a thread."""
        return slug

    def refresh_foot(self) -> None:
        if self.loading:
            return
        more = [TextRun("This note is long.  ", ("muted",)), TextRun("Show more of it", link=_MORE)]
        foot = [*([Paragraph("text", more)] if self.cut_short else []), *self.foot()]
        if foot != self._foot:  # or a link that has the focus would lose it
            self._foot = foot
            self.setter.cut(self._body_end)
            self.setter.add(foot)

    def follow(self, link: str) -> None:
        if link.startswith(HANDLE_PREFIX):
            slug, _, heading = link.removeprefix(HANDLE_PREFIX).partition("#")
            self.note_clicked.emit(unquote(slug), unquote(heading))
        elif link.startswith(TASK):
            line = int(link.removeprefix(TASK))
            if self._shown == self.markdown:  # else its line counts in a text that is gone
                self.task_clicked.emit(line, not self._task(line).done)
        elif link.startswith("#"):
            self.show_heading(unquote(link[1:]))
        elif link.startswith(FOLD) and self.toggled is not None:
            self.toggled ^= {link}
            self.show_again()
        elif link.startswith(PICTURE):
            PictureWindow(self.setter.pictures[int(link.removeprefix(PICTURE))].figure, self).show()
        elif link.startswith(ATTACHMENT_PREFIX) and self._attic:
            name = unquote(link.removeprefix(ATTACHMENT_PREFIX))
            open_attachment(self.services, self._attic, name)
        elif link == _MORE:
            self.setter.cut(self._body_end)
            self._room += SHOWN_AT_ONCE
            self._ask()
        else:
            self.services.open_url(link)

    def arrange(self) -> None:
        """Put a copy button on each code block in sight."""
        blocks = [(b, p) for b, p in self._in_sight() if p.paragraph.role == "code"]
        starts = [(block, placed) for block, placed in blocks if not placed.continues]
        while len(self._copy_buttons) < len(starts):
            made = icon_button(self.services.theme, "copy", "Copy code")
            made.setParent(self.viewport())
            made.setCursor(Qt.CursorShape.PointingHandCursor)
            made.setFixedSize(26, 26)
            made.clicked.connect(self._copy_clicked)
            self._copy_buttons.append(made)
        scrolled = self.verticalScrollBar().value()
        for made, (block, placed) in zip(self._copy_buttons, starts, strict=False):
            middle = block_rect(block).top() + self.look.em * 0.55 - scrolled
            margin = self.look.margins(placed.paragraph.boxes, placed.paragraph.rtl)[1]
            made.move(round(self.viewport().width() - OVERHANG - 32 - margin), round(middle) - 13)
            made.setProperty("place", block.userState())
        for number, made in enumerate(self._copy_buttons):
            made.setVisible(number < len(starts))

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        # Given None, Qt would go and read the file itself.
        (blank := QImage(1, 1, QImage.Format.Format_ARGB32)).fill(0)
        return blank

    def createMimeDataFromSelection(self) -> QMimeData:
        """Plain text: our colours would follow it into other programs, in whichever theme."""
        data = QMimeData()
        start = self.textCursor().selectionStart()
        sources = (each.text for each in self.setter.pictures if each.position >= start)
        text = self.textCursor().selection().toPlainText()
        text = re.sub("[\u2060\u2066\u2069]|(?<= )\u200f", "", text)
        data.setText(re.sub("\ufffc", lambda _: next(sources, ""), text))
        return data

    def paintEvent(self, event: QPaintEvent) -> None:
        in_sight = list(self._in_sight())
        with QPainter(self.viewport()) as painter:
            painter.translate(0, -self.verticalScrollBar().value())
            edges = OVERHANG, self.viewport().width() - OVERHANG
            decorator = Decorator(painter, self.look, self.setter, edges)
            for panel in dict.fromkeys(p for _, each in in_sight for p in each.paragraph.panels):
                decorator.panel(panel, self.document())
            for block, placed in in_sight:
                decorator.block(block, placed)
            for block, placed in in_sight:
                decorator.pictures(block, placed)
                decorator.chips(block, placed)
                decorator.marks(block, self.marks, self.current_mark)
        super().paintEvent(event)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._arranging.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        place = self.place()
        super().resizeEvent(event)
        if self.setter.width != (width := self.viewport().width() - 2 * OVERHANG):
            self.setter.fit_images(width)
            if not (self.setter.suits_width or self.waiting):
                self.show_markdown(self.markdown, self._attic, at=place)
            # Finding the place again lays out all above it, at each step of a drag.
            elif not self.loading and self.document().characterCount() < _REFLOWED_AT_ONCE:
                self._reach(place)
        self._arranging.start()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        copy = menu.addAction("Copy", QKeySequence.StandardKey.Copy, self.copy)
        copy.setEnabled(self.textCursor().hasSelection())
        if (link := self.anchorAt(event.pos())).startswith(("http", HANDLE_PREFIX)):
            menu.addAction("Copy link", partial(self.services.copy, link, "Link copied"))
        menu.addAction("Copy all as markdown", partial(self.services.copy, self.markdown))
        menu.addAction("Select all", QKeySequence.StandardKey.SelectAll, self.selectAll)
        menu.popup(event.globalPos())

    def _ask(self, *, first: bool = False) -> None:
        self.loading, self.cut_short, self._foot = True, False, []
        done = self._begin if first else self._add
        self.services.background.read(partial(next, self._parts), done, channel=(self, "body"))

    def _read(self, attic: Attic | None, embedded: set[str], slug: str) -> str | None:
        embedded.add(slug)
        try:
            return attic.note(self.key_of(attic, slug)).body if attic else None
        except AtticError:
            return None

    def _begin(self, part: Part) -> None:
        document, look = self.document(), self.look
        # The old picture stays until the new one can be shown at the right place.
        self.viewport().setUpdatesEnabled(False)
        document.clear()
        self.setter = Typesetter(document, look, self.describe)
        self._shown, self.waiting = self.markdown, False
        self.begun.emit()
        self.marks, self.current_mark = [], None
        self._column.set(look.column, overhang=OVERHANG)
        self.setTabStopDistance(look.tab_width)
        # PySide would keep what `rootFrame` gives for as long as the document, one for each note.
        cursor = QTextCursor(document)
        frame = cursor.currentFrame()
        page = frame.frameFormat()
        page.setMargin(OVERHANG)
        page.setTopMargin(24)
        page.setBottomMargin(40)
        frame.setFrameFormat(page)
        self.setter.width = self.viewport().width() - 2 * OVERHANG
        self.verticalScrollBar().setValue(0)
        self._add(part._replace(items=[*self.head(), *part.items]))

    def _add(self, part: Part) -> None:
        self.setter.add(part.items)
        self._spent += part.cost
        self._body_end = len(self.setter.placed)
        if part.last or self._spent >= self._room:
            self.loading, self.cut_short = False, not part.last
            self.refresh_foot()
        else:
            self._ask()
        self.arrange()
        if self._reach(self._wanted) or not self.loading:
            self._wanted = None
            self.viewport().setUpdatesEnabled(True)
        if not self.loading:
            self._drawings.draw()
            self.loaded.emit()

    def _reach(self, wanted: ScrollPlace | str | None) -> bool:
        """Scroll there. False if the place may lie in a part that has yet to be added."""
        if wanted is None or wanted == (0, 0):
            return True
        bar = self.verticalScrollBar()
        finish_layout(self)
        if isinstance(wanted, str):
            return self.show_heading(wanted) and bar.value() < bar.maximum()
        number, below = wanted
        last = self.document().blockCount() - 1
        self.scroll_to(self.document().findBlockByNumber(min(number, last)).position(), below)
        return number < last and bar.value() < bar.maximum()

    def _in_sight(self) -> Iterator[tuple[QTextBlock, Placed]]:
        bottom = self.verticalScrollBar().value() + self.viewport().height() + self.look.em
        block = self.cursorForPosition(QPoint(OVERHANG, 0)).block()
        for _ in range(_MOST_CELLS_IN_A_ROW):
            placed = self.setter.at(block)
            block = block.previous() if block.previous().isValid() else block
            if placed and placed.paragraph.role != "cell":
                break
        while block.isValid() and block_rect(block).top() <= bottom:
            if placed := self.setter.at(block):
                yield block, placed
            block = block.next()

    def _task(self, line: int) -> Paragraph:
        paragraphs = (placed.paragraph for placed in self.setter.placed)
        return next(p for p in paragraphs if p.item_line == line and p.done is not None)

    def _laid_out(self, size: QSizeF) -> None:
        self._arranging.start()

    def _clicked(self, url: QUrl) -> None:
        self.follow(bytes(url.toEncoded().data()).decode())

    def _copy_clicked(self) -> None:
        paragraph = self.setter.placed[self.sender().property("place")].paragraph
        copy = partial(self.services.copy, message="Code copied")
        if paragraph.line < 0:
            copy("".join(run.text for run in paragraph.runs).replace("\u2028", "\n"))
        else:
            self.services.background.read(partial(code_at, self._shown, paragraph.line), copy)


def _folds(paragraph: Paragraph) -> bool:
    closed = any(panel.closed for panel in paragraph.panels)
    return closed or any(run.link.startswith(FOLD) for run in paragraph.runs)


def _words(paragraph: Paragraph) -> str:
    return one_line("".join(run.text for run in paragraph.runs))
