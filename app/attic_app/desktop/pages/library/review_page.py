"""The review queue, as a page of the window."""

from __future__ import annotations

from collections.abc import Callable

from attic import Attic
from attic.actions.browsing.api import View
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.pages.page import Context, Page
from attic_app.desktop.pages.review.review_view import ReviewView
from attic_app.desktop.widgets.basics import row

Open = Callable[[Attic, str], object]


class ReviewPage(Page):
    def __init__(self, context: Context, open_note: Open, edit_note: Open) -> None:
        super().__init__(context)
        self.view = ReviewView(context.services)
        self.view.note_requested.connect(open_note)
        self.view.edit_requested.connect(edit_note)
        self.view.state_changed.connect(self.state_changed)
        self.view.recheck.settings_requested.connect(lambda: context.show_settings("Re-checks"))
        self.view.recheck.drafts_requested.connect(
            lambda: context.navigator.show_view(View("inbox"))
        )
        self.setLayout(row(self.view))
        self._attics: list[Attic] = []

    def enter(self, place: Place) -> None:
        self.refresh()
        if place.note and (project := self.context.workspace.projects.get(place.note[0])):
            self.view.show_key(project.attic, place.note[1])

    def refresh(self) -> None:
        if (attics := self.context.workspace.attics) != self._attics:
            self._attics = attics
            self.view.set_attics(attics)

    def can(self, name: str) -> bool:
        return self.view.can(name)

    def run(self, name: str) -> None:
        self.view.run(name)

    def take_focus(self) -> None:
        self.view.setFocus()
