"""Add one note to another. Nothing that it said or cited is lost, and no alarm is cleared."""

from __future__ import annotations

from attic.actions.archive import moved_key, unarchived
from attic.actions.capture.places import INBOX
from attic.actions.organising.provenance import as_earlier, revisions_of
from attic.actions.organising.relinking import Relinker
from attic.actions.stash import MOST_COMMANDS
from attic.errors import InvalidInput
from attic.freshness.anchors.baselines import anchors_of, header_for, refuse_newer_anchors
from attic.freshness.anchors.mentions import ALARM
from attic.freshness.anchors.recording import in_step, pinned
from attic.freshness.code.workspace import Workspace
from attic.freshness.finding import EARLIER_REVISIONS, SETTLED
from attic.freshness.judging.examining import examine_one
from attic.store.checks import refuse_conflicted
from attic.store.document import Document
from attic.store.header_values import Value
from attic.store.layout import ARCHIVE, Store
from attic.store.note import MERGED_INTO, Note
from attic.store.transaction import Change, Opened, Transaction, writing
from attic.text.dates import today
from attic.text.markdown.blocks import fence
from attic.text.markdown.rewriting import (
    Link,
    closed,
    sections,
    with_headings_from,
    with_own_labels,
)
from attic.text.plain import one_line


def merge(store: Store, name: str, into: str) -> list[Change]:
    """The note that grew comes first, then the one that went to the archive, then the linkers."""
    with writing(store, "merge") as write:
        source, target = write.open(name), write.open(into)
        note = source.note
        if note.key == target.note.key:
            raise InvalidInput("A note cannot be merged into itself. Choose another.")
        for each in (note, target.note):
            if each.text(MERGED_INTO) and each.archived:
                raise InvalidInput(f"{each.slug} is already merged into {each.successor}.")
        document, key = merged(write, note, target, cites=True)

        def redirect(to: Note, link: Link) -> str | None:
            return target.note.name if to.key == note.key else None

        links = Relinker(write)
        grown = links.stage(target, document, redirect, key)
        left = source.document.with_values({MERGED_INTO: grown.name})
        write.stage(
            source, left, note.key if note.in_archive else moved_key(store, note.key, ARCHIVE)
        )
        links.stage_others(redirect, [note.key, target.note.key])
        return write.commit()


def merged(write: Transaction, note: Note, into: Opened, *, cites: bool) -> tuple[Document, str]:
    """`into` with `note` at its end, and its key. `cites` is off across repositories."""
    old = into.note
    for each in (note, old):
        refuse_conflicted(each)
    commands = tuple(dict.fromkeys([*old.commands, *note.commands]))
    room = max(MOST_COMMANDS, len(old.commands))
    values: dict[str, Value | None] = {
        "date": today(),
        "tags": tuple(dict.fromkeys([*old.tags, *own_tags(note)])),
        "commands": commands[:room] or None,
    }
    if note.pinned:
        values["pinned"] = "true"
    if note.flagged and not old.flagged:
        values["freshness"] = "needs-review"
    if old.confidence == "verified" and note.confidence != "verified":
        values |= {"confidence": "unverified", "verified_at": None, "verified_by": None}
    if note.type in ("workaround", "failed-approach") and note.type != old.type:
        kind = note.type.replace("-", " ")
        write.warnings.append(f"{note.slug} was a {kind}, and {old.slug} is not marked as one.")
    if cites:
        values |= _evidence(write.store, old, note)
    document, key = unarchived(write.store, into)
    document = document.with_values(in_step(write.store, old, values)).with_body(closed(old.body))
    return document.with_section(*_section(note, old, commands[room:])), key


def own_tags(note: Note) -> tuple[str, ...]:
    """Once it has been given a place, a capture is out of the inbox."""
    return tuple(tag for tag in note.tags if tag != INBOX)


def _section(note: Note, into: Note, commands: tuple[str, ...]) -> tuple[str, str]:
    body = with_own_labels(note.body, into.body)
    first = next(iter(sections(body)), None)
    if first and first.start == 0 and first.title == note.title and body.startswith("#"):
        body = body.partition("\n")[2]
    parts = [closed(with_headings_from(3, body))]
    if (why := one_line(note.text("why"))) and why != note.hook:
        parts.append(f"Because {why}")
    if commands:
        parts.append(fence("\n".join(commands), "sh"))
    if note.source_url and note.source_url not in body:
        parts.append(f"<{note.source_url}>")
    # The title of a capture is only its first words.
    is_titled = not body.startswith(note.title.rstrip("…"))
    return note.title if is_titled else f"Update {today()}", "\n\n".join(parts)


def _evidence(store: Store, old: Note, note: Note) -> dict[str, Value | None]:
    """Each citation keeps its baseline, and the added text the commits it was written against."""
    with Workspace(store) as workspace:
        revisions = [*old.text(EARLIER_REVISIONS).split(), *revisions_of(workspace, note)]
    values = as_earlier(revisions, old.revision)
    for key in (SETTLED, ALARM):
        values[key] = " ".join(dict.fromkeys(f"{old.text(key)} {note.text(key)}".split())) or None
    if not note.files:
        return values
    for each in (old, note):
        refuse_newer_anchors(each)
    with Workspace(store) as workspace:
        kept = anchors_of(workspace, old)
        theirs = anchors_of(workspace, note)
        # Of two anchors for one citation, the one that is in doubt decides.
        doubted = {str(a.citation) for a in theirs if not examine_one(workspace, a).intact}
        kept = [a for a in kept if str(a.citation) not in doubted]
        known = {str(anchor.citation) for anchor in kept}
        added = [each for each in theirs if str(each.citation) not in known]
        anchors = [pinned(workspace, each) for each in (*kept, *added)]
    return values | header_for(anchors, old.revision, old.verified_at)
