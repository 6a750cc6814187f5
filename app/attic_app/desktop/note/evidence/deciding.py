"""What the user says about notes that were shown, as writes."""

from __future__ import annotations

from collections.abc import Sequence

from attic import Attic, Change, Note
from attic.freshness.verdict import Verdict

Judged = tuple[Note, Verdict]

CHANGED_MEANWHILE = (
    "That changed after it was shown, so nothing was verified. This is how it stands now: "
    "is the note still true?"
)
CHANGED_SINCE = "This changed while you were looking at it, and is shown as it is now."


def confirm(attic: Attic, shown: Sequence[Judged]) -> list[Change]:
    return attic.evidence.confirm(shown)


def deny(attic: Attic, shown: Sequence[Judged]) -> list[Change]:
    return attic.evidence.flag(note for note, _ in shown)


def put_away(attic: Attic, shown: Sequence[Judged]) -> list[Change]:
    return attic.editing.archive([note.key for note, _ in shown])
