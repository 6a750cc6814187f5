"""The commits that changed some cited code, one to a line."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from attic.actions.evidence import Blame
from attic.text.plain import one_line, printable
from attic_app.desktop.note.evidence.code_painter import code_face
from attic_app.desktop.note.evidence.loading import (
    byline,
)
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.basics import (
    plain_tip,
)
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at

_MOST = 30
_ROOM_FOR_A_DATE = 340


class _Line(NamedTuple):
    icon: str
    subject: str
    short_id: str = ""
    byline: str = ""


class CommitList(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._brush = Brush(theme)
        self._all: list[_Line] = []
        self._room = 1
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Commits")
        theme.changed.connect(self.updateGeometry)

    @property
    def hidden(self) -> int:
        return len(self._all[self._room :])

    def show_all(self, wanted: bool) -> None:
        """Otherwise it is one line high, whatever it holds."""
        self._room = _MOST if wanted else 1
        self.updateGeometry()
        self.update()

    def set(self, caveat: str, blame: Blame | None = None) -> None:
        self._all = [_Line("info", caveat)] if caveat else []
        if blame:
            self._all += [_Line("edit", "Not committed yet")] if blame.uncommitted else []
            self._all += [_Line("commit", c.subject, c.short, byline(c)) for c in blame.commits]
        parts = ((line.short_id, line.subject, line.byline) for line in self._all[:_MOST])
        told = [printable("  ".join(filter(None, each))) for each in parts]
        self.setToolTip(plain_tip("\n".join(told)))
        self.setAccessibleDescription("\n".join(told))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, max(min(len(self._all), self._room), 1) * self._line_height())

    def paintEvent(self, event: QPaintEvent) -> None:
        brush, tokens, height = self._brush, self._brush.theme.tokens, self._line_height()
        mono = code_face(brush.theme)
        with QPainter(self) as painter:
            for place, (icon, subject, short, by) in enumerate(self._all[: self._room]):
                area = QRectF(0, place * height, self.width(), height)
                area = starting_at(area, brush.icon(painter, area, icon, tokens.muted, 14) + 8)
                if short:
                    end = brush.text(painter, area, short, mono, tokens.muted)
                    area = starting_at(area, end + 8)
                if brush.small.width(f"{subject}  {by}") > area.width() < _ROOM_FOR_A_DATE:
                    by = by.partition(" · ")[0]
                by = one_line(printable(by))
                kept = min(brush.small.width(by) + 1, area.width() / 2)
                room = ending_at(area, area.right() - kept - 8)
                words = one_line(printable(subject))
                end = brush.text(painter, room, words, brush.small, tokens.text)
                brush.text(painter, starting_at(area, end + 8), by, brush.small, tokens.muted)

    def _line_height(self) -> int:
        return self._brush.small.height + 7
