import shutil

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QPushButton

from attic.actions.browsing.api import SNOOZED
from attic.actions.snooze import snoozed
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.note.editor.editing import UnsavedTexts
from attic_app.desktop.pages.review.in_place import InPlaceEditor
from attic_app.desktop.pages.review.page import ReviewView
from tests.support import Project


@pytest.fixture
def view(services, show):
    workspace, texts = Workspace(services), UnsavedTexts(services)
    view = ReviewView(services, lambda: InPlaceEditor(services, workspace, texts))
    # What the window's workspace does for the projects that it shows.
    services.notes_of = lambda attic: view.backlog.projects[str(attic.project)].snapshot
    services.written.connect(
        lambda attic, done: view.backlog.projects[str(attic.project)].wrote(done)
    )
    return show(view, 1200, 700)


@pytest.fixture
def rest(view, qtbot, settle):
    def rest():
        settle()
        qtbot.waitUntil(lambda: not view.backlog.busy)
        settle()

    return rest


@pytest.fixture
def enter(view, code, rest):
    def enter(*others):
        view.set_attics([code.attic, *others])
        view.setFocus()
        rest()

    return enter


@pytest.fixture
def press(qtbot, rest):
    def press(keys):
        for key in keys:
            qtbot.keyClick(QApplication.focusWidget(), key)
            rest()

    return press


@pytest.fixture
def three(code):
    """Three stale notes, each by a commit of its own."""
    for name in ("acquire", "drain", "release"):
        code.stash(name, f"src/pool.py::{name}")
    code.change("< LIMIT", "<= LIMIT", "Allow one more")
    code.change("pool.clear()", "del pool[:]", "Drain in place")
    code.change("pool.append(connection)", "pool.insert(0, connection)", "Rotate")


@pytest.fixture
def together(code):
    """Three notes that one commit hit, and one that another did."""
    for name in ("one", "two"):
        code.stash(name, "src/pool.py::acquire")
    code.stash("three", "src/pool.py::release")
    code.stash("unrelated", "src/pool.py::drain")
    code.change("pool.clear()", "del pool[:]", "Drain in place")
    code.change("pool.append(connection)", "pool.insert(0, connection)")
    code.change("< LIMIT", "<= LIMIT", "Rework the pool")


def listed(view):
    def name(line):
        titles = {"note": line.cases[0].title, "heading": line.section}
        return titles.get(line.kind) or f"[{line.culprit.title}]"

    return [name(line) for line in view.queue.lines]


def in_hand(view):
    return view.case.page.note.slug if view.case.page.isVisible() else None


def added(view):
    rows = (row for each in view.case.evidence.sections if each.is_open for row in each.code.rows)
    return [row.text.strip() for row in rows if row.kind == "+"]


def causes(code, *slugs):
    return [code.verdict(slug).cause for slug in slugs]


def test_the_most_urgent_comes_first_and_each_note_stands_beside_its_diff(view, code, enter, press):
    code.stash("a-loose", "src/pool.py", body="`release` keeps the order.")
    code.stash("b-changed", "src/pool.py::acquire")
    code.stash("c-gone", "src/pool.py::drain")
    code.stash("d-fine", "src/pool.py::release")
    code.change("def drain(pool):\n    pool.clear()\n", "", "Drop drain")
    code.change("< LIMIT", "<= LIMIT", "Allow one more")
    enter()
    assert listed(view) == ["C-gone", "B-changed", "Changed elsewhere", "A-loose"]
    press("j")
    assert (in_hand(view), added(view)) == ("b-changed", ["if len(pool) <= LIMIT:"])
    press("jjk")
    assert (in_hand(view), view.header.place.text()) == ("b-changed", "2 of 2")


def test_one_key_answers_each_note_and_the_next_comes_up(view, code, three, enter, press):
    enter()
    press("y")
    assert in_hand(view) == "drain"
    press([*"xIt drains lazily", Qt.Key_Return])
    assert (in_hand(view), code.note("drain").body[-16:]) == ("release", "It drains lazily")
    press("a")
    assert causes(code, "acquire", "drain", "release") == ["unchanged", "flagged", "archived"]
    assert (view.empty.isVisible(), view.empty.title.text()) == (True, "All caught up")
    assert listed(view) == ["Flagged", "Drain"]
    assert not view.backlog.projects[str(code.attic.project)].snapshot.needing_attention


def test_undo_brings_the_note_back_up(view, code, three, enter, press, services, rest):
    before = code.file("acquire")
    enter()
    press("y")
    services.undo()
    rest()
    assert (code.file("acquire"), in_hand(view)) == (before, "acquire")


def test_a_hurried_key_answers_nothing_unseen(view, code, three, enter, qtbot, rest, services):
    enter()
    qtbot.keyClicks(view, "yya")
    assert "nothing was done" in services.toasts[-1].text
    rest()
    qtbot.keyClick(view, Qt.Key_A, Qt.ControlModifier)
    rest()
    assert causes(code, "acquire", "drain", "release") == ["unchanged", "changed", "changed"]


def test_what_changed_meanwhile_comes_back_with_its_diff(view, code, three, enter, press, qtbot):
    enter()
    before = code.file("acquire")
    code.change("<= LIMIT", "> 99")
    press("y")
    assert (code.file("acquire"), in_hand(view)) == (before, "acquire")
    assert added(view) == ["if len(pool) > 99:"]
    assert "nothing was verified" in view.case.notice.text()
    qtbot.waitUntil(lambda: view.case.veil.seen)
    press("y")
    assert causes(code, "acquire") == ["unchanged"]


def test_a_snoozed_note_is_untouched_reachable_and_can_be_woken(view, code, three, enter, press):
    enter()
    before, item = code.file("acquire"), (code.note("acquire"), code.verdict("acquire"))
    press("s")
    assert (listed(view), in_hand(view)) == (["Drain", "Release", SNOOZED, "Acquire"], "drain")
    assert (code.file("acquire"), list(snoozed(code.store, [item]))) == (before, [item[0].key])
    press("z")
    assert (in_hand(view), view.keys.buttons["snooze"].text()) == ("acquire", "Wake")
    press("s")
    assert (listed(view), snoozed(code.store, [item])) == (["Acquire", "Drain", "Release"], {})


def test_undo_takes_back_a_snooze_and_not_the_answer_before(
    view, code, three, enter, press, services
):
    enter()
    press("ys")
    services.undo()
    press(" ")
    assert (listed(view), in_hand(view)) == (["Drain", "Release"], "drain")
    assert causes(code, "acquire") == ["unchanged"]


def test_narrowing_a_loose_citation_takes_it_off_its_list(view, code, enter, press, qtbot, rest):
    code.stash("loose", "src/pool.py", body="`release` keeps the order.")
    code.change("< LIMIT", "<= LIMIT", "Allow one more")
    enter()
    press("l")
    narrowing = view.case.narrowing
    qtbot.waitUntil(narrowing.offer.isVisible)
    qtbot.mouseClick(narrowing.offer, Qt.LeftButton)
    qtbot.mouseClick(narrowing.findChild(QPushButton), Qt.LeftButton)
    rest()
    view.backlog.reload()
    rest()
    assert (causes(code, "loose"), listed(view)) == (["unchanged"], [])


def test_with_all_snoozed_the_empty_state_leads_to_them(view, three, enter, press, qtbot, rest):
    enter()
    press("sss")
    assert view.empty.button.text() == "Show 3 snoozed notes"
    qtbot.mouseClick(view.empty.button, Qt.LeftButton)
    rest()
    assert in_hand(view) == "acquire"


def test_one_commits_notes_are_one_write(view, code, together, enter, press, services, rest):
    slugs = ("one", "two", "three", "unrelated")
    enter()
    assert listed(view) == ["[Rework the pool]", "One", "Three", "Two", "Unrelated"]
    press("g")
    shown = [row.text.strip() for row in view.case.commit_diff.rows if row.kind == "+"]
    assert (shown, added(view)) == (["if len(pool) <= LIMIT:", "pool.insert(0, connection)"], [])
    press("y")
    assert causes(code, *slugs) == ["unchanged"] * 3 + ["changed"]
    assert in_hand(view) == "unrelated"
    services.undo()
    rest()
    assert (causes(code, *slugs), services.can_undo) == (["changed"] * 4, False)
    assert view.line.kind == "group"


def test_an_unticked_note_is_left_out_and_comes_up_next(view, code, together, enter, press, qtbot):
    enter()
    press("g")
    members = view.case.members
    place = members.visualRect(members.model().index(1)).center()
    qtbot.mouseClick(members.viewport(), Qt.LeftButton, pos=place)
    assert view.keys.buttons["still_true"].text() == "Still true (2)"
    press("a")
    assert causes(code, "one", "two", "three") == ["archived", "archived", "changed"]
    assert in_hand(view) == "three"


def test_a_group_is_verified_whole_or_not_at_all(view, code, together, enter, press):
    enter()
    press("g")
    code.change("insert(0,", "insert(1,")
    press("y")
    assert causes(code, "one", "two", "three") == ["changed"] * 3
    assert "nothing was verified" in view.case.notice.text()
    assert view.case.notice.isVisible()


def test_open_the_note_and_the_code(view, code, three, enter, press, qtbot, opened):
    enter()
    with qtbot.waitSignal(view.note_requested) as asked:
        press([Qt.Key_Return])
    assert asked.args == [code.attic, "items/acquire.md"]
    press("o")
    assert opened() == (str(code.repo.path / "src/pool.py"), 7)


def test_clicks_choose_and_answer(view, code, three, enter, qtbot, rest, press):
    enter()
    place = view.queue.visualRect(view.queue.model().index(2)).center()
    qtbot.mouseClick(view.queue.viewport(), Qt.LeftButton, pos=place)
    rest()
    press([Qt.Key_Up])
    qtbot.mouseClick(view.keys.buttons["still_true"], Qt.LeftButton)
    rest()
    assert causes(code, "acquire", "drain", "release") == ["changed", "unchanged", "changed"]


def test_brackets_move_between_changes(view, code, enter, press):
    lines = [f"value_{n} = {n}\n" for n in range(400)]
    code.repo.commit("Grow", {"big.py": "".join(lines)})
    code.stash("big", "big.py")
    code.repo.commit("Thin", {"big.py": "".join(lines[n] for n in range(400) if n % 20)})
    enter()
    bar, seen = view.case.scroller.verticalScrollBar(), []
    for key in "]]][":
        press(key)
        seen.append(bar.value())
    assert seen[0] < seen[1] < seen[2]
    assert seen[3] == seen[1]
    press(" ")
    assert bar.value() > seen[3] + 300


def test_a_refused_write_is_told_and_the_note_stays(view, code, three, enter, press, services):
    enter()
    shutil.rmtree(code.store.root / "archive", ignore_errors=True)
    code.repo.write(".attic/archive", "in the way")
    press("a")
    assert (services.toasts[-1].tone, in_hand(view)) == ("danger", "acquire")


def test_it_follows_work_done_elsewhere(view, code, three, enter, rest):
    enter()
    view.show_key(code.attic, "items/drain.md")
    rest()
    code.repo.json("verify", "drain")
    view.backlog.reload()
    rest()
    assert (listed(view), in_hand(view)) == (["Acquire", "Release"], "release")


def test_each_project_gets_its_own_answer(view, code, three, enter, press, tmp_path):
    other = Project(tmp_path / "other")
    other.write("a.txt", "text\n")
    other.attic.stash(slug="acquire", title="Elsewhere", body="Holds.", files=["a.txt"])
    (other.path / "a.txt").unlink()
    enter(other.attic, Project(tmp_path / "no-attic").attic)
    assert listed(view)[0] == "Elsewhere"
    press("a")
    assert (other.path / ".attic/archive/acquire.md").exists()
    assert causes(code, "acquire") == ["changed"]


def test_an_unreadable_note_is_not_called_caught_up(view, code, enter):
    (code.repo.path / "README.md").unlink(missing_ok=True)
    enter()
    assert view.empty.title.text() == "Nothing to review yet"
    code.repo.write(".attic/items/bad.md", b"\0\0\1\2\xff\0\0\0\3")
    enter()
    assert "bad.md" in view.empty.detail.text()


def test_a_small_window_keeps_the_note_beside_the_diff(view, three, enter, qtbot, rest):
    view.resize(700, 560)
    enter()
    assert (view.size().toTuple(), view.queue.isVisible()) == ((700, 560), False)
    assert view.case.panes.orientation() == Qt.Horizontal
    shown = [key for key in view.keys.buttons.values() if key.isVisible()]
    assert shown[3:]
    assert all(key.width() >= key.sizeHint().width() for key in shown)
    qtbot.mouseClick(view.header.toggle, Qt.LeftButton)
    rest()
    assert (view.width(), view.queue.isVisible()) == (700, True)


def test_a_large_store_is_judged_in_the_worker(view, code, three, enter, press):
    text = code.file("acquire")
    for number in range(300):
        code.repo.write(f".attic/items/copy-{number}.md", text)
    enter()
    press("g")
    assert view.keys.buttons["still_true"].text() == "Still true (301)"
    press("y")
    assert listed(view) == ["Drain", "Release"]
    assert causes(code, "copy-299") == ["unchanged"]


def test_a_group_that_shrinks_keeps_its_place_so_no_note_is_passed_over(view, code, enter, press):
    code.stash("a-gone", "src/pool.py::drain")
    code.stash("b-other", "src/pool.py::release")
    code.stash("c-changed", "src/pool.py::acquire")
    code.stash("d-changed", "src/pool.py::acquire")
    code.change("pool.append(connection)", "pool.insert(0, connection)", "Rotate")
    code.change("def drain(pool):\n    pool.clear()\n", "")
    code.change("< LIMIT", "<= LIMIT", "Rework")
    enter()
    assert listed(view) == ["[Rework]", "A-gone", "C-changed", "D-changed", "B-other"]
    press("a")
    assert listed(view) == ["[Rework]", "C-changed", "D-changed", "B-other"]
    press("y")
    assert (listed(view), in_hand(view)) == (["D-changed", "B-other"], "d-changed")


def test_the_second_half_of_a_double_click_answers_nothing(view, code, three, enter, qtbot, rest):
    enter()
    yes = view.keys.buttons["still_true"]
    for kind in (QEvent.MouseButtonDblClick, QEvent.MouseButtonRelease):
        point, left = yes.rect().center().toPointF(), Qt.LeftButton
        QApplication.sendEvent(yes, QMouseEvent(kind, point, point, left, left, Qt.NoModifier))
    rest()
    assert causes(code, "acquire") == ["changed"]


GUIDE = """\
# Guide

The pool is in `src/pool.py`, and [its source](src/pool.py) is short.

`LIMIT` is 10.
"""


@pytest.fixture
def outdated(code):
    """A document and a note that name a file which has moved, and a value that has changed."""
    code.repo.commit("Guide", {"CLAUDE.md": GUIDE})
    code.stash("where", "src/pool.py::release", body="See `src/pool.py` for it.")
    code.stash("quiet", "src/pool.py::drain")
    code.repo.commit("Notes")
    code.repo.git("mv", "src/pool.py", "src/lake.py")
    code.repo.commit("Rename")
    code.change("LIMIT = 10", "LIMIT = 25", "Raise it", "src/lake.py")


def marked(view):
    return [each.cursor.selectedText() for each in view.case.page.extraSelections()]


def test_lines_at_fault_are_marked_and_one_key_accepts_each_fix(
    view, code, outdated, enter, qtbot, rest
):
    enter()
    view.show_key(code.attic, "../CLAUDE.md")
    rest()
    assert marked(view) == ["src/pool.py", "its source", "10"]
    qtbot.waitUntil(lambda: view.case.veil.seen)
    qtbot.keyClicks(view, "ff")  # faster than the document is checked again
    qtbot.waitUntil(lambda: listed(view) == ["Where"])
    rest()  # the queue moves on ahead of the write
    assert code.repo.read("CLAUDE.md") == GUIDE.replace("pool.py", "lake.py").replace("10", "25")


@pytest.fixture
def unchecked(view, code, outdated, enter, qtbot, rest, monkeypatch):
    """Opens a document whose faults share a line. No check of it is shown after that."""
    code.repo.git("revert", "--no-edit", "HEAD", "HEAD~")
    code.repo.commit("Guide", {"CLAUDE.md": "In `src/pool.py`, `LIMIT` is 10.\n"})
    code.repo.git("mv", "src/pool.py", "src/reservoir.py")
    code.repo.commit("Rename")
    code.change("LIMIT = 10", "LIMIT = 25", "Raise it", "src/reservoir.py")
    enter()
    view.show_key(code.attic, "../CLAUDE.md")
    rest()
    qtbot.waitUntil(lambda: view.case.veil.seen)
    monkeypatch.setattr(view.case, "judge", lambda: None)


def test_the_next_fix_and_the_next_note_wait_for_no_check(view, code, unchecked, qtbot, settle):
    qtbot.keyClick(view, "f")
    qtbot.waitUntil(lambda: view.case.is_provisional)
    qtbot.keyClick(view, "f")
    assert listed(view) == ["Where"]
    settle()
    assert code.repo.read("CLAUDE.md") == "In `src/reservoir.py`, `LIMIT` is 25.\n"


@pytest.mark.parametrize("changes_meanwhile", [False, True])
def test_still_true_just_after_a_fix_settles_only_what_was_shown(
    view, code, unchecked, qtbot, settle, changes_meanwhile
):
    qtbot.keyClick(view, "f")
    qtbot.waitUntil(lambda: view.case.is_provisional)
    if changes_meanwhile:
        code.change("LIMIT = 25", "LIMIT = 99", path="src/reservoir.py")
    qtbot.keyClick(view, "y")
    settle()
    assert ("settled" in code.repo.read("CLAUDE.md")) != changes_meanwhile


def test_a_snooze_just_after_a_fix_waits_for_the_check(view, code, unchecked, qtbot, monkeypatch):
    qtbot.keyClicks(view, "fs")
    qtbot.waitUntil(lambda: view.case.is_provisional)
    assert SNOOZED not in listed(view)
    monkeypatch.delattr(view.case, "judge")
    view.case.judge()
    qtbot.waitUntil(lambda: listed(view) == ["Where", SNOOZED, "CLAUDE.md"])


def test_all_certain_fixes_are_previewed_and_are_one_write(
    view, code, outdated, enter, press, services, rest
):
    before = code.file("where"), code.file("quiet"), GUIDE
    enter()
    press("p")
    assert not view.header.badge.isVisible()
    assert view.fixes.heading.text() == "3 fixes and 2 moved citations in 3 files"
    assert code.repo.read("CLAUDE.md") == GUIDE
    press([Qt.Key_Return])
    assert code.repo.read("CLAUDE.md") == GUIDE.replace("pool.py", "lake.py")
    assert [code.note(each).files for each in ("where", "quiet")] == [("src/lake.py",)] * 2
    assert causes(code, "where", "quiet") == ["unchanged"] * 2
    assert (listed(view), code.note("quiet").verified_at) == (["CLAUDE.md"], None)
    services.undo()
    rest()
    assert (code.file("where"), code.file("quiet"), code.repo.read("CLAUDE.md")) == before
    assert not services.can_undo


def test_still_true_clears_a_note_whose_code_is_gone_and_history_any(
    view, code, three, enter, press
):
    code.change("def drain(pool):\n    del pool[:]\n", "", "Drop drain")
    enter()
    press("yh")
    assert (code.note("drain").files, causes(code, "acquire")) == ((), ["record"])
    assert [line.cases[0].title for line in view.queue.lines if line.waiting] == ["Release"]


def test_no_longer_true_can_archive_or_supersede_in_one_write(
    view, code, three, enter, press, services, rest
):
    before = code.file("drain")
    enter()
    press([*"xGone", Qt.Key_Down, Qt.Key_Return])
    assert (code.note("acquire").archived, code.note("acquire").body[-4:]) == (True, "Gone")
    press(["x", Qt.Key_Up, Qt.Key_Return, *"rel", Qt.Key_Return])
    assert (code.note("drain").successor, listed(view)) == ("release", ["Release"])
    services.undo()
    rest()
    assert code.file("drain") == before


def test_workarounds_and_to_dos_have_lists_and_are_not_counted(view, code, enter, press):
    code.stash("hack", "src/pool.py::acquire", type="workaround")
    code.stash("later", "src/pool.py::acquire", tags=["todo"])
    code.change("< LIMIT", "<= LIMIT", "Allow one more")
    enter()
    assert (listed(view), view.line) == (["Workarounds", "Hack", "To-dos", "Later"], None)
    assert not view.backlog.projects[str(code.attic.project)].snapshot.needing_attention
    assert code.attic.review().needing_attention == 2
    press("ll")
    assert in_hand(view) == "later"


def test_an_edit_is_made_beside_the_diff_and_marks_the_note_true(
    view, code, three, enter, qtbot, rest, services
):
    before = code.file("drain")
    enter()
    qtbot.keyClicks(view, "je yay")  # before the note has loaded
    rest()
    assert (view.editor.body.text(), added(view)) == ("It holds. yay", ["del pool[:]"])
    assert view.case.scroller.isVisible()
    qtbot.keyClick(view.editor.body, Qt.Key_Return, Qt.ControlModifier)
    rest()
    assert causes(code, "acquire", "drain") == ["changed", "unchanged"]
    assert (code.note("drain").body, in_hand(view)) == ("It holds. yay", "release")
    services.undo()
    rest()
    assert (code.file("drain"), services.can_undo) == (before, False)


def test_an_edit_that_is_left_is_kept_and_unseen_code_is_not_vouched_for(
    view, code, three, enter, press, qtbot, rest
):
    enter()
    press([*"e!", Qt.Key_Escape, "e"])
    assert (view.editor.body.text(), code.note("acquire").body) == ("It holds.!", "It holds.")
    code.change("<= LIMIT", "> 99")
    qtbot.keyClick(view.editor.body, Qt.Key_Return, Qt.ControlModifier)
    rest()
    assert (code.note("acquire").body, causes(code, "acquire")) == ("It holds.!", ["changed"])
    assert (in_hand(view), added(view)) == ("acquire", ["if len(pool) > 99:"])


def test_a_group_also_shows_what_other_commits_did_to_its_notes(view, code, together, enter, press):
    code.stash("wide", "src/pool.py::release")
    code.change("insert(0,", "insert(1,", "Second place")
    enter()
    view.show_key(code.attic, "items/wide.md")
    press(" g")
    assert view.line.culprit.title == "Second place"
    assert [row.text.strip() for row in view.case.commit_diff.rows if row.kind == "-"] == [
        "pool.insert(0, connection)"
    ]
    (section,) = view.case.evidence.sections
    assert [row.text.strip() for row in section.code.rows if row.kind == "-"] == [
        "pool.append(connection)"
    ]


def test_the_sentence_that_names_the_changed_code_is_marked(view, code, enter):
    code.stash(
        "a", "src/pool.py::acquire", body="Pools are small. `acquire` stops *below* it. `x` too."
    )
    code.change("< LIMIT", "<= LIMIT", "Allow one more")
    enter()
    assert marked(view) == ["acquire stops below it"]


def test_words_at_fault_are_typed_over_one_after_another(view, code, outdated, enter, press, qtbot):
    enter()
    view.show_key(code.attic, "../CLAUDE.md")
    press([*" ethere", Qt.Key_F8, Qt.Key_F8, *"high"])
    assert view.case.findings.current.fault.finding.text == "10"
    qtbot.keyClick(view.editor.body, Qt.Key_Return, Qt.ControlModifier)
    qtbot.waitUntil(lambda: "settled" in code.repo.read("CLAUDE.md"))
    typed = GUIDE.replace("`src/pool.py`", "`there`").replace("10", "high")
    assert code.repo.read("CLAUDE.md").startswith(typed)
