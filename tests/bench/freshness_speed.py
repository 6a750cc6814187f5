"""Times a whole `attic review` beside a loop of two git calls for each note.

    python -m tests.bench.freshness_speed REPOSITORY... [--notes 1000,10000]

The notes are spread over the last 200 revisions, and each names a function in its text. Notes as
Attic 1.6 writes them are judged with a cold cache; span and symbol citations with a warm one.
The loop is timed on a sample of the notes and scaled.
"""

import argparse
import random
import shutil
import statistics
from pathlib import Path

from attic import Attic
from attic.freshness.anchors.baselines import header_for
from attic.freshness.anchors.locating import take_anchor
from attic.freshness.citation import Citation
from attic.freshness.code.grammar import FUNCTION
from attic.freshness.code.languages import grammar_for
from attic.freshness.code.workspace import Workspace
from attic.store.document import Document
from tests.bench.measure import git, report, scratch, seconds, seconds_and_peak
from tests.support import ATTIC

REVISIONS = 200
LOOP_SAMPLE = 300
TARGETS = {1000: 8, 10_000: 20}
MEMORY_MB = 200


def choose(clone, count):
    """An anchor for a random function at a random revision: spans and symbols in turn."""
    chance, anchors = random.Random(count), []
    revisions = git(clone, "log", f"-{REVISIONS}", "--first-parent", "--format=%h").decode().split()
    with Workspace(Attic(clone)._store) as workspace:
        for number, revision in enumerate(revisions, 1):
            listed = git(clone, "ls-tree", "-r", "-z", "--name-only", revision).decode().split("\0")
            paths = list(filter(grammar_for, listed))
            while len(anchors) < count * number // len(revisions):
                source = workspace.past.at(revision, chance.choice(paths))
                if symbols := [each for each in source.symbols if each.kind == FUNCTION]:
                    name, _, start, end = chance.choice(symbols)[:4]
                    span = Citation(source.path, start, min(end, start + 11))
                    place = span if len(anchors) % 2 else Citation(source.path, start, end, name)
                    anchors.append((take_anchor(source, place, revision), name.rpartition(".")[2]))
    return anchors


def write_store(clone, anchors, anchored):
    shutil.rmtree(clone / ".attic", ignore_errors=True)
    items = Attic(clone).init() / "items"
    for number, (anchor, name) in enumerate(anchors):
        header = {"title": f"Note {number}", "kind": "finding", "date": "2026-01-01", "tags": ()}
        header |= {"revision": anchor.revision, "files": (anchor.citation.path,)}
        header |= header_for([anchor], anchor.revision, None) if anchored else {}
        body = f"`{name}` does what is set out below. " + "It is checked before each use. " * 30
        document = Document().with_values(header).with_body(body)
        (items / f"note-{number}.md").write_bytes(document.to_bytes())


def loop_seconds(clone, anchors):
    sample = random.Random(0).sample(anchors, min(LOOP_SAMPLE, len(anchors)))

    def loop():
        for anchor, _ in sample:
            git(clone, "cat-file", "-e", f"{anchor.revision}^{{commit}}")
            git(clone, "diff", "--name-only", anchor.revision, "--", anchor.citation.path)

    return seconds(loop) * len(anchors) / len(sample)


def review(clone, cold):
    if cold:
        shutil.rmtree(Attic(clone)._store.cache_dir, ignore_errors=True)
    return seconds_and_peak([ATTIC, "review", "--json"], clone)


def measure(clone, count):
    anchors = choose(clone, count)
    for label, anchored in (("files, cold", False), ("spans and symbols, warm", True)):
        write_store(clone, anchors, anchored)
        if anchored:
            first, peak = review(clone, cold=True)
            report(
                f"{clone.name}, {count:,} spans and symbols, cold", f"{first:.2f} s, {peak:.0f} MB"
            )
        runs = [(*review(clone, not anchored), loop_seconds(clone, anchors)) for _ in range(3)]
        ours, peak, loop = (statistics.median(each) for each in zip(*runs, strict=True))
        target = TARGETS.get(count)
        report(
            f"{clone.name}, {count:,} {label}",
            f"{ours:.2f} s, {peak:.0f} MB",
            f"loop {loop:.1f} s: {loop / ours:.1f}x",
            f"{target}x, {MEMORY_MB} MB" if target else "",
            target and loop / ours >= target and peak < MEMORY_MB,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=lambda path: Path(path).resolve())
    parser.add_argument("--notes", default="1000,10000")
    options = parser.parse_args()
    with scratch() as folder:
        for source in options.repositories:
            git(folder, "clone", "--quiet", source, folder / source.name)
            git(folder / source.name, "status", "--short")
            for count in map(int, options.notes.split(",")):
                measure(folder / source.name, count)


if __name__ == "__main__":
    main()
