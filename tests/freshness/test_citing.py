"""What stash and edit record, and what is found in a note's text."""

import os

import pytest

from attic.errors import InvalidInput
from attic.freshness.anchor import citations_of
from tests.freshness.helpers import POOL, change, set_header, stash, status, verdict, write_old_note


def test_every_spelling(pool):
    pool.write("docs/notes:10" if os.name != "nt" else "docs/notes", "x\n")
    spellings = {
        "../pool.py:6-11": "pool.py:6-11",
        "../pool.py:7": "pool.py:7",
        "../pool.py#L8-L10": "pool.py:8-10",
        f"{pool.path}/pool.py::connect()": "pool.py::connect",
        "..\\pool.py::size": "pool.py::Pool.size",
        "pool.py::Pool::drain": "pool.py::Pool.drain",
        "./": "docs",
        **({"notes:10": "docs/notes:10"} if os.name != "nt" else {}),
    }
    note = stash(pool, *spellings, base=pool.path / "docs").note
    assert citations_of(note) == tuple(spellings.values())
    assert note.files[:2] == ("pool.py", "docs")
    assert "handle" not in note.text("anchors")
    assert "\nanchors: v1 " in pool.read(note.file)


@pytest.mark.parametrize(
    ("citation", "message"),
    [
        ("pool.py::conect", "Did you mean connect?"),
        ("pool.py::Lake.size", "Did you mean Pool.size?"),
        ("pool.py:20-40", "has 23 lines. Did you mean pool.py:20-23?"),
        ("pool.py:90-91", "Did you mean pool.py:22-23?"),
        ("pool.py:9-7", "Did you mean pool.py:7-9?"),
        ("pool.py:4-5", "is blank"),
        ("pool.py:0", "count from 1"),
        ("pool.py:0-3", "count from 1"),
        ("twice.py::run", "A.run or B.run"),
        ("README.md::Pool", "cite lines"),
        ("a.bin:1", "not text"),
        (".:1", "is a folder"),
        ("../outside.py", "outside"),
        (".git/config", "outside"),
    ],
)
def test_a_citation_that_cannot_be_is_refused_with_the_way_out(pool, citation, message):
    pool.write("twice.py", "class A:\n  def run(): ...\nclass B:\n  def run(): ...\n")
    pool.write("a.bin", b"\0")
    with pytest.raises(InvalidInput) as refusal:
        stash(pool, citation)
    assert message in str(refusal.value)
    assert not pool.attic.notes().notes


def test_a_missing_path_is_stored_with_a_warning(pool):
    made = stash(pool, "pol.py")
    assert made.note.files == ("pol.py",)
    assert "Did you mean pool.py?" in made.warnings[0]
    assert status(pool) == "needs-review"


@pytest.mark.parametrize("anchored", [True, False])
def test_an_append_moves_no_baseline_that_has_an_alarm(pool, anchored):
    if anchored:
        stash(pool, "pool.py", "README.md")
    else:
        write_old_note(pool, revision=pool.commit(), files="[pool.py, README.md]")
    head = pool.commit(files={"pool.py": POOL.replace("flush", "drop"), "README.md": "New\n"})
    stash(pool, body="More on `connect` in `pool.py`.")
    assert verdict(pool).changed_files == ("pool.py", "README.md")
    assert stash(pool, "README.md").note.revision != head
    assert verdict(pool).changed_files == ("pool.py", "README.md")


def test_a_span_is_named_again_by_where_it_now_is(pool):
    stash(pool, "pool.py:6-8")
    pool.write("pool.py", "x = 1\n" * 9 + POOL.replace("ready", "open"))
    stash(pool, "pool.py:6-8")
    assert [each.state for each in verdict(pool).evidence] == ["changed", "unchanged"]
    assert citations_of(stash(pool, "pool.py:15-17").note) == ("pool.py:6-8",)
    assert [each.state for each in verdict(pool).evidence] == ["changed", "unchanged"]


def test_an_append_does_not_invent_a_baseline(pool):
    write_old_note(pool, revision="abcdef1", files="[pool.py]")
    write_old_note(pool, "none", files="[pool.py]")
    for slug in ("note", "none"):
        stash(pool, slug=slug)
        assert status(pool, slug) == "unknown"


def test_an_edit_keeps_baselines_even_when_it_narrows(pool):
    stash(pool, "pool.py", "pool.py:6-11")
    pool.write("pool.py", "# top\n" + POOL.replace("flush", "drop"))
    same = pool.attic.edit("note", files=citations_of(pool.attic.note("note")))
    assert same.event is None
    pool.attic.edit("note", files=["pool.py::connect", "README.md"])
    assert [each.state for each in verdict(pool).evidence] == ["changed", "unchanged"]
    assert "anchors" not in pool.attic.edit("note", files=[]).note.meta


@pytest.mark.parametrize("citation", ["pool.py", "pool.py:6-11", "pool.py::connect"])
def test_attic_1_6_clears_an_alarm_by_verifying_but_not_by_appending(pool, citation):
    stash(pool, citation, confidence="verified")
    head = pool.commit(files={"pool.py": "# top\n" + POOL.replace("flush", "drop")})
    set_header(pool, revision=head)
    assert status(pool) == "possibly-stale"
    set_header(pool, verified_at="2030-01-01")
    assert status(pool) == "current"
    stash(pool, body="More.")
    assert status(pool) == "current"
    change(pool, "pool.py", "drop", "flush")
    assert status(pool) == "possibly-stale"


def test_our_own_change_of_confidence_is_no_verification(pool):
    stash(pool, "pool.py")
    head = pool.commit(files={"pool.py": POOL + "x = 1\n"})
    pool.attic.edit("note", confidence="verified")
    set_header(pool, revision=head)
    assert status(pool) == "possibly-stale"


def test_files_decides_what_is_cited(pool):
    stash(pool, "pool.py::connect")
    set_header(pool, files="[README.md]")
    change(pool, "pool.py", "flush", "drop")
    assert status(pool) == "current"
    pool.write("README.md", "New\n")
    assert verdict(pool).changed_files == ("README.md",)


@pytest.mark.parametrize(
    ("body", "cited"),
    [
        ("See `src/db/pool.py` and `README.md`.", ("src/db/pool.py", "README.md")),
        ("See `db/pool.py:6-8`.", ("src/db/pool.py:6-8",)),
        ("It is at src/db/pool.py:7, really.", ("src/db/pool.py:7",)),
        (
            "`connect()` greets; `Pool.size` caps.",
            ("src/db/pool.py::connect", "src/db/pool.py::Pool.size"),
        ),
        ("`pool.connect` uses `LIMIT`.", ("src/db/pool.py::connect", "src/db/pool.py::LIMIT")),
        ("`helper` in `a/util.py`.", ("a/util.py::helper",)),
        ("Under `src/db/`.", ("src/db",)),
        ("```py\nfor each in self.open:\n    each.close()\n```", ("src/db/pool.py:21-22",)),
        ("`util.py` has `helper`; `made/up.py` has `nothing_here`.", ()),
        ("`timeout` and `other.drain` and `src` and Node.js and `../../etc/passwd`.", ()),
        ("Set it in `.env`, or under `build/`.", ()),
        ("```\nreturn 'the same in both files'\n```", ()),
        ("```\n`connect` in a block is not a mention\n```", ()),
    ],
)
def test_what_the_text_names_without_doubt_is_cited(repo, body, cited):
    helper = "def helper():\n    return 'the same in both files'\n"
    files = {"src/db/pool.py": POOL + "timeout = 3\n", "a/util.py": helper, "b/util.py": helper}
    files |= {".gitignore": ".env\nbuild\n", ".env": "A=1\n", "build/out": ""}
    repo.commit(files=files | {"use.py": "from db.pool import connect\nconnect(1)\n"})
    made = stash(repo, body=body)
    assert made.cited == citations_of(made.note) == cited


def test_nothing_is_found_when_told_not_to_look_or_given_files(folder):
    folder.write("pool.py", POOL)
    assert stash(folder, body="`connect`", slug="a").cited == ("pool.py::connect",)
    assert stash(folder, body="`connect`", slug="b", cite=False).note.files == ()
    assert citations_of(stash(folder, "pool.py", body="`connect`").note) == ("pool.py",)


def test_a_plain_word_is_not_taken_for_a_stand_in_among_the_tests(folder):
    folder.write("tests/clock.py", "def sleep(): ...\ndef fake_now(): ...\n")
    assert stash(folder, body="`sleep`, `fake_now`").cited == ("tests/clock.py::fake_now",)


def test_a_function_is_cited_with_the_defaults_that_its_header_gives_it(repo):
    header = "class P {\n  int open(int wait = 5);\n  int shut();\n};\n"
    code = '#include "p.h"\nint P::open(int wait) { return wait; }\nint P::shut() { return 0; }\n'
    repo.commit(files={"include/p.h": header, "src/p.cc": code})
    assert stash(repo, "src/p.cc::P.shut", slug="plain").note.files == ("src/p.cc",)
    stash(repo, "src/p.cc::P.open")
    repo.write("include/p.h", header.replace("5", "500"))
    assert status(repo) == "possibly-stale"
