"""Offers text back that was typed and never saved."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal

from attic import Attic, Note
from attic.actions.editing.api import Unsaved
from attic.text.plain import printable
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.widgets.messages import Notice


class UnsavedBanner(Notice):
    continued = Signal(object, object)
    """(attic, Unsaved)"""
    discarded = Signal(object, object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "edit", "accent")

    def offer(self, attic: Attic, kept: list[Unsaved], shown: Note | None) -> None:
        """The text of the note that is shown, if it has one; else the first."""
        if not kept:
            self.hide()
            return
        own = next((each for each in kept if each.is_of(shown)), None)
        unsaved = own or kept[0]
        name = "this note" if own else f"“{printable(unsaved.form.label()[:60])}”"
        what = f"changes to {name}" if unsaved.key else f"note {name}"
        more = f", and {len(kept) - 1} more" if kept[1:] else ""
        choices = {"Continue": self.continued, "Discard": self.discarded}
        actions = [(words, partial(asked.emit, attic, unsaved)) for words, asked in choices.items()]
        self.say(f"Unsaved {what}{more}", actions)
