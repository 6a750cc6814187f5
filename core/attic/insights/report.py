"""The findings about one attic, as values."""

from __future__ import annotations

from dataclasses import dataclass
from math import log10

from attic.files import digest

FORMAT = 1
BYTES_PER_TOKEN = 4
_SAVING_WEIGHT = 0.05
_RISK_WEIGHTS = {"low": 0.0, "medium": 0.1, "high": 0.2}


def tokens_in(size: int) -> int:
    """An estimate: each model cuts text in its own way."""
    return round(size / BYTES_PER_TOKEN)


@dataclass(frozen=True, slots=True)
class Subject:
    """A note as it was when the finding was made."""

    key: str
    slug: str
    title: str
    version: str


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
    notes: tuple[Subject, ...]
    kept: Subject | None = None
    """Of two duplicates, the one that stays."""
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    """Citations, as `attic cite` takes them from the code root."""

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return (*self.notes, self.kept) if self.kept else self.notes


@dataclass(frozen=True, slots=True)
class Finding:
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
    findings: tuple[Finding, ...]
    """The best first."""
    caveats: tuple[str, ...]
    """What could not be judged, and why."""
    format: int = FORMAT
