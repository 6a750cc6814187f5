"""One folder: what importing it would do, and the button that does it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget
from shiboken6 import isValid

from attic import Attic
from attic.errors import AtticError
from attic.importing.api import CLAUDE, DECISIONS, SERENA, UNCHANGED, Offer, Plan, Planned
from attic.text.plain import counted, printable
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.badge import BadgeWidget, Glyph
from attic_app.desktop.widgets.basics import (
    ElidedLabel,
    button,
    clear,
    column,
    label,
    plain_tip,
    row,
    rule,
)

_ICONS = {DECISIONS: "decision", CLAUDE: "terminal", SERENA: "terminal"}
_MOST_STALE, _MOST_WARNINGS, _MOST_SKIPPED = 4, 4, 100
_SIDES = 16


class SourceCard(QFrame):
    imported = Signal(object)
    """The plan that was applied."""

    def __init__(
        self, services: Services, attic: Attic, offer: Offer, dismiss: Callable[[], object]
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._services, self._attic, self.offer = services, attic, offer
        self.plan: Plan | None = None
        self._wanted = False
        self.name = label(offer.label, "strong")
        self.action = button("Preview", self._act, "primary")
        self.dismiss = button("No thanks", dismiss, "flat")
        self.status = label(role="muted", wrap=True)
        self.skipped = button("", self._toggle_skipped, "link")
        self.reasons = label(role="small", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Reading")
        self._tally, self._stale = row(spacing=16), column(spacing=0)
        self._warnings = column(spacing=4)
        place = ElidedLabel(printable(offer.place), "small")
        place.setToolTip(plain_tip(printable(str(offer.path))))
        glyph = Glyph(services.theme, _ICONS.get(offer.format, "folder"), "accent", 20)
        top = row(glyph, 4, margins=(_SIDES, 14, _SIDES, 0))
        top.addLayout(column(self.name, place, spacing=0), 1)
        top.addLayout(row(self.dismiss, self.action))
        summary = column(
            *(self.status, self._bar, self._tally, self._warnings),
            *(row(self.skipped, None), self.reasons),
            margins=(_SIDES + 32, 10, _SIDES, 14),
        )
        self.setLayout(column(top, summary, self._stale, spacing=0))
        self._reset(f"{counted(offer.files, 'file')}.")

    def preview(self) -> None:
        self._reset("Finding the code they mention, as it stood when they were written…")
        self._bar.setRange(0, 1)
        self._bar.setValue(0)
        self._bar.show()
        self.action.setText("Import")
        self._services.background.compute(
            self._attic.imports.plan,
            self.offer.path,
            done=self._show,
            failed=self._failed,
            progress=self._progress,
            channel=self,
        )

    def abandon(self) -> None:
        self._services.background.cancel(self)

    def _reset(self, status: str) -> None:
        self.plan = None
        self.status.setText(status)
        for layout in (self._tally, self._stale, self._warnings):
            clear(layout)
        for widget in (self._bar, self.skipped, self.reasons):
            widget.hide()
        self.action.setEnabled(True)

    def _act(self) -> None:
        if self.plan:
            self._import(self.plan)
        elif self._bar.isHidden():
            self.preview()
        else:  # no need to wait for the preview
            self._wanted = True
            self._set_busy()

    def _set_busy(self) -> None:
        self.action.setText("Importing…")
        self.action.setEnabled(False)

    def _import(self, plan: Plan) -> None:
        self._set_busy()
        self.dismiss.setEnabled(False)
        work = partial(self._attic.imports.apply, plan)
        said = f"Imported {counted(len(plan.writes), 'note')}"
        # A plain method would be skipped once this card is gone; a partial is always called.
        self._services.write(self._attic, work, said, self._written, partial(self._refused))

    def _written(self, changes: object) -> None:
        if isValid(self):
            self.imported.emit(self.plan)

    def _refused(self, error: Exception) -> None:
        """The user may have left the page, and must still hear of it."""
        if not isValid(self):
            self._services.report(error)
            return
        self.dismiss.setEnabled(True)
        self._failed(error)

    def _progress(self, done: int, total: int) -> None:
        self._bar.setRange(0, total)
        self._bar.setValue(done)

    def _failed(self, error: Exception) -> None:
        self._wanted = False
        self._reset(printable(str(error)) if isinstance(error, AtticError) else "")
        self.action.setText("Try again")
        if not isinstance(error, AtticError):
            self._services.report(error)

    def _show(self, plan: Plan) -> None:
        self._reset(_summary(plan))
        self.plan, theme = plan, self._services.theme
        if plan.notes:
            self.name.setText(plan.label)
        number = len(plan.writes)
        self.action.setText(f"Import {counted(number, 'note')}" if number else "Import")
        self.action.setEnabled(number > 0)
        for word, tone, count in plan.tally:
            self._tally.addWidget(BadgeWidget(theme, f"{count:,} {word.lower()}", tone))
        self._tally.addStretch(1)
        for warning in plan.warnings[:_MOST_WARNINGS]:
            self._warnings.addWidget(label(warning.replace("`", ""), "small", wrap=True))
        self._show_stale(plan.stale)
        self._list_skipped(plan)
        if self._wanted and number:
            self._import(plan)
        self._wanted = False

    def _show_stale(self, stale: Sequence[Planned]) -> None:
        for each in stale[:_MOST_STALE]:
            self._stale.addWidget(rule())
            self._stale.addWidget(self._line(each))
        if (more := len(stale) - _MOST_STALE) > 0:
            self._stale.addWidget(rule())
            rest = label(f"And {more:,} more, which Review will take you through.", "small")
            self._stale.addLayout(row(rest, margins=(_SIDES + 32, 10, _SIDES, 10)))

    def _line(self, planned: Planned) -> QWidget:
        verdict, line = planned.verdict, QWidget()
        assert verdict
        title = ElidedLabel(printable(planned.note.title))
        why = ElidedLabel(printable(planned.first_reason), "small", Qt.TextElideMode.ElideMiddle)
        words = column(title, why, spacing=0)
        line.setLayout(box := row(margins=(_SIDES + 32, 8, _SIDES, 8), spacing=16))
        box.addLayout(words, 1)
        box.addWidget(BadgeWidget(self._services.theme, verdict.label, verdict.tone))
        line.setToolTip(plain_tip(printable(verdict.reason)))
        return line

    def _list_skipped(self, plan: Plan) -> None:
        skipped = sorted(
            plan.skipped, key=lambda e: (e.code != "credential", e.code == "not-markdown")
        )
        lines = [f"{each.source}: {each.reason}" for each in skipped[:_MOST_SKIPPED]]
        if (more := len(skipped) - _MOST_SKIPPED) > 0:
            lines.append(f"And {more:,} more. “attic import --dry-run --all” lists them.")
        self.reasons.setText("\n".join(lines))
        self.skipped.setText(f"{len(skipped):,} skipped")
        self.skipped.setVisible(bool(skipped))
        self.reasons.setVisible(any(each.code == "credential" for each in skipped[:1]))

    def _toggle_skipped(self) -> None:
        self.reasons.setVisible(self.reasons.isHidden())


def _summary(plan: Plan) -> str:
    if not plan.notes:
        return "There is no markdown here to import."
    if not plan.writes:
        return "The attic has all of these already."
    known = plan.number(UNCHANGED)
    already = f" {known:,} came in earlier." if known else ""
    if stale := len(plan.stale):
        verb = "needs" if stale == 1 else "need"
        return f"{stale:,} of {counted(len(plan.notes), 'note')} {verb} a second look.{already}"
    return f"{counted(len(plan.notes), 'note')}, and no sign that any has gone stale.{already}"
