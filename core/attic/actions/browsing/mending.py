"""Mending a link to a note that does not exist."""

from __future__ import annotations

import re

from attic.actions.edit import EditRequest, edit
from attic.errors import NotFound
from attic.store.layout import Store
from attic.store.reading import read_note
from attic.store.transaction import Change
from attic.text.markdown.links import HANDLE, WIKI_LINK, link_slug, links_in

_LINK = re.compile(f"{WIKI_LINK}|{HANDLE}")
_PROBE = "attic-link-probe"


def relink(store: Store, key: str, target: str, slug: str) -> Change:
    """Point the note's links to `target` at `slug`. Labels stay, and so do examples in code."""
    note = read_note(store, key)
    body = note.body
    for found in reversed(list(_LINK.finditer(body))):
        part = "target" if found["target"] else "handle"
        before, after = body[: found.start(part)], body[found.end(part) :]
        if link_slug(found[part]) == target and _PROBE in links_in(before + _PROBE + after):
            body = before + slug + after
    if body == note.body:
        raise NotFound(f"{note.slug} no longer links to {target}.")
    return edit(store, key, EditRequest(body=body, version=note.version))
