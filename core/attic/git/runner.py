"""Runs git so that a repository can neither make it run a program nor keep us waiting."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from attic import processes
from attic.errors import StorageError
from attic.executables import find_program
from attic.git.repository import Repository

TIME_LIMIT = 30.0
OLDEST_GIT = "2.31"
# An older git would ignore the variables that turn a repository's filters off. This option came
# with them, so such a git refuses every command, and no process is spent on asking its version.
_ONLY_NEW_ENOUGH = "--config-env=attic.locale=LC_ALL"
_OPTIONS = (
    _ONLY_NEW_ENOUGH,
    *("--no-pager", "--no-optional-locks", "--no-replace-objects"),
    # Empty, since git before 2.36 would take "false" for the name of a program to run.
    *("-c", "core.fsmonitor=", "-c", "log.showSignature=false", "-c", "log.follow=false"),
    *("-c", "core.warnAmbiguousRefs=false", "-c", "submodule.recurse=false"),
    *("-c", "color.ui=false", "-c", "i18n.logOutputEncoding=UTF-8"),
    # With `remerge`, a log would run the repository's merge drivers.
    *("-c", "log.diffMerges=separate"),
)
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
PATTERNS = {"GIT_LITERAL_PATHSPECS": "0"}
"""The environment of a command whose paths are patterns of our own."""

Environment = Mapping[str, str | None]
"""Changes to our own. None takes a variable out."""


class GitFailed(StorageError):
    """Git is missing, refused the repository or took too long."""


def git_program() -> str:
    # On Windows a `git.cmd` would hand our arguments to the shell.
    if found := find_program("git.exe" if os.name == "nt" else "git"):
        return found
    raise GitFailed("git is not installed, or not on the PATH")


def fields(output: bytes) -> list[str]:
    """Of a command that was given `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def start_git(
    folder: Path, arguments: Iterable[str], env: Environment, stderr: int = subprocess.PIPE
) -> subprocess.Popen[bytes]:
    """Every git process starts here, GitPython's too."""
    variables = {**os.environ, **_ENVIRONMENT, **env}
    try:
        return processes.start(
            [git_program(), *_OPTIONS, *arguments],
            cwd=folder,
            env={name: value for name, value in variables.items() if value is not None},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
        )
    except (OSError, ValueError) as error:
        raise GitFailed(f"git could not be started ({str(error).splitlines()[0]})") from None


def run_git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    accept: tuple[int, ...] = (0,),
    env: Environment | None = None,
) -> bytes:
    """Standard output. Raises GitFailed unless the exit status is one to `accept`.

    Unlike `Git.run`, this follows the variables that git gives a hook, such as a commit's index.
    """
    process = start_git(folder, arguments, env or {})
    try:
        output, complaint = process.communicate(stdin, timeout=TIME_LIMIT)
    except subprocess.TimeoutExpired:
        raise GitFailed(f"git gave no answer within {TIME_LIMIT:g} s") from None
    finally:
        processes.end(process)
        for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):
                pipe.close()
    if process.returncode not in accept:
        cause = complaint.decode(errors="replace").strip().partition("\n")[0]
        if cause.endswith(_ONLY_NEW_ENOUGH):
            raise GitFailed(f"{git_program()} is too old: install git {OLDEST_GIT} or newer")
        raise GitFailed(f"git {arguments[0]} failed ({cause or 'with no message'})")
    return output


class Git:
    """Commands about one worktree."""

    def __init__(self, repository: Repository, *, notes: str = ".attic") -> None:
        """`notes` is the path of the store, which `outside_notes` leaves out."""
        self.repository = repository
        self.not_notes = f":(exclude,literal){notes}"

    @cached_property
    def environment(self) -> dict[str, str]:
        # Inside a hook these are set, perhaps for another repository than the one we ask about.
        own = {
            "GIT_DIR": self.repository.git_dir,
            "GIT_COMMON_DIR": self.repository.common_dir,
            "GIT_INDEX_FILE": self.repository.git_dir / "index",
            "GIT_OBJECT_DIRECTORY": self.repository.common_dir / "objects",
        }
        inherited = {name: str(path) for name, path in own.items() if name in os.environ}
        return inherited | {"GIT_WORK_TREE": str(self.repository.top)}

    def run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        accept: tuple[int, ...] = (0,),
        env: Environment | None = None,
    ) -> bytes:
        env = {**self.environment, **(env or {})}
        return run_git(self.repository.top, *arguments, stdin=stdin, accept=accept, env=env)

    def text(self, *arguments: str) -> str:
        """For a question that git may answer with "no", as exit status 1."""
        return os.fsdecode(self.run(*arguments, accept=(0, 1))).strip()

    def outside_notes(
        self, *arguments: str, stdin: bytes = b"", env: Environment | None = None
    ) -> bytes:
        """For a command over the whole tree, most of which may be notes."""
        return self.run(
            *(*arguments, "--", self.not_notes),
            stdin=stdin,
            accept=(0, 1) if arguments[0] == "grep" else (0,),
            env={**(env or {}), **PATTERNS},
        )

    def differing_from_head(self) -> list[str]:
        """Tracked paths that may have been changed in the working tree."""
        options = ("-z", "--name-only", "--no-renames", "--ignore-submodules=all")
        return fields(self.outside_notes("diff-index", *options, "HEAD", env=self._no_filters()))

    def status(self, folder: str) -> dict[str, str]:
        """Git's two letters for each file in the folder that is new, or differs from HEAD's."""
        options = ("-z", "--porcelain", "-uall", "--no-renames", "--ignore-submodules=all")
        rows = fields(self.run("status", *options, "--", folder, env=self._no_filters()))
        return {row[3:]: row[:2] for row in rows}

    def _no_filters(self) -> Environment:
        """Git reads a recently written file through its clean filter, which is a program."""
        listed = self.run("config", "-z", "--name-only", "--list")
        keys = [key for key in fields(listed) if key.startswith("filter.")]
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        env = {"GIT_CONFIG_COUNT": str(first + len(keys))}
        for number, key in enumerate(keys, first):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": ""}
        return env
