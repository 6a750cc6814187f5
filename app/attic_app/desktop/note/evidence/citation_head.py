"""The line that names a citation and its state, and opens to show its code."""

from __future__ import annotations

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from attic.freshness.verdict import Evidence
from attic.text.plain import printable
from attic_app.desktop.note.evidence.code_painter import code_face
from attic_app.desktop.widgets.basics import plain_tip
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at
from attic_app.desktop.widgets.theme.icons import TONE_ICONS
from attic_app.desktop.widgets.theme.theme import Theme


class CitationHead(QAbstractButton):
    def __init__(self, theme: Theme, evidence: Evidence) -> None:
        super().__init__()
        self._brush, self._evidence = Brush(theme), evidence
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(printable(evidence.summary))
        self.setToolTip(plain_tip(printable(evidence.summary)))
        theme.changed.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(120, self._brush.body.height + 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        brush, tokens, evidence = self._brush, self._brush.theme.tokens, self._evidence
        area = QRectF(self.rect())
        with QPainter(self) as painter:
            if self.hasFocus():
                brush.fill(painter, area.adjusted(0, 3, 0, -3), "", tokens.accent)
            area = area.adjusted(8, 0, -4, 0)
            chevron = "chevron-down" if self.isChecked() else "chevron-right"
            area = starting_at(area, brush.icon(painter, area, chevron, tokens.muted, 14) + 8)
            colour = tokens.tone(evidence.tone)
            left = brush.text_at_right(painter, area, evidence.label, brush.small, colour) - 17
            brush.icon(painter, starting_at(area, left), TONE_ICONS[evidence.tone], colour, 13)
            self._paint_name(painter, ending_at(area, left - 12))

    def _paint_name(self, painter: QPainter, area: QRectF) -> None:
        """Short of room, the folders give way first."""
        brush, tokens = self._brush, self._brush.theme.tokens
        place = self._evidence.place or self._evidence.citation
        face = code_face(brush.theme)
        folder, slash, name = printable(place.path).rpartition("/")
        name += printable(f"::{place.symbol}") if place.symbol else ""
        lines = f"{' ' if place.symbol else ':'}{place.lines}" if place.start else ""
        spare = area.width() - face.width(name + lines)
        folder = face.metrics.elidedText(folder + slash, Qt.TextElideMode.ElideLeft, spare)
        name = face.metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, area.width())
        parts = ((folder.strip("…") and folder, tokens.muted), (name, tokens.text))
        for text, colour in parts:
            area = starting_at(area, brush.text(painter, area, text, face, colour))
        if spare >= 0:
            brush.text(painter, area, lines, face, tokens.muted)
