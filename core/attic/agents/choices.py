"""What the user allows agents, in `agents.toml` beside the other settings. No project sets it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from attic.agents.levels import FULL, LEVELS
from attic.errors import InvalidInput
from attic.user.config_files import editing_config, mistake_in, read_config
from attic.user.settings import Settings, config_home

APPLY, DRAFT = "apply", "draft"
NEW, APPEND, EDIT, VERIFY, ARCHIVE = "new", "append", "edit", "verify", "archive"
OPERATIONS = {
    NEW: "New notes",
    APPEND: "Additions to a note",
    EDIT: "Edits",
    VERIFY: "Verifying and flagging",
    ARCHIVE: "Archiving and restoring",
}


@dataclass(frozen=True, kw_only=True)
class Choices:
    default_level: str = FULL
    at_once: frozenset[str] = frozenset({NEW, APPEND})
    """The operations that apply without a person. The others become drafts."""


def choices_path(settings: Settings) -> Path:
    return config_home(settings) / "agents.toml"


def load_choices(settings: Settings) -> Choices:
    """Raises StorageError for a mistake in the file: guessing could allow what was forbidden."""
    stored = read_config(choices_path(settings))
    level, policy = stored.get("default_level", FULL), stored.get("policy", {})
    try:
        _check(level, policy)
    except InvalidInput as error:
        raise mistake_in(choices_path(settings), error) from None
    allowed = Choices().at_once - policy.keys() | {op for op in policy if policy[op] == APPLY}
    return Choices(default_level=level, at_once=allowed)


def choose(
    settings: Settings, *, default_level: str | None = None, policy: Mapping[str, str] | None = None
) -> Choices:
    """Write only what is given, so that comments and other keys stay."""
    _check(default_level or FULL, policy or {})
    with editing_config(settings, choices_path(settings)) as document:
        load_choices(settings)
        if default_level:
            document["default_level"] = default_level
        if policy:
            document.setdefault("policy", {}).update(policy)
    return load_choices(settings)


def _check(level: Any, policy: Any) -> None:
    if level not in LEVELS:
        raise InvalidInput(f"The level is {level!r}, not one of {', '.join(LEVELS)}.")
    if not isinstance(policy, Mapping):
        raise InvalidInput("The policy is not a [policy] table.")
    for operation, rule in policy.items():
        if operation not in OPERATIONS:
            raise InvalidInput(f"The policy names {operation!r}, not {', '.join(OPERATIONS)}.")
        if rule not in (APPLY, DRAFT):
            raise InvalidInput(f'The policy for {operation} is {rule!r}, not "apply" or "draft".')
