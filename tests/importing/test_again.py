"""A second import makes no twin and loses no edit, and one undo takes an import back."""

import shutil

import pytest

from attic.actions.health.doctor import examine
from attic.actions.undo import undo
from attic.errors import StaleEdit
from attic.importing.plan import apply_import
from attic.importing.planning import plan_import
from tests.support import Project

TEXT = "---\ntags: [a, b]\nowner: x\n---\n# Pool\n\nOne.\n\nTwo.\n\nThree.\n"


def outcomes(plan):
    return {each.note.slug: each.outcome for each in plan.notes}


def test_the_source_is_untouched_and_a_second_run_writes_nothing(repo, bring):
    repo.commit(files={"notes/pool.md": TEXT, "notes/sub/b.md": "[[pool]] and [a](../pool.md)"})
    bring(repo)
    assert repo.git("status", "--short") == "?? .attic/"
    repo.commit()
    for path in ("notes", "notes/sub", "notes/sub/b.md"):
        assert set(outcomes(bring(repo, path)).values()) == {"unchanged"}
    assert repo.git("status", "--short") == ""


@pytest.mark.parametrize("committed", [True, False])
def test_changes_on_both_sides_are_merged(repo, bring, committed):
    repo.write("notes/pool.md", TEXT)
    if committed:
        repo.commit()
    bring(repo)
    repo.attic.edit("pool", body="One here.\n\nTwo.\n\nThree.", title="Mine", tags=["a", "b", "c"])
    repo.attic.pin("pool")
    changed = TEXT.replace("Three", "3").replace("a, b", "a, d").replace("x", "y")
    repo.write("notes/pool.md", changed.replace("Pool", "Theirs"))
    assert outcomes(bring(repo)) == {"pool": "updated"}
    note = repo.attic.note("pool")
    assert (note.body, note.tags) == ("One here.\n\nTwo.\n\n3.", ("a", "c", "d"))
    assert (note.title, note.pinned, note.text("owner")) == ("Mine", True, "y")
    assert bring(repo).writes == []


@pytest.mark.parametrize("base_is_lost", [False, True])
def test_one_passage_changed_on_both_sides_keeps_both(folder, bring, base_is_lost):
    folder.write("notes/pool.md", TEXT)
    bring(folder)
    folder.attic.edit("pool", body="One.\n\nMine.\n\nThree.")
    folder.write("notes/pool.md", TEXT.replace("Two", "Theirs"))
    if base_is_lost:
        shutil.rmtree(folder.store.data_dir)
    assert "both here and in pool.md" in bring(folder).warnings[-1]
    ours, _, theirs = folder.attic.note("pool").body.partition("\n\n## Changed in the source ")
    assert (ours, theirs[10:]) == ("One.\n\nMine.\n\nThree.", "\n\nTheirs.")
    assert bring(folder).writes == []


def test_an_underlined_heading_is_not_taken_for_the_middle_of_a_conflict(folder, bring):
    folder.write("notes/pool.md", TEXT)
    bring(folder)
    mine, theirs = "One.\n\nSummary\n=======\nMine.\n\nThree.", "Context\n=======\nTheirs."
    folder.attic.edit("pool", body=mine)
    folder.write("notes/pool.md", TEXT.replace("Two.", theirs))
    bring(folder)
    ours, _, added = folder.attic.note("pool").body.partition("\n\n## Changed in the source ")
    assert (ours, added[10:]) == (mine, f"\n\n{theirs}")


@pytest.mark.parametrize(
    ("name", "text"),
    [("x.md", TEXT), ("sub/pool.md", "All new."), ("x.md", TEXT + "More.")],
    ids=["renamed", "moved and edited", "renamed and edited"],
)
def test_a_source_that_moved_keeps_its_note(folder, bring, name, text):
    old = folder.write("notes/pool.md", TEXT)
    bring(folder)
    old.unlink()
    folder.write(f"notes/{name}", text)
    assert outcomes(bring(folder)) == {"pool": "updated"}
    assert folder.attic.note("pool").text("imported_from") == f"notes/{name}"


def test_two_outside_folders_of_one_name_are_kept_apart(folder, bring, tmp_path):
    for owner in "ab":
        Project(tmp_path / owner).write("notes/todo.md", f"Of {owner}.")
        bring(folder, tmp_path / owner / "notes")
    assert sorted(note.body for note in folder.attic.notes().notes) == ["Of a.", "Of b."]


def test_an_outside_folder_that_moved_makes_no_twins(folder, bring, tmp_path):
    Project(tmp_path / "a").write("notes/todo.md", "Same.")
    bring(folder, tmp_path / "a/notes")
    (tmp_path / "a").rename(tmp_path / "b")
    Project(tmp_path / "b").write("notes/other.md", "Same.")
    assert outcomes(bring(folder, tmp_path / "b/notes")) == {"todo": "updated", "other": "added"}


def test_a_teammate_updates_the_same_note(repo, bring, tmp_path):
    repo.commit(files={"notes/pool.md": TEXT})
    bring(repo)
    repo.attic.stash("Added here.", slug="pool")
    repo.commit(files={"notes/pool.md": TEXT.replace("One", "1")})
    clone = Project(tmp_path / "clone")
    clone.git("clone", "-q", repo.path, ".")
    assert outcomes(bring(clone)) == {"pool": "updated"}
    body = clone.attic.note("pool").body
    assert (body[:2], body[-11:]) == ("1.", "Added here.")


def test_a_link_finds_a_note_that_came_later(folder, bring):
    folder.write("notes/a.md", "[b](B_side.md)")
    bring(folder)
    folder.write("notes/B_side.md", "B")
    bring(folder)
    assert folder.attic.note("a").body == "[b](attic:b-side)"


def test_one_undo_takes_it_back_and_the_next_import_restores_it(folder, bring):
    for number in (1, 2):
        folder.write(f"adr/000{number}-a.md", f"# D{number}\n\nStatus: accepted\n\nSince {number}.")
    bring(folder, "adr")
    decisions = folder.read(".attic/DECISIONS.md")
    undo(folder.store)
    assert [note.in_archive for note in folder.attic.notes().notes] == [True, True]
    assert "D1" not in folder.read(".attic/DECISIONS.md")
    assert set(outcomes(bring(folder, "adr")).values()) == {"restored"}
    assert folder.read(".attic/DECISIONS.md") == decisions
    assert decisions.count("because") == 2
    undo(folder.store)
    assert set(outcomes(bring(folder, "adr")).values()) == {"restored"}
    assert examine(folder.store) == []


def test_a_note_that_was_archived_on_purpose_stays_there(folder, bring):
    folder.write("notes/pool.md", TEXT)
    bring(folder)
    folder.attic.archive("pool")
    folder.write("notes/pool.md", TEXT + "\nFour.")
    bring(folder)
    ((key, end),) = [(note.key, note.body[-5:]) for note in folder.attic.notes().notes]
    assert (key, end) == ("archive/pool.md", "Four.")


def test_a_plan_that_was_overtaken_writes_nothing(folder):
    folder.write("notes/a.md", "A")
    folder.write("notes/pool.md", TEXT)
    plan = plan_import(folder.store, folder.path / "notes")
    folder.attic.stash("Mine.", slug="pool")
    with pytest.raises(StaleEdit, match="Import again"):
        apply_import(folder.store, plan)
    assert [note.body for note in folder.attic.notes().notes] == ["Mine."]


def test_a_note_from_a_later_version_is_neither_changed_nor_twinned(folder, bring):
    folder.write("notes/pool.md", TEXT)
    bring(folder)
    file = ".attic/items/pool.md"
    folder.write(file, folder.read(file).replace("imported: v1", "imported: v2"))
    plan = bring(folder)
    assert (plan.notes, [each.code for each in plan.skipped]) == ((), ["newer"])


def test_a_slug_does_not_depend_on_what_the_clone_is_called(repo, bring):
    repo.attic.stash("Taken.", slug="design")
    repo.write("design.md", "# Design\n\nOurs.\n")
    slugs = [bring(repo, name).notes[0].note.slug for name in ("README.md", "design.md")]
    assert slugs == ["readme", "design-2"]


@pytest.mark.parametrize("unwritten", [[], ["0002-b"]])
def test_an_import_that_was_killed_is_finished_by_the_next(folder, bring, unwritten):
    folder.attic.stash("Ours.", slug="ours")
    indexes = (".attic/INDEX.md", ".attic/DECISIONS.md")
    before = {name: folder.read(name) for name in indexes}
    for name in ("0001-a", "0002-b"):
        text = f"# Use {name}\n\nStatus: accepted\n\n## Context\n\nWe need {name}.\n"
        folder.write(f"adr/{name}.md", text)
    bring(folder, "adr")
    whole = {name: folder.read(name) for name in indexes}
    for name, text in before.items():
        assert text != whole[name]
        folder.write(name, text)
    for slug in unwritten:
        (folder.path / f".attic/items/{slug}.md").unlink()
    bring(folder, "adr")
    assert {name: folder.read(name) for name in indexes} == whole
