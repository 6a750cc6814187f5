from attic.actions.drafts import apply
from attic_app.desktop.pages.agents.activity_view import ActivityView
from attic_app.desktop.pages.agents.writes_view import facts
from tests.support import propose


def test_the_log_says_who_did_what_and_undoes_by_key(services, show, settle, qtbot, shop):
    draft = propose(
        shop.store, lambda attic: attic.edit("pool-size", body="Twenty."), author="codex"
    )
    apply(shop.store, draft.id)
    shop.attic.stash("Daily.", title="Logs rotate")
    view = show(ActivityView(services, lambda: None))
    view.set_attics([shop.attic])
    view.setFocus()
    settle()

    def press(key):
        qtbot.keyClicks(view.list, key)
        settle()

    assert [(write.title, facts(write)) for write in view.list.writes] == [
        ("Logs rotate", "New note · test"),
        ("The pool is fixed at ten", "Edit · codex · approved"),
        ("The pool is fixed at ten", "New note · test"),
    ]
    press("j")
    assert "Twenty." in [row.text for row in view.pane.diff.code.rows if row.kind == "+"]
    press("u")
    assert shop.attic.note("pool-size").body.startswith("Jobs wait")
    assert view.list.writes[0].what == "Undo"
    assert facts(view.list.current) == "Edit · codex · approved · undone"
    assert not view.buttons["U"].isEnabled()


def test_an_undo_that_was_refused_can_be_tried_again(services, show, settle, qtbot, shop):
    path = shop.store.root / shop.attic.edit("pool-size", body="Twenty.").note.key
    view = show(ActivityView(services, lambda: None))
    view.set_attics([shop.attic])
    view.setFocus()
    settle()
    written = path.read_bytes()
    for content, body in (
        (written.replace(b"Twenty", b"Thirty"), "Thirty"),
        (written, "Jobs wait"),
    ):
        path.write_bytes(content)
        qtbot.keyClicks(view.list, "u")
        settle()
        assert shop.attic.note("pool-size").body.startswith(body)


def test_with_no_writes_it_offers_to_connect_an_agent(services, show, settle, repo):
    asked = []
    view = show(ActivityView(services, lambda: asked.append(True)))
    view.set_attics([repo.attic])
    settle()
    assert view.currentWidget() is view.empty
    view.empty.button.click()
    assert asked


def test_a_diff_leaves_out_the_hashes_behind_the_hook(repo, services, show, settle):
    repo.attic.stash("Ten.", title="Pool")
    view = show(ActivityView(services, lambda: None))
    view.set_attics([repo.attic])
    settle()
    text = "\n".join(row.text for row in view.pane.diff.code.rows)
    assert ("title: Pool" in text, "hook_from" in text) == (True, False)
