"""Coding agents, from the user's side: connecting them, what they may do, and what they did."""

from __future__ import annotations

from pathlib import Path

from attic.actions.group import OfUser, UserGroup
from attic.agents import oversight
from attic.agents.choices import (
    APPEND,
    APPLY,
    ARCHIVE,
    DRAFT,
    EDIT,
    NEW,
    OPERATIONS,
    VERIFY,
    Choices,
    choose,
    load_choices,
)
from attic.agents.connecting.browser import write_extension
from attic.agents.connecting.connect import (
    ABSENT,
    CONNECTED,
    OUTDATED,
    UNREADABLE,
    Connection,
    Standing,
    connect,
    obstacles,
    standings,
    state_label,
)
from attic.agents.connecting.targets import TARGETS, Target
from attic.agents.levels import LEVELS, SUMMARIES
from attic.agents.oversight import Write, WriteDetail
from attic.agents.policy import AgentWrite

__all__ = [
    "ABSENT",
    "APPEND",
    "APPLY",
    "ARCHIVE",
    "CONNECTED",
    "DRAFT",
    "EDIT",
    "LEVELS",
    "NEW",
    "OPERATIONS",
    "OUTDATED",
    "SUMMARIES",
    "TARGETS",
    "UNREADABLE",
    "VERIFY",
    "AgentWrite",
    "Agents",
    "Choices",
    "Connection",
    "Standing",
    "Target",
    "Write",
    "WriteDetail",
    "state_label",
]


class Agents(UserGroup):
    standings = OfUser(standings)
    write_clipper = OfUser(write_extension)
    obstacles = OfUser(obstacles)
    choices = OfUser(load_choices)
    choose = OfUser(choose)
    waiting = OfUser(oversight.waiting)
    activity = OfUser(oversight.activity)

    def connect(
        self, name: str, project: Path | None, *, remove: bool, dry_run: bool = False
    ) -> Connection:
        return connect(name, self.settings, project=project, remove=remove, dry_run=dry_run)
