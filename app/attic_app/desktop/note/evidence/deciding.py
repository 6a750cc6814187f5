"""What the evidence card and Review share in taking an answer: words, and the question why."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from attic import Attic, Change, Note
from attic.actions.browsing.api import Entry, badge_of
from attic.actions.evidence import Fixes
from attic.text.plain import counted
from attic_app.desktop.runtime.services import Services, named
from attic_app.desktop.runtime.theme.icons import KIND_ICONS
from attic_app.desktop.widgets.picker import Choice, Picker, by_name

Work = Callable[[], list[Change]]
Answer = Callable[[Work, str], object]
"""Is given a write, and what to say once it is done."""

CHANGED_MEANWHILE = (
    "That changed after it was shown, so nothing was verified. This is how it stands now: "
    "is the note still true?"
)
SAVED_ONLY = (
    "Your edit is saved. The note is not marked true, since you had not been shown all of this: "
    "is it true now?"
)
CHANGED_SINCE = "This changed while you were looking at it, and is shown as it is now."

_LONGEST_REASON = 2000


def fixed(chosen: Sequence[Fixes]) -> str:
    """For a toast."""
    count = sum(len(each.findings) + len(each.moves) for each in chosen)
    where = named([each.note for each in chosen], "file")
    return f"Applied {counted(count, 'fix', 'fixes')} to {where}"


def ask_why(
    services: Services, near: QWidget, attic: Attic, notes: Sequence[Note], answer: Answer
) -> None:
    """Takes a reason for "No longer true", and whether to flag, archive or supersede."""
    window, keys, name = near.window(), [note.key for note in notes], named(notes)
    direct = Qt.FindChildOption.FindDirectChildrenOnly
    picker = window.findChild(Picker, options=direct) or Picker(window, services.theme)
    them = "them" if notes[1:] else "it"

    def offer(typed: str) -> list[Choice]:
        deny = partial(attic.evidence.deny, keys, typed[:_LONGEST_REASON])
        flag = partial(answer, deny, f"Flagged {name}")
        archive = partial(answer, partial(deny, archive=True), f"Archived {name}")
        return [
            Choice(f"Flag {them}", "flag", flag, "to be corrected later"),
            Choice(f"Archive {them}", "archive", archive, "nothing takes its place"),
            Choice(
                f"Supersede {them}…", "arrow-right", partial(ask_which, deny), "by another note"
            ),
        ]

    def ask_which(deny: Callable[..., list[Change]]) -> None:
        def by(other: Entry) -> None:
            answer(partial(deny, successor=other.key), f"{named([other])} supersedes {name}")

        others = (
            e for e in services.notes_of(attic).newest_first if not (e.archived or e.superseded)
        )
        choices = [
            Choice(e.title, KIND_ICONS[e.kind], partial(by, e), "", badge_of(e)[:2])
            for e in others
            if e.key not in keys
        ]
        picker.open(f"What supersedes {name}?", by_name(choices))

    picker.open(f"Why {'are' if notes[1:] else 'is'} {name} no longer true?", offer)
