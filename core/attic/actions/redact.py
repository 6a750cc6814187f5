"""Remove a credential that got in, from the note and from every copy that we keep."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from attic.actions.scrubbing import renamed_key, scrub_user_data, scrubbed
from attic.actions.versions import KeptVersion, versions
from attic.errors import AtticError, storage_errors
from attic.store import credentials
from attic.store.credentials.traces import Traces
from attic.store.layout import DECISIONS, FOLDER, INDEX, Store
from attic.store.note import Note, slug_of
from attic.store.reading import find_key, note_keys, parse_note, read_data
from attic.store.transaction import Change, Opened, Transaction, writing
from attic.text.naming import free_slug
from attic.user.settings import data_home


@dataclass(frozen=True, slots=True)
class Redaction:
    change: Change
    kinds: tuple[str, ...]
    """What was removed from the note, one entry for each place."""
    copies: int
    """How many files of the history, and of our other data, were cleaned."""
    others: tuple[Change, ...] = ()
    """Notes that held the same secret, or linked to a slug made from it."""


def redact(store: Store, name: str) -> Redaction:
    """The note may be one that only the history still has."""
    with writing(store, "redact") as write:
        past = versions(store, name)
        opened = write.open(name) if find_key(store, name) or not past else None
        note = opened.note if opened else past[0].note
        source = opened.document.to_text() if opened else ""
        traces = Traces([source, note.listed_hook, *(each.text for each in past)])
        _choose_slugs(store, traces, note, past)
        if opened:
            _stage(write, traces, opened, own=True)
        changes = _scrub_store(write, traces, [note, *(each.note for each in past)])
        with storage_errors("clean the user data. Run `attic redact` again once it can be written"):
            copies = scrub_user_data(store, note.slug, traces)
    _scrub_personal(store, traces)
    if not opened:
        clean = parse_note(renamed_key(traces, note.key), scrubbed(traces, past[0].data, own=True))
        changes.insert(0, Change("redact", clean, None, None))
    kinds = [finding.kind for finding in credentials.find(source)]
    kinds += ["credential in the file name"] if note.slug in traces.renamed else []
    return Redaction(changes[0], tuple(kinds), copies, tuple(changes[1:]))


def _choose_slugs(store: Store, traces: Traces, note: Note, past: Sequence[KeptVersion]) -> None:
    own = {each.slug: each.title for each in (*(kept.note for kept in past), note)}
    slugs = dict.fromkeys([note.slug, *own, *map(slug_of, note_keys(store))])
    taken = set(slugs)
    for slug in slugs:
        if (clean := traces.clean_slug(slug, own.get(slug, ""), own=slug in own)) != slug:
            # An earlier name of the note becomes its present one, so that its versions stay one.
            is_earlier = slug in own and slug != note.slug and not find_key(store, slug)
            present = traces.renamed.get(note.slug, note.slug)
            traces.renamed[slug] = present if is_earlier else free_slug(clean, taken.__contains__)
            taken.add(traces.renamed[slug])


def _stage(write: Transaction, traces: Traces, opened: Opened, *, own: bool) -> None:
    adopted = opened.document.to_bytes()
    clean = scrubbed(traces, adopted, own=own)
    key, hook = renamed_key(traces, opened.note.key), opened.note.listed_hook
    data = opened.data if clean == adopted else clean
    write.stage_bytes(opened, data, key, traces.without(hook, own=own))


def _scrub_store(write: Transaction, traces: Traces, own: Sequence[Note] = ()) -> list[Change]:
    store = write.store
    for key in note_keys(store):
        if own and key == own[0].key:
            continue
        with suppress(AtticError):  # `doctor` reports a note that cannot be read
            data = read_data(store, key)
            if slug_of(key) in traces.renamed or scrubbed(traces, data, own=False) != data:
                _stage(write, traces, write.open_key(key, adopt_hook=False), own=False)
    changes = write.commit()
    marks = [f" · {each.title} · " for each in own] + [f"items/{e.slug}.md)" for e in own[:1]]

    def clean(listing: str) -> str:
        lines = listing.split("\n")
        return "\n".join(traces.without(n, own=any(m in n for m in marks)) for n in lines)

    for name in (INDEX, DECISIONS):
        write.rewrite(name, clean)
    return [_without_its_past(change) for change in changes]


def _without_its_past(change: Change) -> Change:
    """A view needs only the old key, to drop it."""
    key = (change.previous or change.note).key
    return replace(change, previous=replace(change.note, key=key), event=None)


def _scrub_personal(store: Store, traces: Traces) -> None:
    """The personal attic is in user data, and is where many captures start."""
    for root in data_home(store.settings).glob(f"*/{FOLDER}"):
        personal = Store(root.parent, store.settings)
        if personal.project != store.project:
            with writing(personal, "redact") as write:
                if _scrub_store(write, traces):
                    scrub_user_data(personal, "", traces)
