import os
import shutil

import pytest

from attic import InvalidInput, NotFound
from attic.actions.archive import archive, prune, restore
from attic.actions.rebuild import rebuild
from attic.actions.undo import undo
from attic.store import transaction
from tests.support import FIXTURES


@pytest.fixture
def legacy(folder):
    shutil.copytree(FIXTURES / "flask-store", folder.path / ".attic")
    return folder


def dated(date, extra=""):
    return f"---\ntitle: T\nkind: note\ndate: {date}\ntags: []\n{extra}---\n\nBody\n"


def test_a_hook_from_1_6_survives_archive_restore_and_a_lost_index(legacy):
    hook = legacy.attic.note("app-discovery").hook
    assert hook == "tries app, application, then create_app, make_app"
    legacy.attic.archive("app-discovery")
    assert "app-discovery" not in legacy.read(".attic/INDEX.md")
    legacy.attic.restore("app-discovery")
    (legacy.path / ".attic/INDEX.md").unlink()
    rebuild(legacy.store)
    assert f"(items/app-discovery.md) · finding · {hook}\n" in legacy.read(".attic/INDEX.md")


def test_the_index_hook_wins_unless_it_repeats_the_title(folder):
    folder.attic.stash("Body", slug="a", title="A title", hook="ours")
    index = folder.read(".attic/INDEX.md")
    folder.write(".attic/INDEX.md", index.replace("ours", "A title"))
    assert folder.attic.note("a").hook == "ours"
    folder.write(".attic/INDEX.md", index.replace("ours", "theirs"))
    assert folder.attic.note("a").hook == "theirs"
    assert folder.attic.pin("a").note.meta["hook"] == "theirs"


def test_typed_lines_and_markers_survive_a_write(folder):
    folder.attic.stash("Body", slug="a")
    typed = "Read me first.\n<<<<<<< HEAD\n- a list\n=======\n>>>>>>> other\n"
    folder.write(".attic/INDEX.md", folder.read(".attic/INDEX.md") + typed)
    folder.attic.stash("Body", slug="b")
    folder.attic.archive("a")
    assert typed in folder.read(".attic/INDEX.md")
    assert rebuild(folder.store).had_conflict
    line = "- [b](items/b.md) · finding · Body"
    assert folder.read(".attic/INDEX.md") == f"# Attic index\n\nRead me first.\n- a list\n{line}\n"


def test_rebuild_orders_by_date_and_keeps_the_line_of_an_unreadable_note(folder):
    folder.write(".attic/items/a.md", dated("2026-02-01"))
    folder.write(".attic/items/b.md", dated("2026-01-01"))
    folder.write(".attic/items/c.md", bytes(range(256)))
    lines = [f"- [{slug}](items/{slug}.md) · note · kept\n" for slug in ("c", "gone", "a")]
    folder.write(".attic/INDEX.md", "# Attic index\n\n" + "".join(lines) + "\nThe end.\n")
    done = rebuild(folder.store)
    assert (done.recovered, done.dropped, len(done.unreadable)) == (("b",), ("gone",), 1)
    expected = f"# Attic index\n\n- [b](items/b.md) · note · T\n{lines[2]}{lines[0]}\nThe end.\n"
    assert folder.read(".attic/INDEX.md") == expected


def test_a_stash_on_an_archived_slug_restores_and_appends(folder):
    folder.attic.stash("One", slug="a")
    folder.attic.archive("a")
    assert folder.attic.edit("a", title="Still archived").note.archived
    folder.attic.stash("Two", slug="a")
    (note,) = folder.attic.notes().notes
    assert (note.key, note.body[:3], note.body[-3:]) == ("items/a.md", "One", "Two")


@pytest.mark.parametrize("move", ["archive", "restore"])
def test_twins_on_disk_are_both_kept(folder, move):
    folder.write(".attic/items/a.md", "Live")
    folder.write(".attic/archive/a.md", "Archived")
    assert getattr(folder.attic, move)("a").note.slug == "a-2"
    assert {note.body for note in folder.attic.notes().notes} == {"Live", "Archived"}


def test_restore_clears_an_archived_status(folder):
    folder.write(".attic/items/a.md", dated("2026-01-01", "status: archived\n"))
    assert not folder.attic.restore("a").note.archived
    with pytest.raises(NotFound, match="not archived"):
        folder.attic.restore("a")


def test_prune_archives_only_what_is_old_and_unpinned_and_is_undone_at_once(folder):
    old = [f"old-{number:02}" for number in range(30)]
    for slug in old:
        folder.write(f".attic/items/{slug}.md", dated("2020-01-01"))
    folder.write(".attic/items/pinned.md", dated("2020-01-01", "pinned: true\n"))
    folder.write(".attic/items/undated.md", dated("01/02/2020"))
    folder.attic.stash("Body", slug="new")
    rebuild(folder.store)
    assert prune(folder.store, "2y", kind="plan").candidates == ()
    assert [note.slug for note in prune(folder.store, "6w").candidates] == old
    assert folder.read(".attic/INDEX.md").count("- [") == 33
    assert prune(folder.store, "3m", apply=True).days == 90
    assert folder.read(".attic/INDEX.md").count("- [") == 3
    undo(folder.store)
    assert folder.read(".attic/INDEX.md").count("- [") == 33
    with pytest.raises(InvalidInput, match="90d"):
        prune(folder.store, "soon")


def test_moving_many_notes_lists_and_syncs_a_folder_once(folder, monkeypatch):
    slugs = [f"note-{number}" for number in range(12)]
    for slug in slugs:
        folder.write(f".attic/items/{slug}.md", "Text")
    listed, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda path: listed.append(path) or listdir(path))
    synced = []
    monkeypatch.setattr(transaction, "sync_folder", synced.append)
    archive(folder.store, slugs)
    assert [path.name for path in synced] == ["archive", "items"]
    restore(folder.store, slugs)
    # Where the disk ignores letter case, only a listing tells how a note's file is spelled.
    most = 6 if (folder.path / ".ATTIC").exists() else 2
    assert 0 < len([path for path in listed if path.parent == folder.store.root]) <= most
