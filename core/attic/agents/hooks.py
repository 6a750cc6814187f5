"""What each hook tells the agent. None speaks in a project with no attic."""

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
    location = next(filter(None, (locate(start, folder) for start in starts)), None)
    conversation = ConversationState(folder, text.get("session_id", ""), text.get("agent_id", ""))
    before = conversation.level or _default_level(location)
    switch = levels.read_switch(text.get("prompt", "")) if event == USER_PROMPT else None
    if agent and _is_anothers_to_say(agent, event, shared, starts[-1]):
        if switch and switch[0] and not shared:
            conversation.set_level(switch[0])  # the plugin answers, but "off" means us too
        return ""
    if switch:
        return _switch(location, conversation, before, *switch)
    if location and event == SESSION_START:
        sweep(folder)
        conversation.set_level(before)
        if text.get("source") in ("compact", "clear"):
            conversation.forget_what_was_told()
    if not location or before == levels.OFF:
        return ""
    if event == POST_TOOL_USE:
        from attic.agents.tool_calls import files_of

        if not (files := files_of(payload.get("tool_name"), payload.get("tool_input"), starts[0])):
            return ""
        from attic.agents.reminders import reminders

        return reminders(location, _reader(location), conversation, files)
    if event == SUBAGENT_START:
        return "" if before == levels.LITE else levels.rules(before)
    if event == SESSION_START:
        return _briefing(location, before)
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
