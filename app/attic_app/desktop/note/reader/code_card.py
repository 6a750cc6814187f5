"""The card that shows what a path, symbol or commit in a note leads to."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QDialog, QFrame, QWidget

from attic import Attic
from attic.actions.evidence import Reference
from attic.text.plain import counted, printable, shortened
from attic_app.desktop.note.evidence.code_view import CodeView, DiffView
from attic_app.desktop.note.evidence.loading import byline
from attic_app.desktop.note.evidence.rows import GAP, SAME, Row, diff_rows, excerpt_rows
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import ElidedLabel, add_shadow, label, restyle, rule
from attic_app.desktop.widgets.layouts import Stretch, column, row

_ICONS = {"file": "file", "folder": "folder", "symbol": "code", "commit": "commit"}
_HINTS = {"folder": "Click for its notes", "commit": "Click for its changes"}
_WIDEST, _MOST_LINES, _GAP = 640, 14, 6
_MOST_DIFFS = 50


class CardContent(NamedTuple):
    reference: Reference
    title: str
    detail: str
    rows: list[Row]


def card_content(
    attic: Attic, reference: Reference, words: str, *, whole: bool = False
) -> CardContent:
    """Reads and colours code, so call it on a thread."""
    found = attic.evidence.preview(reference, most_diffs=_MOST_DIFFS if whole else 0)
    if commit := found.commit:
        rows = diff_rows(found.diffs) if whole else _listed(found.names)
        if whole and (rest := len(found.names) - len(found.diffs)):
            rows.append(Row(GAP, f"And {counted(rest, 'more file')}"))
        detail = f"{commit.short} · {byline(commit)} · {counted(len(found.names), 'file')}"
        return CardContent(reference, commit.subject, detail, rows)
    code = found.code
    rows = (
        excerpt_rows(code._replace(lines=code.lines[:_MOST_LINES], truncated=False)) if code else []
    )
    if (place := reference.place) and place.start and place.start == place.end:
        rows = [each._replace(is_meant=each.new == place.start) for each in rows]
    title = str(place or re.sub(r"^(?:\.\.?/)+", "", words))
    return CardContent(reference, title, "", rows or _listed(found.names))


def _listed(names: Sequence[str]) -> list[Row]:
    rows = [Row(SAME, printable(name)) for name in names[: _MOST_LINES - 1]]
    more = len(names) - len(rows)
    return [*rows, Row(GAP, f"And {more:,} more")] if more else rows


class CodeCard(QFrame):
    """Drawn inside the window. It takes neither the mouse nor the keyboard."""

    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        self._glyph = Glyph(theme, "file")
        self.title, self._hint = ElidedLabel(role="strong"), label(role="small")
        self.remark, self.detail = label(role="small", wrap=True), label(role="small", wrap=True)
        self.code, self._rule = CodeView(theme), rule()
        top = row(self._glyph, Stretch(self.title), self._hint)
        self._words = column(top, self.remark, self.detail, margins=(12, 8, 12, 8), spacing=4)
        self.setLayout(column(self._words, self._rule, self.code, margins=(0, 0, 0, 0), spacing=0))
        self.setProperty("role", "code-card")
        self.setAccessibleName("Code as it is now")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        add_shadow(self)
        self.hide()

    def present(self, shown: CardContent, words: QRect) -> None:
        """Below the words, or above them where there is more room. In the window's coordinates."""
        reference, window, layout = shown.reference, self.window(), self.layout()
        assert layout
        self._glyph.set(_ICONS[reference.kind], reference.tone or "neutral")
        self.title.setText(printable(shown.title))
        leads_on = reference.place or reference.commit
        self._hint.setText(_HINTS.get(reference.kind, "Click to open") if leads_on else "")
        for part, text in ((self.remark, reference.remark), (self.detail, shown.detail)):
            part.setText(printable(shortened(text, 600)))
            part.setVisible(bool(text))
        restyle(self.remark, tone=reference.tone)
        self.code.set_rows(shown.rows)
        for below_words in (self.code, self._rule):
            below_words.setVisible(bool(shown.rows))
        layout.setContentsMargins(0, 0, 0, 6 if shown.rows else 0)
        width = min(_WIDEST, window.width() - 2 * _GAP)
        below, above = window.height() - words.bottom() - 2 * _GAP, words.top() - 2 * _GAP
        self.code.resize(width - 2, self.code.height())
        self.code.set_fixed_lines(_MOST_LINES + 2)
        self.code.set_fixed_lines(_MOST_LINES + 2 if self.code.hides_rows else 0)
        self.ensurePolished()
        for each in (self._words, layout):  # while hidden, they keep the heights of the last
            each.invalidate()
        height = min(self.heightForWidth(width), max(below, above))
        top = words.bottom() + _GAP if height <= below else words.top() - _GAP - height
        left = max(_GAP, min(words.left() - 12, window.width() - width - _GAP))
        self.setGeometry(left, top, width, height)
        self.show()
        self.raise_()


class CommitDialog(QDialog):
    def __init__(self, parent: QWidget, theme: Theme, shown: CardContent) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Commit {shown.reference.commit[:8]}")
        self.changes = DiffView(theme)
        self.changes.show_rows(shown.rows)
        subject = label(printable(shortened(shown.title, 300)), "heading", wrap=True)
        words = column(subject, label(printable(shown.detail), "small"), margins=16, spacing=4)
        self.setLayout(column(words, rule(), Stretch(self.changes), spacing=0))
        self.resize(parent.window().size() * 0.75)
