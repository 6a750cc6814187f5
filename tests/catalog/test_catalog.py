"""The catalog's answers are those of a judging from scratch, whatever happened in between."""

import os
import random
import shutil
import sqlite3
import time
from contextlib import closing, suppress

import pytest

from attic.actions.about import about
from attic.catalog import judging, schema, sync
from attic.catalog.catalog import Catalog
from attic.catalog.view import View
from attic.errors import AtticError
from attic.text.markdown.links import links_in
from tests.freshness.helpers import POOL, change, stash, write_old_note


def settle():
    """A file read just after it was written is distrusted, which would hide an old verdict."""
    time.sleep(0.025)


def assert_as_from_scratch(project, catalog=None, why=""):
    settle()
    notes = project.attic.notes().notes
    keys = [note.key for note in notes]
    catalog = catalog or Catalog(project.store)
    verdicts, entries = catalog.ask(lambda view: (view.verdicts(keys), view.entries()))
    expected = dict(zip(keys, project.attic.judge(notes), strict=True))
    assert verdicts.keys() == expected.keys(), why
    for key in keys:
        assert verdicts[key] == expected[key], f"{why}\n{verdicts[key]}\n{expected[key]}"
    assert {e.key: (e.title, e.hook, e.links, e.pinned, e.cause) for e in entries} == {
        n.key: (n.title, n.hook, links_in(n.body), n.pinned, expected[n.key].cause) for n in notes
    }, why


@pytest.fixture
def judged(monkeypatch):
    """The slugs that the catalog has had judged."""
    slugs, real = [], judging.judge_on_grounds

    def spy(workspace, notes, cache, **how):
        slugs.extend(note.slug for note in notes)
        return real(workspace, notes, cache, **how)

    monkeypatch.setattr(judging, "judge_on_grounds", spy)
    return slugs


@pytest.fixture
def pool(repo):
    repo.commit(files={"pool.py": POOL})
    return repo


def function(number, value=0):
    return f"def work_{number}(item):\n    return item.scaled_by({number}) + {value}\n"


class Walk:
    """Random things that people, agents and git do to a project."""

    def __init__(self, project, seed):
        self.project, self.chance, self.count = project, random.Random(seed), 0
        files = {f"src/m{n}.py": function(2 * n) + function(2 * n + 1) for n in range(4)}
        project.commit(files={**files, ".gitignore": "local.py\n", "local.py": function(99)})
        for _ in range(8):
            self.stash()
        self.commit()

    def fresh(self):
        self.count += 1
        return self.count

    def pick(self, pattern):
        paths = sorted(p.relative_to(self.project.path) for p in self.project.path.glob(pattern))
        if not paths:
            raise FileNotFoundError
        return self.chance.choice(paths).as_posix()

    def code(self):
        return self.pick("[!.]*/*.py")

    def note(self):
        return self.pick(".attic/items/*.md")

    def stash(self):
        path = self.code()
        name = self.project.read(path)[4:].partition("(")[0]
        files = [[path], [f"{path}::{name}"], [f"{path}:2"], [path.split("/")[0]], ["local.py"], []]
        body = f"`{name}` is like [[n{self.chance.randrange(8)}]]."
        body += self.chance.choice(["", f" It is in `{path}`.", " So is `work_3`."])
        stash(
            self.project, *self.chance.choice(files), body=body, slug=f"n{self.fresh()}", cite=False
        )

    def stash_with_1_6(self):
        head = self.project.git("rev-parse", "--short", "HEAD")
        write_old_note(self.project, f"n{self.fresh()}", revision=head, files=f"[{self.code()}]")

    def verify(self):
        self.project.attic.verify(self.note(), stale=self.chance.random() < 0.2)

    def archive(self):
        self.project.attic.archive(self.note())

    def edit_note_outside(self):
        self.project.write(path := self.note(), self.project.read(path) + "See [[n1]].\n")

    def edit_index_outside(self):
        index = ".attic/INDEX.md"
        self.project.write(index, self.project.read(index).replace(" is like ", " was like ", 1))

    def delete_note(self):
        (self.project.path / self.note()).unlink()

    def edit_code(self):
        path = self.code()
        self.project.write(path, self.project.read(path).replace("+ 0", "+ 1", 1))

    def move_function(self):
        lines = self.project.read(path := self.code()).splitlines(keepends=True)
        self.project.write(path, "".join(lines[2:]))
        self.project.write(f"lib/f{self.fresh()}.py", "".join(lines[:2]))

    def write_function_again(self):
        self.project.write(
            path := self.code(), self.project.read(path) + function(self.chance.randrange(8))
        )

    def rename_file(self):
        os.renames(self.project.path / self.code(), self.project.path / f"lib/r{self.fresh()}.py")

    def rename_folder(self):
        (self.project.path / self.code()).parent.rename(self.project.path / f"d{self.fresh()}")

    def copy_file(self):
        self.project.write(f"lib/c{self.fresh()}.py", self.project.read(self.code()))

    def delete_file(self):
        (self.project.path / self.chance.choice([self.code(), "local.py"])).unlink()

    def stage(self):
        self.project.git("add", "--all")

    def commit(self):
        self.project.commit()

    def discard_edits(self):
        self.project.git("reset", "--hard", "--quiet")

    def check_out(self):
        self.commit()
        commits = self.project.git("rev-list", "--all").split()[:-2]
        self.project.git(
            "checkout", "--quiet", "-b", f"b{self.fresh()}", self.chance.choice(commits)
        )

    STEPS = (
        *(stash, stash_with_1_6, verify, archive, edit_note_outside, edit_index_outside),
        *(delete_note, edit_code, edit_code, move_function, write_function_again, rename_file),
        *(rename_folder, copy_file, delete_file, stage, commit, commit, commit),
        *(discard_edits, check_out),
    )  # fmt: skip

    def step(self):
        step = self.chance.choice(self.STEPS)
        with suppress(AtticError, FileNotFoundError):
            step(self)
        return step.__name__


@pytest.mark.parametrize("seed", range(int(os.environ.get("CATALOG_WALKS", 3))))
def test_any_history_leaves_the_answers_of_a_judging_from_scratch(repo, seed):
    walk, steps = Walk(repo, seed), []
    for _ in range(25):
        steps += [walk.step() for _ in range(walk.chance.choice((1, 1, 2)))]
        assert_as_from_scratch(repo, why=steps)


def test_a_commit_in_the_middle_of_a_sync_is_seen_with_its_changes(pool, monkeypatch):
    stash(pool, "pool.py::connect", slug="pool")
    assert_as_from_scratch(pool)

    def commit_first(project, real=sync.head_state):
        pool.commit(files={"pool.py": ""})
        return real(project)

    monkeypatch.setattr(sync, "head_state", commit_first)
    head, (entry,) = Catalog(pool.store).ask(
        lambda view: (view.judge(), view.tables.state["head"], view.entries())[1:]
    )
    assert (head, entry.cause) == (pool.git("rev-parse", "HEAD"), "missing")


def test_a_commit_is_judged_once_and_only_for_the_notes_it_touches(pool, judged):
    pool.commit(files={"src/a.py": function(1), "src/b.py": function(2), "c.py": function(3)})
    for slug, citation in {"a": "src/a.py::work_1", "b": "src/b.py", "c": "c.py::work_3"}.items():
        stash(pool, citation, slug=slug)
    stash(pool, "pool.py::connect", slug="pool")
    pool.git("mv", "src", "lib")
    pool.git("rm", "c.py")
    for files, expected in (
        ({}, ["a", "b", "c", "pool"]),
        ({"README.md": "# Unrelated\n"}, []),
        ({"pool.py": POOL.replace("flush", "drop")}, ["pool"]),
        ({"lib/a.py": function(1, 5)}, ["a"]),
        ({"README.md": "# Again\n", "d.py": function(3)}, ["c"]),
    ):
        pool.commit(files=files)
        settle()
        judged.clear()
        pool.attic.review()
        about(pool.store, "pool.py")
        assert sorted(judged) == expected
    assert_as_from_scratch(pool)


def test_a_warm_review_starts_no_git(pool, tmp_path, monkeypatch):
    stash(pool, "pool.py::connect")
    change(pool, "pool.py", "flush", "drop")
    settle()
    pool.attic.review()
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    assert pool.attic.review().needing_attention == 1
    assert not (tmp_path / "trace").exists()


def test_changes_give_what_is_new_since_a_cursor(pool):
    stash(pool, "pool.py::connect", slug="a")
    stash(pool, "README.md", slug="b", body="See [[a]].")
    catalog = Catalog(pool.store)

    def since(cursor):
        settle()
        return catalog.ask(lambda view: (view.judge(), view.changes(cursor))[1])

    first = since(("", 0))
    assert [entry.slug for entry in first.entries] == ["b", "a"]
    assert since(first.cursor)[:2] == ((), None)
    change(pool, "pool.py", "flush", "drop")
    second = since(first.cursor)
    assert [(entry.slug, entry.verdict.label) for entry in second.entries] == [
        ("a", "Code changed")
    ]
    (pool.path / ".attic/items/b.md").unlink()
    assert since(second.cursor).keys == {"items/a.md"}


def spoil(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"no database" * 500),
        lambda file: file.write_bytes(file.read_bytes()[:9000]),
        lambda file: spoil(file, f"PRAGMA user_version = {schema.VERSION + 1}"),
        lambda file: spoil(file, "DROP TABLE grounds"),
        lambda file: spoil(file, "UPDATE verdicts SET details = '['"),
        lambda file: (shutil.rmtree(file.parent), file.parent.write_text("in the way")),
    ],
)
def test_a_damaged_outdated_or_unwritable_catalog_gives_no_wrong_answer(pool, damage):
    stash(pool, "pool.py::connect", slug="a")
    stash(pool, "README.md", slug="b")
    assert_as_from_scratch(pool)
    damage(pool.store.cache_dir / schema.FILE)
    catalog = Catalog(pool.store)
    for old, new in (("flush", "drop"), ("drop", "flush")):
        change(pool, "pool.py", old, new)
        assert_as_from_scratch(pool, catalog)


def test_a_locked_catalog_is_copied_to_memory_and_used_again_later(pool, judged):
    stash(pool, "pool.py::connect", slug="a")
    stash(pool, "README.md", slug="b")
    assert_as_from_scratch(pool)
    catalog = Catalog(pool.store)
    with closing(sqlite3.connect(pool.store.cache_dir / schema.FILE)) as other:
        other.execute("BEGIN IMMEDIATE")
        change(pool, "pool.py", "flush", "drop")
        judged.clear()
        assert catalog.ask(View.review, patience=0).needing_attention == 1
        assert (judged, catalog.is_shared) == (["a"], False)
    assert_as_from_scratch(pool, catalog)
    assert catalog.is_shared


@pytest.mark.skipif(os.name == "nt", reason="such a name cannot be made")
def test_names_that_sqlite_cannot_hold_are_still_judged(pool):
    odd = os.fsdecode(b"caf\xe9.py")
    stash(pool, "pool.py", slug="a")
    write_old_note(pool, "b", revision=pool.commit(), files='["\\ud800.py"]', hook='"\\ud800"')
    pool.write(f".attic/items/{odd}.md", "Text.\n")
    pool.git("mv", "pool.py", odd)
    assert [each.key for each in pool.attic.review().unreadable] == [f"items/{odd}.md"]
    change(pool, odd, "flush", "drop")
    assert {item.note.slug for item in pool.attic.review().items} == {"a", "b"}


def test_a_new_catalog_clears_away_the_caches_that_it_replaces(repo):
    write_old_note(repo)
    cache = repo.store.cache_dir
    old = ["catalog", "catalog-marks", "evidence.json", "verdicts.json", "hooks.digest"]
    (cache / "hooks.intact").mkdir(parents=True)
    for name in [*old, "hooks.intact/a1", "hooks.ran"]:
        (cache / name).write_text("{}")
    repo.attic.review()
    assert sorted(os.listdir(cache)) == [schema.FILE, "hooks.ran"]
