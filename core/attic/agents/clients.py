"""How each coding agent names its events, words a hook's input and wants the answer.

Claude Code's way is ours. Codex shares it, and our plugin for OpenCode speaks it.
"""

from __future__ import annotations

import json
from contextlib import suppress

SESSION_START, USER_PROMPT = "session-start", "user-prompt"
SUBAGENT_START, POST_TOOL_USE, STOP = "subagent-start", "post-tool-use", "stop"
EVENTS = {
    SESSION_START: "SessionStart",
    USER_PROMPT: "UserPromptSubmit",
    SUBAGENT_START: "SubagentStart",
    POST_TOOL_USE: "PostToolUse",
    STOP: "Stop",
}
_OWN_EVENTS = {
    "gemini": {
        SESSION_START: "SessionStart",
        USER_PROMPT: "BeforeAgent",
        POST_TOOL_USE: "AfterTool",
        STOP: "AfterAgent",
    },
    "cursor": {
        SESSION_START: "sessionStart",
        USER_PROMPT: "beforeSubmitPrompt",
        POST_TOOL_USE: "postToolUse",
        STOP: "stop",
    },
}


def events_of(agent: str) -> dict[str, str]:
    return _OWN_EVENTS.get(agent, EVENTS)


def in_our_words(payload: dict[str, object]) -> dict[str, object]:
    """The hook's input as Claude Code would give it."""
    if isinstance(prompt := payload.get("prompt"), str):
        payload = payload | {"prompt": _as_typed(prompt)}
    return payload | _from_cursor(payload) if "conversation_id" in payload else payload


def _from_cursor(payload: dict[str, object]) -> dict[str, object]:
    roots, output = payload.get("workspace_roots"), payload.get("tool_output")
    cwd = payload.get("cwd") or (roots[0] if isinstance(roots, list) and roots else None)
    if isinstance(cwd, str) and cwd[:1] == "/" and cwd[2:3] == ":":
        cwd = cwd[1:]  # on Windows it is the path of a URI, such as /c:/code/shop
    with suppress(ValueError, TypeError, RecursionError):
        output = json.loads(output)  # type: ignore[arg-type]
    is_over = bool(payload.get("loop_count")) or payload.get("status", "completed") != "completed"
    return {
        "session_id": payload["conversation_id"],
        "cwd": cwd,
        "tool_response": output,
        "stop_hook_active": is_over,
    }


def _as_typed(prompt: str) -> str:
    """Gemini CLI may put the briefing before a prompt, and OpenCode quotes around it."""
    prompt = prompt.rpartition("</hook_context>")[2].strip()
    return prompt[1:-1].replace('\\"', '"') if prompt[:1] == prompt[-1:] == '"' else prompt


def reply(agent: str, event: str, text: str) -> dict[str, object] | None:
    """What gives the agent that text. After `stop`, it makes the agent go on."""
    if agent == "cursor" and event == USER_PROMPT:
        return {"continue": True}
    if not text:
        return None
    if agent == "cursor":
        return {"followup_message" if event == STOP else "additional_context": text}
    if event == STOP:
        return {"decision": "block", "reason": text}
    name = events_of(agent).get(event, EVENTS[event])
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
