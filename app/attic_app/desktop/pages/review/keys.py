"""The keys of the Review view. The window's action table and its help are made from these."""

from __future__ import annotations

from typing import NamedTuple


class Key(NamedTuple):
    name: str
    label: str
    key: str
    icon: str


ANSWERS = (
    Key("still_true", "Still true", "Y", "check"),
    Key("edit", "Edit", "E", "edit"),
    Key("no_longer_true", "No longer true", "X", "flag"),
    Key("record", "Keep as history", "H", "history"),
    Key("archive", "Archive", "A", "archive"),
    Key("snooze", "Snooze", "S", "clock"),
)
KEYS = (
    *ANSWERS,
    Key("fix", "Accept the fix", "F", "check"),
    Key("fix_all", "Apply all fixes…", "P", "bolt"),
    Key("next", "Next note", "J", "chevron-down"),
    Key("previous", "Previous note", "K", "chevron-up"),
    Key("group", "All the notes that this commit hit", "G", "commit"),
    Key("next_change", "Next finding or change", "]", "diff"),
    Key("previous_change", "Previous finding or change", "[", "diff"),
    Key("open_code", "Open the code in your editor", "O", "external"),
    Key("open_note", "Open the note", "Return", "note"),
    Key("queue", "Show or hide the queue", "Q", "list"),
    Key("next_list", "Next list: flagged, workarounds, to-dos…", "L", "list"),
    Key("snoozed", "Snoozed notes", "Z", "clock"),
)
