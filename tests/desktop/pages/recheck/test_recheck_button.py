from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QWidget

from attic.actions.drafts import pending
from attic.user.preferences import load_preferences
from attic_app.desktop.pages.recheck import recheck_section
from attic_app.desktop.pages.review.page import ReviewView
from tests.recheck.stand_in import StandIn


def test_a_re_check_is_set_up_started_and_stopped(qtbot, services, show, settle, repo, tmp_path):
    for slug in "ab":
        repo.attic.stash("Body", slug=slug, files=["README.md"])
    repo.commit(files={"README.md": "# Renamed\n"})
    agent = StandIn(tmp_path / "agent")
    agent.plays({"answer": "obsolete", "reasons": "Renamed."}, "hang")
    view = show(ReviewView(services, make_editor=None))
    view.set_attics([repo.attic])
    settle()
    qtbot.mouseClick(view.recheck.button, Qt.MouseButton.LeftButton)
    assert "Nothing was sent" in services.toasts[-1].text

    settings = QWidget()
    settings.setLayout(recheck_section(services))
    show(settings)
    qtbot.keyClicks(settings.findChild(QLineEdit), f"{agent.path}\r")
    notes = settings.findChild(QDoubleSpinBox)
    notes.selectAll()
    qtbot.keyClicks(notes, "2\r")
    settle()
    assert load_preferences(services.settings).recheck_notes == 2

    qtbot.mouseClick(view.recheck.button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: len(agent.calls) == 2)
    qtbot.waitUntil(lambda: "2 of 2" in view.recheck.progress.text())
    qtbot.mouseClick(view.recheck.button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: view.recheck.button.text() == "Re-check")
    assert services.toasts[-1].text == "1 note re-checked, 1 new draft. Cancelled."
    assert [draft.action for draft in pending(repo.store)] == ["archive"]
