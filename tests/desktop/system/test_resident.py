from types import SimpleNamespace

import pytest

from attic.actions.browsing.api import URGENT
from attic.freshness.judging import judge
from attic.user.launching.desktop import this_desktop
from attic.user.preferences import load_preferences, remember_project
from attic.user.settings import data_home
from attic_app.desktop.system.instance.handover import Request
from attic_app.desktop.system.instance.settings_section import CaptureSection
from attic_app.desktop.system.tray import macos, notifier
from tests.desktop.system.conftest import POOL
from tests.support import needs_posix


@pytest.fixture
def quits(user, monkeypatch):
    """Qt's application serves the other tests too, so it must not really end."""
    calls = []
    monkeypatch.setattr(user.window, "quit", lambda: calls.append("quit"))
    return calls


def test_a_link_finds_its_note_in_any_project(start, shop, folder):
    folder.attic.stash("Old.", title="Cache keys")
    folder.attic.archive("cache-keys")
    user = start(shop, folder)
    user.resident.handle(Request(slug="cache-keys"))
    user.until(lambda: user.reading == "Cache keys" and not user.pane.note.archived)
    assert user.window.workspace.choice == str(shop.path)
    user.resident.handle(Request(slug="../../README"))
    user.until(lambda: "None of your projects has a note" in user.toast)


def test_the_tray_counts_every_project_and_opens_its_review(start, shop, folder):
    folder.attic.stash("For now.", title="Not counted", type="workaround")
    folder.write("pin.txt", "1\n")
    folder.attic.stash("One.", title="Pin it", files=["pin.txt"])
    folder.write("pin.txt", "2\n")
    user = start(shop)
    tray = user.resident.tray
    remember_project(user.services.settings, folder.path)
    user.resident.monitoring.start()
    shop.write("db.py", POOL.replace("10", "20"))
    user.until(lambda: tray.count == 2)
    assert tray.toolTip() == "Attic: 2 notes to review"
    user.until(lambda: len(user.window.workspace.known) == 2)
    next(action for action in tray.reviews if action.text() == "Review project (1)").trigger()
    assert user.window.navigator.place.view.name == "review"
    assert user.window.workspace.choice == str(folder.path)
    user.window.projects.remove()
    user.until(lambda: [action.text() for action in tray.reviews] == ["Review repo (1)"])


def test_paused_notifications_are_dropped_and_the_window_stands_in_for_a_desktop(user, shop):
    shop.attic.stash("A title.", title="Read me", files=["README.md"])
    resident, told = user.resident, []
    resident.notifier.undelivered.connect(lambda title, _: told.append(title))
    resident.monitoring.start()
    user.until(lambda: resident.monitoring.counts)
    resident.tray.pause.trigger()
    memory = data_home(user.services.settings)
    commit = shop.commit("Grow", {"db.py": POOL.replace("10", "20")})
    user.until(lambda: (memory / "alerts/tray.json").exists())
    user.until(lambda: commit in (memory / "alerts/tray.json").read_text())
    user.settle()
    assert not load_preferences(user.services.settings).notifications
    resident.tray.pause.trigger()
    shop.commit("Rename", {"README.md": "# Other\n"})
    user.until(lambda: user.toast == "1 note may be stale in repo")
    user.click("Show", user.window.toast)
    assert (user.window.navigator.place.note[1], len(told)) == ("items/read-me.md", 1)


@needs_posix
def test_a_mac_process_with_no_bundle_identifier_still_notifies(user, tmp_path, monkeypatch):
    heard, osascript = tmp_path / "heard", tmp_path / "osascript"
    osascript.write_text(f'#!/bin/sh\nprintf "%s\\0" "$@" > {heard}.new; mv {heard}.new {heard}\n')
    osascript.chmod(0o755)
    monkeypatch.setattr(macos, "OSASCRIPT", str(osascript))
    monkeypatch.setattr(macos, "has_bundle_identifier", lambda: False)
    monkeypatch.setattr(notifier, "QGuiApplication", SimpleNamespace(platformName=lambda: "cocoa"))
    title, body, clicks = "1 note may be stale", '-e "Quoted" \\ é', []
    user.resident.notifier.notify(title, body, "Review", clicks.append)
    user.until(heard.exists)
    _, script, *words, _ = heard.read_text(encoding="utf-8").split("\0")
    assert (words, "Quoted" in script) == (["Attic", title, body], False)
    user.click("Show", user.window.toast)
    assert clicks == [""]


def test_with_no_tray_the_first_close_asks(user, quits):
    user.window.close()
    user.until(lambda: user.resident.question)
    user.resident.question.reject()
    assert user.window.isVisible()
    user.window.close()
    user.until(lambda: user.resident.question)
    user.click("Keep running", user.resident.question)
    assert load_preferences(user.services.settings).when_closed == "keep"
    user.resident.handle(Request())
    assert user.window.isVisible()
    user.window.close()
    user.settle()
    assert (user.resident.question, quits) == (None, [])


def test_choosing_to_quit_waits_for_an_open_popup(user, quits):
    user.services.set_preferences(when_closed="quit")
    user.summon("Half")
    user.window.hide()  # as after a start at login
    user.popup.hide()
    user.settle()
    user.window.show()
    user.summon()
    user.window.close()
    user.settle()
    assert quits == []
    user.popup.hide()
    user.until(lambda: quits)


def test_the_first_run_offers_the_launcher_once(start, user, shop):
    desktop = this_desktop(user.services.settings)
    user.click("Add", user.resident.banner)
    assert desktop.is_installed()
    user.resident.tray.at_login.trigger()
    user.settle()
    assert desktop.starts_at_login()
    desktop.remove()
    user.quit()
    assert not start(shop).resident.banner.isVisible()


def test_settings_records_a_shortcut_and_refuses_one_that_would_hinder_typing(user):
    user.window.show_settings("Capture and notifications")
    section = user.window.findChild(CaptureSection)
    user.until(section.isActiveWindow)
    section.keys.setFocus()
    user.press("N")
    user.until(lambda: "in the way of typing" in section.status.text())
    section.keys.setFocus()
    user.press("Meta+Shift+N")
    user.until(lambda: load_preferences(user.services.settings).capture_shortcut == "Shift+Super+N")
    assert "attic-desktop --capture" in section.status.text()


def test_one_commit_is_judged_once_for_the_window_review_and_the_tray(start, shop, monkeypatch):
    shop.attic.stash("A title.", title="Read me", files=["README.md"])
    shop.commit("Pin", {"pin.txt": "1\n"})
    shop.attic.stash("One.", title="Pin it", files=["pin.txt"])
    shop.commit("Pin anew", {"pin.txt": "2\n"})
    user, told, judged = start(shop), [], []
    user.resident.notifier.undelivered.connect(lambda title, _: told.append(title))
    user.resident.monitoring.start()
    user.click_view("Review")
    review = user.window.pages["review"].view
    user.until(lambda: user.resident.tray.count == 1 and review.case.ready)
    user.settle()
    real = judge._verdict
    monkeypatch.setattr(judge, "_verdict", lambda *a: judged.append(a[1].note.title) or real(*a))
    shop.commit("Grow the pool", {"db.py": POOL.replace("10", "20")})
    user.until(lambda: told and not review.backlog.busy)
    user.press("J")
    urgent = [row for row in review.queue.lines if row.section == URGENT]
    assert (user.resident.tray.count, user.counts["Review"], len(urgent)) == (2, 2, 2)
    assert review.case.page.note.title == "The pool holds ten connections"
    user.click_view("All notes")
    user.click_note("The pool holds ten connections")
    user.until(lambda: user.pane.reader.card.verdict.cause == "changed")
    assert judged.count("The pool holds ten connections") == 1
    assert not {"Read me", "Pin it"} & set(judged)
