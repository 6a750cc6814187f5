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

from tests.bench.freshness_oracle import git
from tests.bench.freshness_speed import choose, write_store
from tests.bench.measure import beside_bare_python, process_seconds, report, scratch
from tests.support import ATTIC


def timed(name, clone, arguments, target, before=lambda run: None):
    def command(run):
        before(run)
        return [ATTIC, *arguments]

    process_seconds(command(-1), clone)
    ours, bare = beside_bare_python(command, clone, runs=11)
    report(
        name, f"{ours * 1000:.0f} ms", f"{ours / bare:.1f} P", f"{target} P", ours < target * bare
    )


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


def cold(program, clone):
    shutil.rmtree(Path.home() / ".cache", ignore_errors=True)
    return process_seconds([program, "review"], clone)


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
            ours = cold(ATTIC, clone)
            theirs = options.against and cold(options.against, clone)
            baseline = (f"{ours / theirs:.1f}x the other", "1x", ours <= theirs) if theirs else ()
            report(f"cold review, citing {label}", f"{ours:.1f} s", *baseline)
        (clone / "unrelated.txt").write_text("")
        git(clone, "add", "--all")
        git(clone, "commit", "--quiet", "--message", "Add the notes")
        paths = Counter(a.citation.path for a, _ in anchors if (clone / a.citation.path).exists())
        top = Counter(path.split("/")[0] for path in paths.elements() if "/" in path).most_common(
            1
        )[0][0]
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
