"""What judging says about a note, and the one wording of it. Imports nothing heavy."""

from __future__ import annotations

from typing import NamedTuple

from attic.freshness.anchor import Anchor
from attic.freshness.citation import Citation
from attic.freshness.finding import Checked, Finding
from attic.text.plain import counted

CURRENT = "current"
POSSIBLY_STALE = "possibly-stale"
NEEDS_REVIEW = "needs-review"
UNKNOWN = "unknown"
ARCHIVED = "archived"

UNCHANGED = "unchanged"
MOVED = "moved"
CHANGED = "changed"
CHANGED_ELSEWHERE = "changed-elsewhere"
MISSING = "missing"
FLAGGED = "flagged"
WORKAROUND = "workaround"
UNCITED = "uncited"
SUPERSEDED = "superseded"
NO_BASELINE = "no-baseline"
OUTDATED = "outdated"
RECORD = "record"
UNDECIDED = "undecided"
ROTTEN = (OUTDATED, MISSING, CHANGED)
"""The causes that a change to the code brings about."""


class Wording(NamedTuple):
    label: str
    tone: str
    recommendation: str


_INTACT = "That does not prove the note, so use your judgement."
WORDING = {  # most urgent first
    OUTDATED: Wording(
        "Outdated",
        "danger",
        "Do not rely on the outdated lines. Correct them, or verify that they hold.",
    ),
    MISSING: Wording(
        "Code gone",
        "danger",
        "Find what replaced it, then repair the citation or archive the note.",
    ),
    FLAGGED: Wording("Flagged", "danger", "Correct the note and verify it, or archive it."),
    WORKAROUND: Wording(
        "Workaround", "warning", "Check that it is still needed, and archive it once it is not."
    ),
    CHANGED: Wording(
        "Code changed", "warning", "Read the diff before relying on it, then verify or correct it."
    ),
    UNCITED: Wording("No evidence", "neutral", "Cite the code it rests on, if there is any."),
    NO_BASELINE: Wording(
        "Can't tell", "neutral", "Check it against the code. Verifying gives it a baseline."
    ),
    UNDECIDED: Wording("Can't tell", "neutral", "Fetch the project's whole history."),
    CHANGED_ELSEWHERE: Wording(
        "Changed elsewhere", "neutral", "It probably holds. Cite just the parts that it names."
    ),
    MOVED: Wording("Current", "good", _INTACT),
    UNCHANGED: Wording("Current", "good", _INTACT),
    RECORD: Wording("Record", "neutral", "Read it as history, not as advice."),
    SUPERSEDED: Wording("Superseded", "neutral", "Follow the note that took its place."),
    ARCHIVED: Wording("Archived", "neutral", "Read it as history, not as advice."),
}
URGENCY = {cause: 2 * rank for rank, cause in enumerate(WORDING)}
_STATES = {
    UNCHANGED: ("Unchanged", "is unchanged"),
    MOVED: ("Moved", "is unchanged"),
    CHANGED: ("Changed", "changed"),
    CHANGED_ELSEWHERE: ("Changed elsewhere", "changed, but not in what the note names"),
    MISSING: ("Gone", "is gone"),
    NO_BASELINE: ("Can't tell", "cannot be judged"),
}


class Evidence(NamedTuple):
    """How one citation stands."""

    anchor: Anchor
    state: str
    place: Citation | None = None
    """Where it is now."""
    seen: str = ""
    """A hash of what is there now."""
    detail: str = ""

    @property
    def citation(self) -> Citation:
        return self.anchor.citation

    @property
    def paths(self) -> tuple[str, ...]:
        """Where it is and, if that differs, where it was."""
        return tuple(dict.fromkeys([(self.place or self.citation).path, self.citation.path]))

    @property
    def stale(self) -> bool:
        return self.state in (CHANGED, CHANGED_ELSEWHERE, MISSING)

    @property
    def intact(self) -> bool:
        return self.state in (UNCHANGED, MOVED)

    @property
    def has_moved_file(self) -> bool:
        """Whether the very same code is now in another file."""
        return self.intact and len(self.paths) > 1

    @property
    def label(self) -> str:
        return _STATES[self.state][0]

    @property
    def tone(self) -> str:
        return WORDING[self.state].tone

    @property
    def summary(self) -> str:
        elsewhere = self.place and str(self.place) != str(self.citation)
        now = f" (now {self.place})" if elsewhere else ""
        detail = f": {self.detail}" if self.detail else ""
        subject = "The project" if str(self.citation) == "." else self.citation
        return f"{subject} {_STATES[self.state][1]}{now}{detail}."


class Verdict(NamedTuple):
    """It says that evidence moved or did not, never that a note is true."""

    status: str
    cause: str
    reason: str
    files: tuple[str, ...] = ()
    recorded_revision: str | None = None
    current_revision: str | None = None
    evidence: tuple[Evidence, ...] = ()
    note_version: str = ""
    seen: str = ""
    """A hash of all the cited content as it is now. A mere shift leaves it the same."""
    checked: Checked = Checked()

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.checked.findings

    @property
    def label(self) -> str:
        return WORDING[self.cause].label

    @property
    def headline(self) -> str:
        """For a line of text: the label, or else which note has taken this one's place."""
        names_one = self.status == ARCHIVED and "attic:" in self.reason
        return self.reason.rstrip(".") if names_one else self.label

    @property
    def tone(self) -> str:
        return WORDING[self.cause].tone

    @property
    def recommendation(self) -> str:
        advice = WORDING[self.cause].recommendation
        return f"{self.what_was_checked} {advice}".lstrip() if advice == _INTACT else advice

    @property
    def what_was_checked(self) -> str:
        """All that "Current" rests on."""
        cited, stated = len(self.evidence), self.checked.borne_out
        parts = [f"the code of its {counted(cited, 'citation')} is unchanged"] if cited else []
        if stated:
            what = "path, name or value" if stated == 1 else "paths, names and values"
            parts.append(f"the code still has the {stated:,} {what} that it gives")
        return f"Checked: {', and '.join(parts)}." if parts else ""

    @property
    def urgency(self) -> int:
        """A sort key: the most urgent is the lowest."""
        if (self.status, self.cause) == (UNKNOWN, UNCITED):
            return URGENCY[NO_BASELINE] + 1
        return URGENCY[self.cause]

    @property
    def in_review(self) -> bool:
        return self.status not in (CURRENT, ARCHIVED)

    @property
    def needs_attention(self) -> bool:
        """Whether it fails a check. Review and the tray count fewer: see `Entry.is_counted`."""
        return self.in_review and self.cause not in (UNCITED, CHANGED_ELSEWHERE, UNDECIDED)

    @property
    def changed_files(self) -> tuple[str, ...]:
        return self._paths(CHANGED, CHANGED_ELSEWHERE)

    @property
    def missing_files(self) -> tuple[str, ...]:
        return self._paths(MISSING)

    @property
    def rotten_paths(self) -> tuple[str, ...]:
        """The files whose changes are why it needs attention."""
        stale = (each for each in self.evidence if each.state in ROTTEN)
        paths = (*(each.path for each in self.findings), *(p for e in stale for p in e.paths))
        return tuple(dict.fromkeys(paths))

    @property
    def fingerprint(self) -> str:
        """For `verify`: changes when the note or the cited content does."""
        return self.seen + self.note_version[:12]

    def _paths(self, *states: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(e.citation.path for e in self.evidence if e.state in states))
