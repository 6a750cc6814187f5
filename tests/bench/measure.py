"""Shared by the benchmarks: a scratch HOME, timing, and one way to print a result.

Speed is always a ratio to a baseline taken in the same run.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support import scratch_environment

ROOT = Path(__file__).parents[2]
BARE_PYTHON = [sys.executable, "-c", "pass"]


@contextmanager
def scratch():
    """A temporary folder, with HOME inside it for this process and its children."""
    for source in ("core", "app"):
        compileall.compile_dir(ROOT / source, quiet=1)  # as an installer does
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        home.mkdir()
        os.environ.update(scratch_environment(home))
        try:
            yield Path(folder).resolve()
        finally:
            os.environ.clear()
            os.environ.update(before)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def process_seconds(command, cwd=None):
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    return seconds(lambda: subprocess.run(command, cwd=cwd, check=True, **quiet))


def beside_bare_python(command, cwd, runs=21):
    """Median seconds of `command(run)` and of `python -c pass`, taken in turns."""
    pairs = [(process_seconds(command(n), cwd), process_seconds(BARE_PYTHON)) for n in range(runs)]
    return tuple(statistics.median(times) for times in zip(*pairs, strict=True))


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def report(name, result, baseline="", target="", met=None):
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"{name:<52} {result:<22} {baseline:<30} {target:<16} {verdict}".rstrip(), flush=True)
