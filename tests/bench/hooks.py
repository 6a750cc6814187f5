"""The hooks at 10,000 notes, beside `python -c pass`.

python -m tests.bench.hooks REPOSITORY... [--against OTHER_ATTIC]

The notes are cut from the text of the repositories.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import time

from tests.bench.corpus import real_notes, write_store
from tests.bench.measure import (
    in_turns,
    process_clock,
    process_seconds,
    releases,
    report_in_p,
    scratch,
)
from tests.support import ATTIC, Project

CODE = "".join(f"def step_{n}(value):\n    return value + {n}\n\n\n" for n in range(200))
SETTLING_SECONDS = 3.5
QUESTION = "Why does the nightly ledger import hold the invoices lock?"
ORDER = "Please rename this variable, then run the tests and fix the errors."
SEARCHED = "".join(f"./{file}.py:{n}:code\n" for file in ("steps", "uncited") for n in range(50))
INSTRUCTIONS = "`OLD_LIMIT` is 12.\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--against")
    options = parser.parse_args()
    passages = real_notes(options.repositories, options.notes)
    with scratch() as folder:
        project = Project(folder / "project").init_git()
        project.commit("Start", {"steps.py": CODE, "uncited.py": CODE})
        project.commit("Limit", {"CLAUDE.md": INSTRUCTIONS, "limit.py": "OLD_LIMIT = 12\n"})
        project.commit("Lower it", {"limit.py": "OLD_LIMIT = 5\n"})
        write_store(project.path, passages)
        project.attic.stash("It must.", title="The nightly ledger import holds the invoices lock")
        for number in range(3):
            project.attic.stash("Adds.", slug=f"step-{number}", files=[f"steps.py::step_{number}"])
        time.sleep(SETTLING_SECONDS)
        most_cited = statistics.mode(each.path for each in passages if each.path)
        measure(project, most_cited, options.against)


def measure(project, most_cited, against):
    def row(
        name, event, *, target=None, says=True, runs=21, before=None, tool=None, path="", **more
    ):
        def work(program, env, run):
            if before:
                before(next(changes))
            payload = {"session_id": f"{name} {run}", "cwd": str(project.path), "prompt": "Go on."}
            payload |= {"tool_name": tool, "tool_input": {"file_path": str(project.path / path)}}
            payload |= more
            command, data = [program, "hook", event, "--agent", "claude"], json.dumps(payload)
            start = process_clock()
            said = subprocess.run(command, input=data.encode(), env=env, capture_output=True).stdout
            assert bool(said) is says or program != ATTIC
            return process_clock() - start

        report_in_p(name, in_turns(work, against, runs), target)

    changes = itertools.count()

    def edit_elsewhere(run):
        project.write("steps.py", f"{CODE}LAST = {run}\n")

    def stash(run):
        project.attic.stash("New.", slug=f"new-{run}")

    after_tool = "post-tool-use"
    row("session-start, with no cache", "session-start", runs=1)
    for program, env in releases(against):
        process_seconds([program, "review"], project.path, env)
        process_seconds([program, "search", "words"], project.path, env)
    time.sleep(SETTLING_SECONDS)
    row("session-start, with an outdated CLAUDE.md", "session-start", target=6)
    row("user-prompt that no note answers", "user-prompt", target=12, says=False, prompt=ORDER)
    row("user-prompt that a note answers", "user-prompt", target=12, prompt=QUESTION)
    row("stop, with no edit", "stop", says=False)
    row("subagent-start", "subagent-start")
    row("read of an uncited file", after_tool, target=4, says=False, tool="Read", path="uncited.py")
    row("read of the most cited file", after_tool, target=4, tool="Read", path=most_cited)
    lines = {"file_path": "steps.py", "offset": 5, "limit": 2}
    row("read of two cited lines", after_tool, target=4, tool="Read", tool_input=lines)
    search = {"tool_input": {"command": "grep -rn step_1 ."}, "tool_response": SEARCHED}
    row("search of the tree", after_tool, target=4, tool="Bash", **search)
    row("edit of the most cited file", after_tool, target=4, tool="Edit", path=most_cited)
    editing = {"tool": "Edit", "path": "steps.py", "target": 4, "says": False}
    row("edit of a file cited by symbol", after_tool, before=edit_elsewhere, **editing)
    reading = {"tool": "Read", "path": most_cited, "target": 4}
    row("first read after a write", after_tool, runs=9, before=stash, **reading)
    row("later reads", after_tool, **reading)
    starting = {"target": 6, "runs": 5}
    row("first session-start after a write", "session-start", before=stash, **starting)


if __name__ == "__main__":
    main()
