import os
import random
import shutil
import subprocess
import sys
import threading

import pytest

from attic import Settings
from attic.actions.search import search
from attic.files import remove_folder
from attic.search import building, snapshot
from attic.search.searcher import Searcher, update_index
from attic.store import reading
from attic.store.layout import Store
from attic.store.locking import os_lock
from tests.search.notes import Notes, slugs
from tests.support import ATTIC, needs_change_time


@pytest.fixture
def reads(monkeypatch):
    """The keys of the notes that updates index."""
    keys, add = [], building.SegmentBuilder.add

    def recording(builder, note, hook):
        keys.append(note.key)
        add(builder, note, hook)

    monkeypatch.setattr(building.SegmentBuilder, "add", recording)
    return keys


@needs_change_time
def test_a_same_size_edit_with_the_same_modification_time_is_seen(notes):
    file = notes.put("1", "walrus")
    assert notes.slugs("walrus") == ["1"]
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b"walrus", b"badger"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (notes.slugs("walrus"), notes.slugs("badger")) == ([], ["1"])


def test_an_edit_that_a_coarse_clock_hides_is_seen(notes, monkeypatch):
    notes.put("1", "walrus")
    stamps = reading.scan(notes.store)
    monkeypatch.setattr("attic.catalog.sync.scan", lambda _: stamps)
    monkeypatch.setattr("attic.stamps._FINE_TICK_NS", 10**12)
    assert notes.slugs("walrus") == ["1"]
    notes.put("1", "badger")
    assert (notes.slugs("walrus"), notes.slugs("badger")) == ([], ["1"])


def test_a_branch_switch_and_a_delete_are_seen(repo):
    notes = Notes(repo)
    notes.put("shared", "walrus")
    repo.commit()
    repo.git("switch", "--quiet", "--create", "other")
    notes.put("shared", "badger")
    extra = notes.put("extra", "badger")
    repo.commit()
    assert notes.slugs("badger") == ["extra", "shared"]
    repo.git("switch", "--quiet", "main")
    assert (notes.slugs("badger"), notes.slugs("walrus")) == ([], ["shared"])
    repo.git("switch", "--quiet", "other")
    assert notes.slugs("badger") == ["extra", "shared"]
    extra.unlink()
    assert notes.slugs("badger") == ["shared"]


@pytest.mark.parametrize("slug", ["one", "žluť"])
def test_a_hook_that_changes_only_in_the_listing_is_seen(notes, slug):
    notes.put(slug)
    line = f"- [{slug}](items/{slug}.md) · finding · {{}}\n"
    listing = "# Attic index\n\n"
    for text, hook in [
        (listing, None),
        (listing + line.format("walrus"), "walrus"),
        (listing + line.format("walrus") + line.format("badger"), "badger"),
        (listing + line.format("walrus"), "walrus"),
        (listing, None),
    ]:
        notes.project.write(".attic/INDEX.md", text)
        assert [word for word in ("walrus", "badger") if notes.slugs(word)] == [hook] * bool(hook)


def test_only_what_changed_is_read_again(notes, reads):
    notes.put_all(["walrus"] * 20)
    notes.slugs("walrus")
    reads.clear()
    notes.slugs("walrus")
    notes.put("3", "badger")
    assert notes.slugs("badger") == ["3"]
    assert reads == ["items/3.md"]


def test_full_segments_are_not_joined_over_and_over(notes, reads, monkeypatch):
    monkeypatch.setattr(building, "_MOST_PARTS", 10)
    notes.put_all(["walrus " * 10] * 6)
    notes.slugs("walrus")
    reads.clear()
    notes.put("new", "badger")
    assert (notes.slugs("badger"), reads) == (["new"], ["items/new.md"])


def test_one_bad_note_is_reported_and_hides_no_other(notes, tmp_path):
    notes.put("good", "walrus")
    bad = notes.put("bad", "walrus")
    assert notes.search("walrus").total == 2
    bad.write_bytes(b"walrus\0\1\2")
    (tmp_path / "outside.md").write_text("walrus")
    (notes.store.root / "items/link.md").symlink_to(tmp_path / "outside.md")
    for _ in range(2):
        results = notes.search("walrus")
        assert [hit.slug for hit in results.hits] == ["good"]
        assert ["bad.md" in results.warnings[0], "link.md" in results.warnings[1]] == [True, True]


def test_any_history_of_edits_ranks_as_a_new_index_does(notes, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "_MOST_NOTES", 25)
    pick = random.Random(5)
    words = ["of", "the", "pool", "queue", "walrus", "badger", "getUser", "rotation"]
    searcher = notes.searcher()
    for step in range(150):
        slug = str(pick.randrange(40))
        file = notes.put(slug, " ".join(pick.choices(words, k=9)), title=pick.choice(words))
        if step % 7 == 0:
            file.unlink()
        if step % 3:
            searcher.refresh_notes([f"items/{slug}.md"])
        else:
            searcher.refresh()
    fresh = Searcher([Store(notes.store.project, Settings(cache_dir=tmp_path / "fresh"))])
    fresh.refresh()
    for query in ("pool", "walrus queue rot", '"of the pool"', "getUser -badger", ""):
        ours, theirs = searcher.search(query), fresh.search(query)
        assert ours.ids == theirs.ids != []
        assert list(map(ours.score, ours.ids)) == pytest.approx(list(map(theirs.score, ours.ids)))
    assert len(notes.index_files("*.seg")) <= 10


def garble(data):
    middle = len(data) // 3
    return data[:middle] + bytes(byte ^ 0x55 for byte in data[middle:])


@pytest.mark.parametrize("pattern", ["*.seg", "manifest"])
@pytest.mark.parametrize("damage", [garble, lambda data: data[:40], lambda _: b"", None])
def test_a_damaged_index_is_built_again(notes, reads, pattern, damage):
    notes.put_all(["walrus"] * 12)
    searcher = notes.searcher()
    (file,) = notes.index_files(pattern)
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    assert notes.search("walrus").total == 12
    searcher.refresh()
    assert len(searcher.search("walr").ids) == 12
    reads.clear()
    assert (notes.search("walrus").total, reads) == (12, [])


def test_damage_under_an_open_searcher_is_mended_by_the_query_that_meets_it(notes):
    notes.put_all([f"walrus word{number}" * 50 for number in range(300)])
    searcher = notes.searcher()
    (file,) = notes.index_files("*.seg")
    file.write_bytes(b"")
    assert len(searcher.search("walrus").ids) == 300


def test_an_index_of_another_format_is_built_again(notes, reads, monkeypatch):
    notes.put("1", "walrus")
    notes.slugs("walrus")
    monkeypatch.setattr(snapshot, "FORMAT", snapshot.FORMAT + 1)
    assert notes.slugs("walrus") == ["1"]
    assert reads == ["items/1.md"] * 2


def test_a_segment_that_we_did_not_write_is_never_opened(notes, reads):
    notes.put("1", "walrus")
    notes.slugs("walrus")
    (file,) = notes.index_files("*.seg")
    shutil.copy2(file, file.with_name("copy"))
    file.with_name("copy").replace(file)
    assert notes.slugs("walrus") == ["1"]
    assert not file.exists()


def test_a_change_of_permissions_costs_no_build(notes, reads):
    notes.put("1", "walrus")
    notes.slugs("walrus")
    notes.index_files("*.seg")[0].chmod(0o400)
    assert (notes.slugs("walrus"), reads) == (["1"], ["items/1.md"])


def test_an_unwritable_cache_is_bypassed_and_nothing_lands_in_the_project(notes, tmp_path):
    (tmp_path / "file").write_text("")
    store = Store(notes.store.project, Settings(cache_dir=tmp_path / "file" / "cache"))
    file = notes.put("1", "walrus")
    assert search(store, "walrus").total == 1
    assert [path for path in store.project.rglob("*") if path.is_file()] == [file]


def test_a_full_disk_is_bypassed(notes, monkeypatch):
    def refuse(*_, **__):
        raise OSError(28, "No space left on device")

    notes.put("1", "walrus")
    notes.slugs("walrus")
    notes.put("1", "badger")
    with monkeypatch.context() as patch:
        patch.setattr(snapshot, "write_atomic", refuse)
        assert (notes.slugs("walrus"), notes.slugs("badger")) == ([], ["1"])
    assert notes.slugs("badger") == ["1"]


def test_a_deleted_cache_is_made_again_under_an_open_searcher(notes, reads):
    notes.put_all(["walrus"] * 5)
    searcher = notes.searcher()
    remove_folder(notes.store.cache_dir)
    notes.put("new", "walrus")
    searcher.refresh_notes(["items/new.md"])
    assert len(searcher.search("walrus").ids) == 6
    searcher.refresh()
    reads.clear()
    assert (notes.search("walrus").total, reads) == (6, [])


def test_a_new_catalog_costs_no_build_and_loses_no_note(notes, reads):
    notes.put_all(["walrus"] * 5)
    searcher = notes.searcher()
    for file in notes.store.cache_dir.glob("catalog.*"):
        file.unlink()
    reads.clear()
    notes.put("new", "walrus")
    searcher.refresh_notes(["items/new.md"])
    assert (len(searcher.search("walrus kind:finding").ids), reads) == (6, ["items/new.md"])


def test_a_filter_sees_a_header_that_another_process_indexed(notes):
    notes.put("1", "walrus")
    searcher = notes.searcher()
    assert searcher.search("kind:plan").ids == []
    notes.put("1", "walrus", kind="plan")
    notes.slugs("walrus")
    searcher.refresh()
    assert searcher.search("kind:plan").ids == ["items/1.md"]


def test_a_writer_that_hangs_stops_no_search_and_loses_no_save(notes):
    notes.put_all(["walrus"] * 5)
    searcher, other = notes.searcher(), notes.searcher()
    with os_lock(notes.index_files("lock")[0], 0):
        notes.put("a", "badger")
        searcher.refresh_notes(["items/a.md"])
        assert notes.slugs("badger") == ["a"]
    notes.put("b", "badger")
    other.refresh_notes(["items/b.md"])
    notes.put("c", "badger")
    searcher.refresh_notes(["items/c.md"])
    assert slugs(searcher.search("badger")) == ["a", "b", "c"]


KILLED_BUILD = """
import os, sys
from pathlib import Path
from attic import Settings
from attic.search.searcher import update_index
from attic.store.layout import Store

os.replace = lambda *paths: os._exit(9)
update_index([Store(Path(sys.argv[1]), Settings())])
"""


def test_a_killed_build_leaves_nothing_broken(notes):
    notes.put("old", "walrus")
    notes.slugs("walrus")
    notes.put_all(["walrus"] * 10)
    command = [sys.executable, "-c", KILLED_BUILD, notes.store.project]
    assert subprocess.run(command).returncode == 9
    (manifest,) = notes.index_files("*.tmp-*")
    manifest.with_name("half-written.seg").write_bytes(b"\0" * 20)
    assert notes.search("walrus").total == 11
    assert sorted(file.suffix or file.name for file in notes.index_files()) == [
        *(".seg", ".seg", "lock", "manifest")
    ]


def test_processes_and_threads_search_and_update_at_once(notes):
    notes.put_all(["walrus"] * 30)
    searcher, stop, counts = notes.searcher(), threading.Event(), []

    def keep_searching():
        while not stop.wait(0.002):
            counts.append(len(searcher.search('"walrus" OR walrus').ids))

    thread = threading.Thread(target=keep_searching)
    thread.start()
    processes = []
    try:
        for number in range(6):
            notes.put(f"new-{number}", f"walrus badger{number}")
            command = [ATTIC, "search", f"badger{number}", "--cwd", notes.store.project]
            processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        while any(process.poll() is None for process in processes):
            notes.put("busy", f"otter {len(counts)}")
            searcher.refresh()
            stop.wait(0.02)
    finally:
        stop.set()
        thread.join()
    for number, process in enumerate(processes):
        assert f"attic:new-{number}" in process.communicate()[0]
        assert process.returncode == 0
    assert counts == sorted(counts)
    assert counts[-1] == 36


def test_a_large_update_is_left_to_a_worker_while_the_old_index_serves(notes, reads):
    notes.put("old", "walrus")
    searcher = notes.searcher()
    notes.put_all(["walrus"] * 250)
    assert searcher.refresh(most=100) is False
    seen = []

    def progress(done, total):
        seen.append((done, total, len(searcher.search("walrus").ids)))

    update_index([notes.store], progress)
    assert seen == [(0, 250, 1), (100, 250, 1), (200, 250, 1), (250, 250, 1)]
    reads.clear()
    searcher.reopen()
    assert (len(searcher.search("walrus").ids), reads) == (251, [])


def test_a_save_and_an_archive_are_followed_without_a_scan(folder):
    folder.attic.init()
    searcher = Notes(folder).searcher()
    key = folder.attic.stash("Body.", title="Pool", hook="walrus").note.key
    searcher.refresh_notes([key])
    assert searcher.search("walrus").ids == [key]
    moved = folder.attic.archive(key).note.key
    searcher.refresh_notes([key, moved])
    assert searcher.search("pool").ids == [moved]
