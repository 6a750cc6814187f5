"""A path in another letter case or Unicode form, which Windows and macOS open and git does not."""

import os
import unicodedata

import pytest

from attic.catalog.catalog import Catalog
from attic.freshness.anchor import citations_of
from tests.support import needs_linux

CODE = "def drain():\n    return 1\n\n\ndef fill():\n    return 2\n"
CAFE, DECOMPOSED = "src/café.py", unicodedata.normalize("NFD", "src/café.py")


@pytest.fixture
def project(repo):
    repo.commit("Add", {"src/Pool.py": CODE, CAFE: "x = 1\n", "fill": "x\n"})
    return repo


def cited(project, *files, body="Body."):
    slug = f"n{len(project.attic.notes().notes) if project.attic.exists() else 0}"
    return citations_of(project.attic.stash(body, slug=slug, title=slug, files=files).note)


def stored_as(project, right, typed):
    note = project.path / ".attic/items/n0.md"
    note.write_bytes(note.read_bytes().replace(right.encode(), typed.encode()))


def cause(project):
    return project.attic.recall("n0").verdict.cause


def test_what_is_typed_is_stored_as_git_spells_it(project):
    assert cited(project, "SRC\\pool.PY::drain", "src/POOL.py:5-6", "Src", DECOMPOSED.upper()) == (
        *("src/Pool.py::drain", "src/Pool.py:5-6", "src", CAFE),
    )
    assert cited(project, body="See src/pool.py for it.") == ("src/Pool.py",)
    assert cited(project, "src/new.PY") == ("src/new.PY",)


def test_a_name_is_not_taken_for_a_file_in_another_case(project):
    project.commit("Add", {"app.py": "class Src:\n    pass\n\n\nclass Fill:\n    pass\n"})
    assert cited(project, "Src") == ("app.py::Src",)
    assert cited(project, body="It is `Fill` that does it.") == ("app.py::Fill",)


def test_git_has_the_last_word_where_the_disk_ignores_case(project):
    if not (project.path / "SRC").exists():
        pytest.skip("this disk tells letter cases apart")
    os.rename(project.path / "src", project.path / "SRC")
    assert cited(project, "SRC/Pool.py") == ("src/Pool.py",)
    assert cause(project) == "unchanged"


@pytest.mark.parametrize(
    ("right", "typed"), [("src/Pool.py", "Src/pool.py"), (CAFE, DECOMPOSED)], ids=["case", "form"]
)
def test_what_is_already_stored_is_resolved_and_mended_by_the_next_write(project, right, typed):
    cited(project, right)
    stored_as(project, right, typed)
    assert cause(project) == "unchanged"
    assert Catalog(project.store).ask(lambda view: view.citing(right)) == ["items/n0.md"]
    project.write(right, "changed = True\n")
    assert cause(project) == "changed"
    project.attic.edit("n0", files=[typed])
    assert (project.attic.recall("n0").note.files, cause(project)) == ((right,), "changed")


def test_a_note_with_only_a_revision_follows_the_file_that_it_misspelled(project):
    revision = project.git("rev-parse", "--short", "HEAD")
    header = f"title: T\nkind: note\ndate: 2026-01-01\nfiles: [src/pool.py]\nrevision: {revision}"
    project.write(".attic/items/n0.md", f"---\n{header}\n---\n\nBody.\n")
    assert cause(project) == "unchanged"
    project.git("mv", "src/Pool.py", "src/db.py")
    project.commit()
    assert cause(project) == "moved"


@needs_linux
def test_two_files_that_differ_only_in_case_are_never_confused(project):
    project.commit("Add", {"src/pool.py": "other = 1\n"})
    assert cited(project, "src/pool.py") == ("src/pool.py",)
    assert cited(project, "src/POOL.py") == ("src/POOL.py",)
    project.git("rm", "-q", "src/pool.py")
    assert cause(project) == "missing"
