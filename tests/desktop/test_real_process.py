"""`attic-desktop` itself, on an X server of its own, worked by xdotool."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from attic import Settings
from attic.user.settings import data_home
from tests.support import ATTIC, wait_for

DESKTOP = str(Path(ATTIC).with_name("attic-desktop"))
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def running(*command, **how):
    with subprocess.Popen(command, **how) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def display(monkeypatch):
    if not all(map(shutil.which, ("Xvfb", "openbox", "xdotool"))):
        pytest.skip("needs Xvfb, openbox and xdotool")
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with running("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", **how) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        with running("openbox", **QUIET):
            wait_for(lambda: xdotool("get_num_desktops"))
            yield


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.strip()


def test_search_pin_write_and_quit_with_a_launchers_path(display, repo):
    repo.attic.stash("Ten connections.", title="Pool size")
    repo.attic.stash("With the locale.", title="Cache keys")
    environment = {**os.environ, "PATH": "/nowhere"}
    with running(DESKTOP, repo.path, env=environment, stderr=subprocess.PIPE, text=True) as app:
        wait_for(lambda: xdotool("getwindowfocus", "getwindowname") == "repo — Attic")
        wait_for((repo.store.cache_dir / "catalog.sqlite").exists)
        xdotool("type", "/connections\r")
        # The window notes where it is a little after it gets there.
        state = data_home(Settings()) / "window.json"
        wait_for(lambda: state.exists() and "pool-size.md" in state.read_text())
        xdotool("key", "ctrl+d")
        wait_for(lambda: repo.attic.note("pool-size").pinned)
        xdotool("key", "ctrl+n")
        xdotool("type", "From the window\rTyped for real.")
        xdotool("key", "ctrl+Return")
        wait_for((repo.path / ".attic/items/from-the-window.md").exists)
        xdotool("key", "ctrl+q")
        _, errors = app.communicate(timeout=60)
    note = repo.attic.note("from-the-window")
    assert (note.body, note.revision) == (
        "Typed for real.",
        repo.git("rev-parse", "--short", "HEAD"),
    )
    assert app.returncode == 0
    assert "Traceback" not in errors


def test_a_missing_folder_is_named(tmp_path):
    done = subprocess.run([DESKTOP, tmp_path / "gone"], capture_output=True, text=True)
    assert (done.returncode, "gone does not exist" in done.stderr) == (1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_said_plainly(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    done = subprocess.run([DESKTOP], capture_output=True, text=True)
    assert (done.returncode, done.stderr.startswith("There is no display")) == (1, True)
