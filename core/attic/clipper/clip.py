"""Notes that come from a web page."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from attic.actions.group import Bound, Group
from attic.actions.stash import StashRequest, stash
from attic.errors import InvalidInput, StorageError
from attic.store.layout import Store
from attic.store.reading import find_key, read_note
from attic.store.transaction import Change
from attic.text.markdown.from_html import to_markdown
from attic.text.markdown.links import web_address
from attic.text.naming import numbered_slugs, slugify
from attic.text.plain import one_line

_TYPES_A_PAGE_MAY_HAVE = ("workaround", "failed-approach")


def stash_from_browser(store: Store, request: StashRequest) -> Change:
    """A page is no finding about this code, and the code it names is not this project's."""
    note_type = request.type if request.type in _TYPES_A_PAGE_MAY_HAVE else None
    request = replace(request, type=note_type, default_kind="note", default_type="note")
    return stash(store, replace(request, cite=False))


def clip_markdown(*, html: str = "", text: str = "", url: str = "") -> str:
    markdown = to_markdown(html, base_url=url) if html.strip() else text.strip()
    if not markdown:
        raise InvalidInput("There is nothing to clip. Select some text on the page.")
    return markdown


def clip(store: Store, body: str, *, title: str, url: str, tags: tuple[str, ...]) -> Change:
    """A second clip of one page is added to its note; another page with that title gets its own."""
    address = web_address(url)
    title = one_line(title) or (address.split("/")[2] if address else "Clipped text")
    request = StashRequest(body=body, title=title, tags=tags, source_url=address)
    key = address and _note_from(store, title, address)
    return stash_from_browser(store, replace(request, slug=key or None, append=bool(key)))


def _note_from(store: Store, title: str, address: str) -> str | None:
    for slug in numbered_slugs(slugify(title) or "note"):
        if not (key := find_key(store, slug)):
            break
        try:
            if read_note(store, key, {}).source_url == address:
                return key
        except StorageError:
            continue
    return None


class Clips(Group):
    clip = Bound(clip)
    markdown = staticmethod(clip_markdown)

    def stash(self, **fields: Any) -> Change:
        """Takes the fields of a `StashRequest`."""
        return stash_from_browser(self._store, StashRequest(**fields))
