import pytest

from attic.actions.editing.form import Form
from attic.actions.editing.templates import templates
from attic.text.dates import today


def named(project):
    return {template.name: template for template in templates(project.store).usable}


def test_ours(folder):
    found = named(folder)
    assert list(found) == ["Finding", "Decision", "Failed approach", "Workaround", "Meeting"]
    form = found["Failed approach"].applied_to(Form())
    assert form.type == "failed-approach"
    assert " ".join(form.body.split()) == "## Tried ## Result ## Why it failed ## Instead"
    assert found["Meeting"].applied_to(Form()).title == f"Meeting {today()}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_projects_own_are_added_or_replace_ours(folder, encoding):
    text = "---\r\nkind: plan\r\ntags: [ops]\r\n---\r\nCafé {{title}}\r\n"
    folder.write(".attic/templates/post_mortem.md", text.encode(encoding))
    folder.write(".attic/templates/Meeting.md", "Ours")
    found = named(folder)
    form = found["Post mortem"].applied_to(Form(title="Outage"))
    assert (form.kind, form.tags, form.body.strip()) == ("plan", ("ops",), "Café Outage")
    assert found["Meeting"].applied_to(Form(kind="plan")) == Form(kind="plan", body="Ours\n\n")


def test_typed_text_stays_and_an_untouched_template_gives_way(folder):
    found = named(folder)
    meeting, decision = found["Meeting"], found["Decision"]
    assert decision.applied_to(Form(body="Typed")).body.startswith("Typed\n\n## Decision")
    second = decision.applied_to(meeting.applied_to(Form()), over=meeting)
    assert second == decision.applied_to(Form())


def test_a_link_or_binary_file_is_reported_and_not_read(folder, tmp_path):
    (secret := tmp_path / "secret.md").write_text("outside")
    folder.write(".attic/templates/binary.md", b"\0\0\0\1\0")
    (folder.path / ".attic/templates/link.md").symlink_to(secret)
    found = templates(folder.store)
    assert (len(found.usable), len(found.problems)) == (5, 2)
