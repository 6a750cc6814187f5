import os
import shutil
from pathlib import Path

import pytest

from tests.support import ATTIC, Project


@pytest.fixture
def clone(tmp_path):
    def make(source, name):
        source.git("clone", "--quiet", source.path, tmp_path / name)
        return Project(tmp_path / name)

    return make


@pytest.fixture
def hide_attic(monkeypatch, tmp_path):
    """Call it to take `attic` off PATH, or to put a script of that name in its place."""

    def hide(impostor=None, *, installed=False):
        folders = [
            folder
            for folder in os.environ["PATH"].split(os.pathsep)
            if not shutil.which(Path(ATTIC).name, path=folder)
        ]
        if impostor:
            Project(tmp_path / "bin").write("attic", impostor).chmod(0o755)
            folders.insert(0, str(tmp_path / "bin"))
        monkeypatch.setenv("PATH", os.pathsep.join(folders))
        if not installed:
            for name, value in (("COUNT", "1"), ("KEY_0", "attic.program"), ("VALUE_0", "gone")):
                monkeypatch.setenv(f"GIT_CONFIG_{name}", value)

    return hide
