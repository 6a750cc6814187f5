"""What the picker offers: the command palette, and the choice of a project or a tag."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from attic import Attic, AtticError, Settings
from attic.actions.browsing.api import ALL, Entry, View, badge_of, documents_in, newest_first
from attic.text.matching import best_named
from attic.text.naming import HANDLE_PREFIX
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.workspace import EVERY_PROJECT, name_of
from attic_app.desktop.runtime.theme.icons import KIND_ICONS
from attic_app.desktop.shell.frame import Frame
from attic_app.desktop.widgets.picker import Choice, by_name

_MOST_NOTES, _RECENT_NOTES, _LEADING_COMMANDS = 30, 4, 4


class _Titles:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries, self._titles = entries, [entry.title.casefold() for entry in entries]
        self._aliased = [entry for entry in entries for _ in entry.aliases]
        self._aliases = [alias.casefold() for entry in entries for alias in entry.aliases]

    def find(self, typed: str) -> list[Entry]:
        """By handle, then by title, and then by alias."""
        handle = typed.removeprefix(HANDLE_PREFIX)
        named = [e for e in self.entries if e.slug == handle or handle in e.former_slugs]
        places = best_named(typed, self._titles, _MOST_NOTES)
        named += (self.entries[place] for place in places)
        named += (self._aliased[place] for place in best_named(typed, self._aliases, _MOST_NOTES))
        return list(dict.fromkeys(named))


def palette(window: Frame, enabled: Sequence[Choice]) -> None:
    """The notes of every project, and commands; after a leading > only commands."""
    workspace = window.workspace
    here = _Titles(newest_first(workspace.snapshots) + documents_in(workspace.snapshots))
    elsewhere = _Titles([])
    switches = _projects(window, "Switch to ") if len(workspace.known) > 1 else []
    commands = by_name([*enabled, *switches])

    def notes(typed: str) -> list[Choice]:
        found = (
            [*here.find(typed), *elsewhere.find(typed)] if typed else here.entries[:_RECENT_NOTES]
        )
        return [_note(window, entry) for entry in found]

    def add(found: _Titles) -> None:
        nonlocal elsewhere
        elsewhere = found
        window.picker.offer_again(offer)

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
    if others := [folder for folder in workspace.known if folder not in workspace.projects]:
        work = partial(_titles_in, others, window.services.settings)
        window.services.background.read(work, add, channel=(window, "palette"))


def _titles_in(folders: Sequence[str], settings: Settings) -> _Titles:
    entries: list[Entry] = []
    for folder in folders:
        with suppress(AtticError):  # it says what is wrong once it is opened
            entries += Attic(folder, settings).browsing.entries()
    return _Titles(entries)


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
    return [*offered, every] if len(offered) > 1 else offered


def _note(window: Frame, entry: Entry) -> Choice:
    several = window.workspace.choice != entry.project
    where, badge = name_of(entry.project) if several else entry.kind_label, badge_of(entry)
    where = "" if where == badge.label.casefold() else where  # a workaround

    def show() -> None:
        if entry.project not in window.workspace.projects:
            window.workspace.choose(entry.project)
        window.navigator.show_note(entry)

    return Choice(entry.title, KIND_ICONS[entry.kind], show, where, (badge.label, badge.tone))
