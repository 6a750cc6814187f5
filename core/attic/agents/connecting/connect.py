"""Connect a coding agent, disconnect it, or see how it stands."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from attic.agents.connecting.plan import ConfigPlan, ConfigStep
from attic.agents.connecting.targets import TARGETS, Target
from attic.errors import AtticError, InvalidInput, storage_errors
from attic.user.settings import Settings

CONNECTED, OUTDATED, ABSENT, UNREADABLE = "connected", "outdated", "absent", "unreadable"


@dataclass(frozen=True, slots=True)
class Connection:
    target: Target
    steps: tuple[ConfigStep, ...]
    """Empty if everything was already as asked."""
    notices: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Standing:
    target: Target
    state: str
    notices: tuple[str, ...] = ()


def connect(
    name: str,
    settings: Settings,
    *,
    project: Path | None = None,
    remove: bool = False,
    dry_run: bool = False,
) -> Connection:
    """With no `project`, in the user's own configuration. A file that cannot be read stops all."""
    target = next((target for target in TARGETS if target.name == name), None)
    if not target:
        known = ", ".join(target.name for target in TARGETS)
        raise InvalidInput(f"There is nothing called {name!r} to connect. Choose from {known}.")
    if project and project.resolve() == Path.home().resolve():
        raise InvalidInput("The home folder is no project. Leave out --project, or go to one.")
    plan = ConfigPlan(settings, project and project.resolve(), removing=remove)
    with storage_errors(f"read the configuration of {target.title}"):
        target.fill(plan)
    if not dry_run:
        plan.carry_out()
    return Connection(target, tuple(plan.steps), tuple(plan.notices))


def standings(settings: Settings, project: Path | None = None) -> list[Standing]:
    """Of each agent. Nothing is written."""
    return [_standing(target, settings, project) for target in TARGETS if target.is_agent]


def _standing(target: Target, settings: Settings, project: Path | None) -> Standing:
    try:
        adding = connect(target.name, settings, project=project, dry_run=True)
        if adding.steps:
            removing = connect(target.name, settings, project=project, dry_run=True, remove=True)
            return Standing(target, OUTDATED if removing.steps else ABSENT)
    except AtticError as error:
        return Standing(target, UNREADABLE, (str(error),))
    return Standing(target, CONNECTED, adding.notices)


def state_label(state: str) -> str:
    return {
        CONNECTED: "Connected",
        OUTDATED: "Needs an update",
        ABSENT: "Not connected",
        UNREADABLE: "Can't tell",
    }[state]
