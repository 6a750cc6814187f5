"""What the transcripts add up to. It holds counts and names, never their text."""

from __future__ import annotations

from dataclasses import dataclass

CLAUDE, CODEX = "Claude Code", "Codex"


@dataclass(frozen=True, slots=True)
class Reported:
    """Tokens as one provider counted them. The four kinds do not overlap."""

    agent: str
    conversations: int
    responses: int
    input: int
    cache_write: int
    cache_read: int
    output: int


@dataclass(frozen=True, slots=True)
class HandleUse:
    slug: str
    times: int
    conversations: int


@dataclass(frozen=True, slots=True)
class Reread:
    path: str
    conversations: int
    tokens: int
    """Estimated, for every conversation but the one that read the most."""
    notes: tuple[str, ...]
    """Slugs of some notes that cite it already."""


@dataclass(frozen=True, slots=True)
class Costly:
    """A call that was repeated, or whose output was oversized."""

    tool: str
    path: str | None
    """The project's file that it read, if it read one."""
    times: int
    tokens: int
    """Estimated: of the repeats, or of the one output."""
    transcript: str
    line: int
    """Where to look it up."""


@dataclass(frozen=True, slots=True)
class Balance:
    """Estimated tokens. Text is counted once, though a context is sent again with every turn."""

    briefings: int
    assumed_briefings: int
    """How many conversations are charged today's briefing, as their transcript shows none."""
    calls: int
    spared_at_most: int
    recalls: int
    unmeasured_recalls: int
    """Of notes that cite no file, so that what they spared has no size."""

    @property
    def cost(self) -> int:
        return self.briefings + self.calls

    @property
    def costs_more(self) -> bool:
        return self.cost > self.spared_at_most


@dataclass(frozen=True, slots=True)
class Activity:
    files: int
    first_day: str | None
    last_day: str | None
    reported: tuple[Reported, ...]
    handles: tuple[HandleUse, ...]
    rereads: tuple[Reread, ...]
    repeats: tuple[Costly, ...]
    oversized: tuple[Costly, ...]
    balance: Balance
    mentioned: frozenset[str]
    """Slugs that were cited or recalled."""
    skipped_lines: int
    skipped_files: int

    @property
    def conversations(self) -> int:
        return sum(each.conversations for each in self.reported)
