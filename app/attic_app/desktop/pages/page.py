"""What fills the window to the right of the sidebar, and what it is given to work with."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QLayout, QScrollArea, QWidget

from attic import Attic, Change
from attic_app.desktop.model.checkouts import Checkouts
from attic_app.desktop.model.navigation import Navigator, Place
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import label
from attic_app.desktop.widgets.layouts import Stretch, column, holder, row
from attic_app.desktop.widgets.picker import Picker

SettingsSection = tuple[str, Callable[[Services], QLayout]]
"""A title in Settings, and what makes its content."""


@dataclass(frozen=True)
class Context:
    services: Services
    workspace: Workspace
    checkouts: Checkouts
    navigator: Navigator
    picker: Picker
    actions: dict[str, QAction]
    """By the id of their command."""
    show_settings: Callable[[str], object]
    """At the section with that title."""


class Page(QWidget):
    """Made when first shown. One page may serve several views."""

    state_changed = Signal()
    """Which commands apply may have changed."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context

    def enter(self, place: Place) -> None:
        self.refresh()

    def refresh(self) -> None:
        """The notes or their badges changed while this page is showing."""

    def can(self, name: str) -> bool:
        """Whether a command of this page's own applies."""
        return False

    def run(self, name: str) -> None:
        """Carry out a command for which `can` holds."""

    def take_focus(self) -> None:
        self.setFocus()


def write_to_each(
    services: Services,
    writes: Iterable[tuple[Attic, Callable[[], Sequence[Change]]]],
    describe: Callable[[list[Attic], list[Change]], str],
) -> None:
    """A write to each of several projects, as one step of undo.

    `describe` words the toast, from the projects written and the changes made so far.
    """
    attics, so_far = list[Attic](), list[Change]()

    def announce(attic: Attic, changes: Sequence[Change]) -> None:
        joined = any(change.event for change in so_far)
        attics.append(attic)
        so_far.extend(changes)
        services.announce(attic, changes, describe(attics, so_far), joined=joined)

    for attic, work in writes:
        services.background.write(work, partial(announce, attic))


def scrolling(content: QLayout, widest: int) -> QScrollArea:
    """A column that is centred in a wide window, and scrolls in a low one."""
    middle, area = holder(content), QScrollArea()
    middle.setMaximumWidth(widest)
    area.setWidget(holder(row(middle)))
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def setting(name: str, detail: str, control: QWidget) -> QLayout:
    """One line of a section: what it is on the left, the control on the right."""
    control.setAccessibleName(name)
    words = column(label(name), label(detail, "small", wrap=True), spacing=2)
    line = row(Stretch(words), margins=(16, 12, 16, 12), spacing=16)
    line.addWidget(control, 0, Qt.AlignmentFlag.AlignVCenter)
    return line


def file_dialog(parent: QWidget, title: str, start: str) -> QFileDialog:
    dialog = QFileDialog(parent, title, start)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog


def ask_folder(parent: QWidget, title: str, start: str, chosen: Callable[[Path], object]) -> None:
    dialog = file_dialog(parent, title, start)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.fileSelected.connect(lambda folder: chosen(Path(folder)))
    dialog.open()
