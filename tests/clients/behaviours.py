"""What each client's model must be given. A function yields each check's name and outcome."""

import re

from attic.actions.drafts import pending
from attic.actions.history import log
from attic.agents.connecting.skills import packaged_skills

STEPS = "".join(f"def step_{n}():\n    return {n}\n\n" for n in range(1, 13))
SAYS = "# Notes\n\n`MAX_RETRIES` is 12.\n"
QUESTION = "Why are session cookies signed with the oldest fallback key?"
MOST_TOKENS_WITH_NO_ATTIC = 530


def with_no_attic(client):
    project = client.project.init_git()
    project.commit("Start", {"app.py": STEPS, "web/a.js": "a\n", "retry.py": "MAX_RETRIES = 12\n"})
    bare = client.converse("Hello")[0] if client.name == "claude" else ""
    said = project.run("connect", client.name).stdout
    yield "connect says that there is no attic yet", "no attic yet" in said
    if bare:
        added = (len(client.converse("Hello")[0]) - len(bare)) // 4
        yield f"{added} tokens are added with no attic", added <= MOST_TOKENS_WITH_NO_ATTIC
    project.commit("Instructions", {client.instructions: SAYS, f"web/{client.instructions}": SAYS})
    project.commit("Give up sooner", {"retry.py": "MAX_RETRIES = 5\n"})
    if client.name == "codex":
        is_skipped = "is now 5" not in client.converse("Hello")[0]
        yield "connect says that untrusted hooks are skipped", is_skipped and "/hooks" in said
        client.trust_hooks()
        yield "connect sees that they are trusted", "/hooks" not in project.run("connect").stdout
    project.run("check")
    seen = client.converse("Hello", client.read("web/a.js", 1, 1), client.read("web/a.js", 1, 1))
    outdated = f"{client.instructions}:3: `MAX_RETRIES` is now 5, not 12"
    yield "outdated instructions are told at the start", f"- {outdated}" in seen[0]
    nested = [text.count(f"- web/{outdated}") for text in seen]
    yield "nested ones once, on working there", nested == [0, 1, 1]


def take_notes(project):
    attic = project.attic
    for number in range(1, 13):
        attic.stash("A fact.", slug=f"fact-{number}-x", files=[f"app.py::step_{number}"])
    title = "Session cookies are signed with the oldest fallback key"
    attic.stash("The key list is reversed.", slug="cookie", title=title)
    title = "Overriding contains does not mark access"
    attic.stash("## Tried\n\nOverride it.", slug="tried", title=title, type="failed-approach")
    project.commit("Notes")


def facts(text):
    return [int(number) for number in re.findall(r"- attic:fact-(\d+)-x", text)]


def reading(client):
    take_notes(client.project)
    seen = client.converse(
        QUESTION,
        client.read("app.py", 16, 17),
        client.shell("attic recall cookie"),
        *client.mcp("recall", slug="tried"),
    )
    is_offered = re.search(r"mcp__attic|attic_search", seen[0])
    yield "the MCP server is ready for the first request", bool(is_offered)
    typed = "- tried · failed approach · Overriding contains does not mark access"
    yield "the briefing gives titles and types", typed in seen[0] and "Override it" not in seen[0]
    brought = "- attic:cookie (finding) Session cookies are signed with the oldest fallback key ["
    yield (
        "a prompt brings its note and verdict, once",
        {text.count(brought) for text in seen} == {1},
    )
    yield "a reminder goes by the lines read", facts(seen[1]) == [6]
    yield (
        "a reading command needs no approval",
        "attic:cookie · " in seen[2] and "attic:cookie · " not in seen[1],
    )
    yield "a reading tool needs no approval", "Override it" in seen[-1]


def editing(client):
    seen = client.converse_to_the_end(
        "Please rename this variable and run the tests",
        client.shell("grep -n -e step_7 -e 'return 7' app.py"),
        client.read("app.py", 19, 23),
        client.edit("app.py", "    return 8", "    return 80"),
        client.edit("app.py", "    return 9", "    return 90"),
        client.shell("attic verify fact-9-x"),
        client.shell("attic stash --slug from-the-shell --body Learned."),
    )
    yield "an unrelated prompt brings nothing", "may answer this prompt" not in seen[0]
    yield "a shell search reminds of the lines printed", facts(seen[1]) == [7]
    yield "reminders remember notes, not files", facts(seen[2]) == [7, 8]
    store = client.project.store
    drafts = [(draft.action, draft.author) for draft in pending(store)]
    is_held = drafts == [("verify", client.name)] and "not yet applied" in seen[5]
    yield "the shell obeys the policy", is_held
    yield "the shell is logged under its name", log(store, 1)[0].author == client.name
    asked = seen[-1].partition("Edits made in this turn")[2].partition("This is asked once")[0]
    yield "stop asks once about its own edit", len(seen) == 8 and facts(asked) == [8]


def of_claude(client):
    explore = {"description": "Look", "prompt": "Look.", "subagent_type": "Explore"}
    seen = client.converse(
        "Hello", {"tool": "Agent", "input": explore | {"run_in_background": False}}
    )
    is_told = "`attic search WORDS`" in seen[1] and not re.search("stashed|three lines", seen[1])
    yield "a read-only subagent is told only how to read", is_told

    pages = (page.decode() for skill in packaged_skills().values() for page in skill.values())
    form = r"(?ms)^attic stash [^\n]*?(?:<<'NOTE'\n.*?^NOTE|$)"
    taught = [each for page in pages for each in re.findall(form, page) if "--help" not in each]
    client.converse(
        "Hello", *map(client.shell, taught), flags=["--allowedTools", "Bash(attic stash *)"]
    )
    yield f"one approval covers the skills' {len(taught)} forms of stash", not client.denials
    client.converse("Hello", client.shell(taught[0]), client.shell("attic check --fix"))
    yield "writing still needs approval", len(client.denials) == 2

    seen = client.converse(
        "Hello",
        {"tool": "ToolSearch", "input": {"query": "select:EnterWorktree"}},
        {"tool": "EnterWorktree", "input": {"name": "other"}},
        client.shell("sed -i 's/return 3$/return 33/' app.py"),
        *client.mcp("recall", slug="fact-3-x"),
        *client.mcp("stash", slug="written-there", body='# Odd\n{"text": 1}'),
        *client.mcp("search", query="from the shell"),
        *client.mcp("recall", slug="attic:from-the-shell"),
        flags=client.writing,
    )
    written = [str(each) for each in client.project.path.rglob("written-there.md")]
    follows = "+    return 33" in seen[5] and len(written) == 1 and "worktrees/other" in written[0]
    yield "MCP follows into another worktree", follows
    is_found = "attic:from-the-shell" in seen[9] and "Only in the worktree of main" in seen[11]
    yield "a handle from search can be recalled", is_found


def transcripts(client):
    estimated = client.project.json("stats")["transcripts"]["estimated"]["balance"]
    yield "stats reads its calls", estimated["recalls"] >= 3 and not estimated["notUnderstood"]


def rechecks(client):
    project = client.project
    project.json("recheck", "--use", client.name)
    client.model.play([{"status": 400}])
    said = project.run("recheck", "fact-8-x")
    yield "a failed re-check shows the real error", "scripted failure" in said.stdout + said.stderr
    requests = str(client.model.requests)
    yield "a re-check is offered no MCP tool", "step_8" in requests and "mcp__attic" not in requests


def in_the_project(client):
    project, briefing = client.project, "pinned first, then newest"
    project.json("connect", client.name, "--project")
    yield "connected twice, it is briefed once", client.converse("Hello")[0].count(briefing) == 1
    project.json("connect", client.name, "--remove")
    yield "a project's files are enough", client.converse("Hello")[0].count(briefing) == 1


COMMON = (with_no_attic, reading, editing)
BEHAVIOURS = {
    "claude": (*COMMON, of_claude, transcripts, rechecks, in_the_project),
    "codex": (*COMMON, transcripts, rechecks),
    "gemini": (*COMMON, in_the_project),
    "opencode": (*COMMON, in_the_project),
}
