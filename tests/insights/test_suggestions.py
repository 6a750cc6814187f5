import os
import pickle
import time
from collections import Counter
from dataclasses import replace

import pytest

from attic.actions.health.validate import validate
from attic.actions.undo import undo
from attic.agents.hooks import answer
from attic.errors import StaleEdit
from attic.insights.facts import Facts
from attic.insights.fixing import apply_fix, pieces
from attic.insights.report import Risk, Saving
from attic.insights.rules import duplicate_pairs
from attic.insights.stats import analyse, gather, stats
from attic.store.note import Note
from tests.insights.untended import DAY, JOBS, LONG, QUEUE, note, untended, used
from tests.support import Project

KINDS = {
    "stale-recalled": ("flag", "pool-size"),
    "pins-over-budget": ("unpin", "house-rule"),
    "near-duplicate": ("merge", "the-retry-queue"),
    "never-used": ("archive", "fax-gateway"),
    "oversized": ("split", "slow-startup"),
    "whole-file-citation": ("narrow", "third-step"),
    "ageing-inbox": ("file", "ask-about-quotas"),
}


def suggestions(project):
    return {each.kind: each for each in stats(project.store, False).report.suggestions}


def live_files(project):
    return {path.name: path.read_bytes() for path in (project.path / ".attic/items").iterdir()}


def plain(body, title="Note", key="items/note.md"):
    return Note(key, {"title": title}, body, "v")


def test_each_kind_is_found_fixed_only_on_request_and_undone(repo):
    before = live_files(untended(repo))
    found = suggestions(repo)
    assert found.keys() == KINDS.keys()
    assert live_files(repo) == before
    for kind, (action, slug) in KINDS.items():
        fix = found[kind].fix
        assert fix.action == action
        assert all(each.slug.startswith(slug) for each in fix.notes)
        apply_fix(repo.store, fix)
        assert suggestions(repo).keys() <= KINDS.keys() - {kind}
        assert not validate(repo.store)
        undo(repo.store)
        assert live_files(repo) == before


def test_the_report_is_ranked_and_depends_on_the_facts_alone(repo, tmp_path):
    facts = gather(untended(repo).store)
    report = analyse(facts)
    repo.path.rename(tmp_path / "gone")
    assert analyse(pickle.loads(pickle.dumps(facts))) == report
    scores = [each.score for each in report.suggestions]
    assert scores == sorted(scores, reverse=True)
    first = report.suggestions[0]
    assert (report.format, first.kind) == (1, "stale-recalled")
    assert first.freshness == facts.verdicts[first.fix.notes[0].key].label != "Current"
    other = replace(
        first, severity=0.5, confidence=0.8, saving=Saving("", 999), risk=Risk("medium", "")
    )
    assert other.score == pytest.approx(0.5 * 0.8 + 0.05 * 3 - 0.1)


def test_a_fix_is_refused_once_its_note_has_changed(folder):
    note(folder, "Slow startup", LONG)
    suggestion = suggestions(folder)["oversized"]
    folder.attic.stash("It was the resolver.", slug="slow-startup")
    before = live_files(folder)
    with pytest.raises(StaleEdit, match="slow-startup has changed"):
        apply_fix(folder.store, suggestion.fix)
    assert live_files(folder) == before
    assert suggestions(folder)["oversized"].id != suggestion.id


def test_an_old_store_that_was_just_cloned_has_no_unused_notes(repo, tmp_path):
    note(repo, "Fax gateway", "It wants a modem.", age=900)
    repo.commit()
    repo.git("clone", "--quiet", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    os.utime(clone.path / ".attic/items/fax-gateway.md", (0, 0))
    used(clone, "other", times=50)
    report = stats(clone.store, False).report
    assert report.suggestions == ()
    assert "50 uses over 0 days" in report.caveats[0]


def test_a_note_is_unused_only_if_it_sat_here_while_others_were_used(folder):
    for title in ("Idle", "Pulled", "Linked", "Recalled", "Pinned", "Mentioned"):
        note(folder, title, f"About {title}.", age=300)
    note(folder, "Chosen", "A record.", age=300, kind="decision")
    note(folder, "Young", "See [[linked]].", age=80)
    folder.attic.pin("pinned")
    os.utime(folder.path / ".attic/items/pinned.md", (0, 0))
    os.utime(folder.path / ".attic/items/pulled.md")
    used(folder, "recalled", times=30, age=200)
    assert not suggestions(folder), "nothing has been used since, so the time says nothing"
    used(folder, "other")
    facts = replace(gather(folder.store), mentioned=frozenset({"mentioned"}))
    (suggestion,) = analyse(facts).suggestions
    assert [each.slug for each in suggestion.fix.notes] == ["idle"]


def test_a_stale_note_counts_only_while_it_is_recalled(repo):
    repo.commit("Code", {"a.py": "x = 1\n"})
    for title in ("Forgotten", "Wanted"):
        note(repo, title, f"{title}.", files=("a.py",))
    note(repo, "Stopgap", "For now.", type="workaround")
    (repo.path / "a.py").unlink()
    used(repo, "forgotten", age=45)
    used(repo, "wanted")
    used(repo, "stopgap")
    (suggestion,) = stats(repo.store, False).report.suggestions
    assert (suggestion.fix.action, suggestion.fix.notes[0].slug) == ("archive", "wanted")


def test_the_pins_that_are_left_are_the_used_ones_and_lead_the_briefing(repo):
    untended(repo)
    favourite = suggestions(repo)["pins-over-budget"].fix.notes[0].slug
    used(repo, favourite)
    apply_fix(repo.store, suggestions(repo)["pins-over-budget"].fix)
    pins = [each.slug for each in repo.attic.notes().notes if each.pinned]
    lines = [x for x in answer("session-start", {"cwd": str(repo.path)}).split("\n") if x[0] == "-"]
    assert favourite in pins
    assert {line.split()[1] for line in lines[: len(pins)]} == set(pins)


def test_archiving_saves_no_tokens_once_the_briefing_is_full():
    notes = [plain("Text.", f"Note {n}", f"items/n{n}.md") for n in range(300)]
    few, many = (Facts(now=time.time(), notes=each) for each in (notes[:5], notes))
    assert few.saving_from_archiving(notes[:1], "").tokens == 6
    assert many.saving_from_archiving(notes[:1], "").tokens == 0


def test_a_copy_is_archived_unless_it_cites_something_more(repo):
    note(repo, "Retry queue", f"{QUEUE} And more.")
    note(repo, "Queue again", QUEUE)
    assert suggestions(repo)["near-duplicate"].fix.action == "archive"
    repo.attic.edit("queue-again", files=["README.md"])
    apply_fix(repo.store, suggestions(repo)["near-duplicate"].fix)
    assert repo.attic.note("retry-queue").files == ("README.md",)


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        (QUEUE, QUEUE.replace("Workers drain", "A worker drains").upper(), True),
        (
            "连接池固定为十个连接任务会排队等待空闲连接",
            "连接池固定为十个连接任务会排队等待连接",
            True,
        ),
        (QUEUE, "The retry queue lives in Redis and is emptied on every deploy.", False),
        ("Yes.", "Yes.", False),
    ],
)
def test_twins(one, other, alike):
    assert bool(list(duplicate_pairs([plain(one), plain(other)]))) == alike


def test_a_copy_is_found_though_its_rarest_words_are_another_notes():
    common, rare = (
        " ".join(f"{start + n}" for n in range(size)) for start, size in ((100, 60), (900, 14))
    )
    filler = " ".join(map(str, range(2000, 2200)))
    notes = [plain(body) for body in (common, f"{rare} {filler}", f"{common} {rare}", common)]
    assert [(note, kept) for note, kept, _ in duplicate_pairs(notes)] == [
        (n, notes[0]) for n in notes[2:]
    ]


def test_many_copies_all_point_to_the_one_that_stays():
    notes = [plain(QUEUE, key=f"items/n{n}.md") for n in range(60)]
    assert [kept for _, kept, _ in duplicate_pairs(notes)] == [notes[0]] * 59


def test_a_split_loses_no_text_and_keeps_the_last_correction_in_view(repo):
    repo.commit("Code", {"jobs.py": JOBS})
    note(repo, "Slow startup", LONG, files=("jobs.py::step_1",), kind="decision")
    whole = repo.attic.stash("It was the resolver.", slug="slow-startup").note
    suggestion = suggestions(repo)["oversized"]
    details, short = (change.note for change in apply_fix(repo.store, suggestion.fix))
    assert short.body.startswith("Startup is slow")
    assert short.body.endswith("It was the resolver.")
    assert f"[[{details.slug}]]" in short.body
    assert Counter(whole.body.split()) <= Counter(f"{short.body} {details.body}".split())
    assert (details.kind, details.text("anchors")) == ("note", whole.text("anchors"))
    assert suggestion.saving.tokens == round((len(whole.body) - len(short.body)) / 4)


@pytest.mark.parametrize("lead", ["", "The log:\n\n", "The log:\n\n## Heading\n\n"])
def test_a_split_never_cuts_a_block_of_code(lead):
    code = "```\n" + "a line\n\n" * 2000 + "## Update 2026-01-01\n```"
    parts = pieces(plain(lead + code))
    assert (parts.opening, parts.latest) == ("The log:" if lead else "Note", "")
    assert parts.bulk.endswith(code)


def test_narrowing_clears_a_false_alarm_but_no_true_one(repo):
    repo.commit("Code", {"jobs.py": JOBS})
    note(repo, "Third", "`step_3` is safe.", files=("jobs.py",))
    note(repo, "Fifth", "`step_5` is slow.", files=("jobs.py",))
    repo.commit("Change", {"jobs.py": JOBS.replace("return 5", "return 50")})
    (suggestion,) = stats(repo.store, False).report.suggestions
    assert suggestion.fix.add == ("jobs.py::step_3",)
    apply_fix(repo.store, suggestion.fix)
    assert [item.note.slug for item in repo.attic.review().items] == ["fifth"]


def test_the_command_lists_fixes_and_undoes(repo):
    untended(repo)
    reply = repo.json("stats", "--limit", "2")
    assert (reply["format"], reply["totalFindings"], len(reply["findings"])) == (1, 7, 2)
    first = reply["findings"][0]
    assert f"{first['id']}  {first['title']}" in repo.run("stats").stdout
    assert repo.json("stats", "--fix", first["id"])["fixed"] == first
    assert repo.attic.note("pool-size").flagged
    assert "No suggestion has the id" in repo.json("stats", "--fix", first["id"], status=1)["error"]
    repo.json("undo")
    assert not repo.attic.note("pool-size").flagged


def test_odd_files_are_reported_and_hide_nothing(folder):
    assert "no attic" in folder.json("stats", status=1)["error"]
    note(folder, "Old", "Waiting.", age=30, tags=("inbox",))
    folder.write(".attic/items/binary.md", bytes(range(256)) * 9)
    folder.write(".attic/items/bare.md", "No header, and no date.")
    os.utime(folder.path / ".attic/items/bare.md", (time.time() + 999 * DAY,) * 2)
    reply = folder.json("stats", "--no-transcripts")
    assert [each["kind"] for each in reply["findings"]] == ["ageing-inbox"]
    assert (reply["totals"]["unreadable"], reply["transcripts"]) == (1, None)


def test_a_split_leaves_an_imported_notes_source_and_aliases_with_the_first_half(folder):
    folder.write("old/pool.md", f"---\naliases: [Queue]\n---\n# Pool\n\n{LONG}")
    folder.json("import", "old")
    fix = suggestions(folder)["oversized"].fix
    details, short = (change.note for change in apply_fix(folder.store, fix))
    assert ("imported" in short.meta, "imported" in details.meta) == (True, False)
    assert (short.aliases, details.aliases) == (["Queue"], [])
