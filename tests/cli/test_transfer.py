import json

import pytest

from tests.fake_tokens import token


def test_a_dry_run_says_what_the_import_then_does(repo):
    files = {
        "db.py": "x = 10\n",
        "notes/a.md": "It is 10, in `db.py`.",
        "notes/b.md": f"Use {token()}",
    }
    repo.commit(files=files)
    repo.commit(files={"db.py": "x = 2\n"})
    assert repo.run("import").stdout == "attic import notes  # Markdown notes, 2 files\n"
    dry = repo.json("import", "notes", "--dry-run")
    shown = repo.run("import", "../notes", "--dry-run", cwd="notes").stdout
    assert not (repo.path / ".attic").exists()
    real = repo.json("import", "notes")
    assert real == {**dry, "dryRun": False, "event": real["event"]}
    counts = {"added": 1, "updated": 0, "restored": 0, "unchanged": 0, "skipped": 1, "stale": 1}
    assert (real["counts"], real["notes"][0]["cited"]) == (counts, ["db.py"])
    for words in ("Code changed", "db.py changed", "Skipped b.md: Line 1 looks like a credential"):
        assert words in shown
    assert repo.run("undo").returncode == 0
    assert repo.attic.note("a").archived


def test_nothing_to_import_makes_no_attic(folder):
    assert "nothing to import" in folder.run("import", ".").stdout
    assert "does not exist" in folder.json("import", "nope", status=1)["error"]
    assert not (folder.path / ".attic").exists()


@pytest.fixture
def noted(folder):
    folder.attic.stash(
        "# Why\n\nSee [[retry]], [[gone]].\u2028\n```\n# open", title="Pool", tags="db"
    )
    folder.attic.stash("Three times; `attic:pool`.", title="Retry", kind="decision")
    folder.attic.stash("Old.", title="Gone")
    folder.attic.archive("gone")
    return folder


def test_export_writes_a_json_line_for_each_note_of_the_query(noted):
    def exported(*query):
        return [json.loads(line) for line in noted.run("export", *query).stdout.splitlines()]

    (pool,) = exported("tag:db")
    assert (pool["body"], pool["tags"]) == (noted.attic.note("pool").body, ["db"])
    assert (pool["format"], pool["freshness"]["cause"]) == (1, "uncited")
    assert {note["slug"] for note in exported()} == {"pool", "retry"}
    assert [note["slug"] for note in exported("is:archived")] == ["gone"]
    assert noted.json("export", "--all")["total"] == 3


def test_export_as_markdown_links_within_the_file_and_closes_fences(noted):
    noted.json("export", "-o", "out.md")
    text = noted.read("out.md")
    for part in (
        "## Pool\n",
        "### Why",
        "[Retry](#retry), [[gone]]",
        "# open\n```\n",
        '<a id="retry">',
    ):
        assert part in text
    assert "[`attic:pool`](#pool)" in text


def test_export_as_markdown_keeps_text_as_text(noted):
    noted.attic.stash("<!-- open \x1b[31m`<b>`", title="List<T> *x*", tags=["a"], slug="odd")
    noted.json("export", "-o", "out.md")
    text = noted.read("out.md")
    assert "## List&lt;T> \\*x\\*\n" in text
    assert "\n&lt;!-- open `<b>`\n" in text


def test_terminal_codes_in_a_body_are_not_kept(noted):
    link = "\x1b]8;;https://a.test\x1b\\here\x1b]8;;\x07"
    noted.write("log.txt", f"\x1b[2K\x1b[38;5;9mFAIL\x1b(B\x1b[m {link} N\bNO\bO")
    noted.json("stash", "--title", "Log", "--body-file", "log.txt")
    assert noted.attic.note("log").body == "FAIL here NO"


def test_export_overwrites_nothing_unasked_and_warns_of_a_credential(noted):
    noted.write("out.jsonl", "mine")
    assert "--force" in noted.json("export", "-o", "out.jsonl", status=1)["error"]
    refused = noted.json("export", "-o", ".attic/items/pool.md", "--force", status=1)
    assert ("inside an attic" in refused["error"], noted.read("out.jsonl")) == (True, "mine")
    noted.attic.stash(token(), slug="leak", force=True)
    assert "attic redact leak" in noted.json("export", "-o", "out.jsonl", "--force")["warnings"][0]


def test_a_tilde_that_names_no_user_is_part_of_the_name(noted):
    noted.json("export", "-o", "~no-such-user.md")
    assert "## Pool\n" in noted.read("~no-such-user.md")
    assert noted.json("import", "~no-such-user.md", "--dry-run")["notes"]
