import shutil
from dataclasses import replace

import pytest

from attic import Attic, Settings, StorageError
from attic.actions.editing.form import Form
from attic.actions.editing.unsaved import Unsaved, begin, forget, keep, left_unsaved
from attic.actions.redact import redact
from tests.fake_tokens import token
from tests.support import Project

TEXT = Unsaved(
    form=Form(title="缓存", tags=("a",), body=" 😀\n===== before editing (1) =====\n\n"),
    base=Form(body="old"),
    key="items/a.md",
    version="1",
    clashes=("title",),
)


def test_text_comes_back_exactly_until_it_is_forgotten(folder):
    keep(folder.store, TEXT)
    assert left_unsaved(folder.store) == [TEXT]
    assert not folder.store.exists()
    forget(folder.store, TEXT)
    assert left_unsaved(folder.store) == []


@pytest.mark.parametrize("damage", [b"", b"\0\1", b"[]\n", b'{"format": 2}\n', b'{"format": 1}\n'])
def test_a_damaged_file_hides_no_other_and_is_left_alone(folder, damage):
    keep(folder.store, TEXT)
    (damaged := folder.store.data_dir / "unsaved/typed-1-1.txt").write_bytes(damage)
    assert left_unsaved(folder.store) == [TEXT]
    assert damaged.exists()


def test_text_from_a_worktree_is_offered_elsewhere_only_once_that_is_gone(repo, tmp_path):
    repo.git("worktree", "add", "--quiet", tmp_path / "other")
    keep(Project(tmp_path / "other").store, TEXT)
    assert left_unsaved(repo.store) == []
    shutil.rmtree(tmp_path / "other")
    assert left_unsaved(repo.store) == [TEXT]


def test_without_user_data_the_store_takes_it(folder):
    folder.attic.init()
    store = Attic(folder.path, Settings(data_dir=folder.write("a-file", "")))._store
    keep(store, TEXT)
    assert left_unsaved(store) == [TEXT]


def test_redacting_a_note_reaches_its_unsaved_text(folder):
    opened = begin(folder.attic.stash(f"Use {token()}", title="Key", force=True).note)
    keep(folder.store, replace(opened, form=replace(opened.form, body=f"{token()} and more")))
    redact(folder.store, "key")
    (left,) = left_unsaved(folder.store)
    assert (left.form.body, left.base.body) == ("REDACTED and more", "Use REDACTED")


def test_with_nowhere_else_the_error_names_a_temporary_copy(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    store = Attic(folder.path, Settings(data_dir=folder.write("a-file", "")))._store
    with pytest.raises(StorageError) as refusal:
        keep(store, TEXT)
    (copy,) = tmp_path.glob("attic-*/unsaved.txt")
    assert str(copy) in str(refusal.value)
    assert TEXT.form.body.encode() in copy.read_bytes()
    forget(store, TEXT)
    assert not copy.exists()
