"""The suggestions about one attic, and the counts from its transcripts, as values and in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log10
from pathlib import Path
from typing import NamedTuple, TypeVar

from attic.files import digest
from attic.freshness.verdict import Verdict
from attic.text.plain import counted

CLAUDE, CODEX = "Claude Code", "Codex"
FORMAT = 1
BYTES_PER_TOKEN = 4
_SAVING_WEIGHT = 0.05
_RISK_WEIGHTS = {"low": 0.0, "medium": 0.1, "high": 0.2}
REPORTED, COUNTED, ESTIMATED = "reported by the provider", "counted", "estimated"
_DONE = {
    "archive": "Archived",
    "flag": "Flagged",
    "unpin": "Unpinned",
    "merge": "Merged",
    "split": "Split",
    "narrow": "Narrowed",
    "file": "Filed",
}
_T = TypeVar("_T")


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
    not_understood: int = 0
    """Conversations whose calls are logged in a way that we cannot read. They are left out."""

    @property
    def cost(self) -> int:
        return self.briefings + self.calls

    @property
    def costs_more(self) -> bool:
        return self.cost > self.spared_at_most and not self.not_understood


@dataclass(frozen=True, slots=True)
class Activity:
    """What the transcripts add up to. It holds counts and names, never their text."""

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


def tokens_in(size: int) -> int:
    """An estimate: each model cuts text in its own way."""
    return round(size / BYTES_PER_TOKEN)


@dataclass(frozen=True, slots=True)
class NoteReference:
    """A note as it was when the suggestion was made."""

    key: str
    slug: str
    version: str
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Saving:
    summary: str
    tokens: int = 0
    """Estimated, and 0 where the gain is not one of tokens."""
    per: str | None = None
    """`conversation` or `recall`."""


@dataclass(frozen=True, slots=True)
class Risk:
    level: str
    summary: str


@dataclass(frozen=True, slots=True)
class Fix:
    action: str
    """archive, flag, unpin, merge, split, narrow or file."""
    summary: str
    notes: tuple[NoteReference, ...]
    kept: NoteReference | None = None
    """Of two duplicates, the one that stays."""
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    """Citations, as `attic cite` takes them from the code root."""

    @property
    def subjects(self) -> tuple[NoteReference, ...]:
        return (*self.notes, self.kept) if self.kept else self.notes


@dataclass(frozen=True, slots=True)
class Suggestion:
    """One suggestion. The JSON calls these findings."""

    kind: str
    title: str
    evidence: tuple[str, ...]
    saving: Saving
    risk: Risk
    fix: Fix
    severity: float
    confidence: float

    @property
    def id(self) -> str:
        """Changes with the fix and with the notes' text, so it names only what was shown."""
        fix = self.fix
        notes = [(each.key, each.version) for each in fix.subjects]
        return digest(ascii((self.kind, fix.action, notes, fix.add, fix.remove)).encode())[:8]

    @property
    def freshness(self) -> str:
        """The verdicts of its notes, in a few words."""
        subjects = self.fix.subjects
        if len(subjects) <= 2:
            named = len(subjects) > 1
            return "; ".join(f"{each.slug}: " * named + each.verdict.label for each in subjects)
        labels = Counter(each.verdict.label for each in subjects)
        return "; ".join(f"{label}: {number:,}" for label, number in labels.most_common())

    @property
    def score(self) -> float:
        saving = _SAVING_WEIGHT * log10(1 + self.saving.tokens)
        return self.severity * self.confidence + saving - _RISK_WEIGHTS[self.risk.level]


@dataclass(frozen=True, slots=True)
class Totals:
    live: int
    archived: int
    pinned: int
    attention: int
    inbox: int
    unreadable: int
    recalls: int
    reminders: int
    """Times that an agent was told of a note citing the file in its hands."""
    counted_since: str | None
    briefing_tokens: int
    """Estimated."""


@dataclass(frozen=True, slots=True)
class Report:
    date: str
    totals: Totals
    suggestions: tuple[Suggestion, ...]
    """The best first."""
    caveats: tuple[str, ...]
    """What could not be judged, and why."""
    format: int = FORMAT


class ActivitySection(NamedTuple):
    title: str
    basis: str
    rows: tuple[tuple[str, str], ...]
    """A name, and its figures."""
    more: int = 0


def outcome(fix: Fix) -> str:
    """Such as "Archived 3 notes"."""
    what = fix.notes[0].slug if len(fix.notes) == 1 else counted(len(fix.notes), "note")
    into = f" into {fix.kept.slug}" if fix.kept and fix.action == "merge" else ""
    return f"{_DONE[fix.action]} {what}{into}"


def size_line(totals: Totals) -> str:
    return (
        f"{counted(totals.live, 'note')} · {totals.attention:,} to review · "
        f"{totals.pinned:,} pinned · {totals.inbox:,} in the inbox · {totals.archived:,} archived"
    )


def use_line(totals: Totals) -> str:
    used = "No use has been counted here yet."
    if totals.recalls or totals.reminders:
        counts = f"{counted(totals.recalls, 'recall')} and {counted(totals.reminders, 'reminder')}"
        used = f"{counts} to agents, counted here since {totals.counted_since} or before."
    return f"{used} An agent's briefing is about {totals.briefing_tokens:,} tokens (estimated)."


def nothing_read(files: int) -> str:
    """Why there is no conversation to show."""
    if files:
        return f"Found {counted(files, 'transcript')}, but no reply in a format that Attic knows."
    return "No transcript of Claude Code or Codex on this machine is about this project."


def period_line(activity: Activity) -> str:
    days = " to ".join(filter(None, dict.fromkeys((activity.first_day, activity.last_day))))
    return ", ".join(filter(None, (counted(activity.conversations, "conversation"), days)))


def conclusion(balance: Balance) -> str:
    if balance.not_understood:
        return (
            f"The calls of {counted(balance.not_understood, 'conversation')} are logged in a form "
            "that Attic does not know, so it cannot say whether the attic pays its way."
        )
    if not balance.cost:
        return "These conversations did not use the attic, so it neither cost nor saved tokens."
    sums = f"about {balance.cost:,} spent, and at most {balance.spared_at_most:,} of reading spared"
    if balance.costs_more:
        return f"The attic costs more than it gives, in estimated tokens: {sums}."
    return f"The attic may be paying its way, in estimated tokens: {sums}."


def footnotes(activity: Activity) -> list[str]:
    notes = [
        f"Estimates take {BYTES_PER_TOKEN} characters as a token. What was spared is a ceiling: "
        "the files that recalled notes cite and that the conversation did not read."
    ]
    if unmeasured := activity.balance.unmeasured_recalls:
        recalls = counted(unmeasured, "recall")
        notes.append(f"Notes that cite no file spare nothing that can be measured ({recalls}).")
    for number, noun in ((activity.skipped_lines, "line"), (activity.skipped_files, "file")):
        if number:
            notes.append(f"{counted(number, noun)} of transcript could not be read.")
    return notes


def sections(activity: Activity, limit: int) -> list[ActivitySection]:
    """Those that have something to show, each with at most `limit` rows."""

    def listed(
        title: str, basis: str, items: Sequence[_T], row: Callable[[_T], tuple[str, str]]
    ) -> ActivitySection:
        return ActivitySection(
            title, basis, tuple(map(row, items[:limit])), max(0, len(items) - limit)
        )

    made = [
        ActivitySection("Tokens used", REPORTED, tuple(map(_reported, activity.reported))),
        ActivitySection("What the attic cost and spared", ESTIMATED, _balance(activity.balance)),
        listed("Handles cited in replies", COUNTED, activity.handles, _cited),
        listed("Files read again in other conversations", ESTIMATED, activity.rereads, _reread),
        listed("Identical calls with identical output", ESTIMATED, activity.repeats, _costly),
        listed("Oversized outputs", ESTIMATED, activity.oversized, _costly),
    ]
    return [section for section in made if section.rows]


def _reported(usage: Reported) -> tuple[str, str]:
    written = f"{usage.cache_write:,} written to cache · " if usage.cache_write else ""
    figures = f"{usage.input:,} input · {written}{usage.cache_read:,} read from cache"
    return usage.agent, f"{figures} · {usage.output:,} output"


def _balance(balance: Balance) -> tuple[tuple[str, str], ...]:
    assumed = counted(balance.assumed_briefings, "conversation")
    doubt = f" · assumed in {assumed}" if balance.assumed_briefings else ""
    spared = f"at most {balance.spared_at_most:,} tokens · {counted(balance.recalls, 'recall')}"
    rows = (
        ("Briefings and reminders", f"about {balance.briefings:,} tokens{doubt}"),
        ("Calls to the attic", f"about {balance.calls:,} tokens"),
        ("Reading spared", spared),
    )
    return rows if balance.cost else ()


def _cited(cited: HandleUse) -> tuple[str, str]:
    spread = counted(cited.conversations, "conversation")
    return f"attic:{cited.slug}", f"{counted(cited.times, 'time')} in {spread}"


def _reread(file: Reread) -> tuple[str, str]:
    noted = f"cited by {file.notes[0]}" if file.notes else "no note cites it"
    return file.path, f"{file.conversations} conversations · about {file.tokens:,} tokens · {noted}"


def _costly(call: Costly) -> tuple[str, str]:
    times = f"{call.times:,} times · " if call.times > 1 else ""
    place = f"{Path(call.transcript).name}:{call.line}"
    name = " ".join(filter(None, (call.tool, call.path)))
    return name, f"{times}about {call.tokens:,} tokens · {place}"
