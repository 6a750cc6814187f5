"""The real program on a private X11 desktop: the shortcut, a notification, and doing nothing.

python -m tests.bench.capture [--notes N] [--idle SECONDS]
"""

import argparse
import shutil
import statistics
import time

import psutil
from Xlib import XK, X
from Xlib.ext.xtest import fake_input

from attic import Settings
from attic.user.preferences import remember_project
from attic_app.desktop.system.capture.popup import TITLE
from tests.bench.measure import percentile, report, scratch, seconds
from tests.desktop.real.session import DESKTOP, Session
from tests.support import Project, wait_for

PROJECTS, FOLDERS, FILES, PRESSES, COMMITS = 10, 12, 48, 30, 7


def module(number, size=0):
    return f"def limit_{number}():\n    return {size}\n"


def path_of(number):
    return f"src/part{number % FOLDERS}/module{number}.py"


def make_projects(root, notes):
    first = Project(root / "project0").init_git()
    first.commit("Start", {path_of(number): module(number) for number in range(FILES)})
    for number in range(FILES):
        cited = f"{path_of(number)}::limit_{number}"
        note = first.attic.stash("It is zero.", title=f"Limit {number}", files=[cited]).note
        for copy in range(number + FILES, notes, FILES):
            first.write(f".attic/items/limit-{copy}.md", first.read(note.file))
    first.json("rebuild")
    first.commit("Add notes")
    copies = [shutil.copytree(first.path, root / f"project{n}") for n in range(1, PROJECTS)]
    projects = [first, *map(Project, copies)]
    for project in projects:
        remember_project(Settings(), project.path)
    return projects


def count_gits(session, root):
    """Puts a git on the PATH that leaves a line for each time it is started."""
    (root / "bin").mkdir()
    (log := root / "git.log").touch()
    (git := root / "bin/git").write_text(
        f'#!/bin/sh\necho >>{log}\nexec {shutil.which("git")} "$@"\n'
    )
    git.chmod(0o755)
    session.env["PATH"] = f"{root / 'bin'}:{session.env['PATH']}"
    return lambda: log.stat().st_size


def press(session, *names):
    codes = [session.x.keysym_to_keycode(XK.string_to_keysym(name)) for name in names]
    for kind, order in ((X.KeyPress, codes), (X.KeyRelease, codes[::-1])):
        for code in order:
            fake_input(session.x, kind, code)
    session.x.flush()


def until_focused(session, title, cause):
    return seconds(lambda: (cause(), wait_for(lambda: session.focused() == title, pause=0.001)))


def shortcut(session):
    session.other_program()
    bare = session.root.create_window(0, 0, 600, 200, 0, X.CopyFromParent)
    bare.set_wm_name("Bare")
    press(session, "Shift_L")  # the first key from a new device makes every program read its map
    time.sleep(1)
    ours, theirs = [], []
    for _ in range(PRESSES):
        ours.append(
            until_focused(
                session, TITLE, lambda: press(session, "Control_L", "Alt_L", "Shift_L", "space")
            )
        )
        time.sleep(0.1)
        until_focused(session, "Editor", lambda: press(session, "Escape"))
        theirs.append(until_focused(session, "Bare", bare.map))
        until_focused(session, "Editor", bare.unmap)
        time.sleep(0.1)
    baseline = f"a bare X window {statistics.median(theirs) * 1000:.1f} ms"
    figures = {"median": statistics.median(ours), "p95": percentile(ours, 0.95), "first": ours[0]}
    for name, taken in figures.items():
        result = f"{taken * 1000:.1f} ms"
        report(f"Shortcut to focused popup, {name}", result, baseline, "50 ms", taken <= 0.05)


def notification(session, project):
    waits = []
    for number in range(COMMITS):
        project.commit("Raise a limit", {path_of(number): module(number, 1)})
        waits.append(seconds(lambda n=number: wait_for(lambda: session.notifications() > n)))
        time.sleep(0.5)
    assert session.notifications() == COMMITS
    result = f"{statistics.median(waits):.2f} s, worst {max(waits):.2f}"
    report("Commit to notification", result, "0.8 s of it is settling", "3 s", max(waits) <= 3)


def idle(name, process, gits, span):
    def used():
        times = process.cpu_times()
        return times.user + times.system + times.children_user + times.children_system

    time.sleep(3)
    wait_for(lambda: not process.children())  # the worker process rests after a while
    before, started = used(), gits()
    time.sleep(span)
    share, started = (used() - before) / span * 100, gits() - started + len(process.children())
    size = f"{process.memory_info().rss >> 20} MB, {process.num_threads()} threads"
    report(
        f"Idle, {PROJECTS} projects, {name}", f"{share:.2f}% of a core", size, "0.2%", share < 0.2
    )
    report("  git processes", str(started), "", "0", not started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=200, help="in each project")
    parser.add_argument("--idle", type=float, default=30, help="seconds of each idle measurement")
    asked = parser.parse_args()
    with scratch() as root, Session() as session:
        projects = make_projects(root, asked.notes)
        session.start_bus()
        session.start_x11()
        session.start_tray()
        session.start_notifications()
        gits = count_gits(session, root)
        process = psutil.Process(session.launch("--background").pid)
        session.wait_until_watching(*projects)
        assert gits()
        idle("in the tray", process, gits, asked.idle)
        shortcut(session)
        notification(session, projects[-1])
        session.run(DESKTOP)
        session.other_program()
        idle("window open behind another", process, gits, asked.idle)


if __name__ == "__main__":
    main()
