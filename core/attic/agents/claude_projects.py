"""Where Claude Code keeps a project's transcripts and memory."""

from __future__ import annotations

import re
from pathlib import Path

from attic.agents.other_installs import CLAUDE, config_folder

LONGEST_NAME = 200
"""A longer name is cut here, and given an ending that we cannot work out."""


def projects_folder() -> Path:
    return Path(config_folder(CLAUDE), "projects")


def folder_name(project: Path) -> str:
    """JavaScript sees a character beyond U+FFFF as two."""
    return re.sub(r"[^A-Za-z0-9]", lambda m: "-" * (1 + (m[0] > "\uffff")), str(project))
