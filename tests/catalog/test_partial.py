"""Questions about a few notes, or about no verdict."""

import sqlite3
from contextlib import closing

from attic.catalog import schema
from attic.catalog.catalog import Catalog
from attic.catalog.view import View
from attic.store import history


def titles(view):
    return sorted(entry.title for entry in view.entries())


def test_only_the_named_notes_are_synced_and_a_later_sync_finds_the_rest(folder):
    keys = [folder.attic.stash("Body.", title=title).note.key for title in ("One", "Two")]
    catalog = Catalog(folder.store)
    assert catalog.ask(titles, only=keys[:1]) == ["One"]
    assert catalog.ask(titles) == ["One", "Two"]
    (folder.store.root / keys[0]).unlink()
    assert catalog.ask(titles, only=keys[:1]) == ["Two"]


def test_without_verdicts_an_old_one_is_not_served(repo):
    repo.write("a.py", "x = 1\n")
    repo.commit()
    repo.attic.stash("Body.", title="One", files=["a.py"])
    catalog = Catalog(repo.store)
    catalog.ask(View.judge)
    repo.write("a.py", "x = 2\n")
    assert [entry.verdict for entry in catalog.ask(View.entries, verdicts=False)] == [None]


def test_a_cursor_from_a_copy_in_memory_hides_no_change_in_the_file(folder):
    folder.attic.stash("Body.", title="One")
    catalog = Catalog(folder.store)
    catalog.ask(titles)
    folder.attic.stash("Body.", title="Two")
    with closing(sqlite3.connect(folder.store.cache_dir / schema.FILE)) as other:
        other.execute("BEGIN IMMEDIATE")
        cursor = catalog.ask(View.changes, patience=0).cursor
    folder.attic.stash("Body.", title="Three")
    assert "Three" in [entry.title for entry in catalog.ask(lambda v: v.changes(cursor)).entries]


def test_recalling_a_note_again_does_not_search_the_history_again(repo, monkeypatch):
    repo.write(".attic/items/pool.md", "---\ntitle: Pool\n---\n\nIt holds ten.\n")
    repo.write(".attic/INDEX.md", "- [pool](items/pool.md) · note · why it is small\n")
    searches = []
    monkeypatch.setattr(history, "events", lambda store: searches.append(store) or ())
    for _ in range(2):
        assert repo.attic.recall("pool").note.hook == "why it is small"
    assert len(searches) == 1
