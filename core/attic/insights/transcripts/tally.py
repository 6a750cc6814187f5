"""Counts what the readers of both formats see. Text is measured or hashed, then let go."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from attic.agents.prompt_notes import FOR_A_PROMPT
from attic.agents.quoting import CLOSING, OPENING
from attic.agents.tool_calls import command_text, files_of
from attic.insights.transcripts.lines import Record, records, string_at
from attic.insights.transcripts.locating import Transcript, TranscriptFolders
from attic.text.markdown.links import HANDLE
from attic.text.naming import HANDLE_PREFIX

Tokens = tuple[int, ...]
"""Fresh input, cache writes, cache reads and output."""

OVERSIZED = 20_000
"""Characters of one output."""
_WORTH_A_NOTE = 200
_HANDLE = re.compile(HANDLE)
_OUR_TOOL = re.compile(r"(?:^|_)attic(?:__|[./])([a-z]+)$")
_OUR_COMMAND = re.compile(
    r"""(?m)(?:^|[;&|(])[ \t]*+["']?(?:[^\s;&|(]{0,200}[/\\])?attic(?:\.exe)?["']? +([a-z]+)"""
    r"""(?: +["']?(?:attic:)?([\w-]+))?"""
)
_TOOL_NAME = re.compile(r"[\w.-]{1,80}", re.ASCII)
_BRIEFING = "keeps what was learned about its code in an attic"


@dataclass(eq=False)
class Conversation:
    agent: str
    modified: float
    responses: int = 0
    read: Counter[str] = field(default_factory=Counter)
    """Characters, by path."""
    edited: set[str] = field(default_factory=set)
    cited: Counter[str] = field(default_factory=Counter)
    recalled: list[str] = field(default_factory=list)
    is_understood: bool = True
    """False if it made calls that we cannot read, any of which may have been to the attic."""
    briefed: bool = False
    injected: int = 0
    """Characters that our hooks added."""
    called: int = 0
    """Characters to and from our commands and tools."""


class Call(NamedTuple):
    tool: str
    paths: tuple[str, ...]
    transcript: Transcript
    line: int
    signature: int
    """0 for a call that changes files, which no note replaces."""
    verb: str
    """Our command or tool, if it is one."""
    slug: str


class Tally:
    def __init__(self, places: TranscriptFolders, slugs: Collection[str]) -> None:
        self.conversations: dict[tuple[str, str], Conversation] = {}
        self.tokens: dict[tuple[str, object], Tokens] = {}
        """By agent and response."""
        self.repeats: dict[int, tuple[Call, int, int]] = {}
        """The first such call, how many there were, and the size of one output."""
        self.oversized: list[tuple[Call, int]] = []
        self.days: set[str] = set()
        self.skipped_lines = self.skipped_files = 0
        self._places, self._slugs = places, slugs
        self._seen: set[int] = set()
        self._waiting: dict[str, Call] = {}

    def read(self, transcript: Transcript) -> Iterator[tuple[int, Record]]:
        """Each line's number and object. What is counted meanwhile is this transcript's."""
        key = transcript.agent, transcript.conversation
        fresh = Conversation(transcript.agent, transcript.modified)
        self._now = self.conversations.setdefault(key, fresh)
        self._transcript = transcript
        self._waiting.clear()
        for number, record in records(transcript.path):
            if record is None:
                self.skipped_lines += 1
            else:
                yield number, record

    def _is_new(self, *identity: object) -> bool:
        """A resumed or forked conversation copies its history into another file."""
        before = len(self._seen)
        self._seen.add(hash(identity))
        return len(self._seen) > before

    def response(self, id: object, tokens: Tokens) -> None:
        """Every line of a response repeats its usage so far."""
        key = self._now.agent, id
        self._now.responses += key not in self.tokens
        self.tokens[key] = tuple(map(max, tokens, self.tokens.get(key, tokens)))

    def not_understood(self) -> None:
        self._now.is_understood = False

    def said(self, id: object, text: str) -> None:
        for slug in self._handles(text):
            self._now.cited[slug] += self._is_new("said", id, slug)

    def context(self, id: object, text: str) -> None:
        """Text that neither the user, a tool nor the model wrote."""
        if OPENING in text and self._is_new("context", id, text):
            self._now.injected += len(text)
            self._now.briefed |= _BRIEFING in text
            answers = text.partition(FOR_A_PROMPT)[2].partition(CLOSING)[0]
            self._now.recalled += self._handles(answers)

    def call(self, id: str, tool: str, given: Record, cwd: str, line: int) -> None:
        if not id or not self._is_new("call", id):
            return
        touched = {path: use.edited for path, use in files_of(tool, given, cwd).items()}
        files = {self._places.file(path): edits for path, edits in touched.items()}
        self._now.edited.update(path for path, edits in files.items() if path and edits)
        read = tuple(path for path, edits in files.items() if path and not edits)
        asked = json.dumps({**given, "description": None}, sort_keys=True, ensure_ascii=False)
        verb, slug = _ours(tool, given)
        if verb:
            self._now.called += len(asked)
        # A file read in several conversations is counted as a re-read, not here too.
        scope = self._now if read else os.path.normpath(cwd)
        signature = 0 if any(touched.values()) else hash((tool, asked, scope))
        name = tool if _TOOL_NAME.fullmatch(tool) else "tool"
        slug = slug if slug in self._slugs else ""
        self._waiting[id] = Call(name, read, self._transcript, line, signature, verb, slug)

    def result(self, id: str, text: str, *, failed: bool = False) -> None:
        if not (call := self._waiting.pop(id, None)):
            return
        size = len(text)
        for path in () if failed else call.paths:
            self._now.read[path] += 0 if call.verb else size // len(call.paths)
        if call.verb:
            self._now.called += size
            if call.verb == "recall" and not failed:
                self._now.recalled += [call.slug] if call.slug else self._handles(text)[:1]
        elif call.signature:
            if size >= OVERSIZED:
                self.oversized.append((call, size))
            if size >= _WORTH_A_NOTE and not failed:
                # A call whose answer differs, as a test run's does, had to be made again.
                key = hash((call.signature, text))
                first, times, _ = self.repeats.get(key, (call, 0, 0))
                self.repeats[key] = first, times + 1, size

    def _handles(self, text: str) -> list[str]:
        found = _HANDLE.findall(text) if HANDLE_PREFIX in text else ()
        return [slug for slug in dict.fromkeys(found) if slug in self._slugs]


def _ours(tool: str, given: Record) -> tuple[str, str]:
    """The verb and first argument, if the call is to the attic."""
    if found := _OUR_TOOL.search(tool):
        return found[1], string_at(given, "slug").removeprefix(HANDLE_PREFIX)
    text = command_text(given.get("command"))[:4000].partition("<<")[0]
    if tool != "apply_patch" and "attic" in text and (found := _OUR_COMMAND.search(text)):
        return found[1], found[2] or ""
    return "", ""
