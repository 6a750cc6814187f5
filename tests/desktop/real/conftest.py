import sys

import pytest

from attic import Settings
from attic.user.preferences import remember_project
from attic.user.settings import data_home

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]


@pytest.fixture
def session():
    """With a bus. Any error that the window logged fails the test."""
    from tests.desktop.real.session import Session

    with Session() as session:
        session.start_bus()
        yield session
    errors = data_home(Settings()) / "errors.log"
    assert not errors.exists(), errors.read_text()


@pytest.fixture
def shop(repo):
    repo.commit("Add the pool", {"db.py": "def connect():\n    return Pool(10)\n"})
    repo.attic.stash("It is ten.", title="Pool <b>size</b> & more", slug="pool", files=["db.py"])
    remember_project(Settings(), repo.path)
    return repo
