"""The quick commands at 10,000 notes, as whole processes, beside `python -c pass`.

python -m tests.bench.commands [NOTES] [--against OTHER_ATTIC]
"""

import argparse
import time

from attic.actions.rebuild import rebuild
from attic.store import history
from attic.store.events import Event, FileChange, Version, serialise
from tests.bench.measure import in_turns, process_seconds, report_in_p, scratch
from tests.support import ATTIC, Project

RUNS = 21
SOURCE = "".join(f"def step_{n}(value):\n    return value + {n}\n\n\n" for n in range(100))
BODY = "The pool is created once, at start, and is never resized while the service runs. " * 12


def build(folder, count):
    project = Project(folder / "project").init_git()
    revision = project.commit(files={f"src/module_{n}.py": SOURCE for n in range(50)})
    for n in range(count):
        header = (
            f"title: Note {n}\nkind: finding\ndate: 2026-01-05\ntags: [db]\ntype: finding\n"
            f"confidence: unverified\nrevision: {revision}\nfiles: [src/module_{n % 50}.py]\n"
            f"hook: what note {n} found out about the pool, in about as many words as usual\n"
        )
        project.write(f".attic/items/note-number-{n}.md", f"---\n{header}---\n\n{BODY}\n")
    rebuild(project.store)
    project.commit("Notes")
    fill_history(project.store)
    return project


def fill_history(store):
    """A full log, so that each write pays for trimming it."""
    folder = store.data_dir / history.HISTORY
    folder.mkdir(parents=True, exist_ok=True)
    steps = (FileChange(None, Version("items/old.md", BODY.encode())),)
    for n in range(history.MOST_WRITES):
        data = serialise(Event("", steps, "cli", "stash", str(store.project)))
        (folder / f"{time.time_ns() + n}-{len(data)}.log").write_bytes(data)


def old_note(number):
    return ["recall", f"note-number-{number}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", nargs="?", type=int, default=10_000)
    parser.add_argument("--against")
    options = parser.parse_args()
    new = ["stash", "--body", BODY, "--title"]
    symbol = ["--files", "src/module_1.py::step_7"]
    cases = [
        ("index", 8, lambda n: ["index"]),
        ("index --json", 8, lambda n: ["index", "--json"]),
        ("stash", 12, lambda n: [*new, f"Plain {n}"]),
        ("stash, appending", 12, lambda n: ["stash", "--body", BODY, f"--slug=plain-{n}"]),
        ("stash, citing a file", 12, lambda n: [*new, f"File {n}", "--files", "src/module_1.py"]),
        ("stash, citing a symbol", 12, lambda n: [*new, f"Symbol {n}", *symbol]),
        ("recall SLUG, a 1.6 note not yet catalogued", 18, old_note),
        ("recall SLUG, the same again", 18, old_note),
        ("recall SLUG, citing a symbol", 18, lambda n: ["recall", f"symbol-{n}"]),
    ]
    with scratch() as folder:
        project = build(folder, options.notes)
        for name, target, arguments in cases:

            def work(program, env, run, arguments=arguments):
                # Each release writes notes of its own.
                number = run if program == ATTIC else RUNS + run
                return process_seconds([program, *arguments(number)], project.path, env)

            report_in_p(f"attic {name}", in_turns(work, options.against, RUNS), target)


if __name__ == "__main__":
    main()
