"""Better citations for a note, from its own text and from where its evidence went."""

from __future__ import annotations

from typing import NamedTuple

from attic.freshness.anchor import Anchor
from attic.freshness.anchors.baselines import anchors_of
from attic.freshness.anchors.constants import constants_read
from attic.freshness.anchors.discovering import discover
from attic.freshness.anchors.following import follow
from attic.freshness.anchors.locating import spans_of, take_anchor
from attic.freshness.anchors.mentions import mentions_in, text_of
from attic.freshness.citation import Citation, is_within
from attic.freshness.code.alignment import likeness
from attic.freshness.code.source import Source
from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.examining import examine_one
from attic.freshness.judging.named_parts import named_parts
from attic.freshness.verdict import MISSING
from attic.store.layout import Store
from attic.store.note import Note

_RENAME_LIKENESS = 0.7


class Suggestion(NamedTuple):
    add: tuple[str, ...]
    remove: tuple[str, ...]
    reason: str


def suggest(store: Store, note: Note) -> tuple[Suggestion, ...]:
    """Writes nothing. Paths start at the code root."""
    mentions = mentions_in(text_of(note))
    with Workspace(store) as workspace:
        standing = [examine_one(workspace, anchor) for anchor in anchors_of(workspace, note)]
        found = []
        for each in standing:
            cited, place = str(each.citation), each.place
            old = workspace.baseline(each.anchor) if each.citation.whole and place else None
            parts = named_parts(mentions, old, only_file=len(note.files) == 1) if old else []
            if old and place and parts:
                new = workspace.tree.peek(place.path)
                read = [each for part in parts for each in constants_read(old, part.symbol)]
                parts += [each for each in read if new and each.symbol in new.names]
                now = [
                    _as_it_is_now(workspace, take_anchor(old, part, ""), old, place)
                    for part in parts
                ]
                if None not in now:
                    reason = f"The note rests only on these parts of {cited}."
                    found.append(Suggestion(tuple(dict.fromkeys(map(str, now))), (cited,), reason))
                    continue
            if place and each.intact and place.path != each.citation.path:
                found.append(Suggestion((str(place),), (cited,), f"{cited} has moved."))
            elif each.state == MISSING and (renamed := _renamed_symbol(workspace, each.anchor)):
                found.append(Suggestion((str(renamed),), (cited,), f"{cited} looks renamed."))
            elif each.state == MISSING:
                found.append(Suggestion((), (cited,), f"{cited} is gone."))
        paths = {path for each in standing for path in each.paths}
        named = [
            c
            for c in discover(workspace, note.body, None)
            if not any(is_within(c.path, p) for p in paths)
        ]
    if named:
        found.append(Suggestion(tuple(map(str, named)), (), "The note names these, uncited."))
    return tuple(found)


def _renamed_symbol(workspace: Workspace, anchor: Anchor) -> Citation | None:
    """The file's new definition that is most like the one it lost."""
    cited = anchor.citation
    new = workspace.tree.peek(cited.path) if cited.symbol else None
    if not new or not (old := workspace.baseline(anchor)):
        return None
    was = old.compact_of(spans_of(old, cited))
    scores = [
        (likeness(was, new.compact_of(new.names[n])), n) for n in new.names if n not in old.names
    ]
    score, name = max(scores, default=(0.0, ""))
    return Citation(cited.path, symbol=name) if score >= _RENAME_LIKENESS else None


def _as_it_is_now(
    workspace: Workspace, anchor: Anchor, old: Source, file: Citation
) -> Citation | None:
    if anchor.citation.symbol:
        return anchor.citation._replace(path=file.path)
    new = workspace.tree.peek(file.path)
    found = follow(anchor, old, new) if new else None
    return found.place(new) if new and found and found.spans else None
