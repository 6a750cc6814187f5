import shutil

import pytest

from attic.actions.search import duplicates, related
from tests.support import FIXTURES

KEY_NOTE = "key-rotation-signs-with-old-key"


@pytest.fixture
def flask(folder):
    shutil.copytree(FIXTURES / "flask-store", folder.path / ".attic")
    return folder


def test_related_notes_share_a_subject(flask):
    found = [hit.slug for hit in related(flask.store, KEY_NOTE).hits]
    assert found[0] == "skip-fallback-keys"
    assert not {KEY_NOTE, "blueprint-names", "test-matrix-lives-in-tox-ini"} & set(found)


def test_a_note_on_its_own_subject_has_no_relatives(flask):
    flask.attic.stash("Walruses have tusks, and they are large.", slug="walrus")
    assert related(flask.store, "walrus").hits == ()


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Sessions: fallback keys end up signing new cookies", ""),
        (
            "New session cookies are signed with a fallback key",
            "After a rotation the serializer signs with the last key in the list, an old one from "
            "SECRET_KEY_FALLBACKS. See get_signing_serializer.",
        ),
    ],
)
def test_the_same_finding_in_other_words_is_a_likely_duplicate(flask, title, body):
    assert [hit.slug for hit in duplicates(flask.store, title, body)] == [KEY_NOTE]


def test_no_note_of_a_real_store_is_a_duplicate_of_another(flask):
    for note in flask.attic.notes().notes:
        assert duplicates(flask.store, note.title, note.body)[0].key == note.key
        assert duplicates(flask.store, note.title, note.body, exclude_key=note.key) == []


def test_a_repeated_body_is_a_duplicate_whatever_else_the_old_note_has(notes):
    body = "Jobs wait in a queue for a connection once ten connections are taken."
    header = {"tags": ("db", "capacity"), "files": ("src/storage/db.py",), "hook": "raise MAX_SIZE"}
    notes.put("1", body, title="The pool is fixed at ten", **header)
    again = body.replace("once", "when")
    assert [hit.slug for hit in duplicates(notes.store, "The pool holds ten", again)] == ["1"]
    later = "Pgbouncer sits in front since March, with its own limits, timeouts, users and logs."
    notes.put("1", f"{body}\n\n{later}", title="Database capacity planning", **header)
    assert [hit.slug for hit in duplicates(notes.store, "Slow exports", again)] == ["1"]
    assert (
        duplicates(notes.store, "Mail", "Jobs wait in a queue until the mail server is up.") == []
    )


def test_a_store_of_one_note_and_no_store(folder):
    assert duplicates(folder.store, "Pool", "The pool holds ten connections.") == []
    folder.attic.stash("The pool holds ten connections.", title="Pool size")
    assert len(duplicates(folder.store, "Size of the pool", "Ten connections in the pool.")) == 1
    assert duplicates(folder.store, "Queue size", "Jobs wait for ten minutes.") == []
    assert duplicates(folder.store, "", "") == []
