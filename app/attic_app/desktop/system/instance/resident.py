"""What outlives the window: other launches, the shortcut and its popup, the tray."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFileOpenEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from attic import Attic
from attic.actions.browsing.api import ALL, View, shown
from attic.actions.capture.api import Captured
from attic.errors import AtticError
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.pages.browser import CompanionProcess
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.shell.window import MainWindow
from attic_app.desktop.system.capture.popup import Popup
from attic_app.desktop.system.focus import Focus
from attic_app.desktop.system.instance.closing_question import ClosingQuestion
from attic_app.desktop.system.instance.handover import LINK_PREFIX, Request, slug_in
from attic_app.desktop.system.instance.listener import RequestListener
from attic_app.desktop.system.instance.presence import Presence
from attic_app.desktop.system.instance.settings_section import CaptureSection
from attic_app.desktop.system.tray.monitoring import Monitoring
from attic_app.desktop.system.tray.notifier import Clicked, Notifier
from attic_app.desktop.system.tray.tray import Tray
from attic_app.desktop.widgets.layouts import column
from attic_app.desktop.widgets.messages import Banner, Message

_SECTION = "Capture and notifications"
_OFFER = "Add Attic to your launcher? attic: links will then open here too."


class Opener(QObject):
    """Brings the window back, at the note or review that a link or a notification names."""

    def __init__(self, window: MainWindow, focus: Focus) -> None:
        super().__init__(window)
        self._window, self._focus = window, focus
        if sys.platform == "darwin" and (application := QApplication.instance()):
            application.installEventFilter(self)

    def show_window(self, token: str = "") -> None:
        self._focus.bring_forward(self._window, token)

    def show_review(self, project: Path, key: str = "", token: str = "") -> None:
        self._go(project, Place(View("review"), note=(str(project), key) if key else None))
        self.show_window(token)

    def show_note(self, slug: str) -> None:
        """A link names no project, so the one in view is tried first."""
        services, workspace = self._window.services, self._window.workspace
        projects = [Path(folder) for folder in (*workspace.wanted, *workspace.known)]
        work = partial(Attic.user(services.settings).find_note, projects, slug)
        services.background.read(work, self._found, channel=self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """For macOS, which starts no second process: it sends the running one an event."""
        if isinstance(event, QFileOpenEvent) and event.url().toString().startswith(LINK_PREFIX):
            self.show_window()
            if slug := slug_in(event.url().toString()):
                self.show_note(slug)
        elif event.type() == QEvent.Type.ApplicationStateChange:
            is_active = QGuiApplication.applicationState() == Qt.ApplicationState.ApplicationActive
            if is_active and not any(each.isVisible() for each in QApplication.topLevelWidgets()):
                self.show_window()  # a click in the Dock
        return False

    def _found(self, found: tuple[Path, str]) -> None:
        project, key = found
        view = View("archive") if key.startswith("archive/") else ALL
        self._go(project, Place(view, note=(str(project), key)))

    def _go(self, project: Path, place: Place) -> None:
        if str(project) not in self._window.workspace.projects:
            self._window.projects.open(project)
        self._window.navigator.go(place)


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
        self._prepare_soon = Soon(self, self._prepare_popup)
        self._closed_soon = Soon(self, self._window_closed)
        self._connect()

    def start(self, address: str, request: Request) -> None:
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
        self.monitoring.start()
        self._prepare_soon.start()

    @property
    def popup(self) -> Popup:
        if not self._popup:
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
        self._prepare_soon.stop()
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
        window.more_settings.append((_SECTION, lambda _: column(CaptureSection(presence))))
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

    def _prepare_popup(self) -> None:
        """Once and unseen, so that the first press of the shortcut is as quick as the rest."""
        if not self.popup.isVisible():
            self.popup.prepare(self._here())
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
