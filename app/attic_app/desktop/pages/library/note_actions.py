"""Pinning, archiving and tagging the selected notes, as one step of undo."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from attic import Attic, Change
from attic.actions.browsing.api import Entry
from attic.text.matching import likely_tags
from attic.text.naming import clean_tags
from attic_app.desktop.pages.page import Context, write_to_each
from attic_app.desktop.runtime.services import named
from attic_app.desktop.widgets.picker import Choice

_MOST_TAGS = 50


def toggle_pin(context: Context, entries: Sequence[Entry]) -> None:
    """Pins them all, unless they all are."""
    pin = not all(entry.pinned for entry in entries)
    verb = "Pinned" if pin else "Unpinned"
    _write(context, entries, lambda attic, keys: attic.editing.set_pinned(keys, pin), verb)


def toggle_archive(context: Context, entries: Sequence[Entry]) -> None:
    if live := [entry for entry in entries if not entry.archived]:
        _write(context, live, lambda attic, keys: attic.editing.archive(keys), "Archived")
    else:
        _write(context, entries, lambda attic, keys: attic.editing.restore(keys), "Restored")


def open_file(context: Context, entry: Entry) -> None:
    context.services.open_in_editor(
        context.workspace.projects[entry.project].attic.project / entry.file
    )


def choose_tags(context: Context, entries: Sequence[Entry]) -> None:
    held = Counter(tag for entry in entries for tag in entry.tags)
    tags = list(dict.fromkeys([*held, *(tag for tag, _ in context.workspace.figures.tags)]))

    def adding(names: Sequence[str], detail: str = "") -> Choice:
        run = partial(_write, context, entries, partial(_retag, add=names), "Tagged")
        return Choice("Add " + " ".join(f"#{name}" for name in names), "plus", run, detail)

    def removing(name: str) -> Choice:
        run = partial(_write, context, entries, partial(_retag, remove=[name]), "Untagged")
        share = f"on {held[name]:,} of {len(entries):,}" if len(entries) > 1 else ""
        return Choice(f"Remove #{name}", "minus", run, share)

    def offer(typed: str) -> list[Choice]:
        wanted, choices = clean_tags([typed]), []
        for name in likely_tags(typed, tags, _MOST_TAGS) if len(wanted) < 2 else ():
            choices += [adding([name])] if held[name] < len(entries) else []
            choices += [removing(name)] if held[name] else []
        if wanted and (len(wanted) > 1 or wanted[0] not in tags):
            # Enter must not take a tag off a note because it looks like a new one.
            place = next(
                (n for n, each in enumerate(choices) if each.icon == "minus"), len(choices)
            )
            choices.insert(place, adding(wanted, "new"))
        return choices

    context.picker.open(f"Tag {named(entries)}…", offer)


def _retag(attic: Attic, keys: list[str], **tags: Sequence[str]) -> Sequence[Change]:
    return attic.editing.retag(keys, **tags)


def _write(
    context: Context,
    entries: Sequence[Entry],
    operation: Callable[[Attic, list[str]], Sequence[Change]],
    verb: str,
) -> None:
    writes = [
        (project.attic, partial(operation, project.attic, keys))
        for folder, project in context.workspace.projects.items()
        if (keys := [entry.key for entry in entries if entry.project == folder])
    ]

    def describe(done: list[Attic], _: object) -> str:
        folders = {str(attic.project) for attic in done}
        return f"{verb} {named([entry for entry in entries if entry.project in folders])}"

    write_to_each(context.services, writes, describe)
