"""One pane at a time in a narrow window: the sidebar, the list or the note."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame, QWidget

from attic_app.desktop.pages.library.listing import title_of
from attic_app.desktop.shell import conditions as when
from attic_app.desktop.shell.frame import Frame
from attic_app.desktop.widgets.basics import button, icon_button
from attic_app.desktop.widgets.layouts import row

NARROWEST = 380
_SEVERAL_PANES = 720


class Panes(QFrame):
    """Decides which panes show. It is itself the strip that leads between them."""

    def __init__(self, window: Frame, pages: QWidget) -> None:
        super().__init__()
        self._window, self._pages, theme = window, pages, window.services.theme
        self.narrow = self.in_sidebar = False
        self.setProperty("role", "header")
        self.back = button("", window.notes.show_list, "flat")
        self.back.setAccessibleDescription("Back to the list")
        theme.set_icon(self.back, "chevron-left")
        views = icon_button(theme, "sidebar", "Show or hide the sidebar", self.toggle_sidebar)
        self.setLayout(row(views, self.back, None, margins=(8, 4, 8, 4), spacing=2))
        self.hide()
        window.notes.state_changed.connect(self.fit)
        window.navigator.moved.connect(self.fit)
        window.sidebar.entered.connect(self.leave_sidebar)
        window.sidebar.escaped.connect(self._escape)

    def toggle_sidebar(self) -> None:
        if self.narrow:
            if self._window.notes.detail.is_editing:
                self._window.notes.show_list()
            self.in_sidebar = not self.in_sidebar
        else:
            self._window.sidebar_hidden = not self._window.sidebar_hidden
        self.fit()
        if self.in_sidebar:
            self._window.sidebar.list.setFocus()
        elif self.narrow and self._window.page:
            self._window.page.take_focus()

    def leave_sidebar(self) -> None:
        if self.in_sidebar:
            self.in_sidebar = False
            self.fit()

    def _escape(self) -> None:
        if self.in_sidebar:
            self.toggle_sidebar()

    def fit(self) -> None:
        window, notes = self._window, self._window.notes
        self.narrow = window.width() < _SEVERAL_PANES
        self.in_sidebar &= self.narrow and not when.editing(window)
        self.setVisible(self.narrow)
        window.sidebar.fill_window(self.narrow)
        window.sidebar.setVisible(self.in_sidebar if self.narrow else not window.sidebar_hidden)
        self._pages.setVisible(not self.in_sidebar)
        notes.set_narrow(self.narrow)
        self.back.setVisible(window.page is notes and notes.in_note and not self.in_sidebar)
        self.back.setText(title_of(notes.listing.view).replace("&", "&&"))
