"""What each call does, as a call into the library. Nothing here knows about HTTP."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from attic import Attic, replies
from attic.errors import InvalidInput
from attic.replies import Reply


class Parameters:
    """A call's query or JSON body. Keys that no route asks for, `force` among them, do nothing."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values

    def text(self, name: str) -> str | None:
        value = self._values.get(name)
        if value is not None and not isinstance(value, str):
            raise InvalidInput(f"`{name}` must be a string.")
        # JavaScript cuts an emoji in half when it shortens a title or a selection.
        return value and re.sub("[\ud800-\udfff]", "\ufffd", value)

    def filled(self, name: str) -> str | None:
        """A form sends its empty fields too."""
        return self.text(name) or None

    def required(self, name: str) -> str:
        if not (value := self.filled(name)):
            raise InvalidInput(f"`{name}` is missing.")
        return value

    def flag(self, name: str) -> bool:
        value = self._values.get(name)
        if value not in (None, True, False):
            raise InvalidInput(f"`{name}` must be true or false.")
        return bool(value)

    def count(self, name: str) -> int | None:
        value = self.filled(name)
        if value and not (value.isdecimal() and len(value) < 10):
            raise InvalidInput(f"`{name}` must be a whole number.")
        return int(value) if value else None

    def tags(self) -> tuple[str, ...] | None:
        value = self._values.get("tags")
        if isinstance(value, list) and all(isinstance(tag, str) for tag in value):
            return tuple(value)
        return None if value is None else (self.text("tags") or "",)


def _index(attic: Attic, fields: Parameters) -> Reply:
    return replies.index(attic.index(fields.count("limit")))


def _recall(attic: Attic, fields: Parameters) -> Reply:
    return replies.recalled(attic.recall(fields.required("q")))


def _validate(attic: Attic, fields: Parameters) -> Reply:
    return replies.checked(attic.validate())


def _items(attic: Attic, fields: Parameters) -> Reply:
    listing = attic.notes()
    return replies.items(listing, attic.verdicts(listing.notes), len(attic.decisions()))


def _decisions(attic: Attic, fields: Parameters) -> Reply:
    return {"decisions": attic.decisions()}


def _markdown(attic: Attic, fields: Parameters) -> str:
    html, text, url = (fields.text(name) or "" for name in ("html", "text", "url"))
    return attic.clips.markdown(html=html, text=text, url=url)


def _preview(attic: Attic, fields: Parameters) -> Reply:
    return {"markdown": _markdown(attic, fields)}


def _clip(attic: Attic, fields: Parameters) -> Reply:
    title, url = fields.text("title") or "", fields.text("url") or ""
    change = attic.clips.clip(
        _markdown(attic, fields), title=title, url=url, tags=fields.tags() or ()
    )
    return replies.stashed(change)


def _stash(attic: Attic, fields: Parameters) -> Reply:
    change = attic.clips.stash(
        body=fields.required("body"),
        slug=fields.filled("slug"),
        title=fields.filled("title"),
        kind=fields.filled("kind"),
        hook=fields.filled("hook"),
        tags=fields.tags() or (),
        why=fields.filled("decisionWhy"),
        type=fields.filled("type"),
        source_url=fields.filled("sourceUrl"),
    )
    return replies.stashed(change)


def _edit(attic: Attic, fields: Parameters) -> Reply:
    change = attic.edit(
        fields.required("slug"),
        title=fields.filled("title"),
        kind=fields.filled("kind"),
        hook=fields.filled("hook"),
        tags=fields.tags(),
        body=fields.text("body"),
        version=fields.filled("version"),
    )
    return replies.edited(change)


def _archive(attic: Attic, fields: Parameters) -> Reply:
    move = attic.restore if fields.flag("restore") else attic.archive
    return replies.moved(move(fields.required("slug")))


def _pin(attic: Attic, fields: Parameters) -> Reply:
    return replies.pinned(attic.pin(fields.required("slug"), not fields.flag("unpin")))


Route = Callable[[Attic, Parameters], Reply]
READS: dict[tuple[str, str], Route] = {
    ("GET", "/index"): _index,
    ("GET", "/recall"): _recall,
    ("GET", "/validate"): _validate,
    ("GET", "/items"): _items,
    ("GET", "/decisions"): _decisions,
    ("POST", "/preview"): _preview,
}
WRITES: dict[tuple[str, str], Route] = {
    ("POST", "/clip"): _clip,
    ("POST", "/stash"): _stash,
    ("PUT", "/item"): _edit,
    ("POST", "/archive"): _archive,
    ("POST", "/pin"): _pin,
}
