"""Each kind of source, its links and its keys."""

import json
import os

import pytest

from attic.actions.health.doctor import examine
from attic.errors import InvalidInput, NotFound
from attic.importing import walking
from attic.importing.offers import decline, find_offers
from attic.text.markdown.links import links_in
from tests.fake_tokens import token
from tests.support import Project
from tests.text.markdown.helpers import to_html


def memory_of(home, project):
    name = "".join(c if c.isalnum() else "-" for c in str(project.path))
    return Project(home / ".claude/projects" / name / "memory")


def reasons(plan):
    return {each.source: each.code for each in plan.skipped}


def test_claude_memory_is_offered_for_a_project_with_an_emoji_in_its_name(home, tmp_path):
    project = Project(tmp_path / "shop\U0001f680")
    project.write("app.py", "")
    memory = memory_of(home, Project(tmp_path / "shop--"))
    memory.write("pool.md", "Ten.")
    assert [offer.path for offer in find_offers(project.store)] == [memory.path]


def test_claude_memory_with_flat_and_nested_types_and_an_index(repo, home, bring):
    memory = memory_of(home, repo)
    memory.write("MEMORY.md", "# Memory\n\n- [Mocks](no_mocks.md) — x\n- [Pool](pool.md) — ten\n")
    memory.write(
        "no_mocks.md",
        "---\nname: No mocks in tests\ndescription: They hid a bug\ntype: feedback\n---\nNone.",
    )
    memory.write(
        "pool.md",
        "---\nname: pool-size\nmetadata:\n  type: project\n  modified: 2025-03-04T10:00:00Z\n---\n"
        "See [[No mocks in tests]].",
    )
    plan = bring(repo, memory.path)
    mocks, pool = repo.attic.note("no-mocks"), repo.attic.note("pool")
    assert (mocks.title, mocks.hook, mocks.tags) == (
        "No mocks in tests",
        "They hid a bug",
        ("feedback",),
    )
    assert (pool.title, pool.hook, pool.tags, pool.date) == (
        "Pool size",
        "ten",
        ("project",),
        "2025-03-04",
    )
    assert pool.body == "See [[no-mocks|No mocks in tests]]."
    assert reasons(plan) == {"MEMORY.md": "index"}
    assert "private memory" in plan.warnings[-1]
    assert home.name not in repo.read(pool.file)


def test_a_memory_file_with_content_of_its_own_is_a_note(repo, home, bring):
    memory = memory_of(home, repo)
    memory.write("MEMORY.md", "# Project memory\n\n- Deploys run on Fridays\n- [Pool](pool.md)\n")
    memory.write("pool.md", "Ten.")
    bring(repo, memory.path)
    assert repo.attic.note("memory").body == "- Deploys run on Fridays\n- [Pool](attic:pool)"


def test_serena_links_follow_topics_and_leave_examples_alone(folder, bring):
    text = "Read `mem:backend/core`, mem:task_done. Not `mem:other`.\n```\n`mem:task_done`\n```"
    for name, body in {"core": text, "backend/core": "B", "task_done": "C"}.items():
        folder.write(f".serena/memories/{name}.md", body)
    assert bring(folder, ".serena").label == "Serena memories"
    assert folder.attic.note("core").body == (
        "Read `attic:backend-core`, attic:task-done. Not `mem:other`.\n```\n`mem:task_done`\n```"
    )


def test_a_memory_bank_has_plans_and_notes(folder, bring):
    folder.write("memory-bank/activeContext.md", "# Active Context\n\nWorking on it.")
    folder.write("memory-bank/systemPatterns.md", "Layers.")
    bring(folder, "memory-bank")
    notes = [(n.slug, n.title, n.kind, n.body) for n in folder.attic.notes().notes]
    assert notes == [
        ("active-context", "Active Context", "plan", "Working on it."),
        ("system-patterns", "System Patterns", "note", "Layers."),
    ]


def test_a_heading_that_repeats_the_title_in_another_spelling_is_shown_once(folder, bring):
    folder.write("notes/a.md", "---\ntitle: Caf\u00e9 size\n---\n#\xa0Cafe\u0301\xa0size\n\nA")
    bring(folder)
    assert folder.attic.note("a").body == "A"


def test_one_heading_among_several_is_not_the_title(folder, bring):
    folder.write("notes/critical_info.md", "# Design\n\nA\n\n# Testing\n\nB")
    bring(folder)
    note = folder.attic.note("critical-info")
    assert (note.title, note.body[:8]) == ("Critical info", "# Design")


def test_decision_records_keep_date_and_status_and_only_those_in_force_are_logged(folder, bring):
    record = (
        "# {}\n\nDate: 2016-02-12\n\n## Status\n\n{}\n\n## Context\n\nSlow.\n\n## Decision\n\nGo.\n"
    )
    folder.write(
        "doc/adr/0001-a.md", record.format("1. A", "Accepted\n\nSuperceded by [2](0002-b.md)")
    )
    folder.write("doc/adr/0002-b.md", record.format("2. B", "Accepted"))
    folder.write("doc/adr/0003-c.md", "# C\n\n* **Status:** proposed\n* Date: 3 March 2020\n\nText")
    folder.write("doc/adr/README.md", "How we write these.")
    bring(folder, "doc/adr")
    a, b, c, readme = folder.attic.notes().notes
    assert (a.archived, links_in(a.body)) == (True, ("0002-b",))
    assert (b.kind, b.date, b.tags, b.hook) == ("decision", "2016-02-12", ("accepted",), "Go.")
    assert (c.kind, c.date, c.tags) == ("decision", "2020-03-03", ("proposed",))
    assert (readme.slug, readme.kind) == ("adr-readme", "note")
    assert (
        folder.read(".attic/DECISIONS.md") == "# Decisions\n\n- 2016-02-12 · 2. B · because Slow.\n"
    )


@pytest.mark.parametrize(
    ("written", "imported"),
    [
        ("[[Pool Size]]", "[[sub-pool-size|Pool Size]]"),
        ("[[sub/Pool Size#Why|the pool]]", "[[sub-pool-size#Why|the pool]]"),
        ("![[the limit]]", "![[sub-pool-size|the limit]]"),
        ("| [[Pool Size\\|it]] |", "| [it](attic:sub-pool-size) |"),
        ("[a](sub/Pool%20Size.md#why)", "[a](attic:sub-pool-size#why)"),
        ("[a](<sub/Pool Size.md>)", "[a](attic:sub-pool-size)"),
        ("[a]: /notes/sub/Pool%20Size.md", "[a]: attic:sub-pool-size"),
        ("![[a b.png]]", "![a b.png](../../notes/sub/a%20b.png)"),
        ("[code](../src/db.py#L1)", "[code](../../src/db.py#L1)"),
        *(
            (same, same)
            for same in ("[[Nowhere]]", "`[[Pool Size]]`", "[a](https://a.example/b.md)")
        ),
    ],
)
def test_vault_links_follow_a_slug_that_was_taken(folder, bring, written, imported):
    folder.attic.stash("Ours.", slug="pool-size")
    folder.write("notes/.obsidian/app.json", "{}")
    folder.write("notes/sub/a b.png", b"\x89PNG\0")
    folder.write("notes/sub/Pool Size.md", "---\naliases: [The Limit]\n---\nTen #db `#no` #12")
    folder.write("notes/Start.md", written)
    bring(folder)
    assert folder.attic.note("start").body == imported
    assert folder.attic.note("sub-pool-size").tags == ("db",)
    assert folder.attic.note("pool-size").body == "Ours."


def test_a_rewritten_link_is_one_that_the_reader_follows(folder, bring):
    folder.write("notes/a.md", "[the *other*](B_note.md)")
    folder.write("notes/B_note.md", "B")
    bring(folder)
    assert 'href="attic:b-note"' in to_html(folder.attic.note("a").body)


def test_unknown_keys_survive_as_lines_that_1_6_keeps(folder, bring):
    header = (
        'title: "Fix: it"\n# a comment\nstatus: Archived\ntype: Howto\nfiles: [x.py]\n'
        "pinned: true\n"
        "source_type: own\nDue Date: 1/2/2026\nwhen:\n  - a, b\n  - c\nowners: [x, y]\n"
        "deep: {a: {b: 1}}\nrows:\n  - k: v\ntext: |\n  one\n  two\nlink: [[Z]]\nrevision: 00ABC1\n"
    )
    folder.write("notes/a.md", f"---\n{header}---\nBody")
    bring(folder)
    note = folder.attic.note("a")
    assert (
        dict(note.meta).items()
        >= {
            "title": "Fix: it",
            "source_status": "Archived",
            "source_source_type": "Howto",
            "source_type": "own",
            "source_files": "x.py",
            "source_revision": "00ABC1",
            "due_date": "1/2/2026",
            "when": "a, b; c",
            "owners": "x, y",
            "deep_a_b": "1",
            "rows_1_k": "v",
            "text": "one\ntwo",
            "link": "[[Z]]",
            "header_lines": "# a comment",
        }.items()
    )
    assert (note.archived, note.pinned, note.files) == (False, False, ())
    assert examine(folder.store) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(folder, bring, encoding):
    folder.write(
        "notes/a.MD", "---\r\ntags:\r\n  - x\r\n---\r\n# Café\r\n\r\nA\r\nB".encode(encoding)
    )
    bring(folder)
    note = folder.attic.note("a")
    assert (note.title, note.tags, note.body) == ("Café", ("x",), "A\nB")


def test_every_file_passed_over_has_its_reason_and_no_secret_is_repeated(folder, bring, tmp_path):
    secret = token()
    (tmp_path / "private.md").write_text("Outside")
    for name, content in {
        "good.md": "Fine",
        "secret.md": f"Line\nuse {secret}",
        f"{secret}.md": "Named so",
        "escaped.md": f'---\nx: "\\u{ord(secret[0]):04x}{secret[1:]}"\n---\nA',
        "binary.md": bytes(range(256)) * 4,
        "huge.md": "x" * (5 * 1024 * 1024 + 1),
        "empty.md": " \n",
        "torn.md": "<<<<<<< a\n1\n=======\n2\n>>>>>>> b\n",
        "a.png": b"\0",
        ".trash/old.md": "Old",
        "node_modules/x/README.md": "X",
    }.items():
        folder.write(f"notes/{name}", content)
    os.symlink(tmp_path / "private.md", folder.path / "notes/link.md")
    os.symlink(folder.path / "notes", folder.path / "notes/loop")
    plan = bring(folder)
    assert [note.slug for note in folder.attic.notes().notes] == ["good"]
    assert reasons(plan) == {
        **dict.fromkeys(("secret.md", "REDACTED.md", "escaped.md"), "credential"),
        **dict.fromkeys(("link.md", "loop"), "link"),
        "binary.md": "binary",
        "huge.md": "too-large",
        "empty.md": "empty",
        "torn.md": "conflict",
        "a.png": "not-markdown",
        ".trash": "hidden",
        "node_modules": "installed",
    }
    assert secret not in repr(plan)


def test_paths_that_cannot_be_imported(folder, bring, monkeypatch):
    folder.attic.init()
    with pytest.raises(NotFound, match="does not exist"):
        bring(folder)
    with pytest.raises(InvalidInput, match="part of an attic"):
        bring(folder, ".attic")
    monkeypatch.setattr(walking, "MOST_FILES", 1)
    folder.write("notes/a.md", "A")
    folder.write("notes/b.md", "B")
    with pytest.raises(InvalidInput, match="one at a time"):
        bring(folder)


def test_offers_end_with_an_import_or_a_refusal(repo, home, bring):
    memory_of(home, repo).write("a.md", "A")
    for name in (
        ".serena/memories/a.md",
        "why/0001-a.md",
        "wiki/a.md",
        "wiki/.obsidian/x",
        "notes/x",
    ):
        repo.write(name, "A")
    repo.write(".adr-dir", "why\n")
    offers = find_offers(repo.store)
    assert [o.format for o in offers] == ["serena", "decision-records", "obsidian", "claude-memory"]
    bring(repo, "wiki")
    decline(repo.store, offers[:1])
    assert find_offers(repo.store) == [offers[1], offers[3]]


def test_only_the_user_can_point_an_offer_outside_the_project(repo, home, tmp_path):
    outside = Project(tmp_path / "outside")
    outside.write("a.md", "A")
    moved = json.dumps({"autoMemoryDirectory": str(outside.path)})
    repo.write(".adr-dir", "../outside")
    repo.write(".claude/settings.json", moved)
    os.symlink(outside.path, repo.path / "memory-bank")
    assert find_offers(repo.store) == []
    Project(home).write(".claude/settings.json", moved)
    assert [offer.path for offer in find_offers(repo.store)] == [outside.path]
