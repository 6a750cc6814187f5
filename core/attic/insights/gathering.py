"""Reads the store, git and the usage counts into Facts. Nothing in the store is written."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from attic.freshness.anchors.mentions import mentions_in, text_of
from attic.freshness.anchors.suggesting import suggest
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.judge import judge
from attic.freshness.judging.named_parts import named_parts
from attic.freshness.verdict import CHANGED_ELSEWHERE, Evidence, Verdict
from attic.insights.facts import Facts, Narrowing
from attic.store import history
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.reading import read_notes, scan
from attic.user import usage

# Each of these needs its file parsed, and each suggestion needs git.
_MOST_EXAMINED = 500
_MOST_SUGGESTED = 20
_SHORT_FILE_LINES = 30


def gather(store: Store) -> Facts:
    store.require()
    listing, counts = read_notes(store), usage.counts(store)
    notes = [note for note in listing.notes if not note.archived]
    verdicts = dict(zip((note.key for note in notes), judge(store, notes), strict=True))
    narrowings, more = _narrowings(store, notes, verdicts, counts)
    return Facts(
        now=time.time(),
        notes=notes,
        verdicts=verdicts,
        written={key: stamp[1] / 1e9 for key, stamp in scan(store).items()},
        usage=counts,
        counted_since=_first_sign(store, counts),
        narrowings=narrowings,
        more_to_narrow=more,
        archived=len(listing.notes) - len(notes),
        unreadable=len(listing.unreadable),
    )


def _first_sign(store: Store, counts: Mapping[str, usage.Usage]) -> float | None:
    """The oldest use or write on record. Counting may have begun earlier, never later."""
    writes = history.kept_files(store, history.HISTORY)
    # Those in the store itself may have come with a clone.
    names = (path.name[:10] for path in writes if path.parent.parent == store.data_dir)
    times = [int(name) for name in names if name.isdecimal()]
    return min([*times, *(use.last for use in counts.values())], default=None)


def _narrowings(
    store: Store,
    notes: Sequence[Note],
    verdicts: Mapping[str, Verdict],
    counts: Mapping[str, usage.Usage],
) -> tuple[list[Narrowing], bool]:
    def urgency(pair: tuple[Note, Evidence]) -> tuple[bool, int]:
        use = counts.get(pair[0].slug)
        return pair[1].intact, -use.total if use else 0

    cited_whole = [
        (note, each)
        for note in notes
        for each in verdicts[note.key].evidence
        if each.citation.whole and (each.intact or each.state == CHANGED_ELSEWHERE)
        if not note.conflicted
    ]
    cited_whole.sort(key=urgency)
    with Workspace(store) as workspace:
        naming = _naming_parts(workspace, cited_whole[:_MOST_EXAMINED])
        likely = list(islice(naming, _MOST_SUGGESTED + 1))
    found = [
        Narrowing(note.key, each.citation.path, better.add, lines, not each.intact)
        for note, each, lines in likely[:_MOST_SUGGESTED]
        for better in suggest(store, note)
        if better.remove == (each.citation.path,) and set(better.add) - set(each.paths)
    ]
    return found, len(cited_whole) > _MOST_EXAMINED or len(likely) > _MOST_SUGGESTED


def _naming_parts(
    workspace: Workspace, cited: Sequence[tuple[Note, Evidence]]
) -> Iterator[tuple[Note, Evidence, int]]:
    for note, each in cited:
        source = workspace.tree.peek(each.paths[0])
        if not source or source.binary or (each.intact and len(source.lines) < _SHORT_FILE_LINES):
            continue
        if named_parts(mentions_in(text_of(note)), source, only_file=len(note.files) == 1):
            yield note, each, len(source.lines)
