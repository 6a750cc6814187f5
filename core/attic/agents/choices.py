"""What the user allows agents, in `agents.toml` beside the other settings. No project sets it."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from attic.agents.levels import FULL, LEVELS
from attic.errors import InvalidInput, StorageError, storage_errors
from attic.files import read_text, write_atomic
from attic.user.settings import Settings, config_home

FORMAT = 1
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
    path = choices_path(settings).resolve()
    try:
        stored = tomllib.loads(read_text(path))
        level, policy = stored.get("default_level", FULL), stored.get("policy", {})
        _check(level, policy)
    except (tomllib.TOMLDecodeError, InvalidInput) as error:
        cause = str(error).rstrip(".")
        raise StorageError(f"Cannot read {path}: {cause}. Mend that line, or remove it.") from None
    allowed = Choices().at_once - policy.keys() | {op for op in policy if policy[op] == APPLY}
    return Choices(default_level=level, at_once=allowed)


def choose(
    settings: Settings, *, default_level: str | None = None, policy: Mapping[str, str] | None = None
) -> Choices:
    """Write only what is given, so that comments and other keys stay."""
    import tomlkit

    from attic.store.locking import os_lock

    _check(default_level or FULL, policy or {})
    path = choices_path(settings).resolve()
    with storage_errors(f"write {path}"):
        config_home(settings).mkdir(parents=True, exist_ok=True)
        with os_lock(config_home(settings) / "settings.lock", settings.lock_timeout):
            load_choices(settings)
            document = tomlkit.parse(read_text(path))
            document.setdefault("format", FORMAT)
            if default_level:
                document["default_level"] = default_level
            if policy:
                document.setdefault("policy", {}).update(policy)
            write_atomic(path, tomlkit.dumps(document).encode())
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
