"""Editing in a form: saving it, keeping what is unsaved, and changing many notes at once."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from attic.actions.archive import archive, restore
from attic.actions.auto_citing import source_of
from attic.actions.edit import EditRequest, edit, edit_source, read_source, retag, set_pinned
from attic.actions.editing.form import CATEGORIES, Form, form_of, readable
from attic.actions.editing.merging import Side, caught_up, overlaps
from attic.actions.editing.templates import Template, Templates, templates
from attic.actions.editing.unsaved import SINGLE_FIELDS, Unsaved, begin, forget, keep, left_unsaved
from attic.actions.group import Bound, Group
from attic.actions.stash import StashRequest, stash
from attic.errors import InvalidInput, NotFound
from attic.store.layout import Store
from attic.store.note import Note, slug_of
from attic.store.reading import find_key, read_note
from attic.store.transaction import Change
from attic.text.markdown.tasks import with_task

__all__ = [
    "CATEGORIES",
    "Editing",
    "Form",
    "Saved",
    "Side",
    "Template",
    "Templates",
    "Unsaved",
    "begin",
    "caught_up",
    "overlaps",
    "readable",
    "typed_since",
]


class Saved(NamedTuple):
    change: Change | None
    """None if nothing was written, because the file changed in the same places as the form."""
    unsaved: Unsaved
    """What to go on editing."""


def save(store: Store, unsaved: Unsaved, *, force: bool = False) -> Saved:
    """`force` skips the credential check. A note that was deleted meanwhile is written again."""
    if any(overlaps(unsaved.form.body)):
        raise InvalidInput("Both sides of a change are still in the text. Choose what to keep.")
    if note := current_note(store, unsaved):
        merged = caught_up(unsaved, note)
        if set(merged.clashes) - set(unsaved.clashes) or any(overlaps(merged.form.body)):
            return Saved(None, merged)
        change = edit(store.holding(note.key), note.key, _edit_request(store, merged, force))
    elif unsaved.is_document:
        raise NotFound(f"{unsaved.file} is no longer there. Bring it back, or copy your text.")
    else:
        change = stash(store, _stash_request(store, unsaved, force))
    form, note = form_of(change.note), change.note
    after = replace(unsaved, form=form, base=form, key=note.key, version=note.version, clashes=())
    return Saved(change, after)


def typed_since(sent: Unsaved, now: Form, saved: Saved) -> Unsaved:
    """`saved.unsaved`, with what was typed while `sent` was being saved."""
    if saved.change:
        since = replace(sent, form=now, base=sent.form, version="", clashes=())
        return caught_up(since, saved.change.note)
    return saved.unsaved if now == sent.form else replace(sent, form=now)


def current_note(store: Store, unsaved: Unsaved) -> Note | None:
    """The note being edited as it is on disk, even if it was archived or restored meanwhile."""
    if unsaved.key is None:
        return None
    store = store.holding(unsaved.key)
    if not (store.holds_documents or store.exists()):
        return None
    store.check()
    key = find_key(store, unsaved.key) or find_key(store, slug_of(unsaved.key))
    try:
        return read_note(store, key) if key else None
    except NotFound:
        return None


def tick(store: Store, seen: Note, line: int, done: bool) -> Change:
    """Set the task on that line of the body as it was seen."""
    note = read_note(store, seen.key)
    body = with_task(note.body, line, done, seen=seen.body)
    return edit(store.holding(note.key), note.key, EditRequest(body=body, version=note.version))


def _edit_request(store: Store, unsaved: Unsaved, force: bool) -> EditRequest:
    """Only what was changed, so that the rest of the file keeps its bytes."""
    form, base = unsaved.form.tidied(), unsaved.base.tidied()
    names = (*SINGLE_FIELDS, "tags", "body")
    values: dict[str, Any] = {
        name: getattr(form, name) for name in names if getattr(form, name) != getattr(base, name)
    }
    if form.citations != base.citations:
        values["files"] = form.citations
    return EditRequest(
        **values, base=store.code_root, version=unsaved.version, cite=True, force=force
    )


def _stash_request(store: Store, unsaved: Unsaved, force: bool) -> StashRequest:
    form = unsaved.form.tidied()
    return StashRequest(
        body=form.body,
        title=form.label(),
        slug=slug_of(unsaved.key) if unsaved.key else None,
        kind=form.kind,
        type=form.type or None,
        hook=form.hook,
        tags=form.tags,
        files=form.citations,
        base=store.code_root,
        append=False,
        cite_beside_files=True,
        force=force,
    )


class Editing(Group):
    save = Bound(save)
    current_note = Bound(current_note)
    tick = Bound(tick)
    source_of = Bound(source_of)
    templates = Bound(templates)
    keep_unsaved = Bound(keep)
    forget_unsaved = Bound(forget)
    left_unsaved = Bound(left_unsaved)
    read_source = Bound(read_source)
    edit_source = Bound(edit_source)
    set_pinned = Bound(set_pinned)
    retag = Bound(retag)
    archive = Bound(archive)
    restore = Bound(restore)
