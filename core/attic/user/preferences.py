"""The user's known projects and settings, in one versioned TOML file that they may edit."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from attic.user.config_files import editing_config, read_config
from attic.user.settings import Settings, config_home

THEMES = ("system", "light", "dark")
_FORMAT = 2
_MAC_SHORTCUT = "Shift+Super+Space" if sys.platform == "darwin" else ""
# A file holds only what was changed, so those who had an earlier default would otherwise lose it.
_DEFAULTS_OF_FORMAT_1 = {"capture_shortcut": _MAC_SHORTCUT or "Ctrl+Alt+Space"}


@dataclass(frozen=True, kw_only=True)
class Preferences:
    projects: tuple[Path, ...] = ()
    theme: str = "system"
    font_size: int = 0
    """In points; 0 is the system's."""
    editor: str = ""
    """The command that opens code, with `{file}` and `{line}`; empty finds one."""
    capture_shortcut: str = _MAC_SHORTCUT or "Ctrl+Alt+Shift+Space"
    """Empty for none."""
    notifications: bool = True
    when_closed: str = "auto"
    """keep or quit; auto keeps running where there is a tray, and otherwise asks."""
    desktop_offered: bool = False
    companion: bool = False
    """Whether the window runs `attic serve` for the known projects."""
    recheck_agent: str = ""
    """claude, codex or a command. While it is empty, nothing is ever sent."""
    recheck_notes: int = 10
    recheck_minutes: float = 10.0
    recheck_dollars: float = 1.0


def preferences_path(settings: Settings) -> Path:
    return config_home(settings) / "settings.toml"


def load_preferences(settings: Settings) -> Preferences:
    """A value of the wrong type reads as its default. Raises StorageError for broken TOML."""
    stored = read_config(preferences_path(settings))
    if stored.get("format") == 1:
        stored = _DEFAULTS_OF_FORMAT_1 | stored
    values: dict[str, Any] = {
        field.name: stored[field.name]
        for field in fields(Preferences)
        if type(stored.get(field.name)) is type(field.default)
        or (type(stored.get(field.name)), type(field.default)) == (int, float)
    }
    listed = stored.get("projects")
    folders = [entry for entry in listed if isinstance(entry, str)] if type(listed) is list else []
    projects = tuple(dict.fromkeys(Path(os.path.expanduser(folder)) for folder in folders))
    return Preferences(**values, projects=projects)


def change_preferences(
    settings: Settings, change: Callable[[Preferences], Preferences]
) -> Preferences:
    """Write only the keys that `change` alters, so comments and unknown keys stay."""
    with editing_config(settings, preferences_path(settings), _FORMAT) as document:
        old = load_preferences(settings)
        new = change(old)
        for field in fields(Preferences):
            if (value := getattr(new, field.name)) != getattr(old, field.name):
                is_list = isinstance(value, tuple)
                document[field.name] = [str(entry) for entry in value] if is_list else value
    return new


def remember_project(settings: Settings, project: Path) -> Preferences:
    return change_preferences(
        settings, lambda old: replace(old, projects=tuple(dict.fromkeys([*old.projects, project])))
    )


def forget_project(settings: Settings, project: Path) -> Preferences:
    """Only the list changes; the project's notes stay where they are."""
    return change_preferences(
        settings, lambda old: replace(old, projects=tuple(p for p in old.projects if p != project))
    )
