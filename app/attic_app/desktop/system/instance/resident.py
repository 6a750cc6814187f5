"""What outlives the window: other launches, the shortcut and its popup, the tray."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QLayout, QSystemTrayIcon

from attic import Attic
from attic.actions.browsing.api import shown
from attic.errors import AtticError
from attic_app.desktop.pages.browser.companion_process import CompanionProcess
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.system.focus import Focus
from attic_app.desktop.system.instance.opener import Opener
from attic_app.desktop.system.instance.presence import Presence
from attic_app.desktop.system.instance.request import Request
from attic_app.desktop.system.tray.closing import ClosingQuestion
from attic_app.desktop.system.tray.monitoring import Monitoring
from attic_app.desktop.system.tray.notifier import Clicked, Notifier
from attic_app.desktop.system.tray.tray import Tray
from attic_app.desktop.widgets.banner import Banner, Message
from attic_app.desktop.widgets.basics import column

if TYPE_CHECKING:
    from attic.actions.capture.api import Captured
    from attic_app.desktop.shell.window import MainWindow
    from attic_app.desktop.system.capture.popup import Popup
    from attic_app.desktop.system.instance.listener import RequestListener

_SETTLE_IN_MS = 400
"""The window's first rows come before the tray's first count."""
_SECTION = "Capture and notifications"
_FRAME_MS = 16
_OFFER = "Add Attic to your launcher? attic: links will then open here too."


class Resident(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.services = window, window.services
        self.focus = Focus(self)
        self.opener = Opener(window, self.focus)
        self.presence = Presence(self.services)
        self.banner = Banner(window, self.services.theme)
        self.tray = Tray(self.services.theme)
        self.notifier = Notifier(self.tray)
        self.monitoring = Monitoring(self.services, self.tray, self.notifier)
        self.question: ClosingQuestion | None = None
        self._popup: Popup | None = None
        self._listener: RequestListener | None = None
        self._last_place: Path | None = None
        self._stays_for_popup = False
        self._settle_in = Soon(self, self._settled_in, _SETTLE_IN_MS)
        self._draw_soon = Soon(self, self._draw_popup, _FRAME_MS)
        self._closed_soon = Soon(self, self._window_closed)
        self._connect()

    def start(self, address: str, request: Request) -> None:
        from attic_app.desktop.system.instance.listener import RequestListener

        try:
            self._listener = RequestListener(address)
            self._listener.requested.connect(self.handle)
        except AtticError as error:
            self.services.report(error)
        if request.action != "show" or request.slug:  # the window is showing already
            self.handle(request)
        self._stays_for_popup = request.action == "capture"
        self.tray.show()
        self.presence.start()
        CompanionProcess.of(self.services)  # runs if Settings says so
        self._settle_in.start()

    @property
    def popup(self) -> Popup:
        if not self._popup:
            from attic_app.desktop.system.capture.popup import Popup

            self._popup = Popup(self.services, self.focus)
            self._popup.captured.connect(self._captured)
            self._popup.hidden.connect(self._popup_hidden)
        return self._popup

    def handle(self, request: Request) -> None:
        if request.action == "quit":
            self.window.quit()
            return
        if request.project:
            self.window.projects.open(Path(request.project))
        if request.action == "capture":
            self.capture(request.token)
        elif request.action == "show":
            if self.question:
                self.question.accept()
            self.opener.show_window(request.token)
            if request.slug:
                self.opener.show_note(request.slug)

    def capture(self, token: str = "") -> None:
        self.popup.present(self._here(), token)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Never refused, and asked about only afterwards: quitting and logging out close it too.
        if event.type() == QEvent.Type.Close:
            self._closed_soon.start()
        return False

    def _close(self) -> None:
        self._settle_in.stop()
        self._draw_soon.stop()
        self._closed_soon.stop()
        if self._listener:
            self._listener.close()
        if self._popup:
            self._popup.keep()
        self.tray.hide()
        for parentless in (self._popup, self.question, self.tray.menu, self.tray):
            if parentless:
                parentless.deleteLater()
        for part in (self.presence.shortcut, self.monitoring, self.notifier, self.focus):
            part.close()

    def _connect(self) -> None:
        services, tray, presence, window = self.services, self.tray, self.presence, self.window
        services.closing.connect(self._close)
        window.installEventFilter(self)
        window.capture_requested.connect(self.capture)
        window.more_settings.append((_SECTION, self._settings_section))
        presence.shortcut.pressed.connect(self.capture)
        presence.shortcut.changed.connect(self._shortcut_changed)
        presence.changed.connect(self._presence_changed)
        tray.capture.triggered.connect(lambda: self.capture())
        tray.open.triggered.connect(lambda: self.opener.show_window())
        tray.pause.triggered.connect(lambda on: services.set_preferences(notifications=not on))
        tray.at_login.triggered.connect(presence.set_start_at_login)
        tray.quit.triggered.connect(window.quit)
        tray.review_requested.connect(self.opener.show_review)
        tray.menu.aboutToShow.connect(presence.look)
        self.monitoring.review_requested.connect(self.opener.show_review)
        self.notifier.undelivered.connect(self._undelivered)
        services.preferences_changed.connect(self._preferences_changed)
        self._preferences_changed()

    def _settings_section(self, _: object) -> QLayout:
        from attic_app.desktop.system.instance.settings_section import CaptureSection

        return column(CaptureSection(self.presence))

    def _settled_in(self) -> None:
        self.services.background.read(_import_the_rest, self._make_popup)

    def _make_popup(self, _: None) -> None:
        self.monitoring.start()
        if not self.popup.isVisible():
            self.popup.prepare(self._here())
            self._draw_soon.start()

    def _draw_popup(self) -> None:
        """Once and unseen, so that the first press of the shortcut is as quick as the rest."""
        if not self.popup.isVisible():
            self.popup.winId()
            self.popup.grab()

    def _here(self) -> Path | None:
        """The window's project; while it shows them all, that of the last capture."""
        workspace = self.window.workspace
        return (
            Path(workspace.choice) if workspace.choice in workspace.projects else self._last_place
        )

    def _captured(self, captured: Captured) -> None:
        attic, change = Attic(captured.project, self.services.settings), captured.change
        self._last_place = attic.project
        workspace = self.window.workspace
        workspace.remember(attic.project)
        workspace.choose(workspace.choice or str(attic.project))
        verb = "Added to" if change.previous else "Captured"
        self.services.announce(attic, [change], f"{verb} “{shown(change.note.title)}”")

    def _popup_hidden(self) -> None:
        if self._stays_for_popup and self.services.preferences.when_closed == "quit":
            self._closed_soon.start()

    def _window_closed(self) -> None:
        choice = self.services.preferences.when_closed
        if self.window.isVisible() or choice == "keep" or self.question:
            return
        if choice == "quit":
            self._stays_for_popup = bool(self._popup and self._popup.isVisible())
            if not self._stays_for_popup:
                self.window.quit()
        elif not QSystemTrayIcon.isSystemTrayAvailable():
            self.question = ClosingQuestion(self.services.theme)
            self.question.answered.connect(self._answered)
            self.question.rejected.connect(self.opener.show_window)
            self.question.finished.connect(lambda: setattr(self, "question", None))
            self.focus.bring_forward(self.question)

    def _answered(self, choice: str) -> None:
        self.services.set_preferences(when_closed=choice)
        self._window_closed()

    def _preferences_changed(self) -> None:
        self.tray.pause.setChecked(not self.services.preferences.notifications)

    def _presence_changed(self) -> None:
        presence, offer = self.presence, None
        self.tray.at_login.setChecked(presence.starts_at_login)
        if not presence.is_installed and not self.services.preferences.desktop_offered:
            answers = (
                ("Add", partial(self._offered, True)),
                ("No thanks", partial(self._offered, False)),
            )
            offer = Message(_OFFER, "attic", "accent", answers)
        self.banner.say("install", offer)

    def _offered(self, accepted: bool) -> None:
        self.services.set_preferences(desktop_offered=True)
        if accepted:
            self.presence.set_installed(True)

    def _shortcut_changed(self) -> None:
        shortcut, message = self.presence.shortcut, None
        self.tray.show_keys(shortcut.keys)
        if shortcut.problem and shortcut.has_backend:
            off = partial(self.services.set_preferences, capture_shortcut="")
            settings = partial(self.window.show_settings, _SECTION)
            answers = (("Settings", settings), ("Turn it off", off))
            if shortcut.awaits_install:
                answers = (("Install", partial(self._offered, True)), answers[1])
            message = Message(shortcut.problem, "keyboard", "warning", answers)
            if not self.window.isVisible():
                title = "The capture shortcut is not working"
                self.notifier.notify(title, shortcut.problem, "Open", self.opener.show_window)
        self.banner.say("shortcut", message)

    def _undelivered(self, title: str, clicked: Clicked) -> None:
        if self.window.isVisible():
            self.services.toast(title, "warning", ("Show", lambda: clicked("")))


def _import_the_rest() -> None:
    import_module("attic.actions.alerts.api")
    import_module("attic_app.desktop.system.capture.popup")
