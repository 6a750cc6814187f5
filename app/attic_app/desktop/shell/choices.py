"""What the picker offers: the command palette, and the choice of a project or a tag."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial

from attic.actions.browsing.api import ALL, Entry, View, badge_of, newest_first
from attic.text.matching import best_named
from attic.text.naming import HANDLE_PREFIX
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.workspace import EVERY_PROJECT, name_of
from attic_app.desktop.runtime.theme.icons import KIND_ICONS
from attic_app.desktop.shell.frame import Frame
from attic_app.desktop.widgets.picker import Choice, by_name

_MOST_NOTES, _RECENT_NOTES, _LEADING_COMMANDS = 30, 4, 4


def palette(window: Frame, enabled: Sequence[Choice]) -> None:
    """Notes and commands together; after a leading > only commands."""
    entries = newest_first(window.workspace.snapshots)
    titles = [entry.title.casefold() for entry in entries]
    commands = by_name([*enabled, *_projects(window, "Switch to ")])

    def notes(typed: str) -> list[Choice]:
        places = best_named(typed, titles, _MOST_NOTES if typed else _RECENT_NOTES)
        handle = typed.removeprefix(HANDLE_PREFIX)
        named = [e for e in entries if e.slug == handle] if typed else []
        return [_note(window, e) for e in dict.fromkeys([*named, *(entries[n] for n in places)])]

    def offer(typed: str) -> list[Choice]:
        if typed.startswith(">") or not window.workspace.projects:
            return commands(typed.removeprefix(">"))
        if not typed:
            return notes("") + commands("")
        found = commands(typed)
        search = partial(window.navigator.go, Place(ALL, typed))
        return [
            *(*found[:_LEADING_COMMANDS], *notes(typed), *found[_LEADING_COMMANDS:]),
            Choice(f"Search for “{typed}”", "search", search),
            Choice(f"New note “{typed}”", "plus", partial(window.notes.new_note, typed)),
        ]

    window.picker.open("Jump to a note or run a command…", offer)


def switch_project(window: Frame) -> None:
    opening = Choice("Open a project…", "plus", window.projects.ask)
    window.picker.open("Switch to a project…", by_name([*_projects(window), opening]))


def go_to_tag(window: Frame) -> None:
    tags = [
        Choice(tag, "tag", partial(window.navigator.show_view, View("tag", tag)), f"{number:,}")
        for tag, number in window.workspace.figures.tags
    ]
    window.picker.open("Go to a tag…", by_name(tags))


def _projects(window: Frame, prefix: str = "") -> list[Choice]:
    workspace, offered = window.workspace, []
    for folder in workspace.known:
        icon, detail = ("folder", folder) if os.path.isdir(folder) else ("warning", "missing")
        choose = partial(workspace.choose, folder)
        offered.append(Choice(prefix + name_of(folder), icon, choose, detail))
    every = Choice(f"{prefix}All projects", "stack", partial(workspace.choose, EVERY_PROJECT))
    return [*offered, every] if len(offered) > 1 else offered * (not prefix)


def _note(window: Frame, entry: Entry) -> Choice:
    several = window.workspace.choice == EVERY_PROJECT
    where, badge = name_of(entry.project) if several else entry.kind_label, badge_of(entry)
    where = "" if where == badge.label.casefold() else where  # a workaround
    show = partial(window.navigator.show_note, entry)
    return Choice(entry.title, KIND_ICONS[entry.kind], show, where, (badge.label, badge.tone))
