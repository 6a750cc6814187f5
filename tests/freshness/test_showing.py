"""What the review window and `attic diff` are given."""

import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attic.actions.evidence import open_in_editor
from attic.actions.snooze import snooze, snoozed, wake
from attic.errors import InvalidInput, NotFound
from attic.freshness.anchors.completion import Completer, check_citation
from attic.freshness.explain.blame import blame, blame_lines
from attic.freshness.explain.showing import show
from attic.text.diff import align
from attic.user import programs
from tests.freshness.helpers import BOTH, POOL, change, stash, verdict


@given(*[st.lists(st.sampled_from([b"a", b"b", b"c", b"d", b"e", b"f"]))] * 2)
def test_an_alignment_covers_both_sides_in_order(old, new):
    blocks = align(old, new)
    assert [i for block in blocks for i in block.old] == list(range(len(old)))
    assert [j for block in blocks for j in block.new] == list(range(len(new)))
    for block in blocks:
        assert not block.same or [old[i] for i in block.old] == [new[j] for j in block.new]


@pytest.mark.parametrize("citation", BOTH)
def test_only_the_cited_part_and_the_commits_that_touched_it(pool, citation):
    change(pool, "pool.py", "hello", "hi")
    stash(pool, citation)
    pool.commit("What the note describes")
    change(pool, "pool.py", "flush", "drop")
    guilty = pool.commit("Drop it")
    pool.commit("Elsewhere", {"pool.py": "# top\n" + pool.read("pool.py").replace("close", "stop")})
    pool.git("mv", "pool.py", "lake.py")
    pool.commit("Rename")
    (shown,) = show(pool.store, verdict(pool))
    assert shown.diffs[0].unified().split("\n") == [
        "--- a/pool.py",
        "+++ b/lake.py",
        "@@ -7,5 +8,5 @@",
        "     handle = open_socket(address)",
        "     if handle.ready:",
        '         handle.greet("hi there")',
        "-        handle.flush()",
        "+        handle.drop()",
        "     return handle",
    ]
    assert [(c.short, c.author, c.subject) for c in shown.commits] == [(guilty, "Test", "Drop it")]
    assert (shown.live.first_line, shown.live.lines[0]) == (7, "def connect(address):")
    assert (shown.uncommitted, shown.seen_as_judged) == (False, True)


def test_some_lines_of_a_whole_file_have_commits_of_their_own(pool):
    stash(pool, "pool.py")
    first = pool.commit(files={"pool.py": POOL.replace("flush", "drop")})
    change(pool, "pool.py", "close", "stop")
    pool.commit()
    found = blame_lines(pool.store, verdict(pool).evidence[0], 6, 11)
    assert [commit.short for commit in found.commits] == [first]


def test_code_that_moved_on_since_the_verdict_is_said_to_have(pool):
    stash(pool, "pool.py::connect")
    judged = verdict(pool)
    change(pool, "pool.py", "flush", "drop")
    (shown,) = show(pool.store, judged)
    assert (shown.seen_as_judged, shown.evidence.state, shown.uncommitted) == (
        False,
        "changed",
        True,
    )


def test_each_note_is_blamed_on_what_hit_it(pool):
    for slug in ("connect", "size", "drain"):
        stash(pool, f"pool.py::{slug}", slug=slug)
    commit = pool.commit(
        "Two at once", {"pool.py": POOL.replace("flush", "x").replace("min(", "y(")}
    )
    change(pool, "pool.py", "close", "stop")
    items = pool.attic.review().items
    blames = blame(pool.store, [item.verdict for item in items])
    assert {
        item.note.slug: ([each.short for each in found.commits], found.uncommitted)
        for item, found in zip(items, blames, strict=True)
    } == {"connect": ([commit], False), "size": ([commit], False), "drain": ([], True)}


def test_a_snooze_ends_with_its_time_or_the_next_change(pool):
    stash(pool, "pool.py::connect")
    change(pool, "pool.py", "flush", "drop")
    pool.commit()

    def asleep():
        return list(snoozed(pool.store, pool.attic.review().items))

    snooze(pool.store, pool.attic.review().items)
    assert pool.git("status", "--short") == ""
    change(pool, "pool.py", "import os", "import os\nimport re")
    pool.attic.pin("note")
    assert asleep() == ["items/note.md"]
    change(pool, "pool.py", "drop", "wait")
    assert asleep() == []
    snooze(pool.store, pool.attic.review().items)
    wake(pool.store, [pool.attic.note("note")])
    assert asleep() == []
    snooze(pool.store, pool.attic.review().items, days=0.001 / 86400)
    time.sleep(0.01)
    assert asleep() == []


def test_completion(pool):
    pool.commit(
        files={"src/spool.txt": "", "src/db/pool.go": "", ".gitignore": "pool.o", "pool.o": ""}
    )

    def offered(text):
        return [each.text for each in Completer(pool.store).complete(text)]

    assert offered("POO") == ["pool.py", "src/db/pool.go", "src/spool.txt"]
    assert offered("src/") == ["src/db/", "src/spool.txt", "src/db/pool.go"]
    assert offered("pool.py::dr") == ["pool.py::Pool.drain"]
    assert offered("../x.py::") == offered("::") == []
    assert str(check_citation(pool.store, "pool.py::size")) == "pool.py::Pool.size"
    with pytest.raises(InvalidInput, match=r"Did you mean pool\.py"):
        check_citation(pool.store, "pol.py")


def test_the_editor_opens_only_what_is_in_the_project(pool, monkeypatch):
    started = []
    monkeypatch.setattr(
        programs, "open_in_editor", lambda *given: started.extend(programs.editor_arguments(*given))
    )
    command = f'"{sys.executable}" --goto {{file}}:{{line}}'
    open_in_editor(pool.store, command, "pool.py", 7)
    assert started[1:] == [
        "--goto",
        f"{pool.path / 'pool.py'}:7",
    ]
    with pytest.raises(InvalidInput, match="outside"):
        open_in_editor(pool.store, command, "../pool.py")
    with pytest.raises(NotFound):
        open_in_editor(pool.store, command, "gone.py")


def test_lines_that_are_as_they_were_show_what_changed_around_them(repo):
    filler = "".join(f"x{n} = {n}\n" for n in range(20))
    text = f"CFG = {{}}\n{filler}CFG['wait'] = 30\n{filler}last = 1\n"
    repo.commit(files={"a.py": text})
    stash(repo, "a.py::CFG")
    repo.commit("Wait less", {"a.py": text.replace("30", "0").replace("last", "end")})
    (shown,) = show(repo.store, verdict(repo))
    changed = [line.text for h in shown.diffs[0].hunks for line in h.lines if line.sign != " "]
    assert changed == ["CFG['wait'] = 30", "CFG['wait'] = 0"]
    assert [commit.subject for commit in shown.commits] == ["Wait less"]


def test_a_credential_in_a_commits_subject_is_never_given_out(pool):
    token = "ghp_" + "aB3dE5fG7h" * 3 + "J9kL1m"
    stash(pool, "pool.py")
    pool.commit(f"Use {token}", {"pool.py": POOL.replace("flush", "drop")})
    (found,) = blame(pool.store, [verdict(pool)])
    assert found.commits[0].subject.startswith("Use ")
    assert token not in found.commits[0].subject
