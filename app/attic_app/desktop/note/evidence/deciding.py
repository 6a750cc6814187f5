"""What the user says about notes that were shown, as writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from attic.store.layout import Store
from attic.text.plain import counted, printable

if TYPE_CHECKING:
    from attic.freshness.verdict import Verdict
    from attic.store.note import Note
    from attic.store.transaction import Change

    Judged = tuple[Note, Verdict]

CHANGED_MEANWHILE = (
    "That changed after it was shown, so nothing was verified. This is how it stands now: "
    "is the note still true?"
)
CHANGED_SINCE = "This changed while you were looking at it, and is shown as it is now."
_LONGEST_TITLE = 48


def judged(store: Store, keys: Sequence[str]) -> list[Judged]:
    """These notes as they are now, less any that are gone."""
    from attic.freshness.judging.judge import judge
    from attic.store.reading import read_notes

    notes = list(read_notes(store, keys).notes)
    return list(zip(notes, judge(store, notes), strict=True))


def confirm(store: Store, shown: Sequence[Judged]) -> list[Change]:
    from attic.actions.verify import verify_many

    return verify_many(store, {note.key: verdict.fingerprint for note, verdict in shown})


def deny(store: Store, shown: Sequence[Judged]) -> list[Change]:
    """A flag vouches for no content, so it does not matter if that has changed."""
    from attic.actions.verify import verify_many

    return verify_many(store, dict.fromkeys(note.key for note, _ in shown), stale=True)


def put_away(store: Store, shown: Sequence[Judged]) -> list[Change]:
    from attic.actions.archive import archive

    return archive(store, [note.key for note, _ in shown])


def changed_meanwhile(error: Exception) -> bool:
    from attic.actions.verify import EvidenceChanged

    return isinstance(error, EvidenceChanged)


def named(shown: Sequence[Judged]) -> str:
    """For a toast: the note's title, or how many there are."""
    if len(shown) != 1:
        return counted(len(shown), "note")
    title = printable(shown[0][0].title)
    return f"“{title[:_LONGEST_TITLE].rstrip()}{'…' * (len(title) > _LONGEST_TITLE)}”"
