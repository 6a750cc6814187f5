"""Collections of decision records."""

import pytest

from attic.actions.undo import undo


def record(folder, name, status, more=""):
    text = f"# {name}\n\nStatus: {status}\n{more}\n## Decision\n\nGo, because {name} is best.\n"
    folder.write(f"adr/{name}.md", text)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("superseded by ADR 2", "accepted"),
        ("ersetzt durch [Queue](https://example.com/r/blob/main/adr/0002-queue.md)", "akzeptiert"),
        ("Superseded by [[0002-queue]]", "accepted"),
        ("accepted", "accepted, supersedes ADR-0001"),
    ],
)
def test_a_record_that_is_replaced_later_links_to_its_successor(folder, bring, old, new):
    record(folder, "0001-poll", "accepted")
    bring(folder, "adr")
    record(folder, "0001-poll", old)
    record(folder, "0002-queue", new)
    bring(folder, "adr")
    note = folder.attic.note("0001-poll")
    assert (note.successor, note.archived, note.tags) == ("0002-queue", True, ("superseded",))
    assert [line.rpartition(" · ")[2] for line in folder.attic.decisions()] == [
        "superseded by attic:0002-queue",
        "because 0002-queue is best.",
    ]
    assert not bring(folder, "adr").writes


def test_a_proposal_replaces_nothing_and_a_person_can_overrule_an_import(folder, bring):
    record(folder, "0001-poll", "accepted")
    record(folder, "0002-queue", "proposed, supersedes ADR 1")
    bring(folder, "adr")
    assert not folder.attic.note("0001-poll").archived
    record(folder, "0002-queue", "accepted, supersedes ADR 1")
    bring(folder, "adr")
    folder.attic.organising.supersede("0001-poll", None)
    bring(folder, "adr")
    note = folder.attic.note("0001-poll")
    assert (note.successor, note.archived) == ("", False)


def test_the_log_says_when_a_record_is_deprecated_until_that_is_undone(folder, bring):
    record(folder, "0001-poll", "accepted")
    bring(folder, "adr")
    (logged,) = folder.attic.decisions()
    record(folder, "0001-poll", "deprecated")
    bring(folder, "adr")
    assert folder.attic.decisions() == [f"{logged} · no longer in force"]
    undo(folder.store)
    assert folder.attic.decisions() == [logged]


def test_a_date_of_two_readings_follows_its_collection_or_is_reported(folder, bring):
    record(folder, "0001-a", "accepted", "Date: 04/07/2017\n")
    assert any("04/07/2017 in 0001-a.md" in each for each in bring(folder, "adr").warnings)
    record(folder, "0002-b", "accepted", "Date: 05/07/2017\n")
    record(folder, "0003-c", "accepted", "Date: 27/07/2017\n")
    folder.write(
        "adr/es/0004-d.md", "# D\n\n- Estado: aceptado\n- Fecha: 12/02/26\n\n## Decisión\n\nSí."
    )
    bring(folder, "adr")
    b, d = map(folder.attic.note, ("0002-b", "0004-d"))
    assert (b.date, d.date, d.hook, d.tags) == ("2017-07-05", "2026-02-12", "Sí.", ("accepted",))


def test_a_blank_record_is_left_out_and_a_record_about_templates_is_not(folder, bring):
    for name in ("0000-template", "PLANTILLA", "0007-template-engine", "email-template"):
        record(folder, name, "accepted")
    plan = bring(folder, "adr")
    assert [each.source for each in plan.skipped] == ["0000-template.md", "PLANTILLA.md"]
