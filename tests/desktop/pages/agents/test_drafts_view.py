import pytest
from PySide6.QtCore import Qt

from attic.actions.drafts import pending, reject
from attic.actions.history import log
from attic_app.desktop.pages.agents.drafts_view import DraftsView
from tests.support import Project, propose


@pytest.fixture
def opened(services, show, settle, shop):
    def open_view():
        view = show(DraftsView(services))
        view.setFocus()
        view.set_attics([shop.attic])
        settle()
        return view

    return open_view


@pytest.fixture
def press(qtbot, qapp, settle):
    def press(keys):
        qtbot.keyClicks(qapp.focusWidget(), keys)
        settle()

    return press


def lines(view):
    return [f"{row.kind}{row.text}" for row in view.pane.diff.code.rows]


def propose_edit(project, body="It is twenty now.", **how):
    return propose(project.store, lambda attic: attic.edit("pool-size", body=body), **how)


def test_a_draft_is_shown_as_a_diff_and_applied_by_key(shop, opened, press, services, settle):
    propose_edit(shop, author="claude", reason="<b>It grew</b>")
    view = opened()
    assert view.pane.facts.text().startswith("Edit · claude")
    assert view.pane.reason.textFormat() == Qt.TextFormat.PlainText
    assert "<b>It grew</b>" in view.pane.reason.text()
    assert "+It is twenty now." in lines(view)
    counts = []
    view.count_changed.connect(counts.append)
    press("a")
    assert shop.attic.note("pool-size").body == "It is twenty now."
    assert log(shop.store)[0].author == "claude"
    assert (view.currentWidget(), counts[-1]) == (view.empty, 0)
    services.undo()
    settle()
    assert shop.attic.note("pool-size").body.startswith("Jobs wait")


def test_rejecting_leaves_the_note_and_can_be_taken_back(shop, opened, press, services, settle):
    first, second = propose_edit(shop), propose_edit(shop, "Thirty.")
    before, view = shop.attic.note("pool-size"), opened()
    press("j")
    assert "+Thirty." in lines(view)
    press("r")
    assert (pending(shop.store), shop.attic.note("pool-size")) == ([first], before)
    assert "+It is twenty now." in lines(view)
    services.toasts[-1].action[1]()
    settle()
    assert pending(shop.store) == [first, second]
    assert view.list.count() == 2


def test_a_quick_second_press_decides_nothing_unseen(shop, opened, press):
    for slug in ("one", "two"):
        propose(shop.store, lambda attic, slug=slug: attic.stash("New.", slug=slug))
    opened()
    press("aa")
    assert [draft.changes[0].slug for draft in pending(shop.store)] == ["two"]


def test_a_verification_comes_with_the_code_it_would_accept(shop, opened, press, change_code):
    change_code()
    propose(shop.store, lambda attic: attic.verify("pool-size"))
    view = opened()
    assert "alarm" in view.pane.notice.text()
    assert "+    return Pool().open() * 2" in lines(view)
    change_code("* 2", "* 3")
    press("a")
    assert shop.attic.note("pool-size").confidence == "unverified"
    assert "code that it cites changed" in view.pane.notice.text()
    assert not view.buttons["A"].isEnabled()


def test_an_archiving_shows_what_would_go_and_the_note_can_be_opened(shop, opened, press):
    propose(shop.store, lambda attic: attic.archive("pool-size"))
    view, asked = opened(), []
    assert lines(view)[:2] == ["gapInto the archive", " title: The pool is fixed at ten"]
    view.note_requested.connect(lambda _, key: asked.append(key))
    press("o")
    assert asked == ["items/pool-size.md"]


def test_a_draft_decided_elsewhere_leaves_quietly(shop, opened, press, services):
    propose_edit(shop)
    gone = propose_edit(shop, "Thirty.")
    view = opened()
    reject(shop.store, gone.id)
    press("j")
    assert (view.list.count(), services.toasts) == (1, [])


def test_a_draft_from_another_worktree_is_applied_there(shop, opened, press, tmp_path):
    shop.commit("Notes")
    shop.git("worktree", "add", "--quiet", "-b", "side", tmp_path / "side")
    side = Project(tmp_path / "side")
    propose_edit(side)
    assert " · side" in opened().pane.facts.text()
    press("a")
    assert side.attic.note("pool-size").body == "It is twenty now."
    assert shop.attic.note("pool-size").body.startswith("Jobs wait")


def test_a_damaged_draft_is_listed_and_can_only_be_set_aside(shop, opened, press):
    propose_edit(shop)
    (file,) = (shop.store.data_dir / "drafts").iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    view = opened()
    assert "is damaged" in view.pane.notice.text()
    assert [key for key, button in view.buttons.items() if button.isEnabled()] == ["R"]
    press("r")
    assert (view.list.writes, file.exists()) == ([], False)
