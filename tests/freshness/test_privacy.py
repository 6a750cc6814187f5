"""User data and the cache hold the text of notes, so whoever makes their folder closes it."""

import os
import stat

import pytest

from attic.actions.search import search
from attic.actions.snooze import snooze
from tests.freshness.helpers import POOL, stash, verdict, write_old_note

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")


def mode(folder):
    return stat.S_IMODE(folder.stat().st_mode)


def test_citing_uncommitted_code_leaves_user_data_private(repo):
    repo.write("pool.py", POOL)
    stash(repo, "pool.py")
    assert mode(repo.store.data_dir) == 0o700


def test_snoozing_leaves_user_data_private(repo):
    write_old_note(repo)
    snooze(repo.store, [(repo.attic.note("note"), verdict(repo))])
    assert mode(repo.store.data_dir) == 0o700


def test_reviewing_leaves_the_cache_private(repo):
    write_old_note(repo)
    repo.attic.review()
    assert mode(repo.store.cache_dir) == 0o700


def test_searching_leaves_the_cache_private(repo):
    write_old_note(repo)
    search(repo.store, "claim")
    assert mode(repo.store.cache_dir) == 0o700


def test_an_anchor_holds_no_hash_of_the_lines_beside_a_private_one(repo):
    repo.commit(files={".gitignore": ".env\n", ".env": "PIN=1234\nDEBUG=1\n"})
    note = repo.attic.stash("A claim.", slug="note", files=[".env:2"]).note
    assert " l=2 " in note.text("anchors")
    assert " x=" not in note.text("anchors")
