"""Two branches that each change one note's citations."""

import pytest

from attic.freshness.anchors.merging import merge_baselines
from attic.store.document import Document
from tests.freshness.helpers import BOTH, POOL, set_header, stash, status, verdict

FILE = ".attic/items/note.md"
OURS = POOL.replace("open_socket", "dial")
THEIRS = "# top\n" + POOL.replace("return handle", "return wrap(handle)")


def merge(pool, ours, theirs):
    """Run each on a branch, merge the code with git and the note's header with our rule."""
    pool.commit()
    documents = [Document.from_text(pool.read(FILE))]
    for name, work in (("theirs", theirs), ("ours", ours)):
        pool.git("switch", "-c", name, "main")
        work()
        pool.commit()
        documents.append(Document.from_text(pool.read(FILE)))
    pool.git("merge", "theirs", check=False)
    base, other, mine = documents
    pool.write(FILE, documents[2].with_values(merge_baselines(base, mine, other)).to_text())


def verify_on(pool, code):
    return lambda: (pool.commit(files={"pool.py": code}), pool.attic.verify("note"))


@pytest.mark.parametrize("citation", ["pool.py", *BOTH])
def test_code_that_neither_side_saw_is_not_current(pool, citation):
    stash(pool, citation)
    merge(pool, verify_on(pool, OURS), verify_on(pool, THEIRS))
    assert "dial" in pool.read("pool.py")
    assert "wrap" in pool.read("pool.py")
    assert status(pool) == "possibly-stale"
    assert pool.attic.verify("note").note.text("anchors").count(";") == 1
    assert status(pool) == "current"


@pytest.mark.parametrize("citation", BOTH)
def test_code_that_one_side_verified_is_current(pool, citation):
    stash(pool, citation)
    merge(pool, verify_on(pool, POOL + "# end\n"), verify_on(pool, THEIRS))
    assert status(pool) == "current"


def test_citations_added_on_each_side_are_both_kept(pool):
    stash(pool, "pool.py::connect")
    merge(pool, lambda: stash(pool, "README.md"), lambda: stash(pool, "pool.py::drain"))
    assert [each.state for each in verdict(pool).evidence] == ["unchanged"] * 3


def test_an_append_by_1_6_and_a_date_from_the_other_side_are_no_verification(pool):
    stash(pool, "pool.py")
    merge(
        pool,
        lambda: set_header(pool, revision=pool.commit(files={"pool.py": OURS})),
        lambda: pool.attic.verify("note"),
    )
    assert status(pool) == "possibly-stale"
