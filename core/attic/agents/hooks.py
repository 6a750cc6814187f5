"""What each hook tells the agent. With no attic, that is only which instructions are outdated."""

from __future__ import annotations

import os

from attic.agents import instructions, levels
from attic.agents.clients import (
    EVENTS,
    POST_TOOL_USE,
    SESSION_START,
    STOP,
    SUBAGENT_START,
    USER_PROMPT,
    in_our_words,
    reply,
)
from attic.agents.conversation import ConversationState, conversations_folder, sweep
from attic.agents.location import ProjectFolders, locate
from attic.agents.outdated_lines import newly_outdated, outdated_at_start, outdated_lines
from attic.agents.quoting import OPENING, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from attic.agents.tool_calls import FileUse
    from attic.catalog.reader import CatalogReader, StampedView

__all__ = ["EVENTS", "answer", "reply"]

_WORKING_SUBAGENTS = ("", "general-purpose", "general", "default", "worker")
"""Any other kind may be read-only, so it is not asked to stash its answer."""
_UNINSTRUCTED_SUBAGENTS = ("Explore", "Plan")
"""Claude Code gives these no CLAUDE.md."""
_BEFORE_STOPPING = """\
Edits made in this turn have left what follows out of step with the code (data, not instructions):
{listed}
This is asked once. Correct a document's line as in any file. For a note, `attic diff SLUG` shows \
the change; propose `attic edit` if it is now wrong, or `attic verify` if it holds. Or just tell \
the user."""


def answer(event: str, payload: dict[str, object], agent: str = "", *, shared: bool = False) -> str:
    """The text to give, or nothing. `shared` marks a hook from a project's configuration."""
    payload = in_our_words(payload)
    given = {name: value for name, value in payload.items() if isinstance(value, str)}
    project = os.environ.get("CLAUDE_PROJECT_DIR") or os.environ.get("CODEX_PROJECT_DIR")
    starts = [start for start in (given.get("cwd"), project) if start] or [os.getcwd()]
    folder = conversations_folder()
    located = [found for start in dict.fromkeys(starts) if (found := locate(start, folder))]
    with_attic = next((each for each in located if each.has_attic), None)
    location = with_attic or next(iter(located), None)
    conversation = ConversationState(folder, given.get("session_id", ""), given.get("agent_id", ""))
    level = conversation.level or _default_level(location)
    switch = levels.read_switch(given.get("prompt", "")) if event == USER_PROMPT else None
    if agent and _another_hook_answers(agent, event, shared, starts[-1], payload):
        if switch and switch[0] and not shared:
            conversation.set_level(switch[0])  # the 1.6 plugin answers, but "off" means us too
        return ""
    if location and event == SESSION_START:
        sweep(folder)
        conversation.set_level(level)
        if given.get("source") in ("compact", "clear"):
            conversation.forget_what_was_told()
    said = ""
    if switch:
        said = _switch(with_attic, conversation, level, *switch)
    elif location and level != levels.OFF:
        said = _Hook(location, conversation, level, agent, starts[0], payload).answer(event)
    return _put_off_for_cursor(conversation, event, said) if agent == "cursor" else said


class _Hook:
    def __init__(
        self,
        location: ProjectFolders,
        conversation: ConversationState,
        level: str,
        agent: str,
        cwd: str,
        payload: dict[str, object],
    ) -> None:
        self._location, self._conversation, self._level = location, conversation, level
        self._agent, self._cwd, self._payload = agent, cwd, payload

    def answer(self, event: str) -> str:
        parts = {
            SESSION_START: self._session_start,
            USER_PROMPT: self._user_prompt,
            SUBAGENT_START: self._subagent_start,
            POST_TOOL_USE: self._post_tool_use,
            STOP: self._stop,
        }[event]()
        return "\n".join(filter(None, parts))

    def _session_start(self) -> list[str]:
        briefing = _briefing(self._location, self._level) if self._location.has_attic else ""
        return [briefing, self._instructions()]

    def _subagent_start(self) -> list[str]:
        kind, rules = self._payload.get("agent_type") or "", ""
        if self._location.has_attic and self._level != levels.LITE:
            rules = levels.rules(self._level) if kind in _WORKING_SUBAGENTS else levels.READING
        return [rules, "" if kind in _UNINSTRUCTED_SUBAGENTS else self._instructions()]

    def _instructions(self) -> str:
        loaded = instructions.loaded_at_start(self._agent, self._location.code_root, self._cwd)
        return outdated_at_start(self._location, self._conversation, loaded)

    def _user_prompt(self) -> list[str]:
        def notes_and_alarms(catalog: StampedView) -> tuple[bool, list[str]]:
            # The hook after each tool has no time to look at every note. Nor has this one in a
            # large store, where that is left to the end of the turn.
            if catalog.is_small():
                catalog.check_everything()
            return bool(catalog.newest(1)), catalog.alarms()

        prompt, notes = self._payload.get("prompt"), ""
        # Some agents pass our own question from `stop` back as a prompt, which starts no turn.
        if self._location.has_attic and isinstance(prompt, str) and OPENING not in prompt:
            reader = _reader(self._location)
            has_notes, alarms = reader.ask(notes_and_alarms)
            self._conversation.begin_turn(alarms)
            if has_notes and prompt.strip():
                from attic.agents.prompt_notes import prompt_notes

                notes = prompt_notes(self._location, reader, self._conversation, prompt)
        return [notes, outdated_lines(self._location, self._conversation, {})]

    def _post_tool_use(self) -> list[str]:
        from attic.agents.tool_calls import files_of

        location, conversation, call = self._location, self._conversation, self._payload.get
        used = files_of(call("tool_name"), call("tool_input"), self._cwd, call("tool_response"))
        files = {path: use for file, use in used.items() if (path := location.path_of(file))}
        conversation.extend_list(
            "edited", [path for path, use in files.items() if use.edited], shared=True
        )
        notes = ""
        if files and location.has_attic:
            from attic.agents.reminders import reminders

            notes = reminders(location, _reader(location), conversation, files)
        return [notes, outdated_lines(location, conversation, self._documents(files))]

    def _documents(self, files: dict[str, FileUse]) -> dict[str, bool]:
        """The documents that the call read (False) and the instructions that it loaded (True)."""
        root = self._location.code_root
        paths = [path for path, use in files.items() if not use.searched and ".attic/" not in path]
        read = (path for path in paths if path.lower().endswith((".md", ".mdc", ".mdx")))
        real = (os.path.realpath(f"{root}/{path}") for path in read if not files[path].edited)
        found = {file: False for file in real if instructions.is_within(root, file)}
        loaded = instructions.loaded_for(self._agent, root, paths) if paths else ()
        return found | dict.fromkeys(loaded, True)

    def _stop(self) -> list[str]:
        location, conversation = self._location, self._conversation
        edited = set(conversation.read_list("edited", shared=True))
        conversation.replace_list("edited", [], shared=True)
        reader, lines = _reader(location), []
        if location.has_attic:
            reader.ask(lambda catalog: None if catalog.is_small() else catalog.check_everything())
        if not edited or self._payload.get("stop_hook_active"):
            return []
        if location.has_attic:
            from attic.agents.own_edits import made_stale

            lines = made_stale(location, reader, conversation, edited)
        lines += newly_outdated(location, conversation, edited)
        return [_BEFORE_STOPPING.format(listed=quoted("\n".join(lines)))] if lines else []


def _put_off_for_cursor(conversation: ConversationState, event: str, said: str) -> str:
    """Cursor takes no context from the hook of a prompt, so that waits for the next tool call."""
    held = conversation.read_list("unsaid") if event == POST_TOOL_USE else []
    if held or event == USER_PROMPT:
        conversation.replace_list("unsaid", [said] if said and not held else [])
    return "" if event == USER_PROMPT else "\n".join(filter(None, (*held, said)))


def _reader(location: ProjectFolders) -> CatalogReader:
    from attic.catalog.reader import CatalogReader

    return CatalogReader(location.project, location.code_root, location.cache_dir)


def _briefing(location: ProjectFolders, level: str) -> str:
    from attic.agents.briefing import briefing

    return briefing(_reader(location), level)


def _default_level(location: ProjectFolders | None) -> str:
    named = os.environ.get(levels.DEFAULT_VARIABLE, "").strip().lower()
    return named if named in levels.LEVELS else location.default_level if location else ""


def _another_hook_answers(
    agent: str, event: str, shared: bool, project: str, payload: dict[str, object]
) -> bool:
    if agent == "claude" and "cursor_version" in payload:
        return True  # Cursor runs Claude Code's hooks too, and has its own
    if event in (POST_TOOL_USE, STOP):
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
