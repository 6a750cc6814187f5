"""Takes the pictures in docs/images from the running window, in light and dark.

    python packaging/screenshots.py [PROJECT] [--every] [--into FOLDER] [--size 1280x860]

With no project it builds the demo. It uses settings of its own, and writes nothing to a project.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import attic_app.desktop.runtime.whole_qt  # noqa: F401 - before PySide is imported

# isort: split
from PySide6.QtCore import QElapsedTimer
from PySide6.QtWidgets import QApplication, QWidget

from attic.actions.browsing.views import ALL, View, listed
from attic.actions.demo import build_demo
from attic.user.settings import Settings
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.shell.window import MainWindow

IN_THE_DOCS = 4
"""How many of the scenes, from the first, the docs show."""
_QUIET_MS = 400


def settle(window: MainWindow) -> None:
    quiet = QElapsedTimer()
    quiet.start()
    while quiet.elapsed() < _QUIET_MS:
        QApplication.processEvents()
        time.sleep(0.01)
        if not window.services.background.idle or window.workspace.busy:
            quiet.restart()


def scenes(window: MainWindow, query: str) -> Iterator[str]:
    """Arranges the window for each picture in turn, and gives its name."""
    actions, go = window.context.actions, window.navigator.go
    urgent = listed(View("badge", "Code changed"), "date", window.workspace.snapshots)
    changed = Place(ALL, note=urgent[0].address if urgent else None)
    go(changed)
    yield "window"
    window.focus_search()
    window.notes.search.setText(query)
    yield "search"
    others = ("inbox", "pinned", "decisions", "code", "archive", "health", "activity")
    for name in ("overview", "review", *others):
        actions[f"go_{name}"].trigger()
        yield name
    actions["go_documents"].trigger()
    yield "documents"
    go(Place(ALL, "zeppelin mooring"))
    yield "no-match"
    go(changed)
    window.notes.list.selectAll()
    yield "several"
    go(changed)
    actions["copy_handle"].trigger()
    yield "toast"
    for name in ("edit", "show_history", "palette", "settings", "help"):
        actions[name].trigger()
        yield name


def photograph(window: MainWindow, file: Path) -> None:
    settle(window)
    dialog: QWidget | None = QApplication.activeModalWidget()
    if not (dialog or window).grab().save(str(file)):
        sys.exit(f"Cannot write {file}.")
    print(file)
    if dialog:
        dialog.close()
    window.picker.dismiss()
    window.toast.hide()
    window.notes.detail.with_pane(lambda pane: pane.close_editor())


def main() -> None:
    parser = argparse.ArgumentParser(description="Take the screenshots of the window.")
    parser.add_argument("project", nargs="?", type=Path)
    parser.add_argument("--into", type=Path, default=Path(__file__).parents[1] / "docs/images")
    parser.add_argument("--size", default="1280x860")
    parser.add_argument("--query", default="retry", help="what the search picture searches for")
    parser.add_argument("--every", action="store_true", help="every view, to check the look")
    asked = parser.parse_args()
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    asked.into.mkdir(parents=True, exist_ok=True)
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        # The Overview reads coding agents' transcripts, and a picture must show nobody's.
        os.environ.update(dict.fromkeys(("CLAUDE_CONFIG_DIR", "CODEX_HOME", "HOME"), scratch))
        settings = Settings(data_dir=home / "data", cache_dir=home / "cache", config_dir=home)
        window = MainWindow(Services(settings))
        window.resize(*map(int, asked.size.split("x")))
        window.move(0, 0)
        window.start()
        window.show()
        for theme in ("light", "dark") if asked.every else ():
            window.services.set_preferences(theme=theme)
            photograph(window, asked.into / f"welcome-{theme}.png")
        window.workspace.add(asked.project or build_demo(home / "demo", settings).project)
        settle(window)
        for theme in ("light", "dark"):
            window.services.set_preferences(theme=theme)
            for name in islice(scenes(window, asked.query), None if asked.every else IN_THE_DOCS):
                photograph(window, asked.into / f"{name}-{theme}.png")
        window.shut_down()
    application.quit()


if __name__ == "__main__":
    main()
