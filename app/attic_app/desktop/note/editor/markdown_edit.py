"""A field for markdown. Usable by itself: `text()`, `set_text()` and the signal `edited`."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDropEvent,
    QFontMetricsF,
    QGuiApplication,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QPushButton, QTextEdit

from attic.actions.capture.api import is_code
from attic.store import credentials
from attic.text.diff import edits
from attic.text.markdown import fence, web_address
from attic.text.plain import unix_lines
from attic_app.desktop.model.markdown_keys import toggled
from attic_app.desktop.note.editor.highlighter import MarkdownHighlighter, in_fence
from attic_app.desktop.note.editor.keys import enter_in_list, tab_in_list, tab_in_table
from attic_app.desktop.note.editor.pasting import Pastes, files_in
from attic_app.desktop.note.editor.suggestions import Suggestion, Suggestions, best
from attic_app.desktop.note.reader.column import SCROLL_BAR, Column
from attic_app.desktop.note.reader.decoration import Span, block_rect, qt_spans
from attic_app.desktop.note.reader.link_targets import Target
from attic_app.desktop.note.reader.typography import Typography
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.basics import button
from attic_app.desktop.widgets.painting import qt_length

Band = tuple[QTextCursor, str]
"""The lines that a selection covers, and the tone to tint them in."""
# Qt lays a paragraph out whole at each key press, and colours a text whole when it is set.
MOST_CHARACTERS, MOST_LINES, LONGEST_LINE = 500_000, 10_000, 20_000
_MOST_COLOURED = 60_000
_MOST_MARKED = 50
_MARGIN = 8
_OPEN_LINK = re.compile(r"\[\[([^\[\]|#]{0,80})$")
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_CONTROL, _SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def paint_backdrop(
    view: QTextEdit, look: Typography, bands: Sequence[Band], placeholder: str
) -> None:
    def colour(block: QTextBlock) -> str:
        for lines, tone in bands:
            if lines.selectionStart() <= block.position() < lines.selectionEnd():
                return look.tokens.tint(tone)
        return look.tokens.inset if block.userState() > 0 or in_fence(block) else ""

    width, scrolled = view.viewport().width(), view.verticalScrollBar().value()
    with QPainter(view.viewport()) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(0, -scrolled)
        painter.setPen(Qt.PenStyle.NoPen)
        for fill, run in groupby(_in_sight(view), colour):
            if fill:
                areas = [block_rect(block) for block in run]
                top, bottom = areas[0].top() - 2, areas[-1].bottom() + 2
                painter.setBrush(QColor(fill))
                painter.drawRoundedRect(QRectF(0, top, width, bottom - top), 6, 6)
        if view.document().isEmpty():
            # Qt's own placeholder is cut to one line, and ignores the page's margins.
            area = block_rect(view.document().firstBlock())
            area.setRight(width)
            area.setBottom(view.viewport().height())
            painter.setPen(QColor(look.tokens.muted))
            painter.setFont(view.font())
            painter.drawText(area, Qt.TextFlag.TextWordWrap, placeholder)


def _in_sight(view: QTextEdit) -> Iterator[QTextBlock]:
    """With one more at each end, so that a band's round corners are only at its true ends."""
    bottom = view.verticalScrollBar().value() + view.viewport().height()
    block = view.cursorForPosition(QPoint(0, 0)).block()
    block = block.previous() if block.previous().isValid() else block
    while block.isValid():
        yield block
        if block_rect(block).top() > bottom:
            return
        block = block.next()


def fits(text: str) -> bool:
    """Whether typing in this text would stay quick."""
    if len(text) > MOST_CHARACTERS or text.count("\n") > MOST_LINES:
        return False
    return max(map(len, text.split("\n"))) <= LONGEST_LINE


class MarkdownEdit(QTextEdit):
    edited = Signal()
    """The words changed. `textChanged` also fires when only their colours do."""

    def __init__(self, services: Services, *, centred: bool = False) -> None:
        """`centred` is frameless, in a column as wide as the reader's."""
        super().__init__()
        self.services = services
        self.notes: Callable[[], Iterable[Suggestion]] = tuple
        """The slugs and titles that `[[` offers."""
        self.describe: Callable[[str], Target] = lambda slug: Target()
        self.pastes: Pastes | None = None
        """Without it, no file is attached and no code is cited."""
        self.bands: list[Band] = []
        self.zoom = 0
        self.look = Typography(services.theme)
        self.credentials = CredentialMarks(self)
        self.suggestions = Suggestions(self, self._complete_link)
        self._highlighter = MarkdownHighlighter(self)
        self._column = Column(self) if centred else None
        self._marks: dict[str, list[QTextEdit.ExtraSelection]] = {}
        self._given = self._raw = self._placeholder = ""
        self._gutter = 0
        self.setAccessibleName("Note text")
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setCursorWidth(2)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if centred:
            self.setProperty("role", "bare")
        self.restyle()
        self.set_text("")
        self.textChanged.connect(self._text_changed)
        self.cursorPositionChanged.connect(self.suggestions.hide)
        services.theme.changed.connect(self.restyle)

    def text(self) -> str:
        """`toPlainText` would turn no-break spaces into plain ones."""
        return self._given

    def set_text(self, text: str) -> None:
        """Starts afresh: no undo, and the cursor at the top."""
        self.blockSignals(True)
        self._highlighter.setDocument(None)
        self._highlighter.links, self._highlighter.describe = {}, self.describe
        self.setUndoRedoEnabled(False)
        self.clear()
        self._space_lines()
        QTextCursor(self.document()).insertText(text)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.setUndoRedoEnabled(True)
        self._given, self._raw = text, self.document().toRawText()
        self._colour_if_short()
        self.blockSignals(False)
        self.credentials.scan()

    def replace_text(self, text: str) -> None:
        """As one step of undo, and with the cursor left where it is."""
        changes = edits(old := self.text(), text)
        spans = qt_spans(old, (change[:2] for change in changes))
        whole = QTextCursor(self.document())
        whole.beginEditBlock()
        for span, (_, _, new) in reversed(list(zip(spans, changes, strict=True))):
            self.cursor_over(*span).insertText(new)
        whole.endEditBlock()

    def cursor_over(self, start: int, end: int) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(start, last))
        cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def set_marks(self, name: str, spans: Iterable[tuple[Span, QTextCharFormat]]) -> None:
        marks = []
        for span, letters in spans:
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor, mark.format = self.cursor_over(*span), letters
        if marks or self._marks.get(name):
            self._marks[name] = marks
            self.setExtraSelections([mark for each in self._marks.values() for mark in each])

    def set_gutter(self, width: int) -> None:
        self._gutter = width
        if self._column:
            self._column.set(self.look.column, overhang=_MARGIN, gutter=width)
        else:
            self.setViewportMargins(0, 0, width, 0)

    def restyle(self) -> None:
        self.look = self._highlighter.look = Typography(self.services.theme, self.zoom)
        self.setFont(self.look.font("text"))
        self.setTabStopDistance(QFontMetricsF(self.look.font("code")).horizontalAdvance(" ") * 4)
        self.set_gutter(self._gutter)
        self._highlighter.rehighlight()
        self.credentials.text_changed()

    def selection(self) -> Span:
        """As places in `text()`, where Qt counts some letters twice."""
        ends = self.textCursor().selectionStart(), self.textCursor().selectionEnd()
        start, end = (len(self.cursor_over(0, at).selectedText()) for at in ends)
        return start, end

    def wrap(self, mark: str) -> None:
        """Put `**`, `*` or a backtick around the selection or word, or take them away."""
        if self.isReadOnly():
            return
        text = self.text()
        change = toggled(text, *self.selection(), mark)
        self.cursor_over(*qt_spans(text, [change[:2]])[0]).insertText(change.text)
        self.setTextCursor(self.cursor_over(*qt_spans(self.text(), [change.selection])[0]))

    def refresh_links(self) -> None:
        """After other notes changed."""
        known = self._highlighter.links
        if any(self.describe(name).style != style for name, style in known.items()):
            known.clear()
            self._highlighter.rehighlight()

    def begin_link(self) -> None:
        self.insertPlainText(f"[[{self.textCursor().selectedText()}")
        self._suggest()

    def event(self, event: QEvent) -> bool:
        # Tab is taken here because QWidget moves the focus before keyPressEvent.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            is_tab = event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
            if is_tab and not event.modifiers() & _CONTROL and not self.isReadOnly():
                back = bool(event.modifiers() & _SHIFT) or event.key() == Qt.Key.Key_Backtab
                tabs = (partial(tab, back=back) for tab in (tab_in_table, tab_in_list))
                if any(map(self._as_one_step, tabs)):
                    return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        if key == Qt.Key.Key_Escape or (key in _ENTER and modifiers & _CONTROL):
            event.ignore()
        elif self.isReadOnly():
            super().keyPressEvent(event)
        elif key in _ENTER:
            self._as_one_step(partial(enter_in_list, same_item=bool(modifiers & _SHIFT)))
        elif key == Qt.Key.Key_V and modifiers == _CONTROL | _SHIFT:
            self._insert(QGuiApplication.clipboard().text())
        else:
            super().keyPressEvent(event)
            if event.text():
                self._keep_room_below()
                self._suggest()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or source.hasHtml() or bool(self.pastes and source.hasImage())

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        if event.mimeData().hasUrls():  # never a move: the source would then delete the file
            event.setDropAction(Qt.DropAction.CopyAction)

    def createMimeDataFromSelection(self) -> QMimeData:
        """Plain text only: with Qt's HTML beside it, a paste would be converted."""
        data = QMimeData()
        data.setText(self.textCursor().selectedText().replace("\u2029", "\n"))
        return data

    def insertFromMimeData(self, source: QMimeData) -> None:
        cursor, text = self.textCursor(), source.text()
        label, start = cursor.selectedText(), cursor.selectionStart()
        plain = in_fence(cursor.block())
        code = textwrap.dedent(unix_lines(text).replace("\0", "").strip("\n").rstrip())
        may_be_code = "\n" in code and not plain
        if self.pastes and (files := files_in(source)):
            self.pastes.attach(cursor, files)
        elif may_be_code and is_code(code):
            # It is fenced as it arrives, so that nothing in it is read as markdown.
            opening = "" if self.cursor_over(start, start).atBlockStart() else "\n"
            if self._insert(f"{opening}{fence(code)}\n") and self.pastes:
                self.pastes.cite(self.cursor_over(start, self.textCursor().position()), code)
        elif (
            label and label.isprintable() and web_address(text) and "://" not in label and not plain
        ):
            self._insert(f"[{label}]({text.strip()})")
        elif self._insert(text) and not plain:
            pasted = self.cursor_over(start, self.textCursor().position())
            if may_be_code and self.pastes:  # as a piece of a configuration file is
                self.pastes.cite(QTextCursor(pasted), code)
            if source.hasHtml():
                # The plain text is there at once; its markdown follows, and Ctrl+Z gives it back.
                done = partial(self._upgrade_paste, pasted, pasted.selectedText())
                self.services.background.read(partial(_as_markdown, source.html(), text), done)

    def setPlaceholderText(self, text: str) -> None:
        self._placeholder = text
        self.setAccessibleDescription(text)

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_backdrop(self, self.look, self.bands, self._placeholder)
        super().paintEvent(event)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.credentials.place_buttons()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.credentials.place_buttons()

    def _insert(self, text: str) -> bool:
        text = unix_lines(text).replace("\0", "")
        if not fits(f"{self.text()}\n{text}"):
            why = "That is too much text for the editor. Paste the part that matters."
            self.services.toast(why, "warning")
            return False
        if len(text) > _MOST_COLOURED:
            self._highlighter.setDocument(None)
        self._as_one_step(lambda cursor: cursor.insertText(text))
        return True

    def _upgrade_paste(self, pasted: QTextCursor, text: str, markdown: str) -> None:
        start = pasted.selectionStart()  # its end moves on with what is typed next
        pasted = self.cursor_over(start, start + qt_length(text))
        if markdown and pasted.selectedText() == text and fits(f"{self.text()}\n{markdown}"):
            pasted.insertText(markdown)

    def _as_one_step(self, change: Callable[[QTextCursor], object]) -> object:
        cursor = self.textCursor()
        cursor.beginEditBlock()
        outcome = change(cursor)
        cursor.endEditBlock()
        self.setTextCursor(cursor)
        self._keep_room_below()
        return outcome

    def _keep_room_below(self) -> None:
        if (lacking := self.cursorRect().bottom() + 24 - self.viewport().height()) > 0:
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + lacking)

    def _text_changed(self) -> None:
        if (raw := self.document().toRawText()) != self._raw:
            self._raw, self._given = raw, raw.replace("\u2029", "\n")
            self.credentials.text_changed()
            self.viewport().update()  # a fence that opened changes the lines below
            self.edited.emit()

    def _colour_if_short(self) -> None:
        if len(self._given) + 30 * self.document().blockCount() <= _MOST_COLOURED:
            self._highlighter.setDocument(self.document())
            self._highlighter.rehighlight()

    def _space_lines(self) -> None:
        shape, everything = QTextBlockFormat(), QTextCursor(self.document())
        shape.setLineHeight(125, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        everything.select(QTextCursor.SelectionType.Document)
        everything.mergeBlockFormat(shape)
        if self._column:
            page = self.document().rootFrame().frameFormat()
            page.setMargin(_MARGIN)
            page.setTopMargin(16)
            page.setBottomMargin(24)
            self.document().rootFrame().setFrameFormat(page)
            self.document().markContentsDirty(0, 1)  # an empty page is not laid out again

    def _before_cursor(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """What is being typed, outside code."""
        cursor = self.textCursor()
        start = max(cursor.block().position(), cursor.position() - 90)
        before = self.cursor_over(start, cursor.position()).selectedText()
        return None if in_fence(cursor.block()) else pattern.search(before)

    def _suggest(self) -> None:
        if link := self._before_cursor(_OPEN_LINK):
            opening = self.textCursor().position() - qt_length(link[1])
            area = self.cursorRect(self.cursor_over(opening, opening))
            under = self.viewport().mapToGlobal(area.bottomLeft())
            found = best(link[1], self.notes())
            offered = [(slug, self.describe(slug).tip or title) for slug, title in found]
            self.suggestions.offer(offered, under, area.height())

    def _complete_link(self, slug: str) -> None:
        if link := self._before_cursor(_OPEN_LINK):
            end = self.textCursor().position()
            closed = self.cursor_over(end, end + 2).selectedText() == "]]"
            cursor = self.cursor_over(end - qt_length(link[1]), end + 2 * closed)
            cursor.insertText(f"{slug}]]")
            self.setTextCursor(cursor)


def _as_markdown(html: str, text: str) -> str:
    from attic.text.markdown import is_formatted, to_markdown

    return to_markdown(html) if is_formatted(html) or not text else ""


class CredentialMarks(QObject):
    changed = Signal()

    def __init__(self, edit: MarkdownEdit) -> None:
        super().__init__(edit)
        self.findings: list[credentials.Secret] = []
        self.buttons: list[QPushButton] = []
        self._edit = edit
        self._places: list[QTextCursor] = []
        self._scanning = Soon(self, self.scan, 200)

    def text_changed(self) -> None:
        self._edit.services.background.cancel(self)
        self._scanning.start()

    def scan(self) -> None:
        self._scanning.stop()
        text = self._edit.text()
        work = partial(credentials.find, text)
        self._edit.services.background.read(work, partial(self._mark, text), channel=self)

    def redact(self, line: int | None = None) -> None:
        """Those on one line, counted from 1, or all. It is one step of undo."""
        text = self._edit.text()
        found = [each for each in credentials.find(text) if line in (None, each.line)]
        self._edit.replace_text(credentials.redact(text, found))
        self._edit.setFocus()
        self.scan()

    def place_buttons(self) -> None:
        edit, view = self._edit, self._edit.viewport().geometry()
        for made, place in zip(self.buttons, self._places, strict=False):
            made.adjustSize()
            middle = edit.cursorRect(place).center().y()
            left = min(view.right() + 8, edit.width() - made.width() - SCROLL_BAR)
            made.move(left, view.top() + middle - made.height() // 2)
            made.setVisible(0 <= middle <= view.height())

    def _mark(self, text: str, findings: list[credentials.Secret]) -> None:
        if not findings and not self.findings:
            return
        self.findings, shown = findings, findings[:_MOST_MARKED]
        tokens, letters = self._edit.look.tokens, QTextCharFormat()
        letters.setBackground(QColor(tokens.tint("danger")))
        letters.setForeground(QColor(tokens.danger))
        letters.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        letters.setUnderlineColor(QColor(tokens.danger))
        spans = qt_spans(text, ((each.start, each.end) for each in shown))
        self._edit.set_marks("credentials", ((span, letters) for span in spans))
        lines: dict[int, tuple[credentials.Secret, QTextCursor]] = {}
        for finding, (start, _) in zip(shown, spans, strict=True):
            lines.setdefault(finding.line, (finding, self._edit.cursor_over(start, start)))
        for made in self.buttons:
            made.hide()
            made.deleteLater()
        self._places = [place for _, place in lines.values()]
        self.buttons = [self._button(finding, place) for finding, place in lines.values()]
        self._edit.set_gutter(self.buttons[0].sizeHint().width() + 8 if self.buttons else 0)
        self.place_buttons()
        self.changed.emit()

    def _button(self, finding: credentials.Secret, place: QTextCursor) -> QPushButton:
        made = button("Redact", lambda: self.redact(place.blockNumber() + 1), "redact")
        made.setParent(self._edit)
        made.setToolTip(f"Remove this {finding.kind}")
        made.setAccessibleName(f"Redact the {finding.kind} on line {finding.line}")
        return made
