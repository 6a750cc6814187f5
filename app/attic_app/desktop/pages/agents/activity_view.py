"""The log of writes: who changed which note, by which way in, and undoing it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from attic import Attic
from attic.agents.api import Write, WriteDetail
from attic_app.desktop.pages.agents.writes_view import WritesView
from attic_app.desktop.pages.page import Context, Page
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import header, label
from attic_app.desktop.widgets.layouts import column

_WHY_EMPTY = "Each write on this computer, yours or an agent's, is listed here and can be undone."


class ActivityView(WritesView):
    def __init__(self, services: Services, connect_agent: Callable[[], object]) -> None:
        super().__init__(
            services,
            "Activity",
            Attic.agents(services.settings).activity,
            lambda attic, write: attic.oversight.logged_detail(write),
        )
        self.empty.set("history", "No writes yet", _WHY_EMPTY, ("Connect an agent", connect_agent))
        self.offer("Undo this", "U", self._undo)
        self.offer_open()

    def allows(self, key: str, write: Write, detail: WriteDetail) -> bool:
        return (key != "U" or write.can_undo) and super().allows(key, write, detail)

    def _undo(self, write: Write) -> None:
        self.buttons["U"].setEnabled(False)
        attic = self.attic_for(write)
        work = partial(attic.undo, write.id)
        self.services.write(attic, work, "Write undone", lambda _: self.refresh(), self._refused)

    def _refused(self, error: Exception) -> None:
        self.services.report(error)
        self.refresh()


class ActivityPage(Page):
    def __init__(self, context: Context, open_note: Callable[[Attic, str], object]) -> None:
        super().__init__(context)
        self.view = ActivityView(context.services, partial(context.show_settings, "Coding agents"))
        self.view.note_requested.connect(open_note)
        top = header(8, label("Activity", "strong"), None)
        self.setLayout(column(top, self.view, spacing=0))

    def refresh(self) -> None:
        self.view.set_attics(self.context.workspace.attics)

    def take_focus(self) -> None:
        self.view.setFocus()
