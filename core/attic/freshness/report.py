"""The outcome of a check, and the one wording of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from attic.freshness.finding import Annotation, Finding
from attic.freshness.review import Item
from attic.store.note import Note
from attic.store.reading import Unreadable
from attic.text.plain import counted, printable

_MOST_ROWS = 1000
"""GitHub takes a step summary of up to a megabyte."""


class Report(NamedTuple):
    checked: int = 0
    """Files."""
    items: tuple[Item, ...] = ()
    """Those with findings, or with words that could not be decided."""
    unreadable: tuple[Unreadable, ...] = ()
    sources: tuple[Item, ...] = ()
    """Documents with findings that are left out, since their imported copies are reported."""
    why_undecided: str = ""
    folder: str = ""
    """The project's, from the code root: empty, or with a slash at its end."""
    left_out: str = ""
    """Why no note was checked, where a sparse checkout hides them."""

    @property
    def findings(self) -> list[tuple[Note, Finding]]:
        return [(note, each) for note, verdict in self.items for each in verdict.findings]

    @property
    def fixable(self) -> int:
        return sum(each.is_certain for _, each in self.findings)

    @property
    def undecided(self) -> int:
        return sum(len(verdict.checked.undecided) for _, verdict in self.items)

    @property
    def is_clean(self) -> bool:
        return not (self.items or self.unreadable)

    @property
    def summary(self) -> str:
        if not self.checked and not self.unreadable:
            return self.left_out or "There are no notes or project documents to check."
        total, found = counted(self.checked, "file"), self.findings
        parts = [f"No outdated line in {total}."] if self.is_clean else []
        if found:
            files = len({note.key for note, _ in found})
            parts.append(f"{counted(len(found), 'finding')} in {files:,} of {total}.")
        if self.undecided:
            what = counted(self.undecided, "mention")
            parts.append(f"{what} could not be checked. {self.why_undecided}")
        if self.unreadable:
            parts.append(f"{counted(len(self.unreadable), 'file')} could not be read.")
        return " ".join([*parts, self.left_out]).strip()

    @property
    def annotations(self) -> Iterator[Annotation]:
        return (each.annotation(self.folder + note.file) for note, each in self.findings)

    def as_markdown(self) -> str:
        rows = [
            f"| {_text(self.folder + note.file)}:{each.line} | {_text(each.message)} "
            f"| {each.commit.id[:10] if each.commit else ''} "
            f"| {_text(each.fix.replacement) if each.fix else ''} |"
            for note, each in self.findings[:_MOST_ROWS]
        ]
        table = ["| Line | Finding | Since | Fix |", "|---|---|---|---|", *rows] if rows else []
        return "\n".join(["## Outdated lines", "", _text(self.summary), "", *table, ""])


def _text(words: str) -> str:
    """So that a stranger's words make no markup, link or mention."""
    plain = " ".join(printable(words).replace("`", "").split())
    return re.sub(r"[!-'*-+:<-@\[-_{-~]", lambda found: f"&#{ord(found[0])};", plain)
