"""Undo takes back the last write or says why not; the history tells only what happened."""

import subprocess
import sys
import time

import pytest

from attic import InvalidInput, NotFound, StaleEdit, StorageError
from attic.actions import history as versions
from attic.actions.archive import archive
from attic.actions.redact import redact
from attic.actions.undo import undo
from attic.store import history
from tests.fake_tokens import token

KILLED = """
import os, sys
from attic import Attic
from attic.actions.archive import archive
from attic.actions.undo import undo
from attic.store.transaction import Transaction
attic, left, step = Attic(sys.argv[1]), iter(range(int(sys.argv[3]))), Transaction._apply_step
store = attic._store
Transaction._apply_step = lambda *a: os._exit(9) if next(left, None) is None else step(*a)
eval(sys.argv[2])
"""


def kill(project, write, *, after_steps):
    command = [sys.executable, "-c", KILLED, project.path, write, str(after_steps)]
    assert subprocess.run(command).returncode == 9


def live(project):
    return sorted(path.stem for path in (project.path / ".attic/items").glob("*.md"))


@pytest.mark.parametrize(
    ("write", "named"),
    [
        (lambda attic: attic.stash("Two", slug="other"), "stash other"),
        (lambda attic: attic.edit("keep", body="Two"), "edit keep"),
        (lambda attic: attic.archive("keep"), "archive keep"),
    ],
)
def test_a_write_on_another_branch_is_not_passed_over(repo, write, named):
    repo.attic.stash("One", slug="keep")
    repo.commit()
    repo.git("checkout", "-qb", "side")
    write(repo.attic)
    repo.commit()
    repo.git("checkout", "-q", "main")
    with pytest.raises(StaleEdit, match=named):
        undo(repo.store)
    assert live(repo) == ["keep"]
    repo.git("checkout", "-q", "side")
    undo(repo.store)
    assert (live(repo), repo.attic.note("keep").body) == (["keep"], "One")


def test_a_redaction_is_not_passed_over(folder):
    folder.attic.stash(f"Key {token()}", slug="leak", force=True)
    folder.attic.stash("One", slug="keep")
    redact(folder.store, "leak")
    with pytest.raises(InvalidInput, match="redact leak"):
        undo(folder.store)


def test_a_damaged_record_is_not_passed_over(folder):
    first = folder.attic.stash("One", slug="keep").event
    folder.attic.stash("Two", slug="last")
    max(history.kept_files(folder.store, history.HISTORY)).write_bytes(b"")
    with pytest.raises(StorageError, match="is damaged"):
        undo(folder.store)
    assert undo(folder.store, first)[0].note.key == "archive/keep.md"


def test_a_clock_set_back_does_not_change_which_write_is_last(folder, monkeypatch):
    folder.attic.stash("One", slug="keep")
    earlier = time.time_ns() - 3600 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: earlier)
    folder.attic.stash("Two", slug="last")
    assert undo(folder.store)[0].note.slug == "last"


def test_a_killed_write_is_logged_as_far_as_it_got(folder):
    for slug in "abc":
        folder.attic.stash("Body", slug=slug)
    kill(folder, "archive(store, ['a', 'b', 'c'])", after_steps=2)
    assert versions.log(folder.store)[0].slugs == ("a", "b")
    folder.attic.archive("c")
    assert [entry.slugs for entry in versions.log(folder.store, 2)] == [("c",), ("a", "b")]
    undo(folder.store)
    undo(folder.store)
    assert live(folder) == ["a", "b", "c"]


def test_a_write_killed_before_it_began_keeps_its_text_and_costs_no_other(folder):
    folder.attic.stash("One", slug="keep")
    kill(folder, "attic.stash('On its way', slug='new')", after_steps=0)
    assert [entry.slugs for entry in versions.log(folder.store)] == [("keep",)]
    with pytest.raises(NotFound, match="interrupted"):
        undo(folder.store)
    (kept,) = history.kept_files(folder.store, history.UNSAVED)
    assert "On its way" in kept.read_text()


def test_a_killed_undo_is_finished_by_the_next(folder):
    for slug in "abc":
        folder.attic.stash("Body", slug=slug)
    archive(folder.store, ["a", "b"])
    kill(folder, "undo(store)", after_steps=1)
    undo(folder.store)
    assert live(folder) == ["a", "b", "c"]


@pytest.mark.parametrize(("bound", "value"), [("MOST_WRITES", 10), ("MOST_BYTES", 150_000)])
def test_a_busy_note_does_not_flush_the_last_copy_of_another(folder, monkeypatch, bound, value):
    monkeypatch.setattr(history, bound, value)
    for slug in ("lost", "lost-later", "replaced"):
        folder.attic.stash("Precious", slug=slug)
    for slug in ("lost", "replaced"):
        (folder.store.root / f"items/{slug}.md").unlink()
    folder.attic.stash("Another note of that name", slug="replaced")
    folder.attic.stash("word " * 4000, slug="big")
    for number in range(15):
        folder.attic.edit("big", title=str(number))
    (folder.store.root / "items/lost-later.md").unlink()
    assert len(versions.log(folder.store)) <= 10
    for slug in ("lost", "lost-later", "replaced"):
        assert versions.versions(folder.store, slug)[-1].note.body == "Precious"
    assert undo(folder.store)[0].note.title == "13"


def test_large_notes_do_not_flush_the_earlier_versions_of_a_small_one(folder, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 60_000)
    folder.attic.stash("First", slug="small")
    folder.attic.edit("small", body="Second")
    for slug in "abcdef":
        folder.attic.stash("word " * 4000, slug=slug)
    assert len(versions.log(folder.store)) < 8
    assert [each.action for each in versions.versions(folder.store, "small")] == ["edit", "stash"]


def test_a_write_that_left_the_history_is_not_passed_over(folder, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 100_000)
    folder.attic.stash("One", slug="keep")
    folder.attic.stash("word " * 4000, slug="big")
    for number in range(4):
        folder.attic.edit("big", title=str(number))
    monkeypatch.setattr(history, "MOST_BYTES", 10**9)
    for _ in versions.log(folder.store)[1:]:
        undo(folder.store)
    with pytest.raises(NotFound, match="no longer in the history"):
        undo(folder.store)
    assert live(folder) == ["big", "keep"]
