"""One write: who made it and why, and the difference it makes."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from attic.actions.editing.api import readable
from attic.agents.api import WriteDetail, Write
from attic.store.note import Note
from attic.text.ages import local_time
from attic.text.plain import counted, printable
from attic_app.desktop.note.evidence.diff_view import DiffView
from attic_app.desktop.note.evidence.rows import GAP, SAME, Row, diff_rows, text_rows
from attic_app.desktop.pages.agents.write_list import facts
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import ElidedLabel, column, frame, label, restyle, row, rule
from attic_app.desktop.widgets.theme.theme import Theme

_CLEARS = "Applying this clears or lowers the note's alarm."
_LONGEST_REASON = 600
_MOST_LINES_KEPT = 200


def rows_of(detail: WriteDetail) -> list[Row]:
    """For a thread: texts may be long."""
    rows: list[Row] = []
    if detail.code:  # first, since it is what the person is asked to vouch for
        rows += [*diff_rows(detail.code), Row(GAP, "And in the note")]
    for old, new in detail.notes:
        if len(detail.notes) > 1:
            rows.append(Row(GAP, printable(new.handle)))
        rows += _note_rows(old, new)
    if detail.more:
        rows.append(Row(GAP, f"And {counted(detail.more, 'more note')}"))
    return rows


def _note_rows(old: Note | None, new: Note) -> list[Row]:
    before, after, moves = readable(old), readable(new), []
    if old and old.in_archive != new.in_archive:
        moves = [Row(GAP, "Into the archive" if new.in_archive else "Out of the archive")]
    if before != after:
        return moves + text_rows(before, after, "note.md")
    lines = enumerate(printable(after).splitlines()[:_MOST_LINES_KEPT], 1)
    kept = [Row(SAME, line[:1000], number, number) for number, line in lines]
    return (moves or [Row(GAP, "The words stay as they are")]) + kept


class WritePane(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.title, self.facts = ElidedLabel(role="heading"), ElidedLabel(role="small")
        self.reason, self.notice = label(wrap=True), label(wrap=True)
        self.diff = DiffView(theme)
        self._glyph = Glyph(theme, "warning")
        inside = row(self._glyph, self.notice, margins=(12, 8, 12, 8))
        inside.setStretch(1, 1)
        self._card = frame("card", inside, "warning")
        for words in (self.reason, self.notice):
            words.setMinimumWidth(1)  # or one long word would widen the window
        names = column(self.title, self.facts, spacing=4)
        top = column(names, self.reason, self._card, margins=(20, 16, 20, 16), spacing=12)
        layout = column(top, rule(), self.diff, spacing=0)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def show_write(self, write: Write, detail: WriteDetail, rows: list[Row], *, anew: bool) -> None:
        moment = local_time(write.time)
        self.title.setText(write.title)
        self.facts.setText(f"{facts(write)} · {moment}")
        cut = "…" if len(write.reason) > _LONGEST_REASON else ""
        self.reason.setText(f"“{write.reason[:_LONGEST_REASON]}{cut}”")
        self.reason.setVisible(bool(write.reason))
        tone = "danger" if detail.obstacle else "warning"
        obstacle = detail.obstacle and f"{printable(detail.obstacle)} It can only be rejected."
        self.notice.setText(obstacle or _CLEARS * detail.clears_alarm)
        self._glyph.set("alert" if obstacle else "warning", tone)
        restyle(self._card, tone=tone)
        self._card.setVisible(bool(self.notice.text()))
        if anew:
            self.diff.show_rows(rows)
