import os
import sys
from contextlib import suppress

import pytest

import attic_app.desktop.runtime.whole_qt  # noqa: F401 - before pytest-qt imports PySide
from attic import AtticError
from attic.user.birth import birth_of
from attic.user.launching import windows
from tests.registry import Registry
from tests.search.model import model_folder
from tests.support import Project, scratch_environment

os.environ["QT_QPA_PLATFORM"] = "offscreen"

NEEDS_LINUX = ["packaging", "companion/test_extension.py", "companion/test_tokens.py"]
NEEDS_POSIX = [
    *("cli/test_command_line.py", "cli/test_replay_1_6.py", "recheck", "desktop/pages/recheck"),
    *("store/test_durability.py", "sharing", "test_docs.py"),
]
collect_ignore = NEEDS_LINUX * (sys.platform != "linux") + NEEDS_POSIX * (os.name == "nt")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has a HOME of its own, and none of the surrounding session."""
    home = tmp_path_factory.mktemp("home")
    inherited = ("GIT_", "ATTIC_", "CLAUDE_", "CODEX_", "XDG_", "DBUS_", "GITHUB_")
    for name in list(os.environ):
        if name.startswith(inherited) or name in ("EDITOR", "VISUAL", "NO_COLOR"):
            monkeypatch.delenv(name)
    for name, value in scratch_environment(home).items():
        monkeypatch.setenv(name, value)
    return home


if sys.platform == "win32":
    # With no screen, Qt does not ask Windows for its fonts.
    os.environ["QT_QPA_FONTDIR"] = os.path.expandvars(r"%SystemRoot%\Fonts")

    def _refuse_registry_writes(event, _):
        if event.startswith(("winreg.Create", "winreg.Delete", "winreg.Set")):
            raise AssertionError(f"A test reached the real registry: {event}")

    sys.addaudithook(_refuse_registry_writes)

    @pytest.fixture(autouse=True)
    def registry(monkeypatch):
        """It is not under HOME, so each test gets a stand-in."""
        real, registry = windows.WindowsDesktop, Registry()
        monkeypatch.setattr(windows, "WindowsDesktop", lambda *given: real(*given[:2], registry))
        return registry

    @pytest.fixture(autouse=True)
    def _skip_at_a_link_that_cannot_be_made(monkeypatch):
        """Windows allows them only in Developer Mode. Wine reports success, and makes nothing."""

        def symlink(target, link, *options, make=os.symlink, **named):
            with suppress(OSError):
                make(target, link, *options, **named)
            is_pytests_own = str(link).endswith("current")
            if not os.path.islink(link) and not is_pytests_own:
                pytest.skip("symbolic links cannot be made here")

        monkeypatch.setattr(os, "symlink", symlink)


@pytest.fixture(scope="session")
def model_files():
    """A folder with the real model, for `install_model`."""
    try:
        return model_folder()
    except AtticError as error:
        pytest.skip(f"The model cannot be had: {error}")


@pytest.fixture
def lasting_birth(tmp_path):
    born = birth_of(tmp_path)
    os.utime(tmp_path, (2e9, 2e9))
    if birth_of(tmp_path) != born:
        pytest.skip("as under Wine, a folder's time of creation is only its time of change")


@pytest.fixture
def folder(tmp_path):
    """A project with no git."""
    return Project(tmp_path / "project")


@pytest.fixture
def repo(tmp_path):
    """A git repository with one commit."""
    project = Project(tmp_path / "repo").init_git()
    project.commit("Start", {"README.md": "# Project\n"})
    return project
