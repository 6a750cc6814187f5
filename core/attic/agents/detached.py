"""Work that outlives a hook, so that the agent does not wait for it."""

from __future__ import annotations

import os
import sys

from attic.user.private import make_private_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def start(work: Callable[[], object], lock: str) -> bool:
    """Whether the work is now in hand, in a new process or in an earlier one that holds `lock`.

    It forks, so it is only for a process with no threads. The work begins once that has ended.
    """
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        make_private_folder(os.path.dirname(lock))
        with open(lock, "wb") as held:
            try:
                fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
            ended, alive = os.pipe()
            if os.fork() == 0:
                try:
                    _let_go()
                    os.close(alive)
                    os.read(ended, 1)  # until the hook has exited, so as not to slow its answer
                    work()
                finally:
                    os._exit(0)
    except OSError:
        return False
    return True


def _let_go() -> None:
    """The agent waits for the hook's pipes to close, as well as for its exit."""
    if sys.platform != "win32":
        os.setsid()
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in range(3):
            os.dup2(nothing, descriptor)
        os.nice(5)
