"""Every certain fix and moved citation, shown before they are applied as one write."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from attic import Attic
from attic.actions.evidence import Fixes, certain_fixes
from attic.text.plain import counted, one_line, printable
from attic_app.desktop.model.workspace import OpenProject
from attic_app.desktop.note.evidence import deciding
from attic_app.desktop.note.evidence.code_view import DiffView
from attic_app.desktop.note.evidence.rows import FILE, Row, fix_rows, move_rows
from attic_app.desktop.pages.page import write_to_each
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import button, frame, label, rule
from attic_app.desktop.widgets.buttons import KeyButton
from attic_app.desktop.widgets.layouts import Stretch, column, row

_Plan = list[tuple[Attic, list[Fixes]]]
_WHAT = "Each fix follows a file that moved. Nothing else is changed, and nothing is verified."


class FixesView(QWidget):
    closed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.plan: _Plan | None = None
        self.heading = label(role="heading", wrap=True)
        self.diff = DiffView(services.theme)
        self.apply_button = KeyButton(services.theme, "Apply all", "↵", self.apply, "primary")
        answers = row(
            None, button("Cancel", self.close_preview), self.apply_button, margins=(16, 10, 12, 10)
        )
        top = column(
            self.heading, label(_WHAT, "muted", wrap=True), margins=(20, 16, 20, 14), spacing=4
        )
        self.setLayout(column(top, rule(), Stretch(self.diff), frame("footer", answers), spacing=0))

    def open(self, keys: Mapping[OpenProject, Sequence[str]]) -> None:
        self.plan = None
        self.heading.setText("Gathering the fixes…")
        self.diff.show_rows([])
        self.apply_button.setEnabled(False)
        self._services.background.read(
            partial(_gather, keys), self._show, self._failed, channel=self
        )

    def close_preview(self) -> None:
        self._services.background.cancel(self)
        self.closed.emit()

    def apply(self) -> None:
        if (plan := self.plan) is None:
            self._services.toast("The fixes have not been shown yet, so none was applied.")
            return
        write_to_each(
            self._services,
            [(attic, partial(attic.evidence.apply_fixes, chosen)) for attic, chosen in plan],
            lambda done, _: deciding.fixed(
                [f for attic, own in plan if attic in done for f in own]
            ),
        )
        self.close_preview()

    def _show(self, found: tuple[_Plan, list[Row]]) -> None:
        self.plan, rows = found
        chosen = [each for _, some in self.plan for each in some]
        counts = (
            (sum(len(each.findings) for each in chosen), "fix", "fixes"),
            (sum(len(each.moves) for each in chosen), "moved citation"),
        )
        what = " and ".join(counted(*each) for each in counts if each[0])
        self.heading.setText(
            f"{what} in {counted(len(chosen), 'file')}" if what else "No fix is certain now"
        )
        self.diff.show_rows(rows)
        self.apply_button.setEnabled(bool(chosen))

    def _failed(self, error: Exception) -> None:
        self.closed.emit()
        self._services.report(error)


def _gather(keys: Mapping[OpenProject, Sequence[str]]) -> tuple[_Plan, list[Row]]:
    plan, rows = [], []
    for project, some in keys.items():
        items = (*project.follower.items(some), *project.follower.sources_of(some))
        chosen = certain_fixes({each.note.key: each for each in items}.values(), moves=True)
        plan += [(project.attic, chosen)] if chosen else []
        for note, findings, moves in chosen:
            rows.append(Row(FILE, one_line(printable(note.title))))
            rows += (line for each in findings for line in fix_rows(note, each, around=40))
            rows += (line for each in moves for line in move_rows(each))
    return plan, rows
