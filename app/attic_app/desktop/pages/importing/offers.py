"""Looks for notes to import whenever a project is opened."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from attic import Attic, Change
from attic.actions.browsing.api import ALL, Branch, View
from attic.errors import AtticError
from attic_app.desktop.pages.page import Context

if TYPE_CHECKING:
    from attic.importing.api import Offer

IMPORT = View("import")


class ImportOffers(QObject):
    """A project with no notes is taken to the findings in its documents, or else to the offer.

    Any other only gets a line in the sidebar.
    """

    changed = Signal()

    def __init__(self, parent: QObject, context: Context, is_editing: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._context, self._is_editing = context, is_editing
        self._offers: dict[str, list[Offer]] = {}
        self._due = self._may_redirect = False
        context.workspace.switched.connect(self._switched)
        context.workspace.changed.connect(self._look_if_due)
        context.services.written.connect(self._wrote)

    @property
    def offers(self) -> list[Offer]:
        return self._offers.get(self._context.workspace.choice, [])

    @property
    def attic(self) -> Attic | None:
        """None while several projects show."""
        workspace = self._context.workspace
        project = workspace.projects.get(workspace.choice)
        return project.attic if project and not project.snapshot.problem else None

    def decline(self, offer: Offer) -> None:
        if attic := self.attic:
            self._context.services.background.write(partial(attic.imports.decline, [offer]))
            self._found([each for each in self.offers if each != offer], redirect=False)

    def _wrote(self, attic: Attic, changes: list[Change]) -> None:
        if any(
            each.action in ("import", "undo") and "imported" in each.note.meta for each in changes
        ):
            self._ask(redirect=False)

    def _switched(self) -> None:
        self._context.services.background.cancel(self)
        self._due, self._may_redirect = True, False
        self._look_if_due()

    def _look_if_due(self) -> None:
        """Not before the notes are showing: they come first."""
        if self._due and self._context.workspace.loaded and self.attic:
            self._due = False
            self._ask(redirect=True)
        self._redirect()

    def _ask(self, redirect: bool) -> None:
        if attic := self.attic:
            done = partial(self._found, redirect=redirect)
            self._context.services.background.read(partial(_offers, attic), done, channel=self)

    def _found(self, offers: list[Offer], redirect: bool) -> None:
        context, differs = self._context, offers != self.offers
        self._offers = {context.workspace.choice: offers}
        if differs:
            self.changed.emit()
        is_empty = not any(snapshot.entries for snapshot in context.workspace.snapshots.values())
        if redirect and is_empty and (attic := self.attic):
            context.services.background.read(
                attic.browsing.notes_elsewhere, self._allow_redirect, channel=self
            )

    def _allow_redirect(self, elsewhere: Sequence[Branch]) -> None:
        """Not where another branch has the notes: the list says so, and these may be among them."""
        self._may_redirect = not elsewhere
        self._redirect()

    def _redirect(self) -> None:
        """Once, and only if the user has not set about something else while it was checked."""
        workspace, navigator = self._context.workspace, self._context.navigator
        if not self._may_redirect:
            return
        place = navigator.place
        is_idle = place.view == ALL and not place.query and not self._is_editing()
        is_idle &= not any(snapshot.entries for snapshot in workspace.snapshots.values())
        is_outdated = any(each.needing_attention for each in workspace.snapshots.values())
        self._may_redirect = is_idle and not is_outdated and workspace.awaits_documents
        if is_idle and not self._may_redirect and (is_outdated or self.offers):
            navigator.show_view(View("review") if is_outdated else IMPORT)


def _offers(attic: Attic) -> list[Offer]:
    try:
        return attic.imports.offers()
    except AtticError:
        return []  # the window already says why the store cannot be read
