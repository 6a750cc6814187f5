"""Keeps the `hook` keys of a note that is being written in step with its body."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from attic.store.document import Document
from attic.store.index_files import decision_parts, with_reason
from attic.store.note import Note, has_conflict_markers
from attic.store.note_hooks import HOOK_FROM, given_keys, is_made, made_keys, reads_as_update
from attic.text.naming import make_hook
from attic.text.plain import one_line


def with_hook_recorded(note: Note, document: Document, *, renew: bool) -> Document:
    """With the hook that the note has, from its index line if need be.

    Without `renew`, a made hook is only replaced if it is out of date.
    """
    if not note.stated_hooks:
        return document
    if given := note.given_hook:
        if given == make_hook(note.text("hook")):
            return document
        return document.with_values({"hook": given})
    return with_made_hook(note, document) if renew or note.text(HOOK_FROM) else document


def with_hook_following(note: Note, opened: Document, document: Document) -> Document:
    """`document` is what a write made of `opened`. A hook that the write itself set stands."""
    old, new = opened.values(), document.values()
    if document.body == opened.body or not note.stated_hooks:
        return document
    if any(old.get(key) != new.get(key) for key in ("hook", HOOK_FROM)):
        return document
    if has_conflict_markers(document.to_text()):
        return document
    given = note.given_hook
    if not given or (note.made(given) and not reads_as_update(given, document.body)):
        return with_made_hook(note, document)
    # The new body may open with the very words of a hook that has no mark.
    looks_made = is_made(given, document.body, new)
    return document.with_values(given_keys(given)) if looks_made else document


def with_made_hook(note: Note, document: Document) -> Document:
    """A decision's reason that only repeated the hook goes on doing so."""
    header = document.values()
    values = made_keys(document.body, header)
    if one_line(str(header.get("why", ""))) in (note.hook, *note.stated_hooks):
        values["why"] = values["hook"]
    return document.with_values(values)


def reasons_reworded(changes: Iterable[tuple[Note | None, Note]]) -> dict[tuple[str, str], str]:
    """The new reason by title and old reason, where it has followed a made hook."""
    return {
        (title, was): now
        for old, new in changes
        if old
        and (was := one_line(old.text("why"))) != (now := one_line(new.text("why")))
        and was in old.stated_hooks
        and now in new.stated_hooks
        for title in (old.title, new.title)  # its line keeps the title that it was logged under
    }


def with_reasons(decisions: str, reasons: Mapping[tuple[str, str], str]) -> str:
    def reworded(line: str) -> str:
        why = reasons.get(decision_parts(line) or ("", ""))
        return with_reason(line, why) if why else line

    return "\n".join(map(reworded, decisions.split("\n")))
