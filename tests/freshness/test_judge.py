import os
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attic.errors import InvalidInput
from attic.freshness.anchor import Anchor, Hashes, read_anchors, write_anchors
from attic.freshness.citation import Citation
from attic.freshness.explain.showing import show
from attic.store.header_values import write_value
from tests.freshness.helpers import (
    CONNECT,
    POOL,
    change,
    ruling,
    set_header,
    stash,
    status,
    verdict,
    write_old_note,
)


def test_the_first_rule_that_applies_decides_and_orders_the_review(pool):
    old = pool.commit(files={"gone.txt": "x"})
    pool.git("rm", "gone.txt")
    head = pool.commit(files={"pool.py": POOL.replace("flush", "drop")})
    markers = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs"
    notes = {
        "needs-review missing": {"revision": "abcdef1", "files": "[gone.txt, pool.py]"},
        "needs-review flagged": {"freshness": "needs-review", "files": "[gone.txt]"},
        "needs-review flagged 2": {"body": markers, "revision": head},
        "needs-review workaround": {"type": "workaround", "revision": head},
        "possibly-stale changed": {"revision": old, "files": "[README.md, pool.py]"},
        "possibly-stale uncited": {"revision": old},
        "unknown no-baseline": {"files": "[pool.py]"},
        "unknown uncited": {"revision": "abcdef1"},
        "possibly-stale changed-elsewhere": {
            "revision": old,
            "files": "[pool.py]",
            "body": "`drain`",
        },
        "unknown uncited 2": {},
        "current uncited": {"revision": head},
        "archived archived": {"status": "archived", "freshness": "needs-review"},
    }
    for number, (expected, header) in enumerate(notes.items()):
        write_old_note(pool, f"n{number}", **header)
        assert ruling(pool, f"n{number}") == tuple(expected.split()[:2])
    found = pool.attic.review()
    assert [item.note.slug for item in found.items] == [f"n{number}" for number in range(9)]
    assert [item.verdict.needs_attention for item in found.items].count(False) == 3
    assert (found.total, found.current, found.uncited) == (11, 0, 4)
    assert len(pool.attic.review(include_all=True).items) == 10
    assert pickle.loads(pickle.dumps(found)) == found


NAMED_PARTS = [
    ("`drain` closes.", "flush", "drop", "changed-elsewhere"),
    ("`pool.size()` and pool.py:21-22", "flush", "drop", "changed-elsewhere"),
    ("Lines 6-8 open it.", "each.close", "each.stop", "changed-elsewhere"),
    ("`drain` and `connect`.", "flush", "drop", "changed"),
    ("`drain` and `connect`.", CONNECT, "", "outdated"),
    ("`drain` and `pool.py:10`.", "flush", "drop", "changed"),
    ("`drain` and `open_socket`.", "open_socket(address)", "open_socket()", "changed"),
    ("`size` caps.", "    @cached\n", "", "changed"),
    ("`connect` returns.", "    return handle\n", "", "changed"),
    ("It names nothing, `really`.", "flush", "drop", "changed"),
    (f"`drain`, after\n```\n{CONNECT}```", "flush", "drop", "changed"),
    (f"```\n{CONNECT}```", "each.close", "each.stop", "changed-elsewhere"),
]


@pytest.mark.parametrize("anchored", [True, False])
def test_changed_elsewhere_needs_every_named_part_untouched(pool, anchored):
    revision = pool.commit()
    for number, (body, *_) in enumerate(NAMED_PARTS):
        if anchored:
            stash(pool, "pool.py", body=body, slug=f"n{number}")
        else:
            write_old_note(pool, f"n{number}", body, revision=revision, files="[pool.py]")
    for number, (body, old, new, cause) in enumerate(NAMED_PARTS):
        pool.write("pool.py", POOL.replace(old, new, 1))
        assert ruling(pool, f"n{number}")[1] == cause, body


USES = """\
from net import dial, hang_up

TIMEOUT = 30
MODE = "fast"
OPTIONS = {}
OPTIONS["tries"] = 4


def wait():
    return TIMEOUT


def connect():
    return dial(wait(), OPTIONS)


class Link:
    def __init__(self):
        self.depth = 7

    def probe(self):
        return self.depth


def other():
    return 250
"""


@pytest.mark.parametrize(
    ("body", "old", "new", "cause"),
    [
        ("`connect` waits.", "= 30", "= 300", "changed"),
        ("`connect` waits.", "return TIMEOUT", "return None", "changed"),
        ("`connect` waits.", "= 4", "= 5", "changed"),
        ("`connect` waits.", "from net ", "from radio ", "changed"),
        ("`connect` waits.", "TIMEOUT = 30\n", "", "changed"),
        ("`probe` is deep.", "= 7", "= 8", "changed"),
        ("`connect` takes 250 ms.", "250", "500", "changed"),
        ("`connect` runs in `fast` mode.", '"fast"', '"slow"', "changed"),
        ("`connect` waits.", "250", "500", "changed-elsewhere"),
        ("`connect` waits.", "hang_up", "hang_up, ring", "changed-elsewhere"),
        ("`probe` is deep.", "= 30", "= 300", "changed-elsewhere"),
    ],
)
def test_changed_elsewhere_hides_nothing_that_the_note_rests_on(repo, body, old, new, cause):
    repo.commit(files={"a.py": USES})
    stash(repo, "a.py", body=body)
    change(repo, "a.py", old, new)
    assert ruling(repo)[1] == cause


def fill(pool, count):
    for number in range(count):
        revision = pool.commit(files={f"gone{number}.txt": f"text {number}\n"})
        write_old_note(
            pool, f"old{number}", revision=revision, files=f"[pool.py, gone{number}.txt]"
        )
        stash(pool, "pool.py:6-11", "pool.py::drain", slug=f"new{number}")
        (pool.path / f"gone{number}.txt").unlink()


def test_a_batch_takes_a_handful_of_processes(pool, tmp_path, monkeypatch):
    fill(pool, 12)
    pool.commit(files={"pool.py": POOL.replace("flush", "drop")})
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    assert len(pool.attic.review().items) == 24
    assert (tmp_path / "trace").read_text().count("built-in:") <= 30


@pytest.mark.skipif(os.name == "nt", reason="makes links and a pipe")
def test_a_strangers_paths_lead_nowhere(pool, tmp_path):
    (tmp_path / "private.txt").write_text("private\n")
    (pool.path / "link").symlink_to(tmp_path / "private.txt")
    (pool.path / "up").symlink_to(tmp_path)
    (pool.path / "loop").symlink_to("loop")
    os.mkfifo(pool.path / "pipe")
    revision = pool.commit()
    for path in (
        "../private.txt",
        tmp_path / "private.txt",
        "link",
        "up/private.txt",
        "up",
        "loop",
        "pipe",
        ".git/config",
    ):
        write_old_note(pool, revision=revision, files=f"[{path}]")
        (shown,) = show(pool.store, verdict(pool))
        assert (status(pool), shown.live, shown.diffs) == ("unknown", None, ()), path
    for path in ('"a\\nHEAD"', '"a\\u0000b"', ":(glob)*", "--output=x", "x" * 5000):
        write_old_note(pool, revision=revision, files=f"[{path}, pool.py]")
        shown = show(pool.store, verdict(pool))
        assert [each.evidence.intact for each in shown] == [False, True], path
    write_old_note(pool, revision="--output=x", files="[pool.py]")
    assert status(pool) == "unknown"


def test_a_link_inside_the_project_is_judged_by_what_it_leads_to(pool):
    (pool.path / "alias.py").symlink_to("pool.py")
    write_old_note(pool, revision=pool.commit(), files="[alias.py]")
    assert status(pool) == "current"
    change(pool, "pool.py", "flush", "drop")
    assert status(pool) == "possibly-stale"


@pytest.mark.parametrize(
    "anchors",
    [
        "junk",
        "v2 a b; pool.py",
        "v1 - -; pool.py l=9-2",
        "v1 - -; pool.py r=--all",
        "v1 - -; pool.py b=../x h=a.b",
        "v1 - -;;",
    ],
)
def test_damaged_anchors_are_never_current(pool, anchors):
    stash(pool, "pool.py")
    set_header(pool, anchors=anchors)
    assert ruling(pool) == ("unknown", "no-baseline")


def test_anchors_of_a_later_version_are_left_alone(pool):
    stash(pool, "pool.py")
    set_header(pool, anchors="v2 something new")
    assert stash(pool, body="More.").note.text("anchors") == "v2 something new"
    with pytest.raises(InvalidInput, match="later version"):
        pool.attic.verify("note")


@given(st.text(st.characters(codec="utf-8"), min_size=1), st.text(st.characters(codec="utf-8")))
def test_any_anchor_is_a_plain_scalar_that_reads_back(path, symbol):
    anchor = Anchor(
        Citation(path, 1, 2, symbol), "abcd", "ef01", Hashes("1", "2"), 9, 2, symbol, "3", "4"
    )
    text = write_anchors([anchor], "abcd", "2026-01-01")
    assert write_value("anchors", text) == text
    assert read_anchors(text)[:3] == ((anchor,), "abcd", "2026-01-01")


@pytest.mark.parametrize("mention", ["pool.py::Pool::...", "pool.py::Pool."])
def test_a_name_that_trails_off_means_what_comes_before(pool, mention):
    stash(pool, "pool.py", body=f"See `{mention}` for the rest.")
    change(pool, "pool.py", "flush", "drop")
    assert verdict(pool).cause == "changed-elsewhere"
    change(pool, "pool.py", "close", "stop")
    assert verdict(pool).cause == "changed"
