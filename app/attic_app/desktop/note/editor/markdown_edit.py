"""A text field for markdown: it colours it, continues its lists, and converts what is pasted."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QMimeData, QSignalBlocker, Qt
from PySide6.QtGui import (
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
)

from attic.actions.capture.api import is_code
from attic.text.markdown import fence, web_address
from attic.text.plain import unix_lines
from attic_app.desktop.model.markdown_keys import toggled
from attic_app.desktop.note.editor.backdrop import Band, paint_backdrop
from attic_app.desktop.note.editor.credential_marks import CredentialMarks
from attic_app.desktop.note.editor.highlighter import MarkdownHighlighter, in_fence
from attic_app.desktop.note.editor.keys import enter_in_list, tab_in_list, tab_in_table
from attic_app.desktop.note.editor.pasting import Pastes, files_in, still_there
from attic_app.desktop.note.editor.suggestions import Suggestion, Suggestions, best
from attic_app.desktop.note.editor.text_field import TextField, fits
from attic_app.desktop.note.reader.link_targets import Target
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.text_views import qt_length, qt_spans

_MOST_COLOURED = 60_000
"""Characters. Qt colours a text whole when it is set."""
_OPEN_LINK = re.compile(r"\[\[([^\[\]|#]{0,80})$")
_CONTROL, _SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


class MarkdownEdit(TextField):
    def __init__(self, services: Services, *, centred: bool = False) -> None:
        super().__init__(services, centred=centred)
        self.notes: Callable[[], Iterable[Suggestion]] = tuple
        """The slugs and titles that `[[` offers."""
        self.describe: Callable[[str], Target] = lambda slug: Target()
        self.pastes: Pastes | None = None
        """Without it, no file is attached and no code is cited."""
        self.bands: list[Band] = []
        self.credentials = CredentialMarks(self)
        self.suggestions = Suggestions(self, self._complete_link)
        self._highlighter = MarkdownHighlighter(self)
        self._placeholder = ""
        self.setAccessibleName("Note text")
        self.restyle()
        self.set_text("")
        self.edited.connect(self.viewport().update)  # a fence that opened changes the lines below
        self.cursorPositionChanged.connect(self.suggestions.hide)

    def set_text(self, text: str) -> None:
        with QSignalBlocker(self):
            self._highlighter.setDocument(None)
            self._highlighter.links, self._highlighter.describe = {}, self.describe
            super().set_text(text)
            if len(text) + 30 * self.document().blockCount() <= _MOST_COLOURED:
                self._highlighter.setDocument(self.document())
                self._highlighter.rehighlight()
        self.credentials.scan()

    def restyle(self) -> None:
        super().restyle()
        self._highlighter.look = self.look
        self._highlighter.rehighlight()
        self.credentials.scan_soon()

    def wrap(self, mark: str) -> None:
        """Put `**`, `*` or a backtick around the selection or word, or take them away."""
        if self.isReadOnly():
            return
        text = self.text()
        change = toggled(text, *self.selection(), mark)
        (replaced,) = qt_spans(text, [(change.start, change.end)])
        self.cursor_over(*replaced).insertText(change.text)
        (selected,) = qt_spans(self.text(), [change.selection])
        self.setTextCursor(self.cursor_over(*selected))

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
        if key == Qt.Key.Key_Escape or (key in ENTER and modifiers & _CONTROL):
            event.ignore()
        elif self.isReadOnly():
            super().keyPressEvent(event)
        elif key in ENTER:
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

    def insertFromMimeData(self, source: QMimeData) -> None:
        cursor, text = self.textCursor(), source.text()
        label, start = cursor.selectedText(), cursor.selectionStart()
        is_fenced = in_fence(cursor.block())
        code = textwrap.dedent(unix_lines(text).replace("\0", "").strip("\n").rstrip())
        may_be_code = "\n" in code and not is_fenced
        if self.pastes and (files := files_in(source)):
            self.pastes.attach(cursor, files)
        elif may_be_code and is_code(code):
            # It is fenced as it arrives, so that nothing in it is read as markdown.
            opening = "" if self.cursor_over(start, start).atBlockStart() else "\n"
            if self._insert(f"{opening}{fence(code)}\n") and self.pastes:
                self.pastes.cite(self.cursor_over(start, self.textCursor().position()), code)
        elif (
            label
            and label.isprintable()
            and web_address(text)
            and "://" not in label
            and not is_fenced
        ):
            self._insert(f"[{label}]({text.strip()})")
        elif self._insert(text) and not is_fenced:
            pasted = self.cursor_over(start, self.textCursor().position())
            if may_be_code and self.pastes:  # it may be a piece of a configuration file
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
        cursor = still_there(pasted, text)
        if cursor and markdown and fits(f"{self.text()}\n{markdown}"):
            cursor.insertText(markdown)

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
