"""The open tasks of every note, as one list that can be ticked."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal

from attic import Attic, AtticError, Change, Note
from attic.actions.browsing.api import Address, Entry, shown, with_open_tasks
from attic.text.markdown import open_tasks
from attic.text.plain import counted
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.workspace import name_of
from attic_app.desktop.note.reader.body_view import BodyView
from attic_app.desktop.pages.page import Context, Page
from attic_app.desktop.widgets.basics import header, label
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import column, stack

_NOTE = "#note-"
_Read = tuple[Attic, Entry, Note]


class _TaskList(BodyView):
    heading_clicked = Signal(int)

    def follow(self, link: str) -> None:
        if link.startswith(_NOTE) and (place := link.removeprefix(_NOTE)).isdecimal():
            self.heading_clicked.emit(int(place))
        else:
            super().follow(link)


class TasksPage(Page):
    """A task that is ticked here stays in the list until the view is left."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.list, self.empty = _TaskList(context.services), EmptyState(context.services.theme)
        self.list.setAccessibleName("Open tasks")
        self.summary = label(role="muted")
        self._body = stack(self.list, self.empty)
        self._notes: list[_Read] = []
        self._tasks: dict[int, tuple[_Read, int]] = {}
        """By line of the list, the note and the task's line in it."""
        self._known: set[tuple[Address, str]] | None = None
        """The versions that the list was made from, and those that its own ticks wrote."""
        self._ticking = 0
        self._attic: Attic | None = None
        top = header(8, label("Tasks", "strong"), 4, self.summary, None)
        self.setLayout(column(top, self._body, spacing=0))
        self.list.task_clicked.connect(self._tick)
        self.list.heading_clicked.connect(self._open)
        self.list.note_clicked.connect(self._follow)
        context.services.undone.connect(self._forget)

    def enter(self, place: Place) -> None:
        self._known = None
        self.refresh()

    def take_focus(self) -> None:
        self.list.setFocus()

    def refresh(self) -> None:
        workspace, known = self.context.workspace, self._known
        entries = with_open_tasks(workspace.snapshots)
        number = sum(entry.open_tasks for entry in entries)
        self.summary.setText(f"{number:,} open in {counted(len(entries), 'note')}" * bool(number))
        listed = (
            workspace.entry(entry.address) or entry._replace(version="")
            for _, entry, _ in self._notes
        )
        now = {(entry.address, entry.version) for entry in (*entries, *listed)}
        if not self._ticking and (known is None or not now <= known):
            self._known = {(entry.address, entry.version) for entry in entries}
            wanted = [(workspace.projects[entry.project].attic, entry) for entry in entries]
            self.context.services.background.read(partial(_read, wanted), self._show, channel=self)

    def _forget(self) -> None:
        self._known = None
        if self.isVisible():
            self.refresh()

    def _show(self, notes: list[_Read]) -> None:
        self._notes, self._tasks, lines = notes, {}, list[str]()
        several = len({entry.project for _, entry, _ in notes}) > 1
        for place, read in enumerate(notes):
            _, entry, note = read
            where = f" · {_literal(name_of(entry.project))}" if several else ""
            lines += [f"### [{_literal(entry.title)}]({_NOTE}{place}){where}", ""]
            tasks, heading = open_tasks(note.body), ""
            has_sections = len({each.heading for each in tasks}) > 1
            for task in tasks:
                if has_sections and task.heading != heading:
                    lines += ["", f"###### {_literal(heading := task.heading)}", ""]
                self._tasks[len(lines)] = read, task.line
                lines.append(f"- [ ] {task.text}")
            lines.append("")
        self._attic = notes[0][0] if notes and not several else None
        self.list.show_markdown("\n".join(lines), self._attic, at=self.list.place())
        detail = "A line that starts with - [ ] in any note is listed here until it is ticked."
        new_note = "New note", self.context.actions["new"].trigger
        self.empty.set("check-circle", "No open tasks", detail, new_note, "good")
        self._body.setCurrentWidget(self.list if notes else self.empty)

    def _tick(self, line: int, done: bool) -> None:
        (attic, entry, note), own_line = self._tasks[line]

        def written(changes: list[Change]) -> None:
            self._ticking -= 1
            if self._known is not None:
                self._known.add((entry.address, changes[0].note.version))

        def failed(error: Exception) -> None:
            self._ticking -= 1
            self.context.services.report(error)
            self._forget()

        self._ticking += 1
        lines = self.list.markdown.split("\n")
        lines[line] = f"- [{'x' if done else ' '}]{lines[line][5:]}"
        self.list.show_task(line, done)
        self.list.show_markdown("\n".join(lines), self._attic, at=self.list.place())
        work = partial(attic.editing.tick, note, own_line, done)
        self.context.services.write(attic, work, done=written, failed=failed)

    def _open(self, place: int) -> None:
        for _, entry, _ in self._notes[place : place + 1]:
            self.context.navigator.show_note(entry)

    def _follow(self, slug: str) -> None:
        found = (self.context.workspace.find(attic, slug) for attic, _, _ in self._notes)
        if entry := next(filter(None, found), None):
            self.context.navigator.show_note(entry)


def _read(wanted: Sequence[tuple[Attic, Entry]]) -> list[_Read]:
    notes = []
    for attic, entry in wanted:
        with suppress(AtticError):  # it has just gone, and the list is about to be made again
            notes.append((attic, entry, attic.browsing.read(entry)))
    return notes


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]#]", r"\\\g<0>", shown(text))
