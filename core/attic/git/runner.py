"""Runs git so that a repository can neither make it run a program nor keep us waiting."""

from __future__ import annotations

import os
import subprocess
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from attic.errors import AtticError
from attic.git.repository import Repository
from attic.store.layout import FOLDER

TIME_LIMIT = 30.0
_OPTIONS = (
    *("--no-pager", "--no-optional-locks", "--no-replace-objects"),
    *("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "log.follow=false"),
    *("-c", "core.warnAmbiguousRefs=false", "-c", "submodule.recurse=false"),
    *("-c", "color.ui=false", "-c", "i18n.logOutputEncoding=UTF-8"),
)
_STREAM = ("cat-file", "--batch")
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_TERMINAL_PROMPT": "0",
    # A partial clone would fetch what it lacks, with the command that its config names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
}


class GitFailed(AtticError):
    """Git is missing, refused the repository or took too long."""


def git_program() -> str:
    """Unlike `shutil.which`, never in the working directory, which may be a stranger's."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        path = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    raise GitFailed("git is not installed, or not on the PATH")


def fields(output: bytes) -> list[str]:
    """Of a command that was given `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


class Git:
    """`batch` work goes through GitPython from when it first reads an earlier version.

    For one note, or notes that the cache answers, its import would outweigh git's own work.
    """

    def __init__(self, repository: Repository, *, batch: bool = False, notes: str = FOLDER) -> None:
        """`notes` is the path of the store, which `outside_notes` leaves out."""
        self.repository = repository
        self._batch = batch
        self._notes = notes
        self._handles: dict[int, object] = {}
        self._stream: _ObjectStream | None = None

    def run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        accept: tuple[int, ...] = (0,),
        env: Mapping[str, str] | None = None,
    ) -> bytes:
        """Standard output. Raises GitFailed unless the exit status is one to `accept`."""
        process = self._start(arguments, env or {})
        try:
            output, complaint = process.communicate(stdin, timeout=TIME_LIMIT)
        except subprocess.TimeoutExpired:
            raise GitFailed(f"git gave no answer within {TIME_LIMIT:g} s") from None
        finally:
            _stop(process)
            self._handles.pop(process.pid, None)
        if process.returncode not in accept:
            cause = complaint.decode(errors="replace").strip().partition("\n")[0]
            raise GitFailed(f"git {arguments[0]} failed ({cause or 'with no message'})")
        return output

    def text(self, *arguments: str) -> str:
        """For a question that git may answer with "no", as exit status 1."""
        return self.run(*arguments, accept=(0, 1)).decode(errors="replace").strip()

    def outside_notes(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        """For a command over the whole tree, most of which may be notes."""
        return self.run(
            *(*arguments, "--", f":(exclude,literal){self._notes}"),
            stdin=stdin,
            accept=(0, 1) if arguments[0] == "grep" else (0,),
            env={**(env or {}), "GIT_LITERAL_PATHSPECS": "0"},
        )

    def look_up(self, names: Iterable[str]) -> dict[str, tuple[str, str]]:
        """The id and type of each object that exists, in one process."""
        asked = [name for name in dict.fromkeys(names) if "\n" not in name and "\0" not in name]
        if not asked:
            return {}
        output = self.run(
            *("cat-file", "--buffer", "--batch-check=%(objectname) %(objecttype)"),
            stdin=os.fsencode("\n".join(asked) + "\n"),
        )
        found = {}
        for name, line in zip(asked, output.decode("latin-1").split("\n"), strict=False):
            identity, _, kind = line.rpartition(" ")
            if kind in ("blob", "tree", "commit"):
                found[name] = (identity, kind)
        return found

    def blob(self, name: str, limit: int) -> bytes | None:
        """None if there is no such blob, or it is over `limit` bytes."""
        if "\n" in name or "\0" in name:
            return None
        self._stream = self._stream or _ObjectStream(self._start(_STREAM, {}))
        return self._stream.read(name, limit)

    def differing_from_head(self) -> list[str]:
        """Tracked paths that may have been changed in the working tree."""
        # Git reads a recently written file through its clean filter, which is a program.
        listed = self.run("config", "-z", "--name-only", "--list")
        keys = [key for key in fields(listed) if key.startswith("filter.")]
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        env = {"GIT_CONFIG_COUNT": str(first + len(keys))}
        for number, key in enumerate(keys, first):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": ""}
        options = ("-z", "--name-only", "--no-renames", "--ignore-submodules=all")
        return fields(self.outside_notes("diff-index", *options, "HEAD", env=env))

    def close(self) -> None:
        if self._stream:
            self._stream.close()
        self._stream = None
        self._handles.clear()

    @cached_property
    def _environment(self) -> dict[str, str]:
        # Inside a hook these are set, perhaps for another repository than the one we ask about.
        own = {
            "GIT_DIR": self.repository.git_dir,
            "GIT_COMMON_DIR": self.repository.common_dir,
            "GIT_INDEX_FILE": self.repository.git_dir / "index",
            "GIT_OBJECT_DIRECTORY": self.repository.common_dir / "objects",
        }
        inherited = {name: str(path) for name, path in own.items() if name in os.environ}
        return _ENVIRONMENT | inherited | {"GIT_WORK_TREE": str(self.repository.top)}

    def _start(self, arguments: Iterable[str], env: Mapping[str, str]) -> subprocess.Popen[bytes]:
        command, env = [git_program(), *_OPTIONS, *arguments], {**self._environment, **env}
        pipe = subprocess.PIPE
        try:
            if self._batch and (self._stream or arguments == _STREAM):
                return self._start_through_gitpython(command, env)
            return subprocess.Popen(
                command,
                cwd=self.repository.top,
                env={**os.environ, **env},
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, ImportError, ValueError) as error:
            raise GitFailed(f"git could not be started ({str(error).splitlines()[0]})") from None

    def _start_through_gitpython(
        self, command: list[str], env: dict[str, str]
    ) -> subprocess.Popen[bytes]:
        import git

        try:
            handle = git.Git(self.repository.top).execute(
                command, istream=subprocess.PIPE, as_process=True, env=env
            )
        except git.GitError as error:
            raise OSError(str(error)) from None
        process = handle.proc
        assert process
        self._handles[process.pid] = handle  # GitPython ends the process when this is dropped
        return process


class _ObjectStream:
    """One `git cat-file --batch`, kept open between questions."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self._asked_at: float | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        threading.Thread(target=self._drain, daemon=True).start()

    def read(self, name: str, limit: int) -> bytes | None:
        questions, answers = self._process.stdin, self._process.stdout
        assert questions
        assert answers
        self._asked_at = time.monotonic()
        try:
            questions.write(os.fsencode(name) + b"\n")
            questions.flush()
            if not (header := answers.readline().split()):
                raise BrokenPipeError
            if not header[-1].isdigit():
                return None
            size = int(header[-1])
            if size > limit or header[-2] != b"blob":
                for left in range(size + 1, 0, -(1 << 20)):
                    answers.read(min(left, 1 << 20))
                return None
            data = answers.read(size)
            if not answers.read(1):
                raise BrokenPipeError
            return data
        except OSError:
            raise GitFailed("git stopped answering while reading an earlier version") from None
        finally:
            self._asked_at = None

    def close(self) -> None:
        self._closed.set()
        _stop(self._process)

    def _watch(self) -> None:
        while not self._closed.wait(TIME_LIMIT / 10):
            if (since := self._asked_at) and time.monotonic() - since > TIME_LIMIT:
                self._process.kill()

    def _drain(self) -> None:
        """Git would stall once its warnings had filled the pipe."""
        with suppress(OSError, ValueError):
            while self._process.stderr and self._process.stderr.read(4096):
                pass


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe:
            with suppress(OSError):
                pipe.close()
