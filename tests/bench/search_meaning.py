"""What the model costs: python -m tests.bench.search_meaning REPOSITORY... [--notes N]

The same questions are put to one store before and after the model is installed. Memory is the peak
of the process.
"""

import argparse
import statistics
import sys
import time

from attic import Attic, Settings
from attic.search.meaning.model import VECTORS
from attic.search.searcher import Searcher
from attic.store.layout import Store
from tests.bench.corpus import real_notes, write_store
from tests.bench.measure import (
    beside_bare_python,
    percentile,
    report,
    scratch,
    seconds,
    seconds_and_peak,
)
from tests.bench.search_questions import QUESTIONS
from tests.search.model import model_folder
from tests.support import ATTIC

QUESTION = "why are session cookies signed with the fallback key when the context is pushed"
AS_A_HOOK = f"""
import gc; gc.disable()
from pathlib import Path
from attic.actions.recall import answers
from attic.store.layout import Store
from attic.user.settings import Settings
answers(Store(Path.cwd(), Settings()), {QUESTION!r}, in_hook=True)
gc.freeze()
"""


def peak(command, project):
    return f"{seconds_and_peak(command, project)[1]:.0f} MB"


def measure(project, label):
    for name, command in {
        "attic search, a question": [ATTIC, "search", QUESTION],
        "attic search, a name": [ATTIC, "search", "open_session"],
        "sure notes, as a hook asks": [sys.executable, "-c", AS_A_HOOK],
    }.items():
        ours, bare = beside_bare_python(lambda _, command=command: command, project, runs=7)
        result = f"{ours / bare:.1f} P ({ours * 1000:.0f} ms)"
        report(f"{name}, {label}", result, peak(command, project))
    searcher = Searcher([Store(project, Settings())])
    searcher.refresh()
    for _ in range(2):
        asked = QUESTIONS["half_remembered"]
        times = [1000 * seconds(lambda q=q: searcher.search(q, meaning=True)) for q in asked]
    result = f"{statistics.median(times):.1f} ms"
    report(f"warm question, {label}", result, f"p95 {percentile(times, 0.95):.1f} ms")


def compare(project):
    Attic(project).search("index")
    time.sleep(2.1)  # notes younger than that are read again by every search
    Attic(project).search("index")
    measure(project, "no model")
    install, began = [ATTIC, "model", "install", "--from", model_folder()], time.perf_counter()
    report("install and embed", peak(install, project), f"{time.perf_counter() - began:.0f} s")
    size = (Store(project, Settings()).cache_dir / VECTORS).stat().st_size
    report("vectors on disk", f"{size / 1e6:.1f} MB")
    measure(project, "with the model")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--notes", type=int, default=10_000)
    options = parser.parse_args()
    with scratch() as folder:
        write_store(folder / "project", real_notes(options.repositories, options.notes))
        compare(folder / "project")
