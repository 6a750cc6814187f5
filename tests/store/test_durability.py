"""No note is lost to another writer, a kill or a full disk."""

import itertools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from attic import Attic, Settings, StaleEdit, StoreBusy
from attic.actions.health.doctor import repair
from attic.actions.index import index
from attic.store.locking import store_lock
from tests.support import Project

APPENDER = """
import sys
from attic import Attic
for n in range(50):
    Attic(sys.argv[1]).stash(f"<{sys.argv[2]}.{n}>", slug="shared", cite=False)
"""
# The protocol of Attic 1.6: a lock directory around a plain rewrite of the index.
LEGACY_WRITER = """
import os, sys, time
index = sys.argv[1] + "/.attic/INDEX.md"
for n in range(60):
    while True:
        try:
            os.mkdir(index + ".lock")
            break
        except FileExistsError:
            time.sleep(0.001)
    text = open(index).read()
    time.sleep(0.003)
    open(index + ".tmp-1", "w").write(text + f"- [old-{n}](items/old-{n}.md) · note · hook\\n")
    os.rename(index + ".tmp-1", index)
    os.rmdir(index + ".lock")
    time.sleep(0.003)
"""


def python(source, *arguments, **how):
    return subprocess.Popen([sys.executable, "-c", source, *map(str, arguments)], **how)


def test_eight_processes_appending_to_one_note_lose_nothing(folder):
    writers = [python(APPENDER, folder.path, number) for number in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    body = folder.attic.note("shared").body
    assert [body.count(f"<{w}.{n}>") for w in range(8) for n in range(50)] == [1] * 400


def test_neither_tool_loses_the_others_index_lines(folder):
    folder.attic.init()
    legacy = python(LEGACY_WRITER, folder.path)
    for number in range(60):
        folder.attic.stash("Body", slug=f"new-{number}", cite=False)
    assert legacy.wait() == 0
    listing = folder.read(".attic/INDEX.md")
    assert (listing.count("- [old-"), listing.count("- [new-")) == (60, 60)


def test_a_write_that_cannot_get_a_lock_fails_and_says_so(folder):
    folder.attic.init()
    impatient = Attic(folder.path, Settings(lock_timeout=0.05))
    with store_lock(folder.store), pytest.raises(StoreBusy, match="nothing was written"):
        impatient.stash("Body", slug="a")
    (legacy := folder.path / ".attic/INDEX.md.lock").mkdir()
    with pytest.raises(StoreBusy, match=r"INDEX\.md\.lock"):
        impatient.stash("Body", slug="a")
    assert folder.attic.notes().notes == ()
    os.utime(legacy, (time.time() - 11,) * 2)
    assert impatient.stash("Body", slug="a").warnings == ()


def test_data_is_on_disk_before_it_is_renamed(folder, monkeypatch):
    folder.attic.init()
    synced, renamed = set(), {}
    fsync, replace = os.fsync, os.replace
    monkeypatch.setattr(os, "fsync", lambda fd: (synced.add(os.fstat(fd).st_ino), fsync(fd)))

    def watched(source, target):
        renamed[Path(target).name] = os.stat(source).st_ino in synced
        synced.clear()
        replace(source, target)

    monkeypatch.setattr(os, "replace", watched)
    folder.attic.stash("Body", slug="a", kind="decision")
    assert [renamed[name] for name in ("a.md", "INDEX.md", "DECISIONS.md")] == [True] * 3


def test_a_stale_edit_is_refused_with_both_texts_kept(folder):
    read = folder.attic.stash("First", slug="a").note
    folder.attic.edit("a", body="Theirs")
    with pytest.raises(StaleEdit) as refusal:
        folder.attic.edit("a", body="Mine", version=read.version)
    assert folder.attic.note("a").body == "Theirs"
    assert "Mine" in Path(refusal.value.kept_at).read_text()


def test_an_editor_saving_during_our_write_is_not_overwritten(folder, monkeypatch):
    folder.attic.stash("First", slug="a")
    fsync = os.fsync
    monkeypatch.setattr(
        os, "fsync", lambda fd: (folder.write(".attic/items/a.md", "By hand"), fsync(fd))
    )
    with pytest.raises(StaleEdit) as refusal:
        folder.attic.stash("Appended", slug="a")
    assert folder.read(".attic/items/a.md") == "By hand"
    assert "Appended" in Path(refusal.value.kept_at).read_text()


@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.parametrize(
    "write",
    [
        "attic.stash('New', slug='fresh', kind='decision')",
        "attic.stash('New', slug='live')",
        "attic.stash('New', slug='retired')",
        "attic.edit('live', body='New', hook='new hook')",
        "attic.pin('live')",
        "attic.verify('live', note='New')",
        "attic.archive('live')",
        "attic.restore('retired')",
        "undo(store)",
        "rebuild(store)",
        "prune(store, '1d', apply=True)",
        "restore_version(store, 'retired', versions(store, 'retired')[-1].note.version)",
    ],
)
def test_a_fault_at_each_step_leaves_the_old_or_the_new_note(folder, monkeypatch, write, fault):
    monkeypatch.setattr(os, "fsync", lambda _: None)  # only a power cut would miss it
    folder.write(".attic/items/live.md", "---\ntitle: L\nkind: note\ndate: 2020-01-01\n---\nOld")
    folder.write(".attic/INDEX.md", "# Attic index\n\n- [live](items/live.md) · note · kept\n")
    folder.attic.stash("Older", slug="retired", cite=False)
    folder.attic.edit("retired", body="Old")
    folder.attic.archive("retired")
    tops = (folder.store.root, folder.store.data_dir)
    start = {path: path.read_bytes() for top in tops for path in top.rglob("*") if path.is_file()}

    def reset():
        for top in tops:
            shutil.rmtree(top)
        for path, data in start.items():
            folder.write(path, data)

    def bodies():
        notes = folder.attic.notes().notes
        assert len({note.slug for note in notes}) == len(notes)
        return {note.slug: note.body for note in notes}

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    script = Path(__file__).with_name("faulty_writer.py")
    with subprocess.Popen([sys.executable, script, folder.path, write, fault], **pipes) as writer:

        def attempt(step):
            reset()
            print(step, file=writer.stdin, flush=True)
            return writer.stdout.readline().strip()

        old = bodies()
        assert attempt(-1) == "done"
        new = bodies()
        for step in itertools.count():
            if (outcome := attempt(step)) == "done":
                break
            assert outcome in ("killed", "reported", "coped")
            now = bodies()
            assert all(now.get(slug) in (old.get(slug), new[slug]) for slug in new), step
            assert outcome != "coped" or now == new
            assert folder.attic.note("live").hook in ("kept", "new hook")
            for slug in now:
                assert folder.attic.recall(slug, freshness=False).note.slug == slug
            # No lock outlives the writer, and the doctor mends whatever else is left.
            Attic(folder.path, Settings(lock_timeout=0.5)).stash("Next", slug="next", cite=False)
            assert [p for p in repair(folder.store).remaining if p.level == "error"] == []
        assert step >= 4


def test_a_note_whose_index_line_was_never_written_is_listed(tmp_path):
    project = Project(tmp_path)
    project.attic.stash("Body", slug="a")
    project.write(".attic/items/b.md", "---\ntitle: B\nhook: own hook\n---\nText")
    project.attic.stash("Body", slug="c")
    assert {(e.slug, e.hook) for e in index(project.store).entries} >= {("b", "own hook")}
