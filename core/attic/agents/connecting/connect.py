"""Connect a coding agent or the browser, disconnect it, or see how it stands."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from attic.agents.connecting.plan import ConfigPlan, ConfigStep
from attic.agents.connecting.targets import TARGETS, Target
from attic.errors import AtticError, InvalidInput, storage_errors
from attic.store.layout import Store
from attic.user.programs import own_program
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
    in_project: bool = False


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


def standings(
    settings: Settings, project: Path | None = None, *, here: Path | None = None
) -> list[Standing]:
    """Of each agent. Nothing is written.

    One that the user's own files lack may be connected by those of the project `here`.
    """
    found = []
    for target in (target for target in TARGETS if target.is_agent):
        own = _standing(target, settings, project)
        if own.state == ABSENT and here and not project and here != Path.home().resolve():
            shared = _standing(target, settings, here)
            own = shared if shared.state in (CONNECTED, OUTDATED) else own
        found.append(own)
    return found


def _standing(target: Target, settings: Settings, project: Path | None) -> Standing:
    standing = partial(Standing, target, in_project=bool(project))
    try:
        adding = connect(target.name, settings, project=project, dry_run=True)
        if adding.steps:
            removing = connect(target.name, settings, project=project, dry_run=True, remove=True)
            return standing(OUTDATED if removing.steps else ABSENT)
    except AtticError as error:
        return standing(UNREADABLE, (str(error),))
    return standing(CONNECTED, adding.notices)


def obstacles(settings: Settings, here: Path) -> list[str]:
    """What keeps a connected agent that is started from this shell from using the attic."""
    found = []
    own, named = own_program("attic"), shutil.which("attic")
    if not named or not os.path.samefile(named, own):
        what = (
            f"`attic` on the PATH is {named}, not this one"
            if named
            else "`attic` is not on the PATH"
        )
        found.append(
            f"{what}, and agents run it by that name. Put {os.path.dirname(own)} first there."
        )
    if not Store(here, settings).exists():
        found.append(
            f"{here} has no attic yet, so agents are told only of outdated instructions there. "
            "`attic init` or a first note makes one."
        )
    return found


def state_label(state: str) -> str:
    return {
        CONNECTED: "Connected",
        OUTDATED: "Needs an update",
        ABSENT: "Not connected",
        UNREADABLE: "Can't tell",
    }[state]
