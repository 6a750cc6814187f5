"""Move notes to another project. It is a write in each, and undoing either takes back both."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from attic.actions.archive import moved_key
from attic.actions.capture.places import list_personal, open_place
from attic.actions.organising.merge import merged, own_tags
from attic.actions.organising.relinking import Relinker
from attic.actions.two_projects import Written, commit_pair, drop_empty_listings, writing_both
from attic.errors import InvalidInput
from attic.freshness.anchor import citations_of
from attic.freshness.anchors.recording import baseline_for_stash
from attic.freshness.anchors.rewording import with_alarm_kept
from attic.freshness.finding import EARLIER_REVISIONS, SETTLED
from attic.store import attachments
from attic.store.checks import refuse_conflicted
from attic.store.document import Document
from attic.store.fields import FIELDS
from attic.store.header_values import Value
from attic.store.index_files import decision_parts
from attic.store.layout import ARCHIVE, DECISIONS, Store
from attic.store.note import FORMERLY, SUCCESSOR_KEYS, Note
from attic.store.note_hooks import hook_keys
from attic.store.reading import find_key, require_key
from attic.store.transaction import Opened, Transaction
from attic.text.dates import today
from attic.text.markdown.rewriting import Link, unlinked
from attic.text.naming import free_slug
from attic.text.plain import counted, one_line

_ABOUT_THE_CODE = (
    *(key for key, field in FIELDS.items() if field.merge == "cited"),
    *("verified_text", "alarm", EARLIER_REVISIONS, SETTLED, "imported", "imported_from"),
)


def move(store: Store, names: Iterable[str], project: Path) -> Written:
    """What arrived there, then what left here. Links among the notes that move stay links."""
    keys = [require_key(store, name) for name in names]
    target = open_place(store.settings, project)
    if target.project == store.project:
        raise InvalidInput(f"The note is in {project} already. Name another project.")
    with writing_both(store, target, "move") as (leaving, arriving):
        notes, links, slugs = leaving.open_all(keys), Relinker(leaving), dict[str, str]()
        for note, _, _ in notes:
            refuse_conflicted(note)
            slugs[note.key] = free_slug(
                note.name or "note", lambda slug: find_key(target, slug) or slug in slugs.values()
            )
        arrived = []
        for note, document, _ in notes:
            values = _header(store, arriving, note)
            successor = links.targets.get(note.successor)
            for key in filter(note.text, SUCCESSOR_KEYS):
                values[key] = slugs.get(successor.key) if successor else None
            body = _body(store, arriving, links, note, slugs)
            if body != note.body and not note.given_hook:
                values |= hook_keys(None, body, {})
            key = f"{note.key.partition('/')[0]}/{slugs[note.key]}.md"
            arrived.append(arriving.stage(None, document.with_values(values).with_body(body), key))
        arriving.log_decisions(arrived)
        written = _hand_over(leaving, arriving, links, notes, slugs)
    list_personal(target)
    return written


def merge_across(store: Store, name: str, target: Store, into: str) -> Written:
    key, into = require_key(store, name), require_key(target, into)
    with writing_both(store, target, "merge") as (leaving, arriving):
        source, grown, links = leaving.open_key(key), arriving.open_key(into), Relinker(leaving)
        slugs = {key: grown.note.name}
        note = replace(source.note, body=_body(store, arriving, links, source.note, slugs))
        document, key = merged(arriving, note, grown, cites=_same_code(store, target))
        arriving.stage(grown, with_alarm_kept(target, grown.note, document), key)
        return _hand_over(leaving, arriving, links, [source], slugs)


def _header(store: Store, arriving: Transaction, note: Note) -> dict[str, Value | None]:
    values: dict[str, Value | None] = {"tags": own_tags(note), FORMERLY: None}
    if _same_code(store, arriving.store):
        return values
    # What it cited means nothing there, and what it names may be found there.
    found = baseline_for_stash(arriving.store, None, (), note.body, base=None, auto=True)
    if lost := [each for each in citations_of(note) if each not in found.found]:
        arriving.warnings.append(
            f"{note.slug} no longer cites code of {store.project.name}: {', '.join(lost[:3])}"
            + (f" and {counted(len(lost) - 3, 'other')}." if lost[3:] else ".")
        )
    if note.confidence == "verified":
        values["confidence"] = "unverified"
    return values | dict.fromkeys(_ABOUT_THE_CODE) | dict(found.header)


def _body(
    store: Store, arriving: Transaction, links: Relinker, note: Note, slugs: Mapping[str, str]
) -> str:
    """A link to a note that stays becomes words: there, its slug could be another note's."""

    def in_words(link: Link) -> str | None:
        if (to := links.targets.get(link.name)) and to.key not in slugs:
            return f"{link.label or to.title} (in {store.project.name})"
        return None

    for name in note.attachments:
        if (data := attachments.content_of(store, name)) is not None:
            arriving.attach(attachments.Attachment(name, name, data))
    return links.in_text(unlinked(note.body, in_words), lambda to, _: slugs.get(to.key))


def _hand_over(
    leaving: Transaction,
    arriving: Transaction,
    links: Relinker,
    notes: list[Opened],
    slugs: Mapping[str, str],
) -> Written:
    """Even an archived copy would be committed, with a project that the note is not about."""
    store, target = leaving.store, arriving.store
    for opened in notes:
        note = opened.note
        key = moved_key(store, note.key, ARCHIVE)
        if any(each.key not in slugs for each in links.linking_to(note)):
            signpost = _signpost(note, target.project.name, slugs[note.key])
            leaving.stage(opened, signpost, note.key if note.in_archive else key)
        else:
            leaving.stage_removal(opened, key)
    reasons = {(note.title, one_line(note.text("why"))) for note, _, _ in notes}
    arrived, left = commit_pair(arriving, leaving)
    if any(why for _, why in reasons):
        leaving.rewrite(DECISIONS, lambda old: _without(old, reasons))
    attachments.set_aside(store, (name for note, _, _ in notes for name in note.attachments))
    drop_empty_listings(store)
    return [(target.project, arrived), (store.project, left)]


def _signpost(note: Note, project: str, slug: str) -> Document:
    """For the links that lead to where it was."""
    text = f"Moved to the project {project}, where its slug is `{slug}`."
    header: dict[str, Value | None] = {"title": note.title, "kind": "note", "date": today()}
    header |= {"tags": (), FORMERLY: note.text(FORMERLY) or None, **hook_keys(None, text, {})}
    return Document().with_values(header).with_body(text)


def _without(decisions: str, reasons: set[tuple[str, str]]) -> str:
    return "\n".join(line for line in decisions.split("\n") if decision_parts(line) not in reasons)


def _same_code(store: Store, other: Store) -> bool:
    ours, theirs = store.repository, other.repository
    return bool(ours and theirs and ours.common_dir.resolve() == theirs.common_dir.resolve())
