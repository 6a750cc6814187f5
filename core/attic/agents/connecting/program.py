"""How an agent's configuration names the `attic` command."""

from __future__ import annotations

import os
import sys
import sysconfig
from pathlib import Path

from attic.agents.connecting.plan import Plan
from attic.errors import NotFound
from attic.programs import find_program


def program(plan: Plan) -> str:
    """A full path, since an agent started from a launcher has a short PATH. In a project's
    files, which other people use too, the bare name."""
    if plan.project:
        return "attic"
    name = "attic.exe" if os.name == "nt" else "attic"
    folders = (sysconfig.get_path("scripts"), *map(os.path.dirname, (sys.argv[0], sys.executable)))
    beside_us = (os.path.join(folder, name) for folder in folders if os.path.isabs(folder))
    if found := next(filter(os.path.isfile, beside_us), None) or find_program("attic"):
        return Path(found).absolute().as_posix()
    raise NotFound("The `attic` command was not found. Put it on the PATH and try again.")
