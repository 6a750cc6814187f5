"""Replies are plain text, which costs an agent fewer tokens than JSON, and never long."""

from __future__ import annotations

from collections.abc import Iterable

from attic.actions.evidence import Item
from attic.agents.api import quoted, shown

REPLY_BYTES = 24_000
"""Under Claude Code's 25,000 tokens, whatever the script."""
_LIST_BYTES = 20_000
_REASON_BYTES = 400


def head(text: str, size: int) -> str:
    return text[:size].encode(errors="replace")[:size].decode(errors="ignore")


def bounded(text: str, size: int = REPLY_BYTES) -> str:
    start = head(text, size - len("…".encode()))
    return text if len(start) == len(text) else start + "…"


def listing(heading: str, entries: Iterable[str], total: int) -> str:
    kept, room = [], _LIST_BYTES
    for entry in entries:
        if (room := room - len(entry.encode(errors="replace")) - 1) < 0:
            break
        kept.append(entry)
    rest = f"\n{total - len(kept):,} more are not shown." if total > len(kept) else ""
    return heading + "\n" + quoted("\n".join(kept)) + rest


def judged_entry(item: Item) -> str:
    note, verdict = item
    facts = f"{note.type or note.kind}; {verdict.label}"
    reason = f"\n  {bounded(verdict.reason, _REASON_BYTES)}" if verdict.in_review else ""
    return f"- {note.handle} ({facts}) {shown(note.title)}{reason}"
