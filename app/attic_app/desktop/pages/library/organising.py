"""Reorganising from the window. Each action asks its one question in the picker."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QWidget

from attic import Attic, Change, Note
from attic.actions.browsing.api import Entry, View, badge_of
from attic.text.matching import best_named, likely_tags
from attic.text.naming import clean_tag, slugify, with_parents
from attic.text.plain import counted
from attic_app.desktop.model.workspace import name_of
from attic_app.desktop.pages.page import Context, ask_folder, file_dialog, write_to_each
from attic_app.desktop.runtime.services import named
from attic_app.desktop.runtime.theme.icons import KIND_ICONS
from attic_app.desktop.widgets.picker import Choice, by_name

if TYPE_CHECKING:
    from attic_app.desktop.note.pane import NotePane

_MOST_OFFERED = 50


def rename(context: Context, entries: Sequence[Entry]) -> None:
    entry, attic = entries[0], _attic_of(context, entries)

    def offer(typed: str) -> list[Choice]:
        choices = []
        for slug in dict.fromkeys(filter(None, (slugify(typed), slugify(entry.title)))):
            holder = context.workspace.find(attic, slug)
            if holder and holder.key != entry.key and slug in (holder.name, *holder.former_slugs):
                said = f"attic:{slug} is taken by {named([holder])}"
                choices.append(
                    Choice(said, "warning", partial(context.navigator.show_note, holder))
                )
            elif slug != entry.slug:
                work = partial(attic.organising.rename, entry.key, slug)
                run = partial(context.services.write, attic, work, f"Renamed to attic:{slug}")
                detail = "links follow" if slug == slugify(typed) else "from its title"
                choices.append(Choice(f"Rename to attic:{slug}", "edit", run, detail))
        return choices

    hint = "Type a new handle. Links will follow, and the old one will still lead here."
    context.picker.open(f"A new handle for {named(entries)}…", offer, entry.slug, hint)


def merge(context: Context, entries: Sequence[Entry]) -> None:
    attic = _attic_of(context, entries)

    def into(other: Entry) -> None:
        work = partial(attic.organising.merge, entries[0].key, other.key)
        context.services.write(attic, work, f"Merged {named(entries)} into {named([other])}")

    _choose_another(context, entries[0], f"Merge {named(entries)} into…", into)


def supersede(context: Context, entries: Sequence[Entry]) -> None:
    """Or puts a superseded note back in force."""
    entry, attic, write = entries[0], _attic_of(context, entries), context.services.write
    work = partial(attic.organising.supersede, entry.key)

    def by(other: Entry) -> None:
        write(attic, partial(work, other.key), f"{named([other])} supersedes {named(entries)}")

    if entry.superseded:
        write(attic, partial(work, None), f"{named(entries)} is in force again")
    else:
        _choose_another(context, entry, f"What supersedes {named(entries)}?", by)


def _choose_another(
    context: Context, entry: Entry, prompt: str, chosen: Callable[[Entry], object]
) -> None:
    """Notes on the same subject come first, once they have been found."""
    attic, workspace = _attic_of(context, [entry]), context.workspace
    notes = [
        e for e in workspace.entries(attic) if not (e.archived or e.successor or e.key == entry.key)
    ]
    names, similar = [each.title.casefold() for each in notes], set[str]()

    def choice(note: Entry) -> Choice:
        detail, icon = "similar" * (note.key in similar), KIND_ICONS[note.kind]
        return Choice(note.title, icon, partial(chosen, note), detail, badge_of(note)[:2])

    def offer(typed: str) -> list[Choice]:
        return [choice(notes[place]) for place in best_named(typed, names, _MOST_OFFERED)]

    def put_first(found: list[Entry]) -> None:
        ranks = {each.key: rank for rank, each in enumerate(found)}
        similar.update(ranks)
        notes.sort(key=lambda note: ranks.get(note.key, len(ranks)))
        names[:] = [each.title.casefold() for each in notes]
        context.picker.offer_again(offer)

    context.picker.open(prompt, offer)
    workspace.related(attic, entry, put_first)


def move(context: Context, entries: Sequence[Entry]) -> None:
    attic, services = _attic_of(context, entries), context.services
    keys = [entry.key for entry in entries]

    def arrived(written: list[tuple[Path, list[Change]]]) -> None:
        context.workspace.remember(project := written[0][0])
        services.announce_move(written, f"Moved {named(entries)} to {name_of(str(project))}")

    def to(folder: Path) -> None:
        services.background.write(
            lambda: attic.organising.move(keys, Attic.find(folder, services.settings).project),
            arrived,
        )

    folders = [f for f in context.workspace.known if f != str(attic.project) and os.path.isdir(f)]
    choices = [Choice(name_of(f), "folder", partial(to, Path(f)), f) for f in folders]
    start = str(attic.project.parent)
    ask = partial(ask_folder, context.picker.window(), "Move to a project", start, to)
    choices.append(Choice("Another project…", "plus", ask))
    context.picker.open(f"Move {named(entries)} to…", by_name(choices))


def extract(context: Context, pane: NotePane) -> None:
    """The selected text or, with none, a section of the user's choice."""
    attic, (body, span) = pane.attic, pane.text_and_selection()
    if not attic:
        return
    organising = attic.organising

    def run(start: int, end: int, title: str, note: Note) -> None:
        work = partial(organising.extract, note.key, body[start:end], title=title, near=start)
        context.services.background.write(work, announce)

    def announce(changes: list[Change]) -> None:
        context.services.announce(attic, changes, f"Extracted {named([changes[0].note])}")

    def ask_title(start: int, end: int) -> None:
        size = counted(body[start:end].strip().count("\n") + 1, "line")

        def offer(typed: str) -> list[Choice]:
            write = partial(pane.when_saved, partial(run, start, end, typed))
            return [Choice(f"Extract as “{typed}”", "plus", write, size)] if typed else []

        title = organising.title_for_passage(body[start:end])
        context.picker.open("A title for the new note…", offer, title, "Type a title.")

    choices = [
        Choice(title, "list", partial(ask_title, start, end), counted(lines + 1, "line"))
        for title, _, start, end in organising.sections(body)
        if (lines := body[start:end].strip().count("\n"))
    ]
    if span:
        ask_title(*span)
    elif choices:
        context.picker.open("Extract which section?", by_name(choices))
    else:
        context.services.toast("Select the text that should become a note of its own.")


def attach(parent: QWidget, pane: NotePane) -> None:
    dialog = file_dialog(parent, "Attach files", str(Path.home()))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    shown = pane.showing
    dialog.filesSelected.connect(
        lambda names: pane.attach([*map(Path, names)]) if pane.showing == shown else None
    )
    dialog.open()


def rename_tag(context: Context) -> None:
    """The tag in view, or else one of the user's choice."""
    view, counts = context.navigator.place.view, dict(context.workspace.figures.tags)

    def ask_name(old: str) -> None:
        others = [tag for tag in counts if tag != old]

        def offer(typed: str) -> list[Choice]:
            new = clean_tag(typed)
            choices = [
                Choice(
                    f"Merge into #{tag}",
                    "tag",
                    partial(_retag, context, old, tag),
                    counted(counts[tag], "note"),
                )
                for tag in likely_tags(typed, others, _MOST_OFFERED)
            ]
            if new and new != old and new not in counts:
                choices.insert(
                    0, Choice(f"Rename to #{new}", "edit", partial(_retag, context, old, new))
                )
            return choices

        context.picker.open(f"A new name for #{old}…", offer, old, "Type a new name.")

    if view.name == "tag":
        ask_name(view.value)
    else:
        tags = [Choice(tag, "tag", partial(ask_name, tag), f"{n:,}") for tag, n in counts.items()]
        context.picker.open("Rename which tag?", by_name(tags))


def _retag(context: Context, old: str, new: str) -> None:
    """In each project in view that has the tag, or one below it."""
    navigator = context.navigator
    writes = [
        (project.attic, partial(project.attic.organising.rename_tag, old, new))
        for project in context.workspace.projects.values()
        if any(old in with_parents(entry.tags) for entry in project.snapshot.entries.values())
    ]

    def follow_and_describe(_: object, changes: list[Change]) -> str:
        if navigator.place.view == View("tag", old):
            navigator.go(navigator.place._replace(view=View("tag", new)))
        return f"#{old} is now #{new} in {counted(len(changes), 'note')}"

    write_to_each(context.services, writes, follow_and_describe)


def _attic_of(context: Context, entries: Sequence[Entry]) -> Attic:
    return context.workspace.projects[entries[0].project].attic
