"""Judges citations in real repositories against answers that owe nothing to Attic.

    python -m tests.bench.freshness_replay REPOSITORY... [--only history formatters edits]

The code changes by its own history, by real formatters and by scripted edits. Each note is judged
twice: with the whole history, and in a clone of depth 1 that has none of the baselines.
"""

import argparse
import os
from pathlib import Path

from tests.bench import freshness_edits, freshness_formatters, freshness_history
from tests.bench.measure import scratch

JOBS = {"history": freshness_history, "formatters": freshness_formatters, "edits": freshness_edits}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=lambda path: Path(path).resolve())
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--notes", type=int, default=30, help="functions for each distance")
    parser.add_argument("--back", default="20,100,400")
    parser.add_argument("--functions", type=int, default=30, help="functions for each formatter")
    parser.add_argument("--rounds", type=int, default=3, help="commits of scripted edits")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print each disagreement")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the clones in a new folder")
    options = parser.parse_args()
    if options.keep:
        if options.keep.exists():
            parser.error(f"{options.keep} exists already: give --keep a new folder")
        options.keep.mkdir(parents=True)
    # rustfmt finds its toolchain through HOME, which is about to change.
    os.environ.setdefault("RUSTUP_HOME", str(Path.home() / ".rustup"))
    with scratch() as folder:
        for name in dict.fromkeys(options.only):
            JOBS[name].run((options.keep or folder).resolve(), options)


if __name__ == "__main__":
    main()
