"""Completes the path after `file:` in the search field."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from attic.actions.browsing.api import Snapshot, Tally, cited_like, tally
from attic.text.plain import counted
from attic_app.desktop.note.editor.suggestions import Suggestion, Suggestions
from attic_app.desktop.pages.page import Context
from attic_app.desktop.widgets.text_views import qt_length

_TYPED = re.compile(r'(?i)(?:^|\s)-?file:(?P<path>"[^"]*|[^\s"]*)$')
_MOST = 8


class FileCompletion(QObject):
    """Offers only what notes cite, since any other path would find nothing."""

    def __init__(self, context: Context, field: QLineEdit) -> None:
        super().__init__(field)
        self._context, self._field = context, field
        self.popup: Suggestions | None = None
        self._counted: tuple[Sequence[Snapshot], dict[str, Tally]] = ((), {})
        field.textChanged.connect(self._withdraw)
        field.textEdited.connect(self._edited, Qt.ConnectionType.QueuedConnection)

    def _typed(self) -> re.Match[str] | None:
        return _TYPED.search(self._field.text()[: self._field.cursorPosition()])

    def _withdraw(self) -> None:
        if not self._typed():
            self._context.services.background.cancel(self)
            self._counted = (), {}
            if self.popup:
                self.popup.hide()

    def _edited(self) -> None:
        if typed := self._typed():
            snapshots = [*self._context.workspace.snapshots.values()]
            work = partial(self._like, typed["path"].strip('"'), snapshots)
            self._context.services.background.read(work, self._offer, channel=self)

    def _like(self, typed: str, snapshots: list[Snapshot]) -> list[Suggestion]:
        seen, tallies = self._counted
        if [*map(id, seen)] != [*map(id, snapshots)]:
            self._counted = _, tallies = snapshots, tally(snapshots)
        paths = [path for path in cited_like(typed, tallies, _MOST) if _can_be_typed(path)]
        return [(p, counted(tallies[p].notes, "note")) for p in paths if paths != [typed]]

    def _offer(self, suggestions: list[Suggestion]) -> None:
        field = self._field
        self.popup = self.popup or Suggestions(field, self._accept)
        below = field.mapToGlobal(field.rect().bottomLeft() + QPoint(12, 0))
        self.popup.offer(suggestions if field.hasFocus() else (), below, field.height())

    def _accept(self, path: str) -> None:
        if typed := self._typed():
            start = qt_length(typed.string[: typed.start("path")])
            self._field.setSelection(start, self._field.cursorPosition() - start)
            self._field.insert(f'"{path}" ' if " " in path else f"{path} ")


def _can_be_typed(path: str) -> bool:
    return path.isprintable() and '"' not in path
