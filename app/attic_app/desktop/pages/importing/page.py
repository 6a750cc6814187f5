"""The Import page: a card for each folder, and a way to choose another."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFileDialog

from attic.actions.browsing.api import ALL, View
from attic.importing.api import Offer, Plan
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.pages.importing.card import SourceCard
from attic_app.desktop.pages.importing.offers import ImportOffers
from attic_app.desktop.pages.page import Context, Page, scrolling
from attic_app.desktop.widgets.basics import button, clear, column, header, label, row

_PREVIEWED_UNASKED = 500
"""Files. A larger folder would keep the worker process from the search index for too long."""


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
        other = row(self.choose, spacing=12)
        other.addWidget(label(aside, "small", wrap=True), 1)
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
        dialog = QFileDialog(self, "Import a folder of notes", self.context.workspace.choice)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda folder: self.add_folder(Path(folder)))
        dialog.open()
