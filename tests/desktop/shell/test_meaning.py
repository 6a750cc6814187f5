"""With the real model."""

import pytest
from PySide6.QtTest import QTest

from attic.search.meaning import model

QUESTION = "cache automobile motor will not start"


@pytest.fixture
def garage(start, project, model_files, monkeypatch):
    """The model's files arrive from a folder, as they would from the hub."""
    monkeypatch.setattr(model, "_download", lambda *_: model._read_from(model_files))
    project.attic.stash("Its motor fails to turn over on cold days.", title="The vehicle is dead")
    return start(project)


def test_one_click_installs_it_and_settings_remove_it(garage):
    garage.search("automobile engine will not start")
    assert garage.titles == []
    garage.click("Search by meaning too")
    garage.until(lambda: garage.titles == ["The vehicle is dead"])
    assert not garage.window.notes.list_pane.offer.isVisible()
    garage.window.show_settings("Search")
    garage.click("Remove search by meaning")
    garage.until(lambda: garage.titles == [])


def test_meaning_refines_the_list_and_leaves_the_selection(garage, model_files):
    garage.services.user.install_model(model_files)
    garage.press("Ctrl+R")
    shown = []
    garage.window.notes.listing.filled.connect(lambda _: shown.append(garage.titles))
    garage.search(QUESTION)
    garage.until(lambda: garage.list.rows.found.by_meaning)
    assert shown[-2][::-1] == shown[-1] == ["The vehicle is dead", "Cache keys"]
    assert [entry.title for entry in garage.list.selected()] == ["Cache keys"]
    shown.clear()
    garage.press("Ctrl+R")
    assert {titles[0] for titles in shown} == {"The vehicle is dead"}


def test_enter_waits_for_meaning_before_it_starts_a_note(garage, model_files):
    garage.services.user.install_model(model_files)
    garage.press("Ctrl+R")
    garage.search("")
    QTest.keyClicks(garage.window.notes.search, "automobile engine will not start\r")
    garage.until(lambda: garage.reading == "The vehicle is dead" and garage.list.hasFocus())
    assert not garage.window.notes.detail.is_editing
