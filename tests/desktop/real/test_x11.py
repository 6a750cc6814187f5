"""The real program on Xvfb, with openbox, trayer and dunst."""

from Xlib import XK, X

from attic import Settings
from attic.user.launching.desktop import APP_ID
from attic_app.desktop.shell.window_state import load_state
from attic_app.desktop.system.capture.popup import TITLE as POPUP
from attic_app.desktop.system.instance.closing_question import TITLE as QUESTION
from tests.desktop.real.session import DESKTOP
from tests.support import PATIENCE, wait_for

WINDOW = "repo — Attic"


def focus_reaches(session, title):
    wait_for(lambda: session.focused() == title)


def test_the_shortcut_captures_over_another_program(session, shop):
    session.start_x11()
    session.launch("--background")
    session.other_program()
    for number in range(2):  # with Num Lock on, and then off
        session.keys("Num_Lock", "ctrl+alt+shift+space")
        focus_reaches(session, POPUP)
        session.type(f"failed: retry {number} times #db")
        session.keys("Return")
        session.type("It made things worse.")
        session.keys("ctrl+Return")
        focus_reaches(session, "Editor")
        note = shop.attic.note(f"retry-{number}-times")
        assert (note.type, note.tags) == ("failed-approach", ("db",))
        assert note.body == "It made things worse."
    assert not session.window(WINDOW)
    assert session.log() == ""


def test_a_commit_makes_exactly_one_notification_and_a_click_opens_its_review(session, shop):
    shop.attic.stash("A title.", title="Read me", files=["README.md"])
    session.start_x11()
    session.start_tray()
    session.start_notifications()
    attic = session.launch()
    session.wait_until_watching(shop)
    focus_reaches(session, WINDOW)
    session.close_window(WINDOW)
    wait_for(lambda: not session.window(WINDOW))
    first = shop.commit("Grow the pool", {"db.py": "def connect():\n    return Pool(20)\n"})
    wait_for(session.notifications)
    assert not session.window(QUESTION)
    session.click(wait_for(lambda: session.window("Dunst")))
    focus_reaches(session, WINDOW)
    session.run(DESKTOP, "--quit")
    assert attic.wait() == 0
    place = load_state(Settings()).place(str(shop.path))
    assert (place.view.name, place.note[1]) == ("review", "items/pool.md")

    # Anything more about the first commit would have arrived before the news of the second.
    session.launch("--background")
    second = shop.commit("Rename", {"README.md": "# Other\n"})
    wait_for(lambda: session.notifications() > 1)
    title = "1 note may be stale in repo"
    assert sorted(session.read_notifications()) == [
        (title, f"Pool &lt;b&gt;size&lt;/b&gt; &amp; more\nCode changed in {first}: Grow the pool"),
        (title, f"Read me\nCode changed in {second}: Rename"),
    ]


def test_the_tray_icon_has_a_menu(session):
    session.start_x11()
    session.start_tray()
    attic = session.launch("--background")
    icon = wait_for(lambda: session.window(APP_ID))
    session.click(icon, button=3)
    wait_for(session.menu_is_open)
    session.keys("Up", "Return")
    assert attic.wait(PATIENCE) == 0


def test_one_instance_with_no_tray(session, shop):
    session.start_x11()
    killed = session.launch("--background")
    killed.kill()
    killed.wait()
    assert any(session.runtime.glob("*/*.sock"))
    launches = [session.start(DESKTOP) for _ in range(3)]
    wait_for(lambda: [each.poll() for each in launches].count(0) == 2)
    (attic,) = (each for each in launches if each.poll() is None)
    focus_reaches(session, WINDOW)
    session.close_window(WINDOW)
    focus_reaches(session, QUESTION)
    session.keys("Return")
    wait_for(lambda: not session.window(QUESTION))
    session.other_program()
    session.run(DESKTOP, "--capture")
    focus_reaches(session, POPUP)
    session.keys("Escape")
    focus_reaches(session, "Editor")
    session.run(DESKTOP, "--open", "attic:pool")
    focus_reaches(session, WINDOW)
    assert "does not exist" in session.run(DESKTOP, shop.path / "absent", status=1)
    session.run(DESKTOP, "--quit")
    assert (attic.wait(), session.log()) == (0, "")


def test_a_shortcut_that_is_taken_is_reported_with_the_way_out(session):
    session.start_x11()
    session.start_notifications()
    space = session.x.keysym_to_keycode(XK.XK_space)
    session.root.grab_key(
        space, X.ControlMask | X.Mod1Mask | X.ShiftMask, False, X.GrabModeAsync, X.GrabModeAsync
    )
    session.x.sync()
    session.launch("--background")
    wait_for(session.notifications)
    ((_, text),) = session.read_notifications()
    assert "Another program already uses Ctrl+Alt+Shift+Space" in text
    assert "attic-desktop --capture" in text
