"""What a check says about one line of a note. Imports nothing heavy."""

from __future__ import annotations

import zlib
from typing import NamedTuple

PATH, NAME, VALUE = "path", "name", "value"
COMMAND, SNIPPET, SIGNATURE = "command", "snippet", "signature"
SETTLED, EARLIER_REVISIONS = "settled", "earlier_revisions"
"""Header keys: the marks of the findings that a verification saw, and the commits that the note's
older text was written against."""
RULES = {
    PATH: "A path or link leads to a file that was moved or removed.",
    NAME: "A name that the project had is no longer in its code.",
    VALUE: "A stated value is now another.",
    COMMAND: "A script, target, subcommand or flag no longer exists.",
    SNIPPET: "Pasted code no longer reads so.",
    SIGNATURE: "A function no longer takes these arguments.",
}


class Fix(NamedTuple):
    replacement: str
    """For the finding's `text`. Empty to remove it."""
    certain: bool = False
    """Whether it may be applied with nobody looking."""


class Breakage(NamedTuple):
    """The commit after which the line was no longer true."""

    id: str
    author: str
    time: int
    subject: str


class Annotation(NamedTuple):
    """What to tell a reviewer, and where."""

    path: str
    line: int
    title: str
    message: str


class Finding(NamedTuple):
    line: int
    """From 1, in the note's file."""
    column: int
    """From 0, in characters."""
    rule: str
    text: str
    """The words at fault, exactly as they stand there."""
    message: str
    fix: Fix | None = None
    commit: Breakage | None = None
    """None if the change is not committed yet, or cannot be told."""
    path: str = ""
    """The file of the proof, from the code root."""
    proof: tuple[str, ...] = ()
    """A few lines of its diff, each beginning with `-` or `+`."""
    mark: str = ""
    """Names this finding until the line or the code changes again. A verification records it."""

    @property
    def fault(self) -> tuple[str, str, Fix | None]:
        """The same for each mention of one thing, such as a file that moved."""
        return self.text, self.message, self.fix

    @property
    def is_certain(self) -> bool:
        """Whether it has a fix that may be applied with nobody looking."""
        return bool(self.fix and self.fix.certain)

    @property
    def explanation(self) -> str:
        """The message, with the commit and the fix."""
        since = self.commit and f" Since {self.commit.id[:8]} ({self.commit.subject})."
        fix = self.fix and f" {'Write' if self.fix.certain else 'Perhaps'}: {self.fix.replacement}"
        return f"{self.message}{since or ''}{fix or ''}"

    def annotation(self, file: str) -> Annotation:
        return Annotation(file, self.line, f"Outdated {self.rule}", self.explanation)


class Undecided(NamedTuple):
    """Words that today's code does not bear out, where the history that would decide is missing."""

    line: int
    text: str


class Checked(NamedTuple):
    """What became of the paths, names, values, commands and pasted code of one text."""

    findings: tuple[Finding, ...] = ()
    """In the order of the text."""
    borne_out: int = 0
    """How many of them today's code has."""
    undecided: tuple[Undecided, ...] = ()
    settled: tuple[str, ...] = ()
    """The marks of the findings that are left out, since someone has seen them."""


def by_fault(findings: tuple[Finding, ...]) -> list[list[Finding]]:
    alike: dict[object, list[Finding]] = {}
    for each in findings:
        alike.setdefault(each.fault, []).append(each)
    return list(alike.values())


def mark_of(rule: str, line: str, text: str, now: str) -> str:
    about = "\0".join((rule, " ".join(line.split()), text, now))
    return f"{zlib.crc32(about.encode(errors='replace')):08x}"
