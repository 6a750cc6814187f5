"""Index lines whose hook was made from a body that has since changed behind Attic's back."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import TYPE_CHECKING

from attic.stamps import COARSEST_TICK_NS, is_settled, times_in
from attic.store.layout import ITEMS, Store
from attic.user.tables import read_table, write_table

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from attic.store.note import Note

_FILE, _FORMAT = "outdated-hooks.json", 1


def outdated_hooks(store: Store) -> dict[str, tuple[str, str]]:
    """By slug, the hook on the line and the right one. Opens only notes changed since last time."""
    began, path = time.time_ns(), store.cache_dir / _FILE
    last = read_table(path, _FORMAT)
    try:
        since = int(last["checked"])
        found = {slug: (old, new) for slug, (old, new) in last["hooks"].items()}
    except (LookupError, TypeError, ValueError, AttributeError):
        since, found = 0, {}
    if not (names := _changed_since(store, since if since < began else 0)):
        return found
    from attic.store.reading import is_note_name, read_notes

    notes = read_notes(store, [f"{ITEMS}/{name}" for name in names if is_note_name(name)]).notes
    notes = tuple(note for note in notes if note.listed_hook)
    doubted = [note for note in notes if note.may_have_old_hook]
    made = made_from_earlier_text(doubted, earlier_in_history(store, doubted))
    for note in notes:
        found.pop(note.slug, None)
        if (hook := note.made_hook if note.key in made else note.index_hook) != note.listed_hook:
            found[note.slug] = (note.listed_hook, hook)
    with suppress(OSError):
        write_table(path, _FORMAT, {"checked": began, "hooks": found})
    return found


def corrected(hooks: Mapping[str, str], outdated: Mapping[str, tuple[str, str]]) -> dict[str, str]:
    """The hooks of the index lines, by slug, each as it should be."""
    right = {slug: new for slug, (old, new) in outdated.items() if hooks.get(slug) == old}
    return {**hooks, **right}


def made_from_earlier_text(notes: Iterable[Note], versions: Iterable[Note]) -> set[str]:
    """The keys of those whose hook, though it looks given, was made from an earlier version."""
    doubted = {note.slug: note for note in notes}
    found = set()
    for old in versions if doubted else ():
        note = doubted.get(old.slug)
        if note and old.body != note.body and old.made(note.given_hook):
            found.add(note.key)
    return found


def earlier_in_history(store: Store, notes: Iterable[Note]) -> Iterator[Note]:
    """Of each, back to the write that made the note or set its hook."""
    from attic.store import history
    from attic.store.note import slug_of
    from attic.store.reading import parse_note

    waiting = {note.slug: note for note in notes}
    for _, event in history.events(store):
        for before, after, listed in event.steps:
            if (slug := slug_of(after.key)) not in waiting:
                continue
            with suppress(ValueError):
                yield (written := parse_note(*after))
                old = parse_note(*before, listed) if before else None
                if not old or written.text("hook") == waiting[slug].hook != old.hook:
                    del waiting[slug]
                else:
                    yield old
        if not waiting:
            return


def _changed_since(store: Store, moment: int) -> list[str]:
    # A file's time lags the clock by up to a tick, so the first test only narrows the field.
    earliest = moment - COARSEST_TICK_NS
    return [
        name
        for name, modified, changed in times_in(f"{store.root}/{ITEMS}")
        if (modified >= earliest or changed >= earliest)
        and not is_settled((0, modified, changed, 0), moment or 1)
    ]
