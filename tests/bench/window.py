"""The window on 10,000 notes: start, typing, note to note, stalls and memory.

    python -m tests.bench.window REPOSITORY... [--notes N] [--keep FOLDER]

The notes are cut from the repositories, and cite files of the first as it was 50 commits ago.
The window opens on DISPLAY if there is one, and otherwise off screen.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.bench.corpus import real_notes, write_store
from tests.bench.measure import ROOT, percentile, report, scratch
from tests.bench.resident_memory import family, proportional, resident
from tests.support import Project

BARE_WINDOW = """
import os
from PySide6.QtWidgets import QApplication, QLabel
class Bare(QLabel):
    def paintEvent(self, event):
        super().paintEvent(event)
        print("painted", flush=True)
        os._exit(0)
application = QApplication([])
window = Bare("Attic")
window.resize(1240, 800)
window.show()
application.exec()
"""
PROBE = [sys.executable, "-m", "tests.bench.window_probe"]
STARTS = 7


def build_project(folder, repositories, count):
    """On its branch `other`, the code is older and a tenth of the notes differ."""
    subprocess.run(["git", "clone", "--quiet", repositories[0], folder], check=True)
    project = Project(folder)
    old = project.git("rev-list", "--first-parent", "--max-count=50", "HEAD").split()[-1]
    files = project.git("ls-tree", "-r", "--name-only", old).splitlines()
    passages = [
        passage._replace(path=passage.path and files[number % len(files)])
        for number, passage in enumerate(real_notes(repositories, count))
    ]
    notes = [folder / ".attic" / key for key in write_store(folder, passages)]
    for note in notes:
        dated = f"\nrevision: {old[:8]}\nconfidence:".encode()
        note.write_bytes(note.read_bytes().replace(b"\nconfidence:", dated, 1))
    project.git("checkout", "--quiet", "-B", "bench")
    project.commit("Add notes")
    project.git("checkout", "--quiet", "-b", "other")
    project.git("checkout", old, "--", ".")
    for note in notes[::10]:
        note.write_bytes(note.read_bytes() + b"\nOn the other branch.\n")
    project.commit("Go back")
    project.git("checkout", "--quiet", "bench")


def seconds_to_paint(command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as process:
        assert process.stdout.readline().strip() == b"painted"
        return time.perf_counter() - start


def probe(project, task):
    """The probe's answer, and the most that it and its children held at once, in MB."""
    peak = (0, 0)
    with (
        tempfile.TemporaryFile() as answer,
        subprocess.Popen([*PROBE, task, project], stdout=answer, cwd=ROOT) as process,
    ):
        while process.poll() is None:
            members = family(process.pid)
            if (megabytes := resident(members)) > peak[0]:
                peak = megabytes, proportional(members)
            time.sleep(0.1)
        answer.seek(0)
        return json.load(answer), peak


def report_times(name, times, limit, share=0.95):
    wall, cpu = ([1000 * time for time in clock] for clock in zip(*times, strict=True))
    worst = percentile(wall, share)
    result = f"{'max' if share == 1 else 'p95'} {worst:.1f} ms"
    beside = f"median {statistics.median(wall):.1f}, CPU {percentile(cpu, share):.1f} ms"
    report(name, result, beside, f"<= {limit} ms", worst <= limit)


def report_memory(name, megabytes):
    summed, shared_once = megabytes
    beside = f"proportional {shared_once:.0f} MB" if shared_once else ""
    report(name, f"{summed:.0f} MB resident", beside, "< 200 MB", summed < 200)


def measure(project):
    cold, peak = probe(project, "cold")
    report_times("UI stall while first reading, judging and indexing", cold["stalls"], 50, 1)
    report_memory("Peak memory with workers, on a first start", peak)
    pairs = [
        (
            seconds_to_paint([*PROBE, "start", project]),
            seconds_to_paint([sys.executable, "-c", BARE_WINDOW]),
        )
        for _ in range(STARTS)
    ]
    ours, bare = (statistics.median(times) for times in zip(*pairs, strict=True))
    result, baseline = f"{ours * 1000:.0f} ms, {ours / bare:.1f}x", f"bare Qt {bare * 1000:.0f} ms"
    report("First rows painted, warm cache", result, baseline, "<= 3x", ours <= 3 * bare)
    used, peak = probe(project, "use")
    report_times("Keystroke to painted list, warm", used["warm"], 16)
    report_times("Keystroke to painted list, prefix not seen before", used["first"], 100)
    report_times("Note to note, painted", used["notes"], 50)
    report_times("UI stall while switching branch", used["stalls"], 50, 1)
    report_memory("Peak memory with workers, in use", peak)
    (before, _), (after, _), last = used["memory"]
    report_memory("Memory with workers, at rest after all that", last)
    result, baseline = f"{after - before:+.1f} MB", f"from {before:.0f} MB"
    report("Growth over 1,000 more notes opened", result, baseline, "< 2%", after < before * 1.02)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--keep", type=Path, help="build the project here, or reuse it")
    asked = parser.parse_args()
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with scratch() as folder:
        project = asked.keep or folder / "project"
        if not project.exists():
            build_project(project, asked.repositories, asked.notes)
        Project(project).git("checkout", "--quiet", "--force", "bench")  # after a run cut short
        measure(str(project))


if __name__ == "__main__":
    main()
