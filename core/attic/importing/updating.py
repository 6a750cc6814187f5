"""Brings a changed source into its note, and keeps whatever was changed here."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

from attic.freshness.anchor import Anchor
from attic.freshness.anchors.mentions import is_named
from attic.store.fields import FIELDS
from attic.store.header_values import Value
from attic.store.note import SUPERSEDED_BY, Note
from attic.store.note_hooks import as_1_6_writes
from attic.text.dates import today
from attic.text.decisions import ACCEPTED, Record
from attic.text.merge import merge_text, merged_list

_LABELS = ("\0here", "\0source")
_CONFLICT = re.compile(r"(?ms)^<{7} \0here\n(.*?)^={7}\n(.*?)^>{7} \0source\n")
# The underline of a seven-letter heading would pass for the middle of a conflict.
_UNDERLINE, _MASKED = "=======\n", "=======\0\n"


def merged_body(base: str | None, ours: str, theirs: str) -> tuple[str, bool]:
    """And whether it was clean. If not, our words stand and the source's follow in a section.

    Conflict markers would lock the note against edits until someone opened the file.
    """
    if base is None:
        known = set(ours.split("\n\n"))
        body, rest = ours, [part for part in theirs.split("\n\n") if part not in known]
    else:
        old, mine, other = (f"{t}\n".replace(_UNDERLINE, _MASKED) for t in (base, ours, theirs))
        text = merge_text(old, mine, other, _LABELS).text
        body = _CONFLICT.sub(lambda found: found[1], text).replace(_MASKED, _UNDERLINE)
        passages = (found[2].replace(_MASKED, _UNDERLINE) for found in _CONFLICT.finditer(text))
        rest = [each.strip("\n") or "(A passage was removed.)" for each in passages]
    if not rest:
        return body, True
    return "\n\n".join([body.rstrip(), f"## Changed in the source {today()}", *rest]), False


def merged_header(
    base: Mapping[str, Value] | None, note: Note, theirs: Mapping[str, Value]
) -> dict[str, Value | None]:
    """The keys to set. Of a value that both sides changed, ours stands."""
    if base is None:
        return {key: value for key, value in theirs.items() if key not in FIELDS}
    ours = {**note.meta, "hook": note.given_hook or None}
    if ours["hook"] == as_1_6_writes(str(base.get("hook", ""))):
        ours["hook"] = base.get("hook")
    changed = [key for key in {**base, **theirs} if base.get(key) != theirs.get(key)]
    values = {
        key: theirs.get(key)
        for key in changed
        if ours.get(key) == base.get(key) or (key == "date" and key not in base)
    }
    if "tags" in changed:
        values["tags"] = merged_list(base["tags"], note.tags, theirs["tags"])
    if "date" not in theirs:
        values.pop("date", None)
    return values


def page_properties(note: Note, theirs: Mapping[str, Value]) -> dict[str, Value | None]:
    """Those that an earlier release left in the body, which is about to lose them."""
    if not re.match(r"(?:- )?\S+:: ", note.body):
        return {}
    own = {key: value for key, value in theirs.items() if key not in (*FIELDS, *note.meta)}
    tags = tuple(dict.fromkeys([*note.tags, *theirs["tags"]]))
    return {**own, "title": theirs["title"], "tags": tags}


def retirement(note: Note, theirs: Mapping[str, Value]) -> dict[str, Value | None]:
    """A record may be replaced, or its successor arrive, while its own file stays the same.

    One that was put back in force here has no reason, having lost it as it was retired.
    """
    if theirs.get("status") != "archived":
        return {}
    successor = {SUPERSEDED_BY: note.text(SUPERSEDED_BY) or theirs.get(SUPERSEDED_BY)}
    if not note.text("why"):
        return successor if note.text("status") == "archived" else {}
    kept = (tag for tag in note.tags if Record("", {"status": tag}).status.standing != ACCEPTED)
    tags = tuple(dict.fromkeys([*kept, *theirs["tags"][-1:]]))
    return {"status": "archived", "why": None, "tags": tags, **successor}


def merged_anchors(
    old: Sequence[Anchor],
    new: Sequence[Anchor],
    before: str,
    after: str,
    *,
    rebased: Collection[Anchor],
) -> list[Anchor]:
    """`before` and `after` are the note's text. Only the `rebased` take their new baseline.

    A citation stays unless the text has stopped naming it, even if its code is gone by now.
    """
    fresh = {str(anchor.citation): anchor for anchor in new if anchor.hashes}
    proven = {anchor.citation.path for anchor in fresh.values()}
    kept = []
    for anchor in old:
        cited = anchor.citation
        if is_named(cited, before) and not is_named(cited, after):
            continue
        if not anchor.hashes and not anchor.revision and cited.path in proven:
            continue
        kept.append(fresh.get(str(cited), anchor) if anchor in rebased else anchor)
    known = {str(anchor.citation) for anchor in kept}
    paths = {anchor.citation.path for anchor in old}
    for anchor in new:
        cited = anchor.citation
        removed_here = cited.path not in paths and is_named(cited, before)
        adds_nothing = str(cited) in known or (not anchor.hashes and cited.path in paths)
        if not removed_here and not adds_nothing:
            kept.append(anchor)
    return kept
