"""The use cases of this package, as `attic.organising`."""

from __future__ import annotations

from attic.actions.group import Bound, Group
from attic.actions.organising.attach import attach, keep_attachments


class Organising(Group):
    attach = Bound(attach)
    keep_attachments = Bound(keep_attachments)
