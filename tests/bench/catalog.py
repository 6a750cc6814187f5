"""Times whole commands that read the catalog, beside `python -c pass` (P).

    python -m tests.bench.catalog REPOSITORY [--notes 10000] [--against OTHER_ATTIC]

The notes cite spans and symbols over the last 200 revisions. The unrelated edit is to a file that
no note cites, and is made anew before each run. Then the most cited top folder is renamed, and all
is timed again. `--against` names another release's command, to compare cold reviews with.
"""

import argparse
import shutil
import statistics
from collections import Counter
from pathlib import Path

from tests.bench.freshness_speed import choose, write_store
from tests.bench.measure import git, in_turns, process_seconds, report, report_in_p, scratch
from tests.support import ATTIC


def timed(name, clone, arguments, target, before=lambda run: None):
    def work(program, env, run):
        before(run)
        return process_seconds([program, *arguments], clone, env)

    work(ATTIC, None, -1)
    report_in_p(name, in_turns(work, None, runs=11), target)


def warm(label, clone, cited):
    def edit(run):
        (clone / "unrelated.txt").write_text(f"{label} {run}\n")

    def commit(run):
        edit(run)
        git(clone, "commit", "--quiet", "--all", "--message", "Edit")

    timed(f"review{label}", clone, ["review"], 20)
    timed(f"about{label}", clone, ["about", cited], 20)
    timed(f"review after an unrelated edit{label}", clone, ["review"], 25, edit)
    timed(f"review after an unrelated commit{label}", clone, ["review"], 25, commit)


def cold_review(name, clone, against):
    def work(program, env, run):
        shutil.rmtree(env["XDG_CACHE_HOME"], ignore_errors=True)
        return process_seconds([program, "review"], clone, env)

    ours, *other, _ = in_turns(work, against, runs=3)
    baseline = (f"the other {other[0]:.1f} s", "no slower", ours <= other[0]) if other else ()
    report(name, f"{ours:.1f} s", *baseline)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=lambda path: Path(path).resolve())
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--against")
    options = parser.parse_args()
    with scratch() as folder:
        git(folder, "clone", "--quiet", options.repository, clone := folder / "project")
        anchors = choose(clone, options.notes)
        for label, anchored in (("files", False), ("spans and symbols", True)):
            write_store(clone, anchors, anchored)
            cold_review(f"cold review, citing {label}", clone, options.against)
        (clone / "unrelated.txt").write_text("")
        git(clone, "add", "--all")
        git(clone, "commit", "--quiet", "--message", "Add the notes")
        paths = Counter(a.citation.path for a, _ in anchors if (clone / a.citation.path).exists())
        top = statistics.mode(path.split("/")[0] for path in paths.elements() if "/" in path)
        usual = statistics.median_low(paths.values())
        cited = min(
            (p for p in paths if p.startswith(f"{top}/")), key=lambda p: abs(paths[p] - usual)
        )
        warm("", clone, cited)
        git(clone, "mv", top, f"moved-{top}")
        git(clone, "commit", "--quiet", "--message", "Move")
        report("first review after the move", f"{process_seconds([ATTIC, 'review'], clone):.1f} s")
        warm(", folder moved", clone, f"moved-{cited}")


if __name__ == "__main__":
    main()
