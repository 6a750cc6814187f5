"""Shared by the benchmarks: a scratch HOME, timing, and one way to print a result.

Speed is always a ratio to a baseline taken in the same run. On a busy machine, BENCH_CLOCK=cpu
times whole commands by the processor time of the command and of the programs that it waits for.
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support import ATTIC, scratch_environment

ROOT = Path(__file__).parents[2]
BARE_PYTHON = [sys.executable, "-c", "pass"]
# Started from a small process, since a child's peak counts the memory of its parent.
_MEASURE = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
unit = 2**20 if sys.platform == "darwin" else 2**10
print(json.dumps([time.perf_counter() - start, peak / unit]))
"""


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


def git(repository, *arguments):
    done = subprocess.run(["git", *arguments], cwd=repository, capture_output=True, check=True)
    return done.stdout


def git_text(repository, *arguments):
    return git(repository, *arguments).decode(errors="replace")


def seconds(work, clock=time.perf_counter):
    start = clock()
    work()
    return clock() - start


def cpu_seconds(work):
    return seconds(work, time.process_time)


def process_clock():
    if os.environ.get("BENCH_CLOCK") != "cpu":
        return time.perf_counter()
    import resource

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def process_seconds(command, cwd=None, env=None):
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    start = process_clock()
    subprocess.run(command, cwd=cwd, env=env, check=True, **quiet)
    return process_clock() - start


def seconds_and_peak(command, cwd):
    """Of a whole command. The peak is its memory, in MB."""
    measuring = [sys.executable, "-c", _MEASURE, *command]
    return json.loads(subprocess.check_output(measuring, cwd=cwd))


def releases(against):
    """Our command, then any other release's, each with an environment that has its own cache."""
    apart = {**os.environ, "XDG_CACHE_HOME": str(Path.home() / ".other-cache")}
    return [(ATTIC, dict(os.environ)), *([(against, apart)] if against else [])]


def in_turns(work, against, runs):
    """Median seconds of `work(program, env, run)` for each release, then of `python -c pass`."""
    rounds = [
        [*(work(*release, run) for release in releases(against)), process_seconds(BARE_PYTHON)]
        for run in range(runs)
    ]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def report_in_p(name, medians, target=None):
    ours, *other, bare = medians
    baseline = "".join(f", the other {each / bare:.1f} P" for each in other)
    goal = (f"<= {target} P", ours <= target * bare) if target else ()
    result = f"{ours / bare:.1f} P ({ours * 1000:.0f} ms)"
    report(name, result, f"P = {bare * 1000:.1f} ms{baseline}", *goal)


def beside_bare_python(command, cwd, runs=21):
    """Median seconds of `command(run)` and of `python -c pass`, taken in turns."""
    return in_turns(lambda _, env, run: process_seconds(command(run), cwd, env), None, runs)


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def report(name, result, baseline="", target="", met=None):
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"{name:<52} {result:<22} {baseline:<30} {target:<16} {verdict}".rstrip(), flush=True)
