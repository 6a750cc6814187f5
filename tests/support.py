"""Real repositories and real processes for tests and benchmarks."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from attic import Attic, Settings
from attic.actions import drafts
from attic.user.agent_files import SHELL_VARIABLES

FIXTURES = Path(__file__).parent / "fixtures"
ATTIC = Path(sys.executable).with_name("attic.exe" if os.name == "nt" else "attic").as_posix()


needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="is about Linux")
needs_posix = pytest.mark.skipif(os.name == "nt", reason="uses scripts, signals or modes of POSIX")
needs_sh = pytest.mark.skipif(not shutil.which("sh"), reason="runs a command in sh")
needs_windows = pytest.mark.skipif(os.name != "nt", reason="is about Windows")
needs_change_time = pytest.mark.skipif(os.name == "nt", reason="Windows gives no change time")
PATIENCE = 90
_WITHOUT_SH = ("cannot spawn sh", "cannot spawn .git/hooks/", "'submodule' is not a git command")


def wait_for(condition, seconds=PATIENCE, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return found


def scratch_environment(home):
    """The variables that keep a process out of the real user's files."""
    local, roaming = str(home / "AppData/Local"), str(home / "AppData/Roaming")
    # On Linux a keyring is reached by D-Bus, whose address tests do not inherit.
    no_keyring = {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    return {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "LOCALAPPDATA": local,
        "APPDATA": roaming,
        # platformdirs asks Windows itself, unless it is given these.
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": local,
        "WIN_PD_OVERRIDE_APPDATA": roaming,
        **(no_keyring if sys.platform != "linux" else {}),
        "XDG_CONFIG_HOME": str(home / ".config"),
        "XDG_CACHE_HOME": str(home / ".cache"),
        "XDG_DATA_HOME": str(home / ".local/share"),
        "XDG_STATE_HOME": str(home / ".local/state"),
        **dict.fromkeys(SHELL_VARIABLES, ""),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.com",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.com",
        "PATH": f"{Path(ATTIC).parent}{os.pathsep}{os.environ['PATH']}",
    }


class Project:
    """A folder to keep notes in, by the library (`attic`, `store`) or the command (`run`)."""

    def __init__(self, path):
        path.mkdir(parents=True, exist_ok=True)
        self.path = path.resolve()

    @property
    def attic(self):
        return Attic(self.path, Settings(via="test"))

    @property
    def store(self):
        return self.attic._store

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def git(self, *arguments, check=True):
        done = subprocess.run(
            ["git", *map(str, arguments)], cwd=self.path, capture_output=True, encoding="utf-8"
        )
        if any(complaint in done.stderr for complaint in _WITHOUT_SH):
            pytest.skip("this git has no sh, which cloning, hooks and submodules need")
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done.stdout.strip()

    def init_git(self):
        self.git("init", "--quiet", "--initial-branch=main")
        return self

    def commit(self, message="Change", files=None):
        """Write `files`, commit everything, and return the short id."""
        for name, content in (files or {}).items():
            self.write(name, content)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "--short", "HEAD")

    def run(self, *arguments, stdin="", cwd=".", env=None):
        return subprocess.run(
            [ATTIC, *map(str, arguments)],
            cwd=self.path / cwd,
            input=stdin,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
        )

    def json(self, *arguments, status=0, **how):
        done = self.run(*arguments, "--json", **how)
        assert (done.returncode, done.stderr) == (status, ""), done.stdout + done.stderr
        return json.loads(done.stdout)


def propose(store, write, **how):
    """The draft of a write that is made through an `Attic`."""
    return drafts.propose(store, lambda rehearsal: write(Attic._on(rehearsal)), **how)
