"""A hook made from the body follows it by every way in. One that was given stays."""

import pytest

from attic.actions.edit import edit_source, read_source
from attic.actions.editing.form import form_of
from attic.actions.health.validate import validate
from attic.actions.history import restore_version
from attic.actions.index import index
from attic.actions.rebuild import rebuild
from attic.agents.hooks import answer
from attic.importing.plan import apply_import
from attic.importing.planning import plan_import
from attic.store.note_hooks import hook_from

FILE, INDEX = ".attic/items/pool.md", ".attic/INDEX.md"
OLD, NEW = "The **pool** is fixed at min(8, n).", "The pool grows on demand."
GARBLED = "The **pool** is fixed at min8, n."


@pytest.mark.parametrize(
    ("body", "hook"),
    [
        (
            "Workers are min(8 x CPUs, 32); see `len(queue)`.",
            "Workers are min(8 x CPUs, 32); see len(queue).",
        ),
        ("## Tried\n\n- **Redis**, _once_\n- [the docs](http://a.b/c_(d))", "Redis, once the docs"),
        ("> See [[pool-size|the pool]] and [[retry]].", "See the pool and retry."),
        ("a[i](x) * 2 * n, f(*args, **kwargs)", "a[i](x) * 2 * n, f(*args, **kwargs)"),
        ("__init__ sets max_pool_size; src/**/*.py", "__init__ sets max_pool_size; src/**/*.py"),
        ("`**raw**` and List<T> and [[1, 2]]", "**raw** and List<T> and [[1, 2]]"),
        ("![shot](a.png)\n\nIt is ~~ten~~ twenty. <!-- x -->", "It is twenty."),
        (
            "<div><img src='a.png'></div>\n\n![x][logo] See [it][docs], a[i][key].",
            "See it, a[i][key].",
        ),
        ("```sh\nrm *.o *.a*\n```", "rm *.o *.a*"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a b 1 2"),
        ("One.\n\n## Update 2026-01-01\n\nTwo.", "One."),
    ],
)
def test_a_hook_keeps_brackets_and_loses_markup(body, hook):
    assert hook_from(body) == hook


@pytest.fixture(params=["this release", "2.0.0", "1.6"])
def project(request, repo):
    if request.param == "this release":
        repo.attic.stash(OLD, slug="pool")
    else:
        key = f"hook: {GARBLED}\n" if request.param == "2.0.0" else ""
        header = f"title: Pool\nkind: note\ndate: 2026-01-01\ntags: []\n{key}"
        repo.write(FILE, f"---\n{header}---\n\n{OLD}\n")
        repo.write(INDEX, f"# Attic index\n\n- [pool](items/pool.md) · note · {GARBLED}\n")
    repo.commit()
    return repo


def told(project):
    """The hook, which must be the same wherever it is given."""
    hook = project.attic.note("pool").hook
    assert index(project.store).entries[0].hook == hook
    briefing = answer("session-start", {"cwd": str(project.path)})
    assert hook in briefing or "· Pool [" in briefing  # a title stands in for a hook that was made
    return hook


def edit_outside(project, old, new):
    head, _, body = project.read(FILE).rpartition("---\n")
    assert old in body
    project.write(FILE, f"{head}---\n{body.replace(old, new)}")


@pytest.mark.parametrize("way", ["edit", "with the hook sent back", "as source", "after an append"])
def test_an_edit(project, way):
    shown = told(project)
    assert (shown, form_of(project.attic.note("pool")).hook) == (OLD.replace("*", ""), "")
    if way == "after an append":
        project.attic.stash("More.", slug="pool")
    if way == "as source":
        note, source = read_source(project.store, "pool")
        edit_source(project.store, "pool", source.replace(OLD, NEW), version=note.version)
    else:
        project.attic.edit("pool", body=NEW, hook=shown if "sent back" in way else None)
    assert told(project) == NEW
    assert "fixed" not in project.read(FILE) + project.read(INDEX)


def test_edits_by_another_program(project):
    project.attic.edit("pool", tags=["db"])
    for old, new in ((OLD, NEW), (NEW, "Third."), ("Third.", "Fourth.")):
        edit_outside(project, old, new)
        assert told(project) == new
        assert "old-hook" in [problem.code for problem in validate(project.store)]
        rebuild(project.store)
        assert project.read(INDEX).endswith(f" · {new}\n")


def test_rebuild_finds_a_hook_that_was_left_behind_before_the_upgrade(project):
    edit_outside(project, OLD, NEW)
    project.commit()
    rebuild(project.store)
    assert told(project) == NEW
    assert "fixed" not in project.read(FILE) + project.read(INDEX)


def test_a_reason_that_was_only_the_hook(repo):
    repo.attic.stash(OLD, slug="pool", kind="decision")
    logged = repo.read(".attic/DECISIONS.md")
    repo.attic.edit("pool", body=NEW)
    assert [line.partition("because ")[2] for line in index(repo.store).recent_decisions] == [NEW]
    assert repo.run("undo").returncode == 0
    assert repo.read(".attic/DECISIONS.md") == logged


def test_restoring_a_version(project):
    first = project.attic.note("pool").version
    project.attic.edit("pool", body=NEW)
    restore_version(project.store, "pool", first)
    assert "fixed at min(8, n)" in told(project)


@pytest.mark.parametrize("hook", ["Mine (really)", "The pool is", OLD.replace("*", "")])
def test_a_given_hook_stays(project, hook):
    project.attic.edit("pool", hook=hook)
    project.attic.edit("pool", body=hook)
    project.attic.edit("pool", body=NEW)
    edit_outside(project, NEW, "Third.")
    rebuild(project.store)
    assert told(project) == hook
    assert hook in answer("session-start", {"cwd": str(project.path)})
    project.attic.edit("pool", hook="")
    assert told(project) == "Third."


@pytest.mark.parametrize("file", [FILE, INDEX])
def test_a_hook_typed_into_a_file_stays(repo, file):
    repo.attic.stash(NEW, slug="pool")
    repo.write(file, repo.read(file).replace(NEW, "Typed", 1))
    repo.attic.edit("pool", body="Third.")
    assert told(repo) == "Typed"


@pytest.mark.parametrize(
    ("ours", "hook"),
    [
        ({"body": "Uno.\n\nTwo."}, "Uno. Dos."),
        ({"kind": "plan"}, "One. Dos."),
        ({"hook": "Mine"}, "Mine"),
    ],
)
@pytest.mark.parametrize("into", ["main", "other"])
def test_a_merge(repo, ours, hook, into):
    repo.attic.stash("One.\n\nTwo.", slug="pool")
    repo.run("git", "setup")
    repo.commit()
    repo.git("switch", "-c", "other")
    repo.attic.edit("pool", body="One.\n\nDos.")
    repo.commit()
    repo.git("switch", "main")
    repo.attic.edit("pool", **ours)
    repo.commit()
    repo.git("switch", into)
    repo.git("merge", "--no-edit", "other" if into == "main" else "main")
    assert told(repo) == hook
    assert "## Merged" not in repo.read(FILE)


def test_an_import_and_an_edit_of_what_it_brought(repo):
    for text in (OLD, NEW):
        repo.commit(files={"notes/pool.md": f"# Pool\n\n{text}\n\nMore.\n"})
        apply_import(repo.store, plan_import(repo.store, repo.path / "notes"))
        assert told(repo) == text.replace("*", "")
    repo.attic.edit("pool", body="Third.\n\nMore.")
    assert told(repo) == "Third."
