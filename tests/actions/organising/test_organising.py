import pytest

from attic import InvalidInput, NotFound, StaleEdit
from attic.actions.snooze import snoozed
from attic.catalog.snapshot import Snapshot
from attic.insights.stats import gather
from tests.support import Project

POOL = "def connect():\n    return 10\n\n\ndef drain():\n    return 0\n"
GIF = b"GIF89a\1\0\1\0\0\0\0;"


@pytest.fixture
def shop(repo):
    repo.commit("Add the pool", {"db.py": POOL})
    repo.attic.stash("Ten.", slug="pool", title="Ten suffice", files=["db.py::connect"], tags="db")
    return repo


def files(project):
    paths = (p for p in (project.path / ".attic").rglob("*") if ".local" not in p.parts)
    return {str(p): sorted(p.read_bytes().split(b"\n")) for p in paths if p.is_file()}


def causes(project, *names):
    return [v.cause for v in project.attic.judge(map(project.attic.note, names))]


def is_sound(project):
    return project.attic.health.examine() == []


LINKS = """[[X]] [[X#Why|the pool]] ![[X]] attic:X `attic:X` [a](X.md#why) [b](attic:X)

| [[X\\|c]] |
|---|

[[Ten suffice]] [[pool-2]] `[[pool]]` \\[[pool]] [d](docs/pool.md)

    [[pool]]

```
[[pool]]
```"""


def test_renaming_rewrites_every_spelling_of_a_link_and_nothing_else(shop):
    attic = shop.attic
    attic.stash(LINKS.replace("X", "pool"), slug="from", hook="See attic:pool", cite=False)
    attic.stash("Old.", slug="pool-2")
    attic.organising.supersede("pool-2", "pool")
    before = files(shop)
    assert shop.json("rename", "pool", "The Limit")["others"] == ["from", "pool-2"]
    assert attic.note("from").body == LINKS.replace("X", "the-limit")
    assert attic.note("from").hook == "See attic:the-limit"
    assert attic.note("pool-2").successor == "the-limit"
    assert is_sound(shop)
    attic.undo()
    assert files(shop) == before


def test_an_old_handle_keeps_its_note_history_snooze_and_usage(shop):
    attic = shop.attic
    attic.recall("pool", counted=True)
    shop.commit("Grow", {"db.py": POOL.replace("10", "20")})
    attic.browsing.snooze(attic.review().items)
    attic.organising.rename("pool", "limit")
    attic.organising.rename("attic:pool", "size")
    assert causes(shop, "pool", "limit") == ["changed"] * 2
    assert attic.recall("attic:pool", counted=True).note.slug == "size"
    assert list(snoozed(shop.store, attic.review().items)) == ["items/size.md"]
    assert gather(shop.store).usage["size"].recalled == 2
    assert attic.stash("More.", slug="pool").note.slug == "size"
    assert attic.stash("Other.", title="Pool").note.slug == "pool-2"
    with pytest.raises(InvalidInput, match="another note"):
        attic.organising.rename("pool-2", "limit")
    first = attic.history.versions("size")[-1].note
    assert attic.history.restore_version("size", first.version).note.body == "Ten."
    assert attic.organising.rename("limit", "pool")[0].note.former_slugs == ("limit", "size")
    assert sorted(p.stem for p in shop.path.glob(".attic/renamed/*")) == ["limit", "size"]


def test_a_link_by_title_resolves_and_outlasts_a_new_title(shop):
    attic = shop.attic
    attic.stash("See [[Ten suffice]].", slug="from")
    snapshot = Snapshot({entry.key: entry for entry in attic.browsing.entries()})
    assert [e.slug for e in snapshot.backlinks(snapshot.find("ten SUFFICE"))] == ["from"]
    assert is_sound(shop)
    attic.edit("pool", title="Twenty are needed", body="See [[Ten suffice]].")
    assert {note.body for note in attic.notes().notes} == {"See [[pool]]."}
    attic.undo()
    assert attic.note("from").body == "See [[Ten suffice]]."


def test_merging_loses_nothing_and_clears_no_alarm(shop):
    attic = shop.attic
    how = {"files": ["db.py::drain"], "tags": ["ops"], "commands": ["make drain"], "why": "safety"}
    attic.stash("# Draining\n\n## How\n\nSlowly.", title="Draining", **how)
    attic.pin("draining")
    attic.stash("See [[draining#How]].", slug="from")
    attic.verify("pool")
    shop.commit("Change", {"db.py": POOL.replace("return 0", "return 1")})
    before = files(shop)
    shop.json("merge", "draining", "--into", "pool")
    pool = attic.note("pool")
    assert pool.body == "Ten.\n\n## Draining\n\n### How\n\nSlowly.\n\nBecause safety"
    assert (pool.tags, pool.commands, pool.pinned) == (("db", "ops"), ("make drain",), True)
    assert (pool.confidence, causes(shop, "pool")) == ("unverified", ["changed"])
    assert attic.note("from").body == "See [[pool#How]]."
    assert "Merged into attic:pool" in shop.run("recall", "draining").stdout
    assert is_sound(shop)
    with pytest.raises(InvalidInput, match="already merged"):
        attic.organising.merge("draining", "pool")
    attic.undo()
    assert files(shop) == before


def test_a_superseded_note_names_its_successor_wherever_it_appears(shop):
    attic = shop.attic
    for slug in ("poll", "queue"):
        attic.stash(f"We {slug}.", slug=slug, title="Jobs", kind="decision", files=["db.py"])
    shop.commit("Change", {"db.py": "other = 1\n"})
    before = files(shop)
    shop.json("supersede", "poll", "--by", "queue")
    assert "poll" not in [note.slug for note, _ in attic.review().items]
    assert [hit.slug for hit in attic.search("jobs").hits] == ["queue", "poll"]
    read = f'"tool_name": "Read", "tool_input": {{"file_path": "{shop.path.as_posix()}/db.py"}}'
    event = f'{{"session_id": "s", "cwd": "{shop.path.as_posix()}", {read}}}'
    asked = [("recall", "poll"), ("search", "poll"), ("export", "--format", "markdown")]
    for command in (*asked, ("hook", "session-start"), ("hook", "post-tool-use")):
        said = shop.run(*command, stdin=event).stdout
        assert "Superseded by attic:queue" in said.replace("[", ""), command
    for _ in range(2):
        index = attic.index()
        assert ["superseded by attic:queue" in line for line in index.recent_decisions] == [1, 0]
        assert "Superseded by attic:queue: We poll." in [entry.hook for entry in index.entries]
        assert (attic.note("poll").hook, is_sound(shop)) == ("We poll.", True)
        attic.health.rebuild()
    attic.edit("poll", body="We poll often.")
    assert "We poll often. · superseded by attic:queue" in attic.decisions()[0]
    attic.undo()
    with pytest.raises(InvalidInput, match="given way"):
        attic.organising.supersede("queue", "poll")
    shop.json("supersede", "poll", "--clear")
    assert files(shop) == before


def test_renaming_a_tag_joins_it_with_one_in_use_in_the_archive_too(shop):
    attic = shop.attic
    attic.archive(attic.stash("Old.", slug="old", tags=["db", "x", "storage"]).note.key)
    assert shop.json("tag", "rename", "#DB", "storage")["slugs"] == ["pool", "old"]
    assert attic.note("old").tags == ("storage", "x")
    with pytest.raises(NotFound, match="Did you mean storage"):
        attic.organising.rename_tag("storag", "db")


def test_an_extracted_section_takes_its_citations_and_links_along(shop):
    attic = shop.attic
    body = "`connect` opens.\n\n## Draining\n\n`drain` waits.\n\n### How\n\n```\n# no heading\n```"
    attic.stash(f"{body}\n\n## Last\n\nEnd.", slug="guide", kind="decision")
    attic.stash("[[guide#How]] [[guide#Last]]", slug="from")
    shop.commit("Change", {"db.py": POOL.replace("return 0", "return 1")})
    before = files(shop)
    assert shop.json("extract", "guide", "--section", "draining")["slug"] == "draining"
    assert attic.note("guide").body.endswith("## Draining\n\n[[draining]]\n\n## Last\n\nEnd.")
    found = attic.recall("draining")
    assert (found.note.body, found.note.kind) == (body[body.index("`drain") :], "note")
    assert (found.citations, found.verdict.cause) == (("db.py::drain",), "changed")
    assert attic.note("from").body == "[[draining#How]] [[guide#Last]]"
    assert is_sound(shop)
    attic.undo()
    assert (files(shop), attic.history.lost()) == (before, [])
    line = shop.read(".attic/items/guide.md").split("\n").index("End.") + 1
    shop.json("extract", "guide", "--lines", line, "--title", "The end")
    assert attic.note("the-end").body == "End."
    with pytest.raises(InvalidInput, match="code block"):
        attic.organising.extract("guide", "# no heading")


def test_a_move_keeps_links_true_and_is_undone_from_either_project(shop, tmp_path):
    attic, other = shop.attic, Project(tmp_path / "other").init_git()
    other.attic.stash("Theirs.", slug="pool")
    attic.stash("See [[pool]] and [[stays]].", slug="goes", kind="decision")
    attic.organising.attach("goes", [("chart.gif", GIF)])
    attic.stash("See [[pool]].", title="Stays")
    before = files(shop), files(other)
    warnings = shop.json("move", "pool", "goes", "--to", other.path)["warnings"]
    assert "db.py::connect" in warnings[0]
    assert other.attic.note("goes").body.startswith("See [[pool-2]] and Stays (in repo).")
    assert "project other" in attic.note("pool").body
    assert not attic.find_key("goes")
    assert (is_sound(shop), is_sound(other)) == (True, True)
    after = files(shop), files(other)
    (undone, *_) = other.attic.undo()
    assert (files(shop), files(other)) == before
    other.attic.undo(undone.event)
    assert (files(shop), files(other)) == after


def test_undoing_a_move_never_drops_what_was_written_there_since(shop, folder):
    shop.attic.organising.move(["pool"], folder.path)
    folder.attic.stash("More.", slug="pool")
    with pytest.raises(StaleEdit):
        shop.attic.undo()
    assert "More." in folder.attic.note("pool").body


def test_an_edit_cites_what_is_new_in_it_and_clears_no_alarm(shop):
    attic = shop.attic
    attic.edit("pool", body="Ten, unlike `drain`.", cite=False)
    assert attic.edit("pool", body="Ten, not like `drain`.").cited == ()
    shop.commit("Grow", {"db.py": POOL.replace("10", "20") + "\n\ndef flush_all():\n    pass\n"})
    assert attic.edit("pool", body="`connect` calls `flush_all`.").cited == ("db.py::flush_all",)
    assert causes(shop, "pool") == ["changed"]


def test_footnotes_references_and_links_to_headings_outlast_a_cut_and_a_merge(folder):
    attic, notes = folder.attic, "[^1]: Measured.\n[rfc]: https://a.org/1"
    body = "[b](#b-b) [[#B b]]\n\n## A\n\n### B b\n\nSlow[^1], see [c](#c).\n\n"
    body += f"## C\n\n[x][rfc]\n\n{notes}"
    attic.stash(body, slug="guide")
    new, old = attic.organising.extract("guide", body[body.index("## A") : body.index("## C")])
    assert new.note.body == "### B b\n\nSlow[^1], see [c](guide.md#c).\n\n[^1]: Measured."
    assert old.note.body.startswith("[b](a.md#b-b) [[a#B b]]\n")
    attic.stash("Fast[^1] `[^1]`.\n\n[^1]: Guessed.", slug="more")
    merged = attic.organising.merge("more", "a")[0].note
    assert merged.body.endswith("Fast[^1-2] `[^1]`.\n\n[^1-2]: Guessed.")


def test_an_outdated_line_of_an_imported_note_stays_outdated_wherever_it_goes(repo):
    attic, line = repo.attic, "Call `drain_the_pool()` first."
    repo.commit("Add", {"db.py": "def drain_the_pool():\n    pass\n"})
    repo.commit("Tell", {"docs/guide.md": f"# Guide\n\nHello.\n\n## Stopping\n\n{line}\n"})
    repo.commit("Remove", {"db.py": "x = 1\n"})
    repo.run("import", "docs")
    attic.stash("Unrelated.", slug="other")
    attic.organising.rename("guide", "manual")
    assert causes(repo, "manual") == ["outdated"]
    attic.organising.extract("manual", line, title="Stop")
    attic.organising.merge("stop", "other")
    assert ["outdated" in causes(repo, slug) for slug in ("manual", "other")] == [False, True]
