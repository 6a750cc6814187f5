"""Cites random functions some commits back, and judges them at HEAD against an independent oracle.

    python -m tests.bench.freshness_replay REPOSITORY... [--notes 200] [--back 20,100,400]

Each function is cited by its name and by its first twelve lines. Each note is judged twice: with
the whole history, and in a clone of depth 1 that has none of the baselines.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from attic import Attic
from attic.errors import InvalidInput
from attic.facade import store_of
from attic.freshness.citing import baseline_for_stash
from attic.store.note import Note
from tests.bench.freshness_oracle import Oracle, git, unique_functions
from tests.bench.measure import report, scratch

SPAN = 12


def cite(clone, oracle, count, seed):
    """(kind, note, path, fate) for a sample of functions, with the clone at the earlier commit."""
    everything = [(p, f) for p, lines in oracle.before.items() for f in unique_functions(p, lines)]
    store, cases = store_of(Attic(clone)), []
    for path, function in random.Random(seed).sample(everything, min(count, len(everything))):
        end = min(function.end, function.start + SPAN - 1)
        for kind, citation, last in (
            ("span", f"{path}:{function.start}-{end}", end),
            ("symbol", f"{path}::{function.name}", function.end),
        ):
            try:
                header = baseline_for_stash(
                    store, None, [citation], "", base=None, auto=False
                ).header
            except InvalidInput:
                cases.append((kind, None, citation, "refused"))
                continue
            note = Note(f"items/{len(cases)}.md", header, "", "")
            cases.append((kind, note, path, oracle.fate(path, function, last, kind == "symbol")))
    return cases


def score(name, clone, oracle, cases, verbose):
    cases = [case for case in cases if case[1]]
    verdicts = Attic(clone).judge(note for _, note, _, _ in cases)
    counts = Counter()
    for (kind, _, path, fate), verdict in zip(cases, verdicts, strict=True):
        alarm = verdict.status != "current"
        counts[kind, fate] += 1
        counts[kind, fate, "alarm"] += alarm
        counts[kind, fate, "file"] += path in oracle.changed_files
        if verbose and fate != "unclear" and alarm == (fate == "intact"):
            print(f"  {fate}, but judged: {verdict.reason}")
    for kind in ("span", "symbol"):
        intact, changed = counts[kind, "intact"], counts[kind, "changed"]
        missed, false = changed - counts[kind, "changed", "alarm"], counts[kind, "intact", "alarm"]
        report(
            f"{name}, {kind}s ({counts[kind, 'unclear']} unclear)",
            f"missed {missed}/{changed}, false {false}/{intact}",
            f"file-level: false {counts[kind, 'intact', 'file']}/{intact}",
            "0 and at most 1%",
            missed == 0 and false <= intact / 100,
        )


def replay(source, folder, options):
    clone, shallow = folder / source.name, folder / f"{source.name}-shallow"
    git(folder, "clone", "--quiet", source, clone)
    git(folder, "clone", "--quiet", "--depth=1", source.as_uri(), shallow)
    history = git(clone, "rev-list", "--first-parent", "HEAD").decode().split()
    for back in map(int, options.back.split(",")):
        if back >= len(history):
            print(f"{source.name} has fewer than {back} commits on its main line")
            continue
        oracle = Oracle(clone, history[back])
        git(clone, "checkout", "--quiet", "--force", history[back])
        cases = cite(clone, oracle, options.notes, options.seed + back)
        git(clone, "checkout", "--quiet", "--force", history[0])
        if refused := [citation for _, note, citation, _ in cases if not note]:
            print(f"  {len(refused)} not cited, as unknown or ambiguous: {', '.join(refused[:3])}")
        score(f"{source.name}, {back} back", clone, oracle, cases, options.verbose)
        score(f"{source.name}, {back} back, shallow", shallow, oracle, cases, options.verbose)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=lambda path: Path(path).resolve())
    parser.add_argument("--notes", type=int, default=200, help="functions for each distance")
    parser.add_argument("--back", default="20,100,400")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print each disagreement")
    options = parser.parse_args()
    with scratch() as folder:
        for source in options.repositories:
            replay(source, folder, options)


if __name__ == "__main__":
    main()
