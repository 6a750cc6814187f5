"""For each number on stdin, runs one write in a child that meets a fault at that step.

A step is a call that changes the disk. "kill" is a real SIGKILL there; "full" makes that call,
and every later one that needs space, fail with ENOSPC.
"""

import builtins
import errno
import importlib
import itertools
import os
import signal
import sys

from attic import Attic, AtticError
from attic.actions.archive import prune
from attic.actions.history import restore_version, versions
from attic.actions.rebuild import rebuild
from attic.actions.undo import undo

OUTCOMES = ["done", "coped", "reported", "crashed"]
project, write, fault = sys.argv[1:]
# Attic loads these on first use, which would be once in every child.
for module in ("attic.actions.stash", "attic.actions.edit", "attic.actions.verify"):
    importlib.import_module(module)


def run(faulty_step):
    steps, met = itertools.count(), []

    def guarded(call, needs_space=True):
        def guard(*arguments, **options):
            if 0 <= faulty_step <= next(steps):
                met.append(call)
                if fault == "kill":
                    os.kill(os.getpid(), signal.SIGKILL)
                if needs_space:
                    raise OSError(errno.ENOSPC, "No space left on device")
            return call(*arguments, **options)

        return guard

    os.fsync = guarded(lambda _: None)  # a step, but only a power cut would miss the wait
    for name in ("replace", "rename"):
        setattr(os, name, guarded(getattr(os, name)))
    for name in ("rmdir", "unlink"):
        setattr(os, name, guarded(getattr(os, name), needs_space=False))
    mkdir, make_folder = os.mkdir, guarded(os.mkdir)
    os.mkdir = lambda path, *rest: (mkdir if os.path.exists(path) else make_folder)(path, *rest)
    plain, create = open, guarded(open)
    builtins.open = lambda file, mode="r", *rest, **options: (create if "x" in mode else plain)(
        file, mode, *rest, **options
    )
    attic = Attic(project)
    operations = {f.__name__: f for f in (prune, rebuild, undo, restore_version, versions)}
    try:
        eval(write, {"attic": attic, "store": attic._store, **operations})
    except AtticError as error:
        return "reported" if "disk is full" in str(error) else "crashed"
    return "coped" if met else "done"


for line in sys.stdin:
    if not (child := os.fork()):
        outcome = "crashed"
        try:
            outcome = run(int(line))
        finally:
            os._exit(OUTCOMES.index(outcome))
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    print("killed" if status < 0 else OUTCOMES[status], flush=True)
