from dataclasses import replace

import pytest

from attic.actions.editing.api import caught_up, overlaps, save, typed_since
from attic.actions.editing.form import Form
from attic.actions.editing.unsaved import Unsaved, begin
from attic.errors import InvalidInput
from attic.text.diff import edits

BODY = "First.\n\nSecond.\n\nThird."


def typed(unsaved, **values):
    return replace(unsaved, form=replace(unsaved.form, **values))


@pytest.fixture
def opened(folder):
    return begin(folder.attic.stash(BODY, title="Pool", tags=["a", "b"], hook="By hand").note)


def test_a_new_note_never_joins_one_with_the_same_title(folder, opened):
    note = save(
        folder.store, Unsaved(form=Form(title="Pool", body="New."), base=Form())
    ).change.note
    assert (note.slug, note.body, folder.attic.note("pool").body) == ("pool-2", "New.", BODY)


def test_with_no_title_or_hook_they_come_from_the_text(folder):
    form = Form(body="## Slow start\n\nThe pool is cold.")
    note = save(folder.store, Unsaved(form=form, base=Form())).change.note
    assert (note.title, note.hook) == ("Slow start", "The pool is cold.")
    again = save(folder.store, typed(begin(note), body="The pool is warm.")).change.note
    assert again.hook == "The pool is warm."


def test_a_save_touches_only_what_was_changed(folder):
    folder.attic.init()
    text = "---\r\ntitle: 'Old'\r\nkind: odd\r\n# why\r\ntags:\r\n  - A b\r\n---\r\n\r\nOne.\r\n"
    folder.write(".attic/items/old.md", text)
    save(folder.store, typed(begin(folder.attic.note("old")), body="Two."))
    assert folder.read(".attic/items/old.md") == text.replace("One.", "Two.")


def test_changes_in_other_places_are_merged(folder, opened):
    folder.attic.edit("pool", body=BODY.replace("Third", "3rd"), tags=["b", "c"], kind="plan")
    mine = typed(opened, body=BODY.replace("First", "1st"), tags=("a", "b", "d"), title="Mine")
    note = save(folder.store, mine).change.note
    assert (note.body, note.tags) == ("1st.\n\nSecond.\n\n3rd.", ("b", "d", "c"))
    assert (note.title, note.kind, note.hook) == ("Mine", "plan", "By hand")


def test_an_overlap_writes_nothing_and_holds_both_sides(folder, opened):
    theirs = folder.attic.edit("pool", body=BODY.replace("Second", "Theirs"), title="Theirs").note
    saved = save(folder.store, typed(opened, body=BODY.replace("Second", "Mine"), title="Mine"))
    assert (saved.change, saved.unsaved.clashes) == (None, ("title",))
    assert [each[2:] for each in overlaps(saved.unsaved.form.body)] == [("Mine.\n", "Theirs.\n")]
    with pytest.raises(InvalidInput, match="Both sides"):
        save(folder.store, saved.unsaved)
    assert folder.attic.note("pool").version == theirs.version


def test_markers_that_a_note_quotes_are_no_overlap():
    assert not list(overlaps("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n"))


def test_a_note_archived_meanwhile_is_saved_where_it_is(folder, opened):
    folder.attic.archive("pool")
    note = save(folder.store, typed(opened, body="Mine.")).change.note
    assert (note.key, note.body) == ("archive/pool.md", "Mine.")


def test_a_note_deleted_meanwhile_is_written_again(folder, opened):
    (folder.path / ".attic/items/pool.md").unlink()
    note = save(folder.store, typed(opened, title="Other", body="Mine.")).change.note
    assert (note.key, note.body, note.tags) == ("items/pool.md", "Mine.", ("a", "b"))


def test_typing_during_a_save_is_kept_as_typed(folder, opened):
    sent = typed(opened, body=f"{BODY} More ")
    now = replace(sent.form, body=f"{BODY} More words \n")
    after = typed_since(sent, now, save(folder.store, sent))
    assert (after.form, after.changed) == (now, True)
    assert save(folder.store, after).change.note.body == f"{BODY} More words"


def test_a_merge_keeps_the_space_just_typed(folder, opened):
    theirs = folder.attic.edit("pool", body=BODY.replace("First", "1st")).note
    assert caught_up(typed(opened, body=f"{BODY} And "), theirs).form.body.endswith("Third. And ")


def test_edits_leave_equal_lines_alone():
    assert edits("a\nb\nc\nd", "A\nb\nc\nd\ne") == [(0, 2, "A\n"), (6, 7, "d\ne")]
