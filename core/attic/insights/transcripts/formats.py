"""Reads one transcript of Claude Code, or one session log of Codex."""

from __future__ import annotations

import re
from urllib.request import url2pathname

from attic.insights.transcripts.lines import (
    Record,
    count_at,
    day,
    object_at,
    parsed,
    string_at,
    text_of,
)
from attic.insights.transcripts.locating import Transcript
from attic.insights.transcripts.tally import Tally, Tokens

_USAGE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
_NOTHING = (0, 0, 0, 0)
_CALLS = ("function_call", "custom_tool_call")
_OF_NO_FILE = ("web_search_call", "tool_search_call", "image_generation_call")
_SCRIPTED_CALL = re.compile(r"exec_command|shell|mcp__|apply_patch|attic")
# Before a command's output come lines that differ on every run, such as the time it took.
_PREAMBLE = re.compile(r"(?:[A-Z][^\n]{0,80}\n){1,6}?Output:\n")
_FAILED = re.compile(r"(?:Exit code:|exited with code) (?!0\b)")


def read_claude(transcript: Transcript, tally: Tally) -> None:
    for number, record in tally.read(transcript):
        kind, message = record.get("type"), object_at(record, "message")
        line_id = string_at(record, "uuid") or (transcript.path, number)
        if kind == "assistant":
            tally.days.add(day(record))
            id = string_at(message, "id") or line_id
            if any(tokens := tuple(count_at(object_at(message, "usage"), key) for key in _USAGE)):
                tally.response(id, tokens)
            tally.said(id, text_of(message.get("content")))
            cwd = string_at(record, "cwd") or transcript.cwd
            if any(map(_is_unknown_call, _blocks(message))):
                tally.not_understood()
            for use in _blocks(message, "tool_use"):
                tally.call(
                    string_at(use, "id"),
                    string_at(use, "name"),
                    object_at(use, "input"),
                    cwd,
                    number,
                )
        elif kind == "user":
            for result in _blocks(message, "tool_result"):
                text, failed = text_of(result.get("content")), result.get("is_error") is True
                tally.result(string_at(result, "tool_use_id"), text, failed=failed)
            if record.get("isMeta"):
                tally.context(line_id, text_of(message.get("content")))
        elif (
            string_at(added := object_at(record, "attachment"), "type") == "hook_additional_context"
        ):
            tally.context(line_id, text_of(added.get("content")))


def _blocks(message: Record, kind: str = "") -> list[Record]:
    listed = content if isinstance(content := message.get("content"), list) else ()
    blocks = [block for block in listed if isinstance(block, dict)]
    return [block for block in blocks if not kind or block.get("type") == kind]


def _is_unknown_call(block: Record) -> bool:
    return "name" in block and block.get("type") not in ("tool_use", "server_tool_use")


def read_codex(transcript: Transcript, tally: Tally) -> None:
    cwd, total = transcript.cwd, None
    # A fork repeats its parent's lines, and carries on from its parent's totals.
    origin, forked = transcript.conversation, False
    calls = _CodexCalls(tally)
    for number, record in tally.read(transcript):
        payload = object_at(record, "payload")
        kind, cwd = string_at(payload, "type"), string_at(payload, "cwd") or cwd
        if record.get("type") == "session_meta":
            parent = string_at(payload, "forked_from_id")
            origin, forked = parent or string_at(payload, "id") or origin, forked or bool(parent)
        elif kind == "token_count":
            info = object_at(payload, "info")
            now = _tokens(object_at(info, "total_token_usage"))
            if any(now) and now != total:
                last = _tokens(object_at(info, "last_token_usage"))
                spent = last if forked and not total else _since(total or _NOTHING, now)
                tally.response((origin, now), spent)
                tally.days.add(day(record))
                total = now
        elif kind == "message" and payload.get("role") == "assistant":
            text = text_of(payload.get("content"))
            tally.said((origin, total, text), text)
        elif kind == "message" and payload.get("role") in ("developer", "user"):
            tally.context((origin, total), text_of(payload.get("content")))
        else:
            calls.read(payload, cwd, number)
    if calls.scripts_had_calls and not calls.items:
        tally.not_understood()


class _CodexCalls:
    """A model calls a tool directly, or from a script. Either way, a newer Codex logs an item."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self.scripts_had_calls, self.items = False, 0

    def read(self, payload: Record, cwd: str, line: int) -> None:
        kind, tally = string_at(payload, "type"), self._tally
        if kind == "item_completed":
            self._item(object_at(payload, "item"), cwd, line)
        elif kind in _CALLS and string_at(payload, "name") == "exec":
            self.scripts_had_calls |= bool(_SCRIPTED_CALL.search(string_at(payload, "input")))
        elif kind in _CALLS:
            tool, given = _call(payload)
            tally.call(string_at(payload, "call_id"), tool, given, cwd, line)
        elif kind.removesuffix("_output") in _CALLS:
            text, failed = _output(payload.get("output"))
            tally.result(string_at(payload, "call_id"), text, failed=failed)
        elif kind.endswith("_call") and kind not in _OF_NO_FILE:
            tally.not_understood()

    def _item(self, item: Record, cwd: str, line: int) -> None:
        kind, id = string_at(item, "type"), string_at(item, "id")
        if kind == "CommandExecution" and "command" in item:
            tool, given = "shell", {"command": item["command"]}
            folder, output = string_at(item, "cwd") or cwd, string_at(item, "aggregated_output")
            cwd = url2pathname(folder[7:]) if folder.startswith("file://") else folder
        elif kind == "McpToolCall" and "tool" in item:
            tool, given = (
                f"mcp__{string_at(item, 'server')}__{string_at(item, 'tool')}",
                object_at(item, "arguments"),
            )
            output = text_of(object_at(item, "result").get("content"))
        elif kind == "FileChange":
            patch = "\n".join(f"*** Update File: {path}" for path in object_at(item, "changes"))
            tool, given, output = "apply_patch", {"command": patch}, ""
        else:
            return
        self.items += 1
        failed = (
            item.get("status") != "completed" or object_at(item, "result").get("isError") is True
        )
        self._tally.call(id, tool, given, cwd, line)
        self._tally.result(id, output, failed=failed or bool(item.get("exit_code")))


def _tokens(usage: Record) -> Tokens:
    """Codex counts cached tokens within its input, and reasoning within its output."""
    written, cached = (
        count_at(usage, "cache_write_input_tokens"),
        count_at(usage, "cached_input_tokens"),
    )
    fresh = max(0, count_at(usage, "input_tokens") - written - cached)
    return fresh, written, cached, count_at(usage, "output_tokens")


def _since(before: Tokens, now: Tokens) -> Tokens:
    """Totals are cumulative. One that falls has started again."""
    if sum(now) < sum(before):
        return now
    return tuple(max(0, new - old) for old, new in zip(before, now, strict=True))


def _call(payload: Record) -> tuple[str, Record]:
    """In the words that hooks are given."""
    tool = string_at(payload, "name")
    given = parsed(string_at(payload, "arguments")) or {"command": string_at(payload, "input")}
    if "cmd" in given:
        given["command"] = given.pop("cmd")
    if namespace := string_at(payload, "namespace").rstrip("_"):
        tool = f"{namespace}__{tool}"
    return "shell" if tool == "shell_command" else tool, given


def _output(output: object) -> tuple[str, bool]:
    text = text_of(output)
    if text.startswith('{"output"') and (wrapped := parsed(text)):
        return string_at(wrapped, "output"), bool(object_at(wrapped, "metadata").get("exit_code"))
    if preamble := _PREAMBLE.match(text):
        return text[preamble.end() :], bool(_FAILED.search(preamble[0]))
    return text, False
