import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from attic.actions.snooze import snooze
from attic.catalog import follower, schema
from attic.catalog.snapshot import Snapshot
from attic.freshness.judging.judge import judge
from tests.catalog.following import Heard


@pytest.fixture
def three(repo):
    repo.commit("Add code", {f"f{n}.py": f"x = {n}\n" for n in range(3)})
    for n in range(3):
        repo.attic.stash(f"It is {n}.", title=f"Note {n}", files=[f"f{n}.py"])
    return repo


def test_listeners_share_one_follower_until_the_last_leaves(three):
    with Heard(three) as first:
        with Heard(three) as second:
            assert second.follower is first.follower
        three.commit("Change", {"f1.py": "x = 10\n"})
        snapshot = first.causes("unchanged", "changed", "unchanged")
        assert snapshot.needing_attention == {"items/note-1.md"}
    with Heard(three) as later:
        assert later.follower is not first.follower


def test_what_changed_while_nothing_ran_is_never_shown_as_it_was(three):
    with Heard(three) as heard:
        heard.causes("unchanged", "unchanged", "unchanged")
    three.write("f0.py", "x = 10\n")
    with Heard(three) as heard:
        assert heard.until(lambda s: s.loaded).entries["items/note-0.md"].cause == "changed"


def test_many_notes_are_unchecked_until_the_worker_has_judged_them(three, monkeypatch):
    monkeypatch.setattr(follower, "FEW", 1)
    with Heard(three) as heard:
        heard.causes("unchanged", "unchanged", "unchanged")
    three.commit("Change", {"f0.py": "x = 10\n", "f1.py": "x = 11\n"})
    called, go_on = threading.Event(), threading.Event()

    def in_worker(function, arguments):
        called.set()
        go_on.wait(60)
        function(*arguments)

    with Heard(three, in_worker) as heard:
        assert heard.causes("", "", "unchanged").needing_attention == set()
        assert called.wait(60)
        (item,) = heard.follower.items(["items/note-0.md"])
        assert item.verdict.cause == "changed"
        heard.follower.wrote([three.attic.pin("note-2")])
        entry = heard.follower.snapshot.entries["items/note-2.md"]
        assert (entry.pinned, entry.cause) == (True, "unchanged")
        go_on.set()
        heard.causes("changed", "changed", "unchanged")


@pytest.mark.parametrize("trouble", ["unwritable", "locked", "corrupt"])
def test_it_follows_without_its_file(three, monkeypatch, trouble):
    monkeypatch.setattr(follower, "FEW", 1)
    monkeypatch.setattr(follower, "_PATIENCE_SECONDS", 0.05)
    cache = three.store.cache_dir
    shutil.rmtree(cache, ignore_errors=True)
    (cache.parent if trouble == "unwritable" else cache).mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache / schema.FILE if trouble == "locked" else "")) as other:
        other.execute("BEGIN EXCLUSIVE")
        if trouble != "locked":
            (cache if trouble == "unwritable" else cache / schema.FILE).write_text(
                "in the way" * 99
            )
        with Heard(three, lambda function, arguments: function(*arguments)) as heard:
            heard.causes("unchanged", "unchanged", "unchanged")
            three.write("f2.py", "x = 10\n")
            heard.causes("unchanged", "unchanged", "changed")
            (verdict,) = heard.follower.verdicts(["items/note-2.md"]).values()
            assert [verdict] == judge(three.store, [three.attic.note("note-2")])


def test_a_write_of_our_own_shows_at_once(three):
    with Heard(three) as heard:
        heard.causes("unchanged", "unchanged", "unchanged")
        heard.follower.wrote([three.attic.archive("note-0"), three.attic.stash("New.", title="Z")])
        keys = ["archive/note-0.md", "items/note-1.md", "items/note-2.md", "items/z.md"]
        assert sorted(heard.follower.snapshot.entries) == keys
        heard.causes("archived", "unchanged", "unchanged", "uncited")


def test_a_snoozed_note_needs_no_attention_until_its_code_changes_again(three):
    three.write("f0.py", "x = 10\n")
    with Heard(three) as heard:
        heard.until(lambda s: s.needing_attention)
        snooze(three.store, heard.follower.items(["items/note-0.md"]))
        heard.follower.refresh()
        heard.until(lambda s: s.snoozed and not s.needing_attention)
        three.write("f0.py", "x = 20\n")
        heard.until(lambda s: s.needing_attention and not s.snoozed)


def test_a_large_store_shows_its_first_rows_unchecked_before_it_is_synced(three, monkeypatch):
    monkeypatch.setattr(follower, "_FIRST_ROWS", 2)
    three.attic.pin("note-0")
    three.attic.review()
    go_on, update = threading.Event(), follower.Follower._update
    monkeypatch.setattr(
        follower.Follower, "_update", lambda *a, **k: go_on.wait(60) and update(*a, **k)
    )
    with Heard(three) as heard:
        rows = heard.until(lambda s: s.first_rows).first_rows
        assert [(row.slug, row.verdict) for row in rows] == [("note-0", None), ("note-2", None)]
        assert heard.follower.verdicts([rows[0].key]) == {}
        go_on.set()
        heard.causes("unchanged", "unchanged", "unchanged")


def test_two_threads_may_count_what_needs_attention_at_once():
    """One is inside `needing_attention` while the other comes in through the documents."""
    inside, answers = threading.Barrier(2, timeout=30), []

    class Slow(dict):
        def get(self, key):
            inside.wait()

    class Noticed(Snapshot):
        @property
        def needing_attention(self):
            inside.wait()
            return Snapshot().needing_attention

    questions = (
        lambda: Snapshot(Slow(), in_review=("a",)).needing_attention,
        lambda: Snapshot(documents=Noticed()).outdated_documents,
    )
    threads = [
        threading.Thread(target=lambda q=q: answers.append(q()), daemon=True) for q in questions
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(30)
    assert answers == [frozenset(), frozenset()]


def test_the_notes_never_wait_for_the_documents_and_one_mended_leaves_the_rest(three, monkeypatch):
    monkeypatch.setattr(follower, "_FEW_BYTES", 0)
    texts = dict.fromkeys(("CLAUDE.md", "AGENTS.md"), "Call `open_pool()` first.\n")
    three.commit("Add", {"pool.py": "def open_pool():\n    pass\n", **texts})
    three.commit("Drop", {"pool.py": "x = 1\n"})
    go_on = threading.Event()

    def slowly(function, arguments):
        go_on.wait(60)
        function(*arguments)

    with Heard(three, None, slowly) as heard:
        heard.until(lambda s: s.documents and s.documents.unchecked)
        three.write("f0.py", "x = 10\n")
        assert heard.causes("changed", "unchanged", "unchanged").awaits_documents
        go_on.set()
        heard.until(lambda s: len(s.needing_attention) == 3 and not s.awaits_documents)
        go_on.clear()
        three.write("CLAUDE.md", "Never call `open_pool()`, which was removed.\n")
        snapshot = heard.until(lambda s: s.documents.unchecked)
        go_on.set()
        assert snapshot.outdated_documents == {"../AGENTS.md"}
