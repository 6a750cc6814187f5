"""Times `attic check` on a long history, beside `git blame` of each document and one `git grep`.

    python -m tests.bench.findings_speed [--commits 50000] [--documents 50] [--repository DIR]

The history is generated: 1,500 modules, of which each commit edits one, and every hundredth renames
a function or moves a file. Each document names eighty things, and is edited ten times on the way.
`--repository` times a real one in its place, with its own documents and its first `.md` files.
"""

import argparse
import json
import random
import shutil
import subprocess
from pathlib import Path

from tests.bench.measure import (
    in_turns,
    process_clock,
    process_seconds,
    report,
    report_in_p,
    scratch,
)
from tests.support import ATTIC

MODULES = 1500


class History:
    def __init__(self, commits, documents):
        self.chance, self.commits, self.documents = random.Random(1), commits, documents
        self.paths = [f"src/part_{n % 40}/module_{n}.py" for n in range(MODULES)]
        self.names = [[f"handle_case_{n}_{k}" for k in range(12)] for n in range(MODULES)]
        self.texts = [[] for _ in range(documents)]

    def module(self, number, step):
        functions = (
            f"def {name}(job):\n    return job.run({k})\n"
            for k, name in enumerate(self.names[number])
        )
        return self.paths[number], f"LIMIT_{number} = {step // 20000}\n# {step}\n" + "\n\n".join(
            functions
        )

    def document(self, number):
        for module in self.chance.sample(range(MODULES), 4):
            name = self.chance.choice(self.names[module])
            self.texts[number] += [
                f"- `{name}` uses the Widget queue.",
                f"- See `{self.paths[module]}`.",
            ]
        return f"docs/area_{number}/AGENTS.md", "# Notes\n\n" + "\n".join(self.texts[number]) + "\n"

    def changes(self, step):
        """Each path with its text, or None to remove it."""
        if not step:
            return [self.module(number, step) for number in range(MODULES)]
        number, removed = self.chance.randrange(MODULES), []
        if step % 200 == 100:
            self.names[number][self.chance.randrange(12)] = f"renamed_case_{step}"
        elif step % 200 == 0:
            removed, self.paths[number] = (
                [(self.paths[number], None)],
                f"lib/module_{number}_{step}.py",
            )
        every = self.commits // (10 * self.documents)
        edited = [self.document(step // every % self.documents)] if step % every == 0 else []
        return [*removed, self.module(number, step), *edited]

    def stream(self):
        for step in range(self.commits):
            who = f"Test <test@example.com> {1_500_000_000 + 3600 * step} +0000"
            yield f"commit refs/heads/main\ncommitter {who}\ndata 4\nWork\n"
            for path, text in self.changes(step):
                yield (
                    f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" if text else f"D {path}\n"
                )


def generated(folder, commits, documents):
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    stream = "".join(History(commits, documents).stream()).encode()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream, check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=folder, check=True)
    return folder


def timed_check(clone, paths):
    start = process_clock()
    done = subprocess.run([ATTIC, "check", "--json", *paths], cwd=clone, capture_output=True)
    return process_clock() - start, json.loads(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=50_000)
    parser.add_argument("--documents", type=int, default=50)
    parser.add_argument("--repository", type=lambda path: Path(path).resolve())
    options = parser.parse_args()
    with scratch() as folder:
        clone = options.repository or generated(
            folder / "project", options.commits, options.documents
        )
        listed = subprocess.check_output(["git", "ls-files", "*.md"], cwd=clone, text=True)
        documents = listed.splitlines()[: options.documents]
        paths = documents if options.repository else []
        commands = [
            *(["git", "blame", each] for each in documents),
            ["git", "grep", "-c", "return"],
        ]
        baseline = sum(process_seconds(command, clone) for command in commands)
        shutil.rmtree(Path.home() / ".cache", ignore_errors=True)
        cold, reply = timed_check(clone, paths)
        found = f"{len(reply['findings'])} findings, {len(reply['unchecked'])} not checked"
        print(f"{reply['checked']} documents, {found}")
        result = f"{cold / baseline:.1f}x ({cold:.1f} s)"
        report("cold check", result, f"git {baseline:.1f} s", "<= 3x", cold <= 3 * baseline)
        report_in_p("warm check", in_turns(lambda *_: timed_check(clone, paths)[0], None, 11), 20)


if __name__ == "__main__":
    main()
