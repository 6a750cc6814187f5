"""Reads a project's transcripts, and adds them up. Nothing is written, here or there."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from attic.agents.location import HOOKS_RAN
from attic.files import MEGABYTE
from attic.insights.facts import Facts
from attic.insights.report import (
    CLAUDE,
    CODEX,
    Activity,
    Balance,
    Costly,
    HandleUse,
    Reported,
    Reread,
    tokens_in,
)
from attic.insights.transcripts.formats import read_claude, read_codex
from attic.insights.transcripts.locating import TranscriptFolders, transcripts
from attic.insights.transcripts.tally import Call, Conversation, Tally
from attic.progress import Progress
from attic.store.layout import Store

_READERS = {CLAUDE: read_claude, CODEX: read_codex}
_LONGEST_READ = 100_000  # bytes: agents cut off a longer tool result
_MOST_NOTES_NAMED = 3


def read_activity(store: Store, facts: Facts, progress: Progress | None = None) -> Activity:
    """`progress` counts megabytes."""
    places = TranscriptFolders(store)
    found, done = transcripts(places), 0
    total = sum(each.size for each in found)
    tally = Tally(places, {note.slug for note in facts.notes})
    for transcript in found:
        try:
            _READERS[transcript.agent](transcript, tally)
        except OSError:
            tally.skipped_files += 1
        done += transcript.size
        if progress:
            progress(done // MEGABYTE, total // MEGABYTE)
    conversations = [each for each in tally.conversations.values() if each.responses]
    days = sorted(filter(None, tally.days))
    repeats = (_costly(c, n, size * (n - 1)) for c, n, size in tally.repeats.values() if n > 1)
    oversized = (_costly(call, 1, size) for call, size in tally.oversized)
    return Activity(
        files=len(found),
        first_day=days[0] if days else None,
        last_day=days[-1] if days else None,
        reported=tuple(_reported(tally, conversations)),
        handles=_handles(conversations),
        rereads=_rereads([each for each in conversations if each.is_understood], facts),
        repeats=tuple(sorted(repeats, key=lambda each: -each.tokens)),
        oversized=tuple(sorted(oversized, key=lambda each: -each.tokens)),
        balance=_balance(store, places, conversations, facts),
        mentioned=frozenset(
            slug for each in conversations for slug in (*each.cited, *each.recalled)
        ),
        skipped_lines=tally.skipped_lines,
        skipped_files=tally.skipped_files,
    )


def _reported(tally: Tally, conversations: Sequence[Conversation]) -> Iterator[Reported]:
    for agent in _READERS:
        if responses := [tokens for (of, _), tokens in tally.tokens.items() if of == agent]:
            number = sum(each.agent == agent for each in conversations)
            sums = map(sum, zip(*responses, strict=True))
            yield Reported(agent, number, len(responses), *sums)


def _handles(conversations: Sequence[Conversation]) -> tuple[HandleUse, ...]:
    times: Counter[str] = Counter()
    for each in conversations:
        times.update(each.cited)
    spread = Counter(slug for each in conversations for slug in +each.cited)
    return tuple(HandleUse(slug, number, spread[slug]) for slug, number in (+times).most_common())


def _rereads(conversations: Sequence[Conversation], facts: Facts) -> tuple[Reread, ...]:
    sizes, citers = defaultdict(list), defaultdict(list)
    for each in conversations:
        # A file has to be read before it is edited, whatever a note says about it.
        for path in each.read.keys() - each.edited:
            sizes[path].append(each.read[path])
    for note in facts.notes:
        for path in note.files:
            citers[path].append(note.slug)
    found = [
        Reread(
            path,
            len(read),
            tokens_in(sum(read) - max(read)),
            tuple(citers[path][:_MOST_NOTES_NAMED]),
        )
        for path, read in sizes.items()
        if len(read) > 1
    ]
    return tuple(sorted(found, key=lambda each: (-each.tokens, each.path)))


def _costly(call: Call, times: int, size: int) -> Costly:
    path = call.paths[0] if call.paths else None
    return Costly(call.tool, path, times, tokens_in(size), str(call.transcript.path), call.line)


def _balance(
    store: Store, places: TranscriptFolders, conversations: Sequence[Conversation], facts: Facts
) -> Balance:
    """What the attic spared is a ceiling, so that "it costs more" can be believed."""
    total = len(conversations)
    conversations = [each for each in conversations if each.is_understood]
    recalls = [slug for each in conversations for slug in each.recalled]
    recalled = set(recalls)
    cites = {
        note.slug: [p for each in note.files if (p := places.file(f"{store.code_root}/{each}"))]
        for note in facts.notes
        if note.slug in recalled
    }
    spared = 0
    for each in conversations:
        files = {path for slug in each.recalled for path in cites[slug]}
        for path in files - each.read.keys() - each.edited:
            spared += min(os.path.getsize(store.code_root / path), _LONGEST_READ)
    assumed = _unseen_briefings(store, conversations, facts)
    return Balance(
        briefings=tokens_in(
            sum(each.injected for each in conversations) + assumed * facts.briefing_bytes
        ),
        assumed_briefings=assumed,
        calls=tokens_in(sum(each.called for each in conversations)),
        spared_at_most=tokens_in(spared),
        recalls=len(recalls),
        unmeasured_recalls=sum(not cites[slug] for slug in recalls),
        not_understood=total - len(conversations),
    )


def _unseen_briefings(store: Store, conversations: Sequence[Conversation], facts: Facts) -> int:
    """An agent may leave what hooks add out of its transcripts. It is paid for all the same."""
    recording = {each.agent for each in conversations if each.briefed}
    hooks_ran = os.path.exists(store.cache_dir / HOOKS_RAN)
    return sum(
        bool(each.called or each.cited)
        or (hooks_ran and each.modified >= (facts.counted_since or 0))
        for each in conversations
        if each.agent not in recording
    )
