"""Starts and ends child processes. On Windows none of them gets a console window."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_LOWER_PRIORITY = 10


def start(arguments: Sequence[str], **how: Any) -> subprocess.Popen[bytes]:
    """Takes the options of `Popen`."""
    if sys.platform == "win32":
        import ctypes

        # A hidden console is one more process, so a child shares ours unless it is to outlast us.
        if how.get("start_new_session") or not ctypes.windll.kernel32.GetConsoleCP():
            how["creationflags"] = how.get("creationflags", 0) | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(arguments, **how)


def start_module(name: str, *, in_background: bool, **how: Any) -> subprocess.Popen[bytes]:
    """One of our own, which reads its work from stdin. In the background it gives way to others."""
    if sys.platform == "win32":
        # Nobody can rename the working folder of a process, or a folder around it.
        how["cwd"] = os.path.dirname(sys.executable)
        how["creationflags"] = subprocess.BELOW_NORMAL_PRIORITY_CLASS if in_background else 0
    # -P: the working folder may be a stranger's repository, with modules of its own.
    process = start([sys.executable, "-P", "-m", name], stdin=subprocess.PIPE, **how)
    if in_background and sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOWER_PRIORITY)
    return process


def end(process: subprocess.Popen[bytes]) -> None:
    """With whatever it started, if it has a session of its own or this is Windows."""
    if process.poll() is None:
        with suppress(OSError):
            if sys.platform == "win32":
                # There `git.exe` and npm's commands are only launchers of the real program.
                taskkill = os.path.expandvars(r"%SystemRoot%\System32\taskkill.exe")
                quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
                start([taskkill, "/F", "/T", "/PID", str(process.pid)], **quiet).wait()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        with suppress(OSError):
            process.kill()
    process.wait()
