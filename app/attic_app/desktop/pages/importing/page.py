"""The Import page: a card for each folder, and a way to choose another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget
from shiboken6 import isValid

from attic import Attic
from attic.actions.browsing.api import ALL, View
from attic.errors import AtticError
from attic.importing.api import CLAUDE, DECISIONS, SERENA, UNCHANGED, Offer, Plan, Planned
from attic.text.plain import counted, printable
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.pages.importing.offers import ImportOffers
from attic_app.desktop.pages.page import Context, Page, ask_folder, scrolling
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.wording import without_commands
from attic_app.desktop.widgets.badge import BadgeWidget, Glyph
from attic_app.desktop.widgets.basics import ElidedLabel, button, header, label, plain_tip, rule
from attic_app.desktop.widgets.layouts import Stretch, clear, column, holder, row

_ICONS = {DECISIONS: "decision", CLAUDE: "terminal", SERENA: "terminal"}
_MOST_STALE, _MOST_WARNINGS, _MOST_SKIPPED = 4, 4, 100
_SIDES = 16
_PREVIEWED_UNASKED = 500
"""Files. A larger folder would keep the worker process from the search index for too long."""


class SourceCard(QFrame):
    """One folder: what importing it would do, and the button that does it."""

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
        self._all_skipped: list[str] = []
        self._copy = button("Copy the list", self._copy_skipped, "link")
        self.reasons = label(role="small", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Reading")
        self._tally, self._stale = row(spacing=16), column(spacing=0)
        self._warnings = column(spacing=4)
        place = ElidedLabel(printable(offer.place), "small")
        place.setToolTip(plain_tip(printable(str(offer.path))))
        glyph = Glyph(services.theme, _ICONS.get(offer.format, "folder"), "accent", 20)
        names = Stretch(column(self.name, place, spacing=0))
        top = row(glyph, 4, names, self.dismiss, self.action, margins=(_SIDES, 14, _SIDES, 0))
        summary = column(
            *(self.status, self._bar, self._tally, self._warnings),
            *(row(self.skipped, self._copy, None), self.reasons),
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
        for widget in (self._bar, self.skipped, self._copy, self.reasons):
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
        self._reset(
            printable(without_commands(str(error))) if isinstance(error, AtticError) else ""
        )
        self.action.setText("Try again")
        self._services.report_fault(error)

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
            self._warnings.addWidget(
                label(without_commands(warning).replace("`", ""), "small", wrap=True)
            )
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
        verdict = planned.verdict
        assert verdict
        title = ElidedLabel(printable(planned.note.title))
        why = ElidedLabel(printable(planned.first_reason), "small", Qt.TextElideMode.ElideMiddle)
        words = Stretch(column(title, why, spacing=0))
        badge = BadgeWidget(self._services.theme, verdict.label, verdict.tone)
        line = holder(row(words, badge, margins=(_SIDES + 32, 8, _SIDES, 8), spacing=16))
        line.setToolTip(plain_tip(printable(verdict.reason)))
        return line

    def _list_skipped(self, plan: Plan) -> None:
        skipped = sorted(
            plan.skipped, key=lambda e: (e.code != "credential", e.code == "not-markdown")
        )
        self._all_skipped = [printable(f"{each.source}: {each.reason}") for each in skipped]
        lines = self._all_skipped[:_MOST_SKIPPED]
        if (more := len(skipped) - _MOST_SKIPPED) > 0:
            lines.append(f"And {more:,} more.")
        self._copy.setVisible(more > 0)
        self.reasons.setText("\n".join(lines))
        self.skipped.setText(f"{len(skipped):,} skipped")
        self.skipped.setVisible(bool(skipped))
        self.reasons.setVisible(any(each.code == "credential" for each in skipped[:1]))

    def _copy_skipped(self) -> None:
        self._services.copy("\n".join(self._all_skipped))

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


class ImportPage(Page):
    def __init__(self, context: Context, import_offers: ImportOffers) -> None:
        super().__init__(context)
        self._import_offers = import_offers
        self.cards: dict[Path, SourceCard] = {}
        self.title = label(role="title", wrap=True)
        self.detail = label(role="muted", wrap=True)
        self.choose = button("Choose a folder…", self._ask)
        context.services.theme.set_icon(self.choose, "folder")
        self._cards = column(spacing=16)
        aside = (
            "Claude Code memory, Serena memories, a memory bank, decision records, "
            "an Obsidian vault or any folder of markdown."
        )
        other = row(self.choose, Stretch(label(aside, "small", wrap=True)), spacing=12)
        parts = (self.title, self.detail, 12, self._cards, 12, other, None)
        body = scrolling(column(*parts, margins=(28, 36, 28, 28)), 780)
        self.setLayout(column(header(8, label("Import", "strong"), None), body, spacing=0))
        import_offers.changed.connect(self._show_offers)

    def enter(self, place: Place) -> None:
        self._forget()
        self._show_offers(entering=True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and not self.window().isHidden():
            self._forget()

    def add_folder(self, folder: Path) -> None:
        if attic := self._import_offers.attic:
            offer = attic.imports.offer_for(folder)
            (self.cards.get(offer.path) or self._add(offer, 0)).preview()

    def _forget(self) -> None:
        for card in self.cards.values():
            card.abandon()
        self.cards = {}
        clear(self._cards)

    def _show_offers(self, entering: bool = False) -> None:
        if not entering and not self.isVisible():
            return
        for offer in self._import_offers.offers:
            if offer.path not in self.cards:
                card = self._add(offer, len(self.cards))
                if offer.files <= _PREVIEWED_UNASKED:
                    card.preview()
        name, found = self.context.workspace.title, bool(self._import_offers.offers)
        self.title.setText(f"{name} already has notes" if found else "Bring in your notes")
        self.detail.setText(
            "Attic ties each one to the code it mentions, as that stood when the note was written, "
            "and shows which have gone stale since. The originals are left as they are."
            if self._import_offers.attic
            else "Choose one project first: the notes go into its attic."
        )
        self.choose.setEnabled(self._import_offers.attic is not None)

    def _add(self, offer: Offer, place: int) -> SourceCard:
        attic = self._import_offers.attic
        assert attic
        card = SourceCard(self.context.services, attic, offer, partial(self._dismiss, offer))
        card.imported.connect(self._imported)
        self.cards[offer.path] = card
        self._cards.insertWidget(place, card)
        return card

    def _dismiss(self, offer: Offer) -> None:
        card = self.cards.pop(offer.path)
        card.abandon()
        card.hide()
        card.deleteLater()
        if offered := [each for each in self._import_offers.offers if each.path == offer.path]:
            self._import_offers.decline(offered[0])
            if not self.cards:
                self.context.navigator.show_view(ALL)

    def _imported(self, plan: Plan) -> None:
        self.context.navigator.show_view(View("review") if plan.stale else ALL)

    def _ask(self) -> None:
        ask_folder(self, "Import a folder of notes", self.context.workspace.choice, self.add_folder)
