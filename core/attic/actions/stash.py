"""Save a new note, or add to the one that is there."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from attic.actions.archive import unarchived
from attic.errors import InvalidInput, StorageError
from attic.files import MEGABYTE, NOTE_LIMIT
from attic.freshness.anchors.recording import baseline_for_stash, in_step
from attic.freshness.anchors.rewording import with_alarm_kept
from attic.store import credentials
from attic.store.checks import check_choices, check_text, refuse_conflicted, scanned_fields
from attic.store.document import Document
from attic.store.fields import TYPES
from attic.store.header_values import Value
from attic.store.index_files import decision_line
from attic.store.layout import ITEMS, Store
from attic.store.note import Note
from attic.store.note_hooks import hook_keys
from attic.store.reading import find_key
from attic.store.transaction import Change, Opened, Transaction, writing
from attic.text.dates import today
from attic.text.markdown.links import web_address
from attic.text.naming import HANDLE_PREFIX, clean_tags, numbered_slugs, slugify
from attic.text.plain import BOM, decode, one_line, unix_lines, without_terminal_codes

MOST_COMMANDS = 10
COMMAND_LENGTH = 200


@dataclass(frozen=True, kw_only=True)
class StashRequest:
    body: str
    slug: str | None = None
    title: str | None = None
    kind: str | None = None
    hook: str | None = None
    tags: tuple[str, ...] = ()
    why: str | None = None
    type: str | None = None
    confidence: str | None = None
    files: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    source_url: str | None = None
    base: Path | None = None
    cite: bool = True
    cite_beside_files: bool = False
    """For a form, in which a citation is added to what the text names and does not replace it."""
    append: bool = True
    force: bool = False
    default_kind: str = "finding"
    default_type: str | None = None
    date: str = field(default_factory=today)


def stash(store: Store, request: StashRequest) -> Change:
    _check(request)
    with writing(store, "stash", create=True) as write:
        opened, key = _target(write, request)
        note = opened.note if opened else None
        baseline = baseline_for_stash(
            store,
            note,
            request.files,
            request.body,
            base=request.base,
            auto=request.cite,
            title=request.title or "",
        )
        write.warnings += baseline.warnings
        header = {**_header(request, note, key, write.warnings), **baseline.header}
        values = in_step(store, note, header)
        if opened:
            refuse_conflicted(opened.note)
            if successor := opened.note.successor:
                write.warnings.append(f"It had given way to {successor}, where this may belong.")
            document, key = unarchived(store, opened)
            document = document.with_values(values)
            document = document.with_section(f"Update {request.date}", request.body)
            document = with_alarm_kept(store, opened.note, document)
        else:
            document = Document().with_values(values).with_body(request.body)
        found = baseline.found
        if request.cite_beside_files and request.files and not opened:
            from attic.actions.auto_citing import citing_new_text

            document, named = citing_new_text(write, key, "", document, request.base)
            found += named
        staged = write.stage(opened, document, key)
        if request.kind == "decision" or request.why:
            why = one_line(request.why or "") or staged.hook
            write.decision = decision_line(request.date, staged.title, why)
        (change,) = write.commit(list_last=True)
    return replace(change, cited=found)


def _check(request: StashRequest) -> None:
    check_choices(kind=request.kind, type=request.type, confidence=request.confidence)
    if not request.body.strip():
        raise InvalidInput("A note needs a body. Write down what you learned.")
    if not (request.slug or "").strip() and not (request.title or "").strip():
        raise InvalidInput("A note needs a title or a slug. Give it one.")
    fields = {"body": request.body, "slug": request.slug, **scanned_fields(request)}
    check_text(fields, force=request.force)
    check_text({"commands": "\n".join(request.commands)}, force=True)


def _target(write: Transaction, request: StashRequest) -> tuple[Opened | None, str]:
    """The note to append to, or the key for a new one."""
    named = (request.slug or "").strip().removeprefix(HANDLE_PREFIX)
    if named and request.append and (key := find_key(write.store, named)):
        return write.open_key(key), key
    # A name of symbols alone has no slug, and is no reason to turn the note away.
    for slug in numbered_slugs(slugify(named or request.title or "") or "note"):
        if not (key := find_key(write.store, slug)):
            break
        if request.append and (opened := _with_title(write, key, request.title or named)):
            return opened, key
    return None, f"{ITEMS}/{slug}.md"


def _with_title(write: Transaction, key: str, title: str) -> Opened | None:
    try:
        opened = write.open_key(key)
    except StorageError:
        return None
    return opened if opened.note.title.casefold() == one_line(title).casefold() else None


def _header(
    request: StashRequest, old: Note | None, key: str, warnings: list[str]
) -> dict[str, Value | None]:
    kind = request.kind or (old.kind if old else request.default_kind)
    hooks: dict[str, Value | None] = {}
    if not old or (request.hook or "").strip():
        hooks = hook_keys(request.hook, old.body if old else request.body, old.meta if old else {})
    hook = hooks.get("hook") or (old.hook if old else "")
    values: dict[str, Value | None] = {
        "date": request.date,
        "tags": _union(old.tags if old else (), clean_tags(request.tags)),
        "commands": _commands(request, old.commands if old else (), warnings) or None,
        **hooks,
    }
    if request.kind:
        values["kind"] = kind
    if request.confidence:
        values["confidence"] = request.confidence
        values["verified_at"] = request.date if request.confidence == "verified" else None
    if why := one_line(request.why or ""):
        values["why"] = why
    # These are set once: an append never replaces them.
    given = {
        "title": one_line(request.title or ""),
        "type": request.type,
        "source_url": _source(request.source_url, warnings),
    }
    defaults = {
        "title": old.title if old else key[len(ITEMS) + 1 : -3].replace("-", " "),
        "kind": kind,
        "type": request.default_type or (kind if kind in TYPES else None),
        "confidence": "unverified",
        "why": hook if request.kind == "decision" else None,
    }
    for name in given | defaults:
        if not (kept := old and one_line(old.text(name))):
            values.setdefault(name, given.get(name) or defaults.get(name))
        elif (given.get(name) or kept).casefold() != kept.casefold():
            label = name.replace("_url", "")
            warnings.append(f"The note keeps the {label} it has, so the one given was left out.")
    return values


def _union(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[str, ...]:
    known = set(clean_tags(old))
    return (*old, *(tag for tag in new if tag not in known))


def _commands(request: StashRequest, old: tuple[str, ...], warnings: list[str]) -> tuple[str, ...]:
    lines = [one_line(line) for entry in request.commands for line in entry.splitlines()]
    safe = [line for line in lines if line and not credentials.find(line)]
    if len(safe) < len([line for line in lines if line]):
        warnings.append("A command that holds a credential was left out.")
    if any(len(line) > COMMAND_LENGTH for line in safe):
        warnings.append(f"A command was cut to {COMMAND_LENGTH} characters.")
    commands = tuple(dict.fromkeys([*old, *(line[:COMMAND_LENGTH].rstrip() for line in safe)]))
    room = max(MOST_COMMANDS, len(old))
    if len(commands) > room:
        warnings.append(f"A note keeps {MOST_COMMANDS} commands; put the others in its body.")
    return commands[:room]


def _source(url: str | None, warnings: list[str]) -> str | None:
    address = web_address(url or "")
    if url and not address:
        warnings.append("The source is not an http(s) address, so it was left out.")
    return address


def read_body(stream: BinaryIO, source: str) -> str:
    """The text for a note, from a file or a pipe that errors call `source`."""
    data = stream.read(NOTE_LIMIT + 1)
    if len(data) > NOTE_LIMIT:
        raise InvalidInput(
            f"{source} is over the limit of {NOTE_LIMIT // MEGABYTE} MB for a note. "
            "Keep what you learned from it, not all of it."
        )
    try:
        return without_terminal_codes(unix_lines(decode(data)[0].removeprefix(BOM)))
    except ValueError as error:
        raise InvalidInput(f"{source} cannot be read: {error}. Pass UTF-8 text.") from None
