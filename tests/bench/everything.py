"""Every benchmark, one after another. Run it on a machine that is doing nothing else.

python3 packaging/dev.py bench REPOSITORY... [--collections DIR...] [--only NAME...]

Give at least three real repositories in different languages, with their whole history.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from tests.bench.measure import ROOT


def benchmarks(repositories, collections):
    """Each module with its arguments."""
    return {
        "catalog": repositories[:1],
        "commands": [],
        "hooks": repositories,
        "credentials": repositories,
        "freshness_replay": [*repositories, "--notes=200", "--functions=60", "--rounds=8"],
        "freshness_speed": repositories[:3],
        "findings_speed": [],
        "search_quality": collections,
        "search_speed": repositories,
        "search_growth": repositories,
        "search_meaning": repositories,
        "window": repositories,
        "note_pane": repositories,
        "review_window": repositories[:1],
        "capture": [],
        "importing": [],
        "insights": repositories,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=os.path.abspath)
    parser.add_argument("--collections", nargs="+", type=os.path.abspath, default=[])
    parser.add_argument("--only", nargs="+", choices=benchmarks([], []))
    asked = parser.parse_args()
    if absent := [path for path in asked.repositories if not Path(path, ".git").exists()]:
        parser.error(f"{absent[0]} is not the top of a git repository")
    failed = []
    for name, arguments in benchmarks(asked.repositories, asked.collections).items():
        if asked.only and name not in asked.only:
            continue
        print(f"\n== {name}", flush=True)
        if name == "search_quality" and not arguments:
            print("Not run: it needs --collections.")
        elif subprocess.call([sys.executable, "-m", f"tests.bench.{name}", *arguments], cwd=ROOT):
            failed.append(name)
    sys.exit(f"Did not finish: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
