import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from attic_app.desktop.note.evidence.evidence_panel import EvidencePanel
from attic_app.desktop.widgets.layouts import column


@pytest.fixture
def panel(services, show):
    holder, panel = QWidget(), EvidencePanel(services)
    holder.setLayout(column(panel, None))
    show(holder, 640, 800)
    yield panel
    holder.close()


@pytest.fixture
def look(panel, code, settle):
    def look(slug):
        panel.show_note(code.attic, code.note(slug), code.verdict(slug))
        settle()

    return look


@pytest.fixture
def click(qtbot, settle):
    def click(widget):
        assert widget.isVisible()
        qtbot.mouseClick(widget, Qt.LeftButton)
        settle()

    return click


@pytest.fixture
def stale(code):
    code.stash("limit", "src/pool.py::acquire")
    return code.change("< LIMIT", "<= LIMIT", commit="Allow one more")


def changed(section):
    in_sight = [section.code.rows[line.row] for line in section.code.shown_lines() if line.first]
    return [row.kind + row.text.strip() for row in in_sight if row.changed]


def test_a_changed_note_opens_with_its_diff_commit_and_author(panel, look, stale):
    look("limit")
    (section,) = panel.evidence.sections
    assert panel.badge.text() == "Code changed"
    assert changed(section) == ["-if len(pool) < LIMIT:", "+if len(pool) <= LIMIT:"]
    assert section.commits.accessibleDescription() == f"{stale}  Allow one more  Test · today"


def test_the_height_is_settled_before_git_answers(panel, code, stale, settle):
    panel.show_note(code.attic, code.note("limit"), code.verdict("limit"))
    assert panel.evidence.loading
    before = panel.heightForWidth(600)
    settle()
    assert panel.heightForWidth(600) == before > 150


def test_still_true_verifies_and_can_be_undone(panel, code, look, click, stale, services, settle):
    before = code.file("limit")
    look("limit")
    click(panel.yes)
    assert code.verdict("limit").status == "current"
    assert "verified_by: Test" in code.file("limit")
    assert (panel.badge.text(), panel.yes.isVisible()) == ("Current", False)
    services.toasts[-1].action[1]()
    settle()
    assert code.file("limit") == before


def test_code_that_changed_after_it_was_shown_is_asked_about_again(panel, code, look, click, stale):
    look("limit")
    before = code.file("limit")
    code.change("<= LIMIT", "> 99")
    click(panel.yes)
    assert code.file("limit") == before
    assert "nothing was verified" in panel.notice.text()
    assert "+if len(pool) > 99:" in changed(panel.evidence.sections[0])
    click(panel.yes)
    assert code.verdict("limit").status == "current"


def test_a_note_rewritten_after_it_was_shown_is_not_verified(panel, code, look, click, stale):
    look("limit")
    code.repo.write(code.note("limit").file, code.file("limit").replace("It holds", "Unread"))
    click(panel.yes)
    assert code.verdict("limit").cause == "changed"


def test_a_diff_that_changes_under_the_reader_says_so(panel, code, look, stale):
    look("limit")
    assert not panel.notice.isVisible()
    code.change("<= LIMIT", "> 99")
    look("limit")
    assert "while you were looking" in panel.notice.text()


def test_no_longer_true_flags_and_edit_asks_for_the_editor(panel, code, look, click, stale, qtbot):
    look("limit")
    with qtbot.waitSignal(panel.edit_requested):
        click(panel.edit)
    click(panel.no)
    qtbot.keyClick(panel.window().focusWidget(), Qt.Key_Return)
    qtbot.waitUntil(lambda: panel.badge.text() == "Flagged")
    assert code.note("limit").flagged


def test_notes_that_need_nothing_get_one_line(panel, code, look):
    code.stash("current", "src/pool.py::drain")
    code.stash("uncited")
    code.stash("retired", "src/pool.py")
    code.repo.attic.archive("retired")
    code.repo.write(".attic/items/old.md", "---\ntitle: Old\nkind: note\n---\n\nFrom 1.0.\n")
    labels = []
    for slug in ("current", "uncited", "retired", "old"):
        look(slug)
        labels.append(panel.badge.text())
        assert panel.sizeHint().height() < 48
        assert not panel.yes.isVisible()
    assert labels == ["Current", "No evidence", "Archived", "No evidence"]


def test_live_code_is_shown_and_opened_where_it_is_now(panel, code, look, click, opened, qtbot):
    code.stash("release", "src/pool.py:12-13")
    code.change("LIMIT = 10\n", "LIMIT = 10\nSPARE = 2\n")
    look("release")
    click(panel.toggle)
    (section,) = panel.evidence.sections
    first = section.code.rows[0]
    assert (first.new, first.text) == (13, "def release(pool, connection):")
    assert first.colours[0] == (0, 3, "Keyword")
    click(section.opener)
    assert opened() == (str(code.repo.path / "src/pool.py"), 13)
    qtbot.mouseDClick(section.code, Qt.LeftButton, pos=QPoint(200, section.code.top_of(1) + 4))
    assert opened()[1] == 14


def test_a_diff_can_be_switched_for_the_live_code(panel, look, click, stale):
    look("limit")
    (section,) = panel.evidence.sections
    click(section.switch)
    assert [row.new for row in section.code.rows] == [6, 7, 8, 9]


def test_in_a_whole_file_the_notes_own_change_and_commit_lead(panel, code, look, click):
    code.repo.commit("Grow", {"big.py": "".join(f"value_{n} = {n}\n" for n in range(90))})
    code.stash("late", "big.py", body="`value_80` is never zero.")
    code.change("value_80 = 80", "value_80 = 0", "Zero it", "big.py")
    for number in (5, 25, 45):
        code.change(f"value_{number} = {number}\n", f"value_{number} = 1\n", "Other", "big.py")
    look("late")
    (section,) = panel.evidence.sections
    assert changed(section)[:2] == ["-value_80 = 80", "+value_80 = 0"]
    assert "Zero it" in section.commits.accessibleDescription().splitlines()[0]
    assert section.more.text() == "All 4 changes"
    click(section.more)
    assert len(changed(section)) == 8


def test_narrowing_a_whole_file_is_not_a_verification(panel, code, look, click, qtbot):
    code.stash("loose", "src/pool.py", body="`acquire` stops at the limit.")
    code.change("< LIMIT", "<= LIMIT", commit="Allow one more")
    look("loose")
    qtbot.waitUntil(panel.narrowing.offer.isVisible)
    click(panel.narrowing.offer)
    click(panel.narrowing.findChild(QPushButton))
    states = {each.citation.symbol: each.state for each in code.verdict("loose").evidence}
    assert states == {"acquire": "changed", "LIMIT": "unchanged"}


def test_gone_binary_and_folder_citations_each_show_something(panel, code, look, click):
    code.repo.commit("More", {"logo.png": b"\0one", "gone.txt": "<b>bye</b>\n"})
    code.stash("odd", "logo.png", "src", "gone.txt")
    (code.repo.path / "gone.txt").unlink()
    code.repo.commit("Churn", {"logo.png": b"\0two", "src/new.py": "x = 1\n"})
    look("odd")
    gone, binary, folder = panel.evidence.sections
    click(binary.head)
    click(folder.head)
    assert (changed(gone), gone.opener.isEnabled()) == (["-<b>bye</b>"], False)
    assert "binary" in binary.code.rows[0].text
    assert [row.text for row in folder.code.rows] == ["src/new.py", "x = 1"]


def test_many_long_citations_neither_widen_nor_fill_the_pane(panel, code, look, click):
    names = [f"{'deep/' * 20}file{number}.txt" for number in range(30)]
    code.repo.commit("Many", dict.fromkeys(names, "old\n"))
    code.stash("many", *names)
    code.repo.commit("All", dict.fromkeys(names, "new\n"))
    look("many")
    assert panel.minimumSizeHint().width() <= 360
    assert panel.evidence.more.text() == "27 more, 27 changed"
    click(panel.evidence.more)
    assert len(panel.evidence.sections) == 23


def test_it_judges_by_itself_and_drops_answers_about_the_note_before(panel, code, stale, settle):
    code.stash("fine", "src/pool.py::drain")
    panel.show_note(code.attic, code.note("limit"), None)
    panel.show_note(code.attic, code.note("fine"), None)
    settle()
    checked = "Checked: the code of its 1 citation is unchanged."
    assert (panel.badge.text(), panel.summary.text()) == ("Current", checked)
