"""Looking a store over, and putting it in order."""

from __future__ import annotations

from attic.actions.archive import prune
from attic.actions.group import Bound, Group
from attic.actions.health.doctor import Diagnosis, Repairs, check_up, examine, relink, repair
from attic.actions.health.validate import Problem
from attic.actions.rebuild import rebuild
from attic.actions.redact import Redaction, redact

__all__ = ["Diagnosis", "Health", "Problem", "Redaction", "Repairs"]


class Health(Group):
    examine = Bound(examine)
    check_up = Bound(check_up)
    relink = Bound(relink)
    repair = Bound(repair)
    rebuild = Bound(rebuild)
    redact = Bound(redact)
    prune = Bound(prune)
