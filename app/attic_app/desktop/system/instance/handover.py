"""What a launch asks for, and handing that to the one instance. No Qt here, so that it is quick.

The instance is whoever holds an OS lock, which dies with its process. So a socket that is left
behind misleads nobody, and of two launches at once exactly one stays.
"""

from __future__ import annotations

import argparse
import json
import os
import socket
import stat
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from attic import Attic, Settings, __version__
from attic.errors import StorageError, StoreBusy, storage_errors

FORMAT = 1
LINK_PREFIX = "attic:"
ACTIONS = ("show", "capture", "background", "quit")
TAKEN = b"ok\n"
_PATIENCE_SECONDS = 30.0
_LONGEST_ADDRESS = 100


class Request(NamedTuple):
    action: str = "show"
    project: str = ""
    """An absolute path."""
    slug: str = ""
    token: str = ""
    """Wayland's permission to take the focus, which only the launched process was given."""

    def encode(self) -> bytes:
        return json.dumps({"format": FORMAT, **self._asdict()}).encode() + b"\n"


def decode_request(line: bytes) -> Request:
    """Raises ValueError for anything that no launch of ours would send."""
    try:
        sent = json.loads(line)
        request = Request(*(sent[field] for field in Request._fields))
    except (LookupError, TypeError, RecursionError):
        raise ValueError("not a request") from None
    is_text = all(isinstance(value, str) and "\0" not in value for value in request)
    if sent.get("format") != FORMAT or not is_text or request.action not in ACTIONS:
        raise ValueError("not a request of this version")
    return request


def parse_arguments(arguments: Sequence[str]) -> Request:
    parser = argparse.ArgumentParser(
        prog="attic-desktop",
        description="Open Attic's window. If Attic is running already, it is asked instead.",
        allow_abbrev=False,
    )
    parser.add_argument("project", nargs="?", metavar="PROJECT", help="a project's folder")
    parser.add_argument("--version", action="version", version=f"attic-desktop {__version__}")
    one_of = parser.add_mutually_exclusive_group()
    one_of.add_argument("--open", metavar="attic:SLUG", help="show that note")
    for action, words in (
        ("capture", "open the quick capture popup"),
        ("background", "start with no window, for capture and notifications"),
        ("quit", "end the running Attic"),
    ):
        one_of.add_argument(
            f"--{action}", action="store_const", const=action, dest="action", help=words
        )
    given = parser.parse_args(arguments)
    project, link = given.project or "", given.open or ""
    # A desktop entry has one command line, for launching and for links.
    if project.lower().startswith(LINK_PREFIX) and not link:
        project, link = "", project
    return Request(
        given.action or "show",
        project and os.path.abspath(os.path.expanduser(project)),
        slug_in(link),
        os.environ.get("XDG_ACTIVATION_TOKEN", ""),
    )


def slug_in(link: str) -> str:
    """Browsers escape a link, and some add slashes to it."""
    if link.lower().startswith(LINK_PREFIX):
        from urllib.parse import unquote

        link = unquote(link[len(LINK_PREFIX) :].partition("#")[0].partition("?")[0])
    return link.replace("\0", "").strip().strip("/")


class InstanceLock:
    def __init__(self, settings: Settings) -> None:
        self._user = Attic.user(settings)
        name, folder = self._user.id, _private_folder(self._user.cache_dir)
        self._lock = folder / f"{name}.lock"
        self.address = rf"\\.\pipe\attic-{name}" if os.name == "nt" else f"{folder / name}.sock"
        self._held = ExitStack()

    def take_or_hand_over(self, request: Request, patience: float = _PATIENCE_SECONDS) -> bool:
        """True if this process is now the instance. A request to quit waits until that is done."""
        deadline, is_sent = time.monotonic() + patience, False
        while not self._take():
            is_sent = is_sent or self._send(request, deadline)
            if is_sent and request.action != "quit":
                return False
            if time.monotonic() > deadline:
                raise StoreBusy(
                    f"Attic is running, but has not {'quit' if is_sent else 'answered'} in "
                    f"{patience:g} s. End the attic-desktop process, and try again."
                )
            time.sleep(0.02)
        if request.action == "quit":
            self.leave()
        return request.action != "quit"

    def leave(self) -> None:
        self._held.close()

    def _take(self) -> bool:
        try:
            with storage_errors(f"lock {self._lock}"):
                self._held.enter_context(self._user.lock(self._lock, 0))
        except StoreBusy:
            return False
        return True

    def _send(self, request: Request, deadline: float) -> bool:
        """False while the instance is still starting, or already ending."""
        try:
            if sys.platform == "win32":
                import ctypes

                ctypes.windll.user32.AllowSetForegroundWindow(-1)  # we have the focus to give
                with open(self.address, "r+b", buffering=0) as pipe:
                    pipe.write(request.encode())
                    return pipe.read(len(TAKEN)) == TAKEN
            with socket.socket(socket.AF_UNIX) as connection:
                connection.settimeout(max(deadline - time.monotonic(), 0.1))
                connection.connect(self.address)
                connection.sendall(request.encode())
                return connection.recv(len(TAKEN), socket.MSG_WAITALL) == TAKEN
        except OSError:
            return False


def _private_folder(cache: Path) -> Path:
    runtime = os.environ.get("XDG_RUNTIME_DIR", "")
    is_usable = os.path.isabs(runtime) and _is_own(Path(runtime))
    folder = Path(runtime, "attic-desktop") if is_usable else cache / "run"
    if sys.platform != "win32" and len(os.fsencode(folder)) + 18 > _LONGEST_ADDRESS:
        folder = Path(f"/tmp/attic-desktop-{os.getuid()}")
    with storage_errors(f"make {folder}"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not _is_own(folder):
            raise StorageError(f"{folder} is a link, or somebody else's. Remove it, and try again.")
        folder.chmod(0o700)
    return folder


def _is_own(folder: Path) -> bool:
    try:
        status = folder.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and (os.name == "nt" or status.st_uid == os.getuid())
