"""Importing thousands of files that were written across hundreds of commits."""

import subprocess
import time

from attic.actions.undo import undo
from attic.importing.plan import apply_import
from attic.importing.planning import plan_import
from tests.bench.measure import cpu_seconds, report, scratch
from tests.support import Project

MODULES, NOTES_IN_A_COMMIT = 300, 10


def module(number, version):
    return "".join(f"def step_{number}_{n}():\n    return {version}\n\n\n" for n in range(20))


def history(project, notes):
    stream = []
    for commit in range(notes // NOTES_IN_A_COMMIT):
        touched = [commit % MODULES] if commit else range(MODULES)
        files = {f"src/module_{number}.py": module(number, commit) for number in touched}
        for n in range(commit * NOTES_IN_A_COMMIT, (commit + 1) * NOTES_IN_A_COMMIT):
            files[f"notes/Note {n}.md"] = (
                f"---\ntags:\n  - t{n % 9}\n---\n# Note {n}\n\n`step_{n % MODULES}_{n % 20}` calls "
                f"`module_{n * 7 % MODULES}.py`, as [[Note {n // 2}]] says. {'More words. ' * 70}"
            )
        when = 1_600_000_000 + commit
        stream.append(f"commit refs/heads/main\ncommitter T <t@example.com> {when} +0000\ndata 0\n")
        stream += [
            f"M 644 inline {name}\ndata {len(text)}\n{text}\n" for name, text in files.items()
        ]
    command = ["git", "fast-import", "--quiet"]
    subprocess.run(command, input="".join(stream).encode(), cwd=project.path, check=True)
    project.git("checkout", "--quiet", "main")


def costs(folder, notes):
    project = Project(folder / str(notes)).init_git()
    history(project, notes)
    store, source = project.store, project.path / "notes"
    start = time.process_time()
    plan = plan_import(store, source)
    planning = time.process_time() - start
    assert sum(len(each.note.files) >= 1 for each in plan.writes) == notes
    return {
        "plan": planning,
        "write": cpu_seconds(lambda: apply_import(store, plan)),
        "second run": cpu_seconds(lambda: plan_import(store, source)),
        "undo": cpu_seconds(lambda: undo(store)),
    }


def main():
    with scratch() as folder:
        few, many = costs(folder, 1000), costs(folder, 4000)
    for name, seconds in many.items():
        ratio = seconds / few[name]
        baseline = f"{ratio:.1f}x 1,000 files"
        report(f"import 4,000 files: {name}", f"{seconds:.1f} s CPU", baseline, "<= 6x", ratio <= 6)


if __name__ == "__main__":
    main()
