"""The use cases of this package, as `attic.organising`."""

from __future__ import annotations

from attic.actions.group import Bound, Group
from attic.actions.organising.attach import attach, find_attachment, keep_attachments
from attic.actions.organising.extract import (
    extract,
    lines_of,
    section_of,
    span_shown,
    title_for_passage,
)
from attic.actions.organising.merge import merge
from attic.actions.organising.move import move
from attic.actions.organising.rename import rename, rename_tag
from attic.actions.organising.supersede import supersede
from attic.text.markdown.rewriting import sections


class Organising(Group):
    rename = Bound(rename)
    rename_tag = Bound(rename_tag)
    merge = Bound(merge)
    supersede = Bound(supersede)
    move = Bound(move)
    extract = Bound(extract)
    attach = Bound(attach)
    keep_attachments = Bound(keep_attachments)
    find_attachment = Bound(find_attachment)
    section_of = staticmethod(section_of)
    sections = staticmethod(sections)
    span_shown = staticmethod(span_shown)
    lines_of = staticmethod(lines_of)
    title_for_passage = staticmethod(title_for_passage)
