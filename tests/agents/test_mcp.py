import asyncio
import os
import re

import mcp
import pytest

from attic.actions.drafts import apply, pending
from attic.actions.history import log
from attic.user import usage
from attic_app.mcp.project import Project
from attic_app.mcp.server import build_server
from tests import fake_tokens
from tests.support import ATTIC

READING = {"search", "recall", "about", "review", "check"}


def process(cwd, *arguments, **env):
    return mcp.StdioServerParameters(
        command=ATTIC, args=["mcp", *arguments], cwd=cwd, env={**os.environ, **env}
    )


async def text_of(client, tool, refused=False, /, **arguments):
    result = await client.call_tool(tool, arguments)
    (content,) = result.content
    assert result.is_error is refused, content.text
    assert len(content.text.encode()) <= 24_000
    return content.text


@pytest.fixture
def call(shop):
    """Through the official client, to a server in this process."""
    server = build_server(Project(shop.path, exact=True, author="claude"), read_only=False)

    async def once(*tool, **arguments):
        async with mcp.Client(server) as client:
            return await text_of(client, *tool, **arguments)

    return lambda *tool, **arguments: asyncio.run(once(*tool, **arguments))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_whole_conversation_with_the_real_process(shop, change_code, mode):
    async def converse():
        hello = mcp.types.Implementation(name="some-agent", version="1")
        async with mcp.Client(process(shop.path / "src"), mode=mode, client_info=hello) as client:
            assert client.protocol_version == {"auto": "2026-07-28", "legacy": "2025-11-25"}[mode]
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert tools.keys() == READING | {"stash", "edit", "verify", "archive"}
            for name, tool in tools.items():
                assert tool.annotations.read_only_hint is (name in READING)
                assert 100 < len(tool.description) < 2000
                assert not {"force", "confidence"} & tool.input_schema["properties"].keys()

            files = ["src/db.py::retry"]
            said = await text_of(client, "stash", title="Three tries", body="No more.", files=files)
            assert said == "Stashed attic:three-tries"
            assert "attic:three-tries" in await text_of(client, "search", query="tries")
            change_code()
            assert "pool-size (finding; Code changed)" in await text_of(client, "review")
            assert "three-tries" not in await text_of(client, "about", path="src/db.py:10")
            recalled = await text_of(client, "recall", slug="attic:pool-size")
            assert "\n+    return Pool().open() * 2" in recalled
            seen = re.search(r"fingerprint=(\w+)", recalled)[1]
            said = await text_of(
                client, "verify", slug="pool-size", reason="Ten.", fingerprint=seen
            )
            assert "not yet applied" in said
            assert "Did you mean" in await text_of(client, "archive", True, slug="pool-siez")

    asyncio.run(converse())
    assert [(entry.via, entry.author) for entry in log(shop.store, 1)] == [("mcp", "some-agent")]
    assert usage.counts(shop.store)["pool-size"][:2] == (1, 1)
    (draft,) = pending(shop.store)
    assert (draft.author, draft.reason) == ("some-agent", "Ten.")
    assert shop.attic.review().items[0].note.slug == "pool-size"
    apply(shop.store, draft.id)
    assert not shop.attic.review().items


def test_read_only_offers_no_writes(shop, home):
    async def converse():
        server = process(home, "--read-only", CLAUDE_PROJECT_DIR=str(shop.path))
        async with mcp.Client(server) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == READING
            await text_of(client, "stash", True, title="No", body="No")
            assert "fixed at ten" in await text_of(client, "recall", slug="pool-size")

    asyncio.run(converse())


@pytest.mark.parametrize("arguments", [["--force"], ["--cwd", "nowhere"]])
def test_a_wrong_command_line_fails_before_serving(shop, arguments):
    done = shop.run("mcp", *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("attic: ")


def test_refusals_are_tool_errors_that_say_why(shop, call, change_code):
    secret = fake_tokens.token()
    refusal = call("stash", True, title="Deploy", body=f"Use {secret}")
    assert "GitHub token" in refusal
    assert secret not in refusal
    assert "has no 'force'" in call("stash", True, title="Deploy", body=secret, force=True)
    assert "title or a slug" in call("stash", True, body="Nameless")
    assert "outside" in call("stash", True, title="Out", body="x", files=["../../elsewhere"])
    assert "changed after" in call("edit", True, slug="pool-size", body="x", version="0" * 16)
    seen = re.search(r"fingerprint=(\w+)", call("recall", slug="pool-size"))[1]
    change_code()
    assert "changed after" in call("verify", True, slug="pool-size", fingerprint=seen)
    assert len(shop.attic.notes().notes) == 1
    assert not pending(shop.store)


def test_an_append_that_names_a_stale_citation_again_waits(shop, call, change_code):
    change_code()
    said = call("stash", slug="pool-size", body="Fine.", files=["src/db.py::connect"])
    assert "alarm" in said
    assert call("stash", slug="pool-size", body="Fine.") == "Added to attic:pool-size"
    assert "Code changed" in call("recall", slug="pool-size", diff=False)


def test_edit_and_archive_become_drafts(shop, call):
    call("edit", slug="pool-size", body="Twenty.", reason="It grew")
    call("archive", slug="pool-size")
    assert [(d.action, d.author) for d in pending(shop.store)] == [
        ("edit", "claude"),
        ("archive", "claude"),
    ]
    assert "Nothing changed" in call("edit", slug="pool-size", title="The pool is fixed at ten")


def test_a_new_note_is_told_of_its_likely_duplicate(call):
    body = "Jobs wait in a queue for a connection when ten connections are taken."
    assert "- attic:pool-size" in call("stash", title="Pool fixed at ten", body=body)
    assert "duplicates" not in call("stash", title="Logs rotate", body="Daily, at midnight.")


def test_a_long_note_is_read_in_bounded_parts(shop, call):
    body = " ".join(f"缓存{number}" for number in range(3000))
    shop.attic.stash(body, slug="long")
    parts, offset = [], "0"
    while offset:
        reply = call("recall", slug="long", offset=int(offset))
        parts.append(reply.partition("\n\n")[2].partition("\n</attic-data>")[0])
        offset = "".join(re.findall(r"offset=(\d+)", reply))
    assert len(parts) > 2
    assert "".join(parts) == body


def test_a_long_diff_keeps_the_change_that_the_note_names(shop, call):
    code = "".join(f"LIMIT_{n // 10} = 1\n" if n % 10 == 0 else f"# {n}\n" for n in range(1000))
    shop.commit("Limits", {"limits.py": code})
    shop.attic.stash("`LIMIT_98` is one.", slug="limit", files=["limits.py"])
    shop.write("limits.py", code.replace("= 1", "= 2"))
    reply = call("recall", slug="limit")
    assert "+LIMIT_98 = 2" in reply
    assert "`attic diff` shows the rest" in reply


def test_a_secret_in_cited_code_stays_out_of_the_diff(call, change_code):
    secret = fake_tokens.token()
    change_code(new=f'return Pool("{secret}").open()')
    reply = call("recall", slug="pool-size")
    assert 'Pool("REDACTED")' in reply


def test_no_attic_is_made_in_the_home_folder(home):
    async def converse():
        server = build_server(Project(home, exact=False, author=""), read_only=False)
        async with mcp.Client(server) as client:
            assert "no project" in await text_of(client, "stash", True, title="Lost", body="x")
            assert "no attic" in await text_of(client, "search", True, query="x")

    asyncio.run(converse())
    assert not (home / ".attic").exists()


def test_findings_come_with_an_outdated_note_and_from_check(shop, call):
    shop.commit(files={"limits.py": "MAX_RETRIES = 12\n", "CLAUDE.md": "`MAX_RETRIES` is 12.\n"})
    shop.attic.stash("`MAX_RETRIES` is 12.", slug="retries", files=["README.md"])
    assert call("check") == "No outdated line in 4 files."
    shop.write("limits.py", "MAX_RETRIES = 5\n")
    said = "`MAX_RETRIES` is now 5, not 12, in limits.py."
    assert f"- CLAUDE.md:1: 12: {said} Perhaps: 5\n  -MAX_RETRIES = 12\n" in call("check")
    assert "CLAUDE.md" not in call("check", paths=[".attic"])
    assert "+MAX_RETRIES = 5" in call("recall", slug="retries")
    assert "+ MAX_RETRIES = 5" in shop.run("recall", "retries").stdout
    for reply in (call("review"), call("search", query="retries"), call("about", path="README.md")):
        assert re.search(rf"\n  line \d+: {said}", reply)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.filterwarnings("ignore:.*roots")
def test_the_server_follows_its_client_into_another_worktree(shop, tmp_path, mode):
    shop.commit("Notes")
    shop.git("worktree", "add", "--quiet", "-b", "other", other := tmp_path / "other tree")
    (other / "src/db.py").write_text("SIZE = 20\n")
    folder = [other]

    async def roots(_):
        return mcp.types.ListRootsResult(roots=[mcp.types.Root(uri=folder[0].as_uri())])

    async def converse():
        server = build_server(Project(shop.path, exact=False, author="claude"), read_only=False)
        async with mcp.Client(server, mode=mode, list_roots_callback=roots) as client:
            assert "Code gone" in await text_of(client, "recall", slug="pool-size")
            await text_of(client, "stash", title="Twenty now", body="It grew.")
            assert (other / ".attic/items/twenty-now.md").exists()
            folder[0] = shop.path
            assert "Current" in await text_of(client, "recall", slug="pool-size")
            assert "attic:twenty-now" in await text_of(client, "search", query="twenty")
            assert "Only in the worktree" in await text_of(client, "recall", slug="twenty-now")

    asyncio.run(converse())
    assert shop.json("recall", "attic:twenty-now")["project"] == str(other.resolve())
