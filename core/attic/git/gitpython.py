"""GitPython's `Repo`, behind our guards. Slow to import, so `History` does that when it must."""

from __future__ import annotations

import os
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from attic import processes
from attic.git import runner
from attic.git.runner import Git, GitFailed


@contextmanager
def _no_git_to_find() -> Iterator[None]:
    """On import GitPython runs the first `git` it finds, even in `.`, with no time limit."""
    nowhere = os.path.join(os.path.dirname(__file__), "no-such-program")
    changes = {"GIT_PYTHON_GIT_EXECUTABLE": nowhere, "GIT_PYTHON_REFRESH": "quiet"}
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name in changes:
            del os.environ[name]
        os.environ.update(before)


with _no_git_to_find():
    import git


class Repo(git.Repo):
    git: _Commands

    def __init__(self, guarded: Git) -> None:
        try:
            super().__init__(guarded.repository.top, expand_vars=False)
        except (git.GitError, OSError, ValueError):
            raise GitFailed("git's own files in this repository cannot be read") from None
        self.git = _Commands(guarded)

    def config_reader(self, *_: object, **__: object) -> NoReturn:
        """GitPython would open whatever file the config includes, with no time limit."""
        raise NotImplementedError

    def close(self) -> None:
        """Without the two collections of all garbage that GitPython makes on Windows."""
        self.git.clear_cache()


class _Commands(git.Git):
    """Starts its processes through our runner, and reads SHA-256 ids, which GitPython refuses."""

    def __init__(self, guarded: Git) -> None:
        super().__init__(guarded.repository.top)
        self._guarded = guarded
        self._asked_at: float | None = None

    def execute(self, command: Sequence[str], **how: Any) -> Any:  # type: ignore[override]
        """Output is always bytes, and `istream` is too."""
        guarded, arguments = self._guarded, command[1:]
        if not how.get("as_process"):
            return guarded.run(*arguments, stdin=how.get("istream", b""), env=how.get("env"))
        # Nobody reads a lasting process's warnings, and a full pipe would stall it.
        top, unread = guarded.repository.top, subprocess.DEVNULL
        process = runner.start_git(top, arguments, guarded.environment, stderr=unread)
        threading.Thread(target=self._watch, args=[process], daemon=True).start()
        return self.AutoInterrupt(process, command)

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        while process.poll() is None:
            time.sleep(runner.TIME_LIMIT / 30)
            if (since := self._asked_at) and time.monotonic() - since > runner.TIME_LIMIT:
                processes.end(process)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        self._asked_at = time.monotonic()
        try:
            yield
        except ValueError:
            pass  # there is no such object
        except OSError:
            limit = runner.TIME_LIMIT
            raise GitFailed(f"git stopped, or gave no answer within {limit:g} s") from None
        finally:
            self._asked_at = None

    def header(self, name: str) -> tuple[str, str, int] | None:
        """The id, type and size of an object, if there is one."""
        with self._asking():
            return self.get_object_header(name)
        return None

    def content(self, name: str, limit: int) -> bytes | None:
        """Of a blob, if there is one and it is within the limit."""
        with self._asking():
            _, kind, size, stream = self.stream_object_data(name)
            if kind != "blob" or size > limit:
                while stream.read(1 << 20):
                    pass
                return None
            if len(data := stream.read()) < size:
                raise BrokenPipeError
            return data
        return None

    def _prepare_ref(self, ref: Any) -> bytes:
        return os.fsencode(ref) + b"\n"

    def _parse_object_header(self, header_line: Any) -> tuple[str, str, int]:
        if not header_line:
            raise BrokenPipeError
        identity, _, rest = header_line.decode("latin-1").partition(" ")
        return identity, *super()._parse_object_header(f"{identity[:40]} {rest}")[1:]
