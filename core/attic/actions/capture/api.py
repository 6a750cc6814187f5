"""Writes a capture, for the popup and the command line alike, and keeps one that is put aside."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from attic.actions.capture.pasted_code import is_code, unfenced_tails
from attic.actions.capture.places import INBOX, Places, list_personal, open_place, personal_folder
from attic.actions.capture.routing import Marker, Route, mark_id, route
from attic.actions.group import OfUser, UserGroup
from attic.actions.stash import StashRequest, stash
from attic.actions.two_projects import Written
from attic.errors import InvalidInput, StorageError, storage_errors
from attic.files import read_text, write_atomic
from attic.freshness.anchor import citations_of
from attic.freshness.citation import Citation
from attic.freshness.code.workspace import Workspace
from attic.store import credentials
from attic.store.checks import check_text
from attic.store.layout import Store
from attic.store.reading import get_note
from attic.store.transaction import Change
from attic.text.markdown.blocks import fence
from attic.text.plain import without_terminal_codes
from attic.user.settings import Settings, data_home

__all__ = [
    "INBOX",
    "Captured",
    "Captures",
    "Marker",
    "Places",
    "Route",
    "Written",
    "citation_id",
    "is_code",
    "mark_id",
    "route",
]


class Captured(NamedTuple):
    project: Path
    change: Change
    route: Route
    cited: tuple[str, ...]

    @property
    def in_inbox(self) -> bool:
        return INBOX in self.change.note.tags

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.route.warnings, *self.change.warnings)


def citation_id(citation: str) -> str:
    """What to put in `dismissed` so that this code is not cited."""
    return f"citation:{citation}"


def citations(store: Store, routed: Route) -> tuple[str, ...]:
    """The code that the text names or holds a copy of. Writes no note."""
    if not routed.whole or store.project == personal_folder(store.settings):
        return ()
    from attic.freshness.anchors.discovering import discover

    with Workspace(store) as workspace:
        named = discover(workspace, routed.whole, None)
        # Where a paste starts can be told only roughly from its look, and exactly by finding it.
        copies = (discover(workspace, fence(tail), None) for tail in unfenced_tails(routed.plain))
        pasted = next(filter(None, copies), [])
    others = [each for each in named if not any(_is_part(each, whole) for whole in pasted)]
    return tuple(dict.fromkeys(map(str, (*others, *pasted))))


def capture(
    settings: Settings,
    text: str,
    places: Places,
    *,
    dismissed: Collection[str] = (),
    append_to: str | None = None,
    force: bool = False,
) -> Captured:
    """Save `text` as a new note, or at the end of the note `append_to`."""
    text = without_terminal_codes(text)
    # As it was typed, so that a refusal names the line that the user sees.
    check_text({"text": text}, force=force)
    routed = route(text, places, dismissed)
    if not routed.whole:
        raise InvalidInput("There is nothing to capture yet. Type a few words.")
    store = open_place(settings, routed.project)
    target = get_note(store, append_to) if append_to else None
    # To cite a place again would pass for checking the old text against it.
    known = citations_of(target) if target else ()
    found = (each for each in citations(store, routed) if each not in known)
    cited = tuple(each for each in found if citation_id(each) not in dismissed)
    request = _addition(routed, target.key) if target else _new_note(routed)
    request = replace(request, files=cited, base=store.code_root, cite=False, force=force)
    change = stash(store, request)
    list_personal(store)
    return Captured(store.project, change, routed, cited)


def _new_note(routed: Route) -> StashRequest:
    return StashRequest(
        title=routed.title,
        body=routed.body,
        kind=routed.lead.kind,
        type=routed.lead.type,
        why=routed.why,
        tags=(INBOX,) if routed.unrouted else routed.tags,
        source_url=routed.source_url,
        append=False,
    )


def _addition(routed: Route, key: str) -> StashRequest:
    """The note keeps its kind, so a lead word stays as text."""
    is_led = any(mark.kind == "lead" for mark in routed.marks)
    return StashRequest(
        slug=key,
        body=f"{routed.lead.label}: {routed.whole}" if is_led else routed.whole,
        tags=routed.tags,
        source_url=routed.source_url,
    )


def _is_part(part: Citation, whole: Citation) -> bool:
    return part.path == whole.path and 0 < whole.start <= part.start <= part.end <= whole.end


def keep_text(settings: Settings, text: str) -> None:
    """A credential in it never reaches the disk."""
    path = _path(settings)
    with storage_errors("keep the text of the capture"):
        if not text.strip():
            path.unlink(missing_ok=True)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        safe = credentials.redact(text.replace("\0", "\ufffd"))
        write_atomic(path, safe.encode(errors="replace"))


def kept_text(settings: Settings) -> str:
    try:
        return read_text(_path(settings))
    except StorageError:
        return ""


def _path(settings: Settings) -> Path:
    return data_home(settings) / "capture.txt"


class Captures(UserGroup):
    capture = OfUser(capture)
    keep_text = OfUser(keep_text)
    kept_text = OfUser(kept_text)

    def citations(self, routed: Route) -> tuple[str, ...]:
        return citations(Store(routed.project, self.settings), routed)
