"""A project with one suggestion of each kind."""

import os
import time
from unittest import mock

from attic.actions.stash import StashRequest, stash
from attic.text.dates import days_ago
from attic.user import usage

DAY = 86400
POOL = "def pool_size():\n    return 10\n"
JOBS = "".join(f"def step_{n}():\n    return {n}\n\n\n" for n in range(12))
QUEUE = (
    "Workers drain the retry queue oldest first, and park poisoned messages after five attempts."
)
LONG = "Startup is slow because plugins load eagerly.\n\n" + "\n\n".join(
    f"Trace {n}: " + "frame " * 40 for n in range(50)
)


def note(project, title, body, age=0, **fields):
    """As if written `age` days ago, on this machine."""
    change = stash(
        project.store, StashRequest(title=title, body=body, date=days_ago(age), **fields)
    )
    then = time.time() - age * DAY
    os.utime(project.path / change.note.file, (then, then))
    return change.note


def used(project, slug, times=1, age=0):
    with mock.patch("time.time", return_value=time.time() - age * DAY):
        usage.record(project.store, [slug] * times, usage.RECALLED)


def untended(project):
    project.commit("Code", {"pool.py": POOL, "jobs.py": JOBS})
    note(project, "Pool size", "Ten connections suffice.", files=("pool.py",))
    note(project, "Third step", "`step_3` must be idempotent.", files=("jobs.py",))
    note(project, "Retry queue", f"{QUEUE} Operators replay them by hand.")
    note(project, "The retry queue", QUEUE.replace("five", "several"))
    note(project, "Slow startup", LONG)
    note(project, "Fax gateway", "It wants a modem.", age=200)
    note(project, "Ask about quotas", "Finance knows.", age=20, tags=("inbox",))
    for n in range(12):
        words = " ".join(f"{letter * 6}{'abcdefghijkl'[n]}" for letter in "mnpqrstvwxz")
        slug = note(project, f"House rule number {n} for everybody", words, hook=words).slug
        project.attic.pin(slug)
    project.commit("Grow the pool", {"pool.py": POOL.replace("10", "20")})
    used(project, "slow-startup", age=80)
    used(project, "pool-size", times=20)
    return project
