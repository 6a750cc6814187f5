from PySide6.QtWidgets import QApplication

from attic.actions.capture.api import kept_text
from attic.actions.capture.places import personal_folder
from tests.desktop.system.conftest import POOL
from tests.fake_tokens import token
from tests.support import Project


def test_type_ctrl_enter_gone(user, shop):
    QApplication.clipboard().setText("https://example.com/private")
    user.summon("Logs rotate daily")
    assert (user.chips, user.popup.footer.outcome.text()) == ([], "Goes to the Inbox")
    user.press("Return")
    user.type("At midnight.")
    user.press("Ctrl+Return")
    note = shop.attic.note("logs-rotate-daily")
    assert (note.body, note.tags, note.source_url) == ("At midnight.", ("inbox",), None)
    assert not user.popup.isVisible()
    user.until(lambda: user.counts["Inbox"] == 1)
    user.summon()
    assert user.popup.edit.text() == ""


def test_chips_show_the_route_and_can_be_removed(user, shop):
    user.summon("decision: a queue because of bursts #db #ops https://a.org/x")
    assert user.chips == ["Decision · because of bursts", "db", "ops", "a.org"]
    user.click("Tagged ops", user.popup)
    user.press("Tab", "Delete")
    assert user.chips == ["db", "a.org"]
    user.press("Ctrl+Return")
    note = shop.attic.note("decision-a-queue-because-of-bursts-ops")
    assert (note.kind, note.tags, note.source_url) == ("note", ("db",), "https://a.org/x")


def test_a_project_is_completed_or_chosen_from_the_menu(start, shop, folder):
    user = start(folder, shop)
    user.summon("Slow start @pro")
    user.press("Tab")
    assert (user.popup.edit.text(), user.chips) == ("Slow start @project ", ["project"])
    user.press("Ctrl+P", "Down", "Return")
    assert (user.chips, user.popup.footer.place.text()) == ([], "repo")
    user.press("Ctrl+A", "Backspace")
    user.type("Slow start @project")
    user.press("Ctrl+Return")
    assert folder.attic.note("slow-start").tags == ()


def test_pasted_code_is_fenced_and_cited(user, shop):
    user.summon("Ten is too few")
    user.paste(POOL)
    user.until(lambda: user.chips)
    assert user.chips[0].startswith("db.py:")
    user.press("Ctrl+Return")
    note = shop.attic.note("ten-is-too-few")
    assert (note.body, note.files) == (f"```\n{POOL}```", ("db.py",))


def test_a_similar_note_is_offered_to_add_to(user, shop):
    user.summon("The pool holds ten connections at most")
    user.until(user.popup.similar.isVisible)
    hit = user.popup.similar.rows[0].hit
    assert hit.label == shop.attic.recall(hit.slug).verdict.label
    user.press("Ctrl+1")
    assert user.popup.footer.save.text() == "Add to note"
    user.press("Ctrl+Return")
    assert shop.attic.note("the-pool-holds-ten-connections").body.endswith("connections at most")
    assert len(shop.attic.notes().notes) == 2


def test_a_capture_with_a_warning_still_offers_undo(user, shop):
    slug = "the-pool-holds-ten-connections"
    for address in ("https://a.org/first", "https://a.org/second"):
        before = shop.attic.note(slug).body
        user.summon(f"The pool holds ten connections at most {address}")
        user.until(user.popup.similar.isVisible)
        user.press("Ctrl+1", "Ctrl+Return")
    assert user.toast.startswith("Added to")
    assert "keeps the source" in user.toast
    assert shop.attic.note(slug).body != before
    user.click("Undo", user.window.toast)
    assert shop.attic.note(slug).body == before


def test_escape_keeps_the_text_even_across_a_restart(start, user, shop):
    user.summon("Half a thought")
    user.press("Esc")
    assert not user.popup.isVisible()
    user.summon(", and more")
    user.quit()
    user = start(shop)
    user.summon()
    assert user.popup.edit.text() == "Half a thought, and more"
    user.press("Ctrl+Return")
    assert kept_text(user.services.settings) == ""


def test_a_refusal_keeps_the_popup_and_offers_to_redact(user, shop):
    user.summon(f"Deploy with {token()}")
    user.press("Ctrl+Return")
    assert "GitHub token" in user.popup.problem.words.text()
    assert token() in user.popup.edit.text()
    assert token() not in kept_text(user.services.settings)
    user.click("Redact", user.popup.problem)
    user.press("Ctrl+Return")
    assert shop.attic.note("deploy-with-redacted").title == "Deploy with REDACTED"


def test_a_failed_save_keeps_the_popup_and_the_text(start, folder):
    user = start(folder)
    foreign = folder.write(".attic/retired.c", "")
    user.summon("Precious")
    user.press("Ctrl+Return")
    assert user.popup.isVisible()
    assert "not an Attic store" in user.popup.problem.words.text()
    assert kept_text(user.services.settings) == "Precious"
    foreign.unlink()
    user.click("Try again", user.popup)
    assert folder.attic.note("precious").title == "Precious"


def test_with_no_project_the_personal_attic_takes_it_and_is_shown(start):
    user = start()
    user.summon("Buy a keyboard")
    user.press("Ctrl+Return")
    assert Project(personal_folder(user.services.settings)).attic.note("buy-a-keyboard")
    user.until(lambda: user.titles == ["Buy a keyboard"])


def test_looking_away_closes_an_empty_popup(user):
    user.summon()
    user.activate()
    user.until(lambda: not user.popup.isVisible())
