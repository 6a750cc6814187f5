import shutil

import pytest

from tests.freshness.helpers import POOL
from tests.support import Project


@pytest.fixture
def pool(tmp_path):
    """A repository whose one commit holds pool.py."""
    project = Project(tmp_path / "repo").init_git()
    project.commit("Add the pool", {"pool.py": POOL, "README.md": "# Pool\n"})
    return project


@pytest.fixture(params=["with the baseline", "without it"])
def cite_text(request, repo):
    """Cites a text, either committed or as uncommitted work of which no copy is left."""

    def cite(path, text, citation):
        repo.write(path, text)
        if request.param == "with the baseline":
            repo.commit()
        repo.attic.stash("A claim.", slug="note", files=[citation])
        shutil.rmtree(repo.store.data_dir / "baselines-1", ignore_errors=True)
        return repo

    return cite
