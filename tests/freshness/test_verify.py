import pytest

from attic.actions.cite import cite
from attic.actions.verify import verify
from attic.errors import CredentialRefused, EvidenceChanged, InvalidInput
from attic.freshness.anchor import citations_of
from attic.freshness.anchors.suggesting import suggest
from tests.fake_tokens import token
from tests.freshness.helpers import POOL, change, ruling, stash, status, verdict, write_old_note

EDITED = "# top\n" + POOL.replace("handle.flush()", "handle.drop()\n        handle.wait()")


def test_verify_anchors_again_where_the_code_now_is(pool):
    stash(pool, "pool.py:6-11", "pool.py::connect")
    pool.write("pool.py", EDITED)
    note = pool.attic.verify("note", note="Still  so.", files=["README.md"]).note
    assert citations_of(note) == ("pool.py:7-13", "pool.py::connect", "README.md")
    assert (note.confidence, note.text("verified_by")) == ("verified", "Test")
    assert note.body.endswith(f"## Verified {note.verified_at}\n\nStill so.")
    pool.commit()
    assert ruling(pool) == ("current", "unchanged")


def test_verify_says_when_a_span_has_shrunk(pool):
    stash(pool, "pool.py:7-10")
    change(pool, "pool.py", "        handle.flush()\n", "")
    assert "now cited as pool.py:7-9" in pool.attic.verify("note").warnings[0]


def test_a_flag_keeps_the_baseline_and_only_verify_clears_it(pool):
    stash(pool, "pool.py", confidence="verified")
    pool.commit(files={"pool.py": EDITED})
    note = pool.attic.verify("note", stale=True, files=["pool.py", "README.md"]).note
    assert (note.verified_at, note.files) == (None, ("pool.py", "README.md"))
    stash(pool, body="More.")
    assert (ruling(pool), verdict(pool).changed_files) == (
        ("needs-review", "flagged"),
        ("pool.py",),
    )
    pool.attic.verify("note")
    assert status(pool) == "current"


def test_verify_does_not_drop_what_is_gone(pool):
    stash(pool, "pool.py::connect")
    change(pool, "pool.py", "def connect", "def attach")
    assert "attic cite --remove" in pool.attic.verify("note").warnings[0]
    assert status(pool) == "needs-review"


def test_a_credential_in_the_remark_is_refused(pool):
    stash(pool)
    with pytest.raises(CredentialRefused):
        pool.attic.verify("note", note=token())


def test_only_what_was_shown_is_verified_and_many_are_one_write(pool):
    stash(pool, "pool.py::connect")
    stash(pool, "pool.py::drain", slug="drain")
    pool.write("pool.py", EDITED)
    shown = {slug: verdict(pool, slug).fingerprint for slug in ("drain", "note")}
    change(pool, "pool.py", "wait", "sleep")
    with pytest.raises(EvidenceChanged) as refusal:
        verify(pool.store, shown)
    assert refusal.value.slugs == ("note",)
    assert pool.attic.note("drain").confidence == "unverified"
    pool.write("pool.py", "# shifted\n" + EDITED)
    assert len({each.event for each in verify(pool.store, shown)}) == 1
    seen = verdict(pool).fingerprint
    pool.attic.edit("note", body="Another claim.")
    with pytest.raises(EvidenceChanged):
        pool.attic.verify("note", fingerprint=seen)


@pytest.fixture(params=["anchored", "by revision"])
def whole(request, pool):
    """A note that cites all of pool.py, in which `connect` has since been edited."""
    body = "`drain` empties it, see pool.py:3."
    if request.param == "anchored":
        stash(pool, "pool.py", body=body)
    else:
        write_old_note(pool, body=body, revision=pool.commit(), files="[pool.py]")
    pool.commit(files={"pool.py": EDITED + "\n\ndef added():\n    pass\n"})
    return pool


@pytest.mark.parametrize(
    ("citation", "expected"),
    [
        ("pool.py::Pool.drain", "current"),
        ("pool.py:22-25", "current"),
        ("pool.py::connect", "possibly-stale"),
        ("pool.py:7-13", "possibly-stale"),
        ("pool.py", "possibly-stale"),
    ],
)
def test_narrowing_starts_from_the_notes_own_baseline(whole, citation, expected):
    before = whole.attic.note("note")
    made = cite(whole.store, "note", add=[citation])
    assert status(whole) == expected
    assert [str(each.place) for each in verdict(whole).evidence] == [citation]
    assert (made.note.revision, made.note.verified_at) == (before.revision, None)
    assert bool(made.warnings) == (citation != "pool.py")


def test_narrowing_to_code_newer_than_the_note_is_refused(whole):
    with pytest.raises(InvalidInput, match="baseline"):
        cite(whole.store, "note", add=["pool.py::added"], remove=["pool.py"])
    with pytest.raises(InvalidInput, match=r"It cites pool\.py"):
        cite(whole.store, "note", remove=["README.md"])


def test_a_suggestion_can_be_applied_as_it_is(whole):
    (found,) = suggest(whole.store, whole.attic.note("note"))
    assert found[:2] == (("pool.py::Pool.drain", "pool.py:4"), ("pool.py",))
    cite(whole.store, "note", add=found.add, remove=found.remove)
    assert status(whole) == "current"


EXPIRY = "TOLERANCE = 300\nTRIES = 7\nOTHER = 5\n"
EXPIRY += "def is_recent(age):\n    return age < TOLERANCE * TRIES\n"


def test_a_constant_whose_number_the_note_states_is_cited_with_the_code_that_reads_it(repo):
    repo.commit(files={"sign.py": EXPIRY})
    note = {"title": "It expires after five minutes", "files": ["sign.py::is_recent"]}
    assert repo.attic.stash("So.", slug="bare", cite=False, **note).cited == ()
    assert repo.attic.stash("So.", slug="note", **note).cited == ("sign.py::TOLERANCE",)
    change(repo, "sign.py", "300", "900")
    assert ruling(repo) == ("possibly-stale", "changed")


def test_narrowing_keeps_the_constants_that_the_named_code_reads(repo):
    repo.commit(files={"sign.py": EXPIRY})
    stash(repo, "sign.py", body="`is_recent` is strict.")
    (found,) = suggest(repo.store, repo.attic.note("note"))
    assert found.add == ("sign.py::is_recent", "sign.py::TOLERANCE", "sign.py::TRIES")
    change(repo, "sign.py", "TRIES = 7", "")
    (found,) = suggest(repo.store, repo.attic.note("note"))
    assert found.add == ("sign.py::is_recent", "sign.py::TOLERANCE")


def test_repairing_a_renamed_symbol_is_no_verification(pool):
    stash(pool, "pool.py::connect")
    change(pool, "pool.py", "def connect", "def attach")
    (found,) = suggest(pool.store, pool.attic.note("note"))
    assert found[:2] == (("pool.py::attach",), ("pool.py::connect",))
    cite(pool.store, "note", add=found.add, remove=found.remove)
    assert ruling(pool) == ("possibly-stale", "changed")
    assert citations_of(pool.attic.verify("note").note) == ("pool.py::attach",)


def test_repairing_a_rewritten_file_is_no_verification(pool):
    stash(pool, "pool.py")
    pool.git("rm", "pool.py")
    pool.commit(files={"lake.py": "entirely = 'new'\n"})
    note = cite(pool.store, "note", add=["lake.py"], remove=["pool.py"]).note
    assert (note.files, ruling(pool)) == (("lake.py",), ("possibly-stale", "changed"))


def test_a_moved_citation_is_repaired(pool):
    stash(pool, "pool.py::connect")
    pool.git("mv", "pool.py", "lake.py")
    (found,) = suggest(pool.store, pool.attic.note("note"))
    assert cite(pool.store, "note", add=found.add, remove=found.remove).note.files == ("lake.py",)
    assert ruling(pool) == ("current", "unchanged")


def test_a_first_citation_starts_at_the_notes_revision(pool):
    stash(pool)
    pool.commit(files={"pool.py": EDITED})
    cite(pool.store, "note", add=["pool.py::connect"])
    assert status(pool) == "possibly-stale"
    assert cite(pool.store, "note", remove=["pool.py"]).note.files == ()
