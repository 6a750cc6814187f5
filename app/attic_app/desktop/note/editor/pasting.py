"""What a paste or a drop brings besides words: files to attach, and code to cite."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QBuffer, QMimeData, QObject, Signal
from PySide6.QtGui import QImage, QImageWriter, QTextCursor

from attic import Attic
from attic.actions.browsing.api import FOLDER
from attic.freshness.citation import Citation
from attic.text.markdown import fence, web_address
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.text_views import (
    cursor_over,
    qt_length,
)

Brought = Path | QImage
_T = TypeVar("_T")


def files_in(data: QMimeData) -> list[Brought]:
    """A spreadsheet offers a picture beside its text, and then the text is what is meant."""
    paths = (Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile())
    # A folder, or a note's own file, opens its project.
    if files := [
        p for p in paths if os.path.isfile(p) and not (FOLDER in p.parts and p.suffix == ".md")
    ]:
        return [*files]
    if data.hasImage() and (not data.text().strip() or web_address(data.text())):
        return [image] if not (image := QImage(data.imageData())).isNull() else []
    return []


def as_files(brought: Sequence[Brought]) -> list[Path | tuple[str, bytes]]:
    """Slow for a picture, so call it on a thread."""
    return [each if isinstance(each, Path) else ("picture.png", _png(each)) for each in brought]


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def still_there(pasted: QTextCursor, text: str) -> QTextCursor | None:
    """A cursor over `text` as it was pasted, or None if that has been edited since."""
    start = pasted.selectionStart()  # its end moves on with what is typed next
    cursor = cursor_over(pasted.document(), start, start + qt_length(text))
    return cursor if cursor.selectedText() == text else None


class Pastes(QObject):
    """The pastes that a thread is still working on. A save waits for them."""

    cited = Signal(str)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._attic: Attic | None = None
        self._under_way: set[object] = set()
        self._then: Callable[[], object] | None = None

    def start_afresh(self, attic: Attic | None) -> None:
        """With no `attic`, nothing is attached or cited."""
        self._attic, self._under_way, self._then = attic, set(), None

    def delays(self, call: Callable[[], object]) -> bool:
        """Whether any is under way, in which case `call` is made after the last."""
        self._then = call if self._under_way else None
        return bool(self._under_way)

    def attach(self, cursor: QTextCursor, brought: Sequence[Brought]) -> None:
        def insert(markdown: str) -> None:
            cursor.insertText(("" if cursor.atBlockStart() else "\n\n") + f"{markdown}\n")

        if attic := self._attic:
            self._finish(lambda: attic.organising.keep_attachments(as_files(brought)), insert)
        else:
            self._services.toast("Files can be attached to notes, but not to documents.", "warning")

    def cite(self, pasted: QTextCursor, code: str) -> None:
        """`pasted` covers the code, which gets a fence and a language if it is the project's."""
        shown = pasted.selectedText()

        def mark(found: tuple[Citation, str] | None) -> None:
            if found and (cursor := still_there(pasted, shown)):
                citation, language = found
                cursor.joinPreviousEditBlock()
                cursor.removeSelectedText()
                opening = "" if cursor.atBlockStart() else "\n"
                cursor.insertText(f"{opening}{fence(code, language)}\n")
                cursor.endEditBlock()
                self.cited.emit(str(citation))

        if self._attic:
            self._finish(partial(self._attic.editing.source_of, code), mark)

    def _finish(self, work: Callable[[], _T], done: Callable[[_T], object]) -> None:
        def end(call: Callable[[], object]) -> None:
            if token in self._under_way:
                self._under_way.remove(token)
                call()
                if self._then and not self._under_way:
                    self._then()

        def failed(error: Exception) -> None:
            self._then = None  # the text is not what the user meant to save
            self._services.report(error)

        self._under_way.add(token := object())
        self._services.background.read(
            work, lambda found: end(partial(done, found)), lambda error: end(partial(failed, error))
        )
