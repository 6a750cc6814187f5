"""Nothing but a verification clears an alarm."""

import pytest

from attic.actions.archive import prune
from attic.actions.capture.inbox import merge_note
from attic.actions.cite import cite
from attic.actions.history import restore_version
from attic.freshness.explain.blame import blame
from attic.insights.fixing import split
from tests.freshness.helpers import (
    BOTH,
    POOL,
    change,
    clone,
    ruling,
    set_header,
    stash,
    status,
    verdict,
    write_old_note,
)

FILE = ".attic/items/note.md"
CHANGED = ("possibly-stale", "changed")
DIALS = "# top\n" + POOL.replace("open_socket", "dial")
LONG = "A claim. " + "It goes on. " * 12 + "\n\nOne.\n\nTwo.\n\nThree."


def alarmed(pool, citation, body="A claim."):
    stash(pool, citation, body=body)
    pool.commit()
    pool.commit(files={"pool.py": DIALS})


@pytest.mark.parametrize(
    ("first", "again"),
    [("pool.py", "pool.py"), ("pool.py::connect",) * 2, ("pool.py:6-11", "pool.py:7-12")],
)
def test_an_append_that_names_the_code_again(pool, first, again):
    alarmed(pool, first)
    revision = pool.attic.note("note").revision
    appended = stash(pool, again, body="Also called from cron.")
    assert "the alarm stays" in appended.warnings[0]
    assert (ruling(pool), appended.note.revision) == (CHANGED, revision)
    pool.attic.verify("note")
    assert status(pool) == "current"


@pytest.mark.parametrize("write", ["append", "edit"])
def test_new_text_that_names_only_an_unchanged_part(pool, write):
    alarmed(pool, "pool.py")
    if write == "append":
        stash(pool, body="See `drain` too.")
    else:
        pool.attic.edit("note", body="A claim. See `drain` too.")
    assert ruling(pool) == CHANGED
    pool.attic.verify("note")
    change(pool, "pool.py", "dial", "ring")
    assert ruling(pool) == ("possibly-stale", "changed-elsewhere")


def test_splitting(pool):
    alarmed(pool, "pool.py", "`drain` is safe.\n\n" + "Filler. " * 400 + "\n\n`connect` opens.")
    split(pool.store, "note")
    assert [ruling(pool, slug) for slug in ("note", "note-details")] == [CHANGED] * 2


def test_removing_a_citation_and_adding_it_again(pool):
    alarmed(pool, "pool.py::connect")
    cite(pool.store, "note", add=["pool.py::connect"], remove=["pool.py::connect"])
    assert ruling(pool) == CHANGED
    stash(pool, body="More.")
    pool.attic.edit("note", files=[])
    pool.attic.edit("note", files=["pool.py::connect"])
    assert ruling(pool) == CHANGED


@pytest.mark.parametrize("body", [None, "A claim, reworded."])
def test_citing_what_took_the_codes_place(pool, body):
    stash(pool, "pool.py::connect")
    pool.commit(files={"pool.py": "LIMIT = 1\n", "net.py": "def link(to):\n    return 1\n"})
    edited = pool.attic.edit("note", files=["net.py::link"], body=body)
    assert "would hide a change" in edited.warnings[0]
    assert status(pool) == "needs-review"


def test_an_append_by_1_6_after_we_changed_the_citations_of_its_note(pool):
    write_old_note(pool, files="[pool.py]", revision=pool.commit())
    pool.attic.edit("note", files=["pool.py", "README.md"])
    set_header(pool, revision=pool.commit(files={"pool.py": DIALS}))
    assert ruling(pool) == CHANGED


def test_an_append_by_1_6_after_its_own_verification(pool):
    stash(pool, "pool.py::connect")
    set_header(pool, verified_at="2026-02-01", revision=pool.commit(files={"pool.py": DIALS}))
    pool.write(FILE, pool.read(FILE) + "\n## Update 2026-02-02\n\nMore.\n")
    assert ruling(pool) == CHANGED


def test_an_append_by_1_6_keeps_a_flag_and_its_verification_clears_it(pool):
    stash(pool, "pool.py")
    pool.attic.verify("note", stale=True)
    text = pool.read(FILE).replace("freshness: needs-review\n", "")
    pool.write(FILE, text + "\n## Update 2026-02-02\n\nMore.\n")
    assert ruling(pool) == ("needs-review", "flagged")
    set_header(pool, verified_at="2026-02-03")
    assert status(pool) == "current"


def test_merging_a_note_into_a_fresher_one(pool):
    alarmed(pool, "pool.py::connect")
    stash(pool, "pool.py::connect", slug="fresh")
    merge_note(pool.store, "note", pool.path, "fresh")
    assert ruling(pool, "fresh") == CHANGED


def test_restoring_the_text_from_before_a_flag(pool):
    first = stash(pool, "pool.py").note.version
    pool.attic.verify("note", stale=True)
    restore_version(pool.store, "note", first)
    assert ruling(pool) == ("needs-review", "flagged")


def diverge(pool, citation, monkeypatch):
    """The branch `text` adds a claim about the old code, while main verifies against new code."""
    stash(pool, citation, body=LONG)
    pool.commit()
    pool.git("switch", "-c", "text")
    pool.attic.edit("note", body=LONG + "\n\nIt always opens a socket.")
    with monkeypatch.context() as earlier:
        earlier.setenv("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z")
        pool.commit()
    pool.git("switch", "main")
    pool.commit(files={"pool.py": DIALS})
    pool.attic.verify("note")
    pool.commit()


@pytest.mark.parametrize("citation", BOTH)
@pytest.mark.parametrize("driver", [True, False])
@pytest.mark.parametrize(
    "commands",
    [
        ["merge --no-edit text"],
        ["merge --no-commit text"],
        ["switch text", "merge --no-edit main"],
        ["switch text", "rebase main"],
        ["rebase text"],
    ],
    ids=" then ".join,
)
def test_a_verification_does_not_cover_text_from_another_branch(
    pool, monkeypatch, citation, driver, commands
):
    if driver:
        pool.attic.init()
        assert pool.run("git", "setup").returncode == 0
    diverge(pool, citation, monkeypatch)
    for command in commands:
        pool.git(*command.split())
    assert "always opens" in pool.read(FILE)
    assert ruling(pool) == CHANGED
    pool.attic.edit("note", title="Another title")
    assert ruling(pool) == CHANGED
    pool.attic.verify("note")
    assert status(pool) == "current"


def test_text_written_after_a_verification_raises_no_alarm(pool):
    alarmed(pool, "pool.py::connect")
    pool.attic.verify("note", note="Fine.")
    for number in range(2):
        change(pool, FILE, "claim.\n\n", f"claim. {number} more claim.\n\n")
        assert status(pool) == "current"
        pool.commit()
        assert status(pool) == "current"


@pytest.mark.parametrize("citation", ["pool.py", ".", *BOTH])
@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_clone_does_not_pass_a_branch(pool, citation, lacking):
    stash(pool, citation)
    pool.commit()
    pool.git("branch", "base")
    pool.commit(files={"pool.py": DIALS})
    pool.git("config", "uploadpack.allowFilter", "true")
    done = clone(pool, "partial", f"--filter={lacking}").run(
        "review", "--since", "origin/base", "--check"
    )
    assert done.returncode == (3 if lacking == "blob:none" else 1)
    assert "Nothing to check" not in done.stdout


def test_a_commit_is_not_uncommitted_because_git_refuses(pool, monkeypatch):
    alarmed(pool, "pool.py::connect")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    found = verdict(pool)
    assert found.cause == "changed"
    assert not blame(pool.store, [found])[0].uncommitted


def test_every_name_of_a_long_note_is_cited(repo):
    names = [f"func_{number}" for number in range(230)]
    repo.commit(files={"m.py": "".join(f"def {name}():\n    return 1\n" for name in names)})
    body = "Filler. " * 30_000 + " ".join(f"`{name}()`" for name in names)
    assert stash(repo, body=body).cited == tuple(f"m.py::{name}" for name in names)


def test_a_name_that_could_mean_two_things_is_reported(repo):
    repo.commit(files=dict.fromkeys(["a.py", "b.py"], "def load_all():\n    pass\n"))
    saved = stash(repo, body="`load_all()` is slow.")
    assert saved.cited == ()
    assert "several places: load_all." in saved.warnings[0]


def test_a_picture_is_no_evidence_and_its_note_is_not_current(pool):
    pool.commit(files={"img/shot.png": b"\x89PNG"})
    assert stash(pool, body="![](img/shot.png) and the rest of `img/`.").cited == ()
    assert "0 of 1 current, 1 with no evidence" in pool.run("review").stdout
    set_header(pool, imported="v1 000000000000", files="[img/shot.png]")
    assert verdict(pool).cause == "uncited"


def test_prune_spares_what_was_verified_lately(pool):
    for slug in ("checked", "forgotten"):
        write_old_note(pool, slug)
    pool.attic.verify("checked")
    assert [note.slug for note in prune(pool.store, "1d").candidates] == ["forgotten"]
