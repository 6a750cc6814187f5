"""Reads one transcript of Claude Code."""

from __future__ import annotations

from attic.insights.transcripts.lines import Record, count, day, records, table, text_of, word
from attic.insights.transcripts.locating import Transcript
from attic.insights.transcripts.tally import Tally

_USAGE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")


def read_claude(transcript: Transcript, tally: Tally) -> None:
    tally.begin(transcript)
    for number, record in records(transcript.path):
        if record is None:
            tally.skipped_lines += 1
            continue
        kind, message = record.get("type"), table(record, "message")
        line_id = word(record, "uuid") or (transcript.path, number)
        if kind == "assistant":
            tally.days.add(day(record))
            id = word(message, "id") or line_id
            if any(tokens := tuple(count(table(message, "usage"), key) for key in _USAGE)):
                tally.response(id, tokens)
            tally.said(id, text_of(message.get("content")))
            cwd = word(record, "cwd") or transcript.cwd
            for use in _blocks(message, "tool_use"):
                tally.call(word(use, "id"), word(use, "name"), table(use, "input"), cwd, number)
        elif kind == "user":
            for result in _blocks(message, "tool_result"):
                text, failed = text_of(result.get("content")), result.get("is_error") is True
                tally.result(word(result, "tool_use_id"), text, failed=failed)
            if record.get("isMeta"):
                tally.context(line_id, text_of(message.get("content")))
        elif word(added := table(record, "attachment"), "type") == "hook_additional_context":
            tally.context(line_id, text_of(added.get("content")))


def _blocks(message: Record, kind: str) -> list[Record]:
    blocks = content if isinstance(content := message.get("content"), list) else ()
    return [block for block in blocks if isinstance(block, dict) and block.get("type") == kind]
