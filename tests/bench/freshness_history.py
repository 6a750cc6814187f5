"""Cites random functions some commits back, and judges them at HEAD against an independent oracle.

Each function is cited by its name and by its first twelve lines. Each note is judged twice: with
the whole history, and in a clone of depth 1 that has none of the baselines.
"""

import random
from collections import Counter

from attic import Attic
from tests.bench.freshness_oracle import Oracle, unique_functions
from tests.bench.freshness_trial import notes_citing
from tests.bench.measure import git, report

SPAN = 12


def sample(oracle, count, seed):
    """(kind, citation, path, fate) for a sample of the functions at the earlier commit."""
    everything = [(p, f) for p, lines in oracle.before.items() for f in unique_functions(p, lines)]
    cases = []
    for path, function in random.Random(seed).sample(everything, min(count, len(everything))):
        end = min(function.end, function.start + SPAN - 1)
        for kind, citation, last in (
            ("span", f"{path}:{function.start}-{end}", end),
            ("symbol", f"{path}::{function.name}", function.end),
        ):
            fate = oracle.fate(path, function, last, kind == "symbol")
            cases.append((kind, citation, path, fate))
    return cases


def score(name, clone, oracle, notes, cases, verbose):
    cases = [case for case in cases if case[1] in notes]
    verdicts = Attic(clone).judge(notes[citation] for _, citation, _, _ in cases)
    counts = Counter()
    for (kind, citation, path, fate), verdict in zip(cases, verdicts, strict=True):
        alarm = verdict.status != "current"
        counts[kind, fate] += 1
        counts[kind, fate, "alarm"] += alarm
        counts[kind, fate, "file"] += path in oracle.changed_files
        if verbose and fate != "unclear" and alarm == (fate == "intact"):
            print(f"  {citation} is {fate}, but judged: {verdict.reason}")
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
        cases = sample(oracle, options.notes, options.seed + back)
        notes = notes_citing(clone, (citation for _, citation, _, _ in cases))
        git(clone, "checkout", "--quiet", "--force", history[0])
        if refused := [citation for _, citation, _, _ in cases if citation not in notes]:
            print(f"  {len(refused)} not cited, as unknown or ambiguous: {', '.join(refused[:3])}")
        score(f"{source.name}, {back} back", clone, oracle, notes, cases, options.verbose)
        score(
            f"{source.name}, {back} back, shallow", shallow, oracle, notes, cases, options.verbose
        )


def run(folder, options):
    for source in options.repositories:
        replay(source, folder, options)
