"""The Search section of Settings."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QProgressBar, QWidget

from attic_app.desktop.model.search_model import SearchModel
from attic_app.desktop.pages.page import ask_folder, setting
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import button, restyle, rule
from attic_app.desktop.widgets.layouts import column, holder


class SearchSection(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._model = model = SearchModel.of(services)
        self._toggle, choose = button("", self._toggled), button("Choose…", self._choose)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Downloading the model")
        self._downloading = holder(column(self._bar, margins=(16, 0, 16, 12)))
        what = (
            f"Finds notes in English that say it in other words. A model of {model.size} is "
            "downloaded once from Hugging Face, and runs on this computer."
        )
        where = f"With no network: a folder that holds {services.user.model_name}."
        self._offline = holder(column(rule(), setting("From a folder", where, choose), spacing=0))
        first = setting("Search by meaning", what, self._toggle)
        self.setLayout(column(first, self._downloading, self._offline, spacing=0))
        model.changed.connect(self._show)
        model.progressed.connect(self._show_progress)
        self._show()
        self._show_progress(0, 0)

    def _show(self) -> None:
        installed = self._model.installed
        self._toggle.setText("Remove" if installed else "Install")
        self._toggle.setAccessibleName(f"{self._toggle.text()} search by meaning")
        restyle(self._toggle, role="" if installed else "primary")
        self._offline.setVisible(not installed)
        self.setEnabled(not self._model.busy)

    def _show_progress(self, done: int, total: int) -> None:
        self._bar.setRange(0, max(total, 1))
        self._bar.setValue(done)
        self._downloading.setVisible(total > 0)

    def _toggled(self) -> None:
        self._model.remove() if self._model.installed else self._model.install()

    def _choose(self) -> None:
        ask_folder(self, "The folder with the model", str(Path.home()), self._model.install)
