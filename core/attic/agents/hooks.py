"""What each hook tells the agent. With no attic, that is only which instructions are outdated."""

from __future__ import annotations

import os

from attic.agents import levels
from attic.agents.conversation import ConversationState, hooks_folder, sweep
from attic.agents.location import ProjectFolders, locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from attic.catalog.reader import CatalogReader

SESSION_START, USER_PROMPT = "session-start", "user-prompt"
SUBAGENT_START, POST_TOOL_USE = "subagent-start", "post-tool-use"
EVENTS = {
    SESSION_START: "SessionStart",
    USER_PROMPT: "UserPromptSubmit",
    SUBAGENT_START: "SubagentStart",
    POST_TOOL_USE: "PostToolUse",
}


def answer(event: str, payload: dict[str, object], agent: str = "", *, shared: bool = False) -> str:
    """The context to add, or nothing. `shared` marks a hook from a project's configuration."""
    text = {name: value for name, value in payload.items() if isinstance(value, str)}
    named = os.environ.get("CLAUDE_PROJECT_DIR") or os.environ.get("CODEX_PROJECT_DIR")
    starts = [start for start in (text.get("cwd"), named) if start] or [os.getcwd()]
    folder = hooks_folder()
    located = [found for start in dict.fromkeys(starts) if (found := locate(start, folder))]
    location = next((each for each in located if each.has_attic), located[0] if located else None)
    conversation = ConversationState(folder, text.get("session_id", ""), text.get("agent_id", ""))
    before = conversation.level or _default_level(location)
    switch = levels.read_switch(text.get("prompt", "")) if event == USER_PROMPT else None
    if agent and _is_anothers_to_say(agent, event, shared, starts[-1]):
        if switch and switch[0] and not shared:
            conversation.set_level(switch[0])  # the plugin answers, but "off" means us too
        return ""
    if switch:
        kept = location if location and location.has_attic else None
        return _switch(kept, conversation, before, *switch)
    if location and event == SESSION_START:
        sweep(folder)
        conversation.set_level(before)
        if text.get("source") in ("compact", "clear"):
            conversation.forget_what_was_told()
    if not location or before == levels.OFF:
        return ""
    files = {}
    if event == POST_TOOL_USE:
        from attic.agents.tool_calls import files_of

        files = files_of(payload.get("tool_name"), payload.get("tool_input"), starts[0])
    notes = _of_notes(event, location, conversation, before, files) if location.has_attic else ""
    lines = _of_documents(event, agent, starts[0], location, conversation, files)
    return "\n".join(filter(None, (notes, lines)))


def _of_documents(
    event: str,
    agent: str,
    cwd: str,
    location: ProjectFolders,
    conversation: ConversationState,
    files: dict[str, bool],
) -> str:
    from attic.agents import instructions
    from attic.agents.outdated_lines import SECONDS_AT_START, outdated_lines
    from attic.agents.reminders import cited_as

    root = location.code_root
    if event in (SESSION_START, SUBAGENT_START):
        loaded = dict.fromkeys(instructions.loaded_at_start(agent, root, cwd), True)
        return outdated_lines(location, conversation, loaded, SECONDS_AT_START)
    paths = {path: edited for file, edited in files.items() if (path := cited_as(root, file))}
    read = (os.path.realpath(f"{root}/{p}") for p in paths if not paths[p] and ".attic/" not in p)
    documents = {
        file: False
        for file in read
        if file.lower().endswith((".md", ".mdc", ".mdx")) and instructions.is_within(root, file)
    }
    documents |= dict.fromkeys(instructions.loaded_for(agent, root, paths) if paths else (), True)
    return outdated_lines(location, conversation, documents)


def _of_notes(
    event: str,
    location: ProjectFolders,
    conversation: ConversationState,
    level: str,
    files: dict[str, bool],
) -> str:
    if event == POST_TOOL_USE:
        from attic.agents.reminders import reminders

        return reminders(location, _reader(location), conversation, files) if files else ""
    if event == SUBAGENT_START:
        return "" if level == levels.LITE else levels.rules(level)
    if event == SESSION_START:
        return _briefing(location, level)
    # Once a prompt, for the hook after each tool, which has no time to look at every note.
    _reader(location).ask(lambda catalog: catalog.check_everything())
    return ""


def _reader(location: ProjectFolders) -> CatalogReader:
    from attic.catalog.reader import CatalogReader

    return CatalogReader(location.project, location.code_root, location.cache_dir)


def _briefing(location: ProjectFolders, level: str) -> str:
    from attic.agents.briefing import briefing

    return briefing(_reader(location), level)


def _default_level(location: ProjectFolders | None) -> str:
    named = os.environ.get(levels.DEFAULT_VARIABLE, "").strip().lower()
    return named if named in levels.LEVELS else location.default_level if location else ""


def _is_anothers_to_say(agent: str, event: str, shared: bool, project: str) -> bool:
    if event == POST_TOOL_USE:
        return False  # 1.6 has no such hook, and of two of ours only one wins the claim
    from attic.user import agent_files

    if agent not in agent_files.HOOKED:
        return False
    twice = shared and agent_files.user_has_hook(agent, event)
    return twice or agent_files.legacy_plugin(agent, project) is not None


def _switch(
    location: ProjectFolders | None,
    conversation: ConversationState,
    before: str,
    level: str,
    as_default: bool,
) -> str:
    if not level:
        choices = ", ".join(levels.LEVELS)
        return f"The attic level is {before}. The levels are {choices}." if location else ""
    conversation.set_level(level)
    lines = [f"The attic level is now {level}: {levels.SUMMARIES[level]}"]
    if as_default:
        lines.append(_keep_as_default(level))
    if location and before == levels.OFF != level:
        lines.append(_briefing(location, level))
    return "\n".join(lines) if location else ""


def _keep_as_default(level: str) -> str:
    from attic.agents.choices import choose
    from attic.errors import AtticError
    from attic.user.settings import Settings

    try:
        choose(Settings(), default_level=level)
    except AtticError as error:
        return f"It could not be kept as the default. {error}"
    if os.environ.get(levels.DEFAULT_VARIABLE):
        return f"It is also the default, wherever {levels.DEFAULT_VARIABLE} is not set."
    return "New conversations start at this level too."
