"""Cut a passage out of a note, into a new one that the first links to."""

from __future__ import annotations

import re
from itertools import accumulate

from attic.actions.editing.form import Form
from attic.actions.organising.provenance import as_earlier, revisions_of
from attic.actions.organising.relinking import Relinker
from attic.errors import InvalidInput, NotFound, StaleEdit
from attic.freshness.anchor import Anchor
from attic.freshness.anchors.baselines import anchors_of, header_for, refuse_newer_anchors
from attic.freshness.anchors.mentions import ALARM, is_named
from attic.freshness.anchors.rewording import with_alarm_kept
from attic.freshness.code.workspace import Workspace
from attic.freshness.finding import SETTLED
from attic.freshness.findings.records import is_record
from attic.store.checks import check_text, refuse_conflicted
from attic.store.document import Document, trim_body
from attic.store.header_values import Value
from attic.store.layout import ITEMS, Store
from attic.store.note import Note
from attic.store.note_hooks import hook_keys
from attic.store.reading import unused_slug
from attic.store.transaction import Change, writing
from attic.text.dates import today
from attic.text.markdown.blocks import blocks, fenced_code, unclosed_fence
from attic.text.markdown.links import Heading, heading_named
from attic.text.markdown.rewriting import Link, cut_apart, has_moved, sections
from attic.text.naming import slugify
from attic.text.plain import one_line

Span = tuple[int, int]
# What is known of the whole text holds for a part of it.
_INHERITED = ("confidence", "revision", "verified_at", "verified_by", "source_url")


def extract(
    store: Store, name: str, passage: str, *, title: str | None = None, near: int = 0
) -> list[Change]:
    """The new note comes first. Of equal passages, the one nearest to `near` in the body is taken.

    A heading at the start of the passage stays, and is the title unless one is given.
    """
    check_text({"title": title}, force=False)
    with writing(store, "extract") as write:
        opened = write.open(name)
        refuse_conflicted(note := opened.note)
        refuse_newer_anchors(note)
        start, end = _find(note, passage, near)
        heading = _heading_at(note.body, start, end)
        if heading:
            start = end - len(note.body[start:end].partition("\n")[2].lstrip("\n"))
        if not (text := trim_body(note.body[start:end])):
            raise InvalidInput("There is no text to extract. Choose a passage that has some.")
        title = one_line(title or "") or heading or Form(body=text).label()
        slug = unused_slug(store, slugify(title) or "note")
        rest = f"{note.body[:start]}[[{slug}]]{note.body[end:]}"
        text, rest = cut_apart(text, slug, rest, note.name)
        with Workspace(store) as workspace:
            anchors = anchors_of(workspace, note)
            kept, taken = _divided(workspace, anchors, rest, f"{title}\n{text}")
            revisions = as_earlier(revisions_of(workspace, note), note.revision)
        citing = header_for(taken, note.revision, note.verified_at)
        header = _header(note, title, text) | citing | revisions
        new = with_alarm_kept(store, note, Document().with_values(header).with_body(text))
        write.stage(None, new, f"{ITEMS}/{slug}.md")  # first, so that a crash loses nothing

        def redirect(to: Note, link: Link) -> str | None:
            is_gone = to.key == note.key and link.heading and has_moved(link.heading, rest, text)
            return slug if is_gone else None

        links = Relinker(write)
        document = opened.document
        if kept != anchors:
            citing = header_for(kept, note.revision, note.verified_at)
            document = document.with_values(citing | revisions)
        links.stage(opened, document.with_body(rest), redirect)
        links.stage_others(redirect, [note.key])
        return write.commit()


def section_of(note: Note, heading: str) -> Span:
    found = sections(note.body)
    headings = [Heading(each.level, each.title, place) for place, each in enumerate(found)]
    if not (named := heading_named(headings, heading)):
        have = "; ".join(each.title for each in found[:12])
        way_out = f"Its headings are: {have}." if found else "It has no headings."
        raise NotFound(f"{note.slug} has no section {heading!r}. {way_out}")
    return found[named.position].start, found[named.position].end


def lines_of(note: Note, lines: str) -> Span:
    """As `12` or `12-30`, numbered as in the note's file."""
    body = note.body.split("\n")
    start = note.first_line
    first = last = -1
    if numbers := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", lines):
        first, last = int(numbers[1]) - start, int(numbers[2] or numbers[1]) - start
    if not 0 <= first <= last < len(body):
        whole = f"{start}-{start + len(body) - 1}"
        raise InvalidInput(f"{lines!r} is not within the text of {note.file}, lines {whole}.")
    return sum(len(line) + 1 for line in body[:first]), len("\n".join(body[: last + 1]))


def span_shown(body: str, shown: str) -> Span | None:
    """The whole blocks of `body` from which a selection of the rendered text comes."""
    places = [found.start() for found in re.finditer(r"[^\W_]", body)]
    letters, wanted = "".join(body[at] for at in places), "".join(re.findall(r"[^\W_]", shown))
    # An address or a link's title may stand near either end, and is in only one of the two.
    for size in (40, 20, 8):
        firsts = [found.start() for found in re.finditer(re.escape(wanted[:size]), letters)][:50]
        lasts = [found.end() for found in re.finditer(re.escape(wanted[-size:]), letters)][:50]
        if wanted and (pairs := [(a, b) for a in firsts for b in lasts if a < b]):
            first, last = min(pairs, key=lambda pair: abs(pair[1] - pair[0] - len(wanted)))
            lines = [0, *accumulate(len(line) + 1 for line in body.split("\n"))]
            edges = [*(lines[block.line] for block in blocks(body)), len(body)]
            start = max((edge for edge in edges if edge <= places[first]), default=0)
            return start, min(edge for edge in edges if edge > places[last - 1])
    return None


def title_for_passage(passage: str) -> str:
    """The one that it gets if none is given."""
    passage = passage.strip()
    return _heading_at(passage, 0, len(passage)) or Form(body=passage).label()


def _find(note: Note, passage: str, near: int) -> Span:
    if not (passage := trim_body(passage)):
        raise InvalidInput("There is no text to extract. Choose a passage that has some.")
    starts = [found.start() for found in re.finditer(re.escape(passage), note.body)]
    if not starts:
        raise StaleEdit(f"That passage is no longer in {note.slug}. Choose it again.")
    start = min(starts, key=lambda each: abs(each - near))
    if unclosed_fence(note.body[:start]) or unclosed_fence(passage):
        raise InvalidInput("The passage cuts a code block in two. Take all of the block, or none.")
    return start, start + len(passage)


def _heading_at(body: str, start: int, end: int) -> str:
    is_marked = body.startswith("#", start) and start < end
    return next((s.title for s in sections(body) if s.start == start), "") if is_marked else ""


def _divided(
    workspace: Workspace, anchors: list[Anchor], rest: str, text: str
) -> tuple[list[Anchor], list[Anchor]]:
    """What stays cited, and what the passage cites: all but what only the rest is about.

    A citation that someone chose always stays. Each keeps its baseline.
    """

    def is_about(part: str, anchor: Anchor) -> bool:
        cited = anchor.citation
        if is_named(cited, part):
            return True
        source = workspace.baseline(anchor) if cited.start and not cited.symbol else None
        pasted = (
            (span for code in fenced_code(part) for span in source.places_of(code))
            if source
            else ()
        )
        return any(first <= cited.end and cited.start <= last for first, last in pasted)

    here, there = ([a for a in anchors if is_about(part, a)] for part in (rest, text))
    kept = [a for a in anchors if not a.automatic or a in here or a not in there]
    return kept, [a for a in anchors if a in there or a not in here]


def _header(note: Note, title: str, text: str) -> dict[str, Value | None]:
    is_decision = note.kind == "decision"  # a part of one is no second decision
    return {
        "title": title,
        "kind": "note" if is_decision else note.kind,
        "date": note.date or today(),
        "tags": note.tags,
        "type": "note" if note.type == "decision" else note.type,
        "freshness": "needs-review" if note.flagged else None,
        **{key: note.text(key) or None for key in (*_INHERITED, SETTLED, ALARM)},
        "record": "true" if is_record(note) and not note.superseded else note.value("record"),
        **hook_keys(None, text, {}),
    }
