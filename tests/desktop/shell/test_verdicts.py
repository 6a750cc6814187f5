"""Wherever the window names a note, it gives the note's verdict."""

import pytest

from attic_app.desktop.widgets.badge import BadgeWidget


@pytest.fixture
def user(start, project):
    project.attic.stash("See [[nowhere]].", slug="pool-size")
    project.attic.stash("Sort me.", title="Loose thought", tags=["inbox"])
    project.commit("Grow", {"pool.py": "def pool_size():\n    return 20\n"})
    user = start(project)
    user.until(lambda: len(user.badges) == 4 and user.reading)
    return user


def badges(user):
    return [each.text() for each in user.window.page.findChildren(BadgeWidget) if each.isVisible()]


def test_in_the_completion_of_a_link(user):
    user.press("E")
    user.type(" [[pool-s")
    offered = user.pane.editor.body.suggestions.topLevelItem(0)
    assert (offered.text(0), offered.text(1)) == ("pool-size", "Code changed · Pool size")


def test_in_health_activity_and_the_choice_of_a_note_to_merge_into(user):
    user.click_view("Health")
    user.until(lambda: badges(user) == ["Code changed"])
    user.click_view("Activity")
    user.press("J")
    user.until(lambda: badges(user) == ["Code changed"])
    user.click_view("Inbox")
    user.press("G")
    offered = {choice.text: choice.badge for choice in user.window.picker.choices}
    assert offered["Pool size"] == ("Code changed", "warning")


def test_health_follows_a_change_of_verdict(user, project):
    user.click_view("Health")
    user.until(lambda: badges(user) == ["Code changed"])
    project.attic.verify("pool-size")
    user.until(lambda: badges(user) == ["Current"])
