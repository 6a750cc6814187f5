"""What belongs to the user and not to one project."""

from __future__ import annotations

from pathlib import Path

from attic.actions.capture.places import find_note, personal_folder
from attic.actions.group import OfUser, UserGroup
from attic.user.preferences import (
    THEMES,
    Preferences,
    change_preferences,
    forget_project,
    load_preferences,
    remember_project,
)
from attic.user.settings import cache_home, config_home, data_home

__all__ = ["THEMES", "Preferences", "User"]


class User(UserGroup):
    @property
    def data_dir(self) -> Path:
        return data_home(self.settings)

    @property
    def cache_dir(self) -> Path:
        return cache_home(self.settings)

    @property
    def config_dir(self) -> Path:
        return config_home(self.settings)

    personal_folder = OfUser(personal_folder)
    find_note = OfUser(find_note)
    preferences = OfUser(load_preferences)
    change_preferences = OfUser(change_preferences)
    remember_project = OfUser(remember_project)
    forget_project = OfUser(forget_project)
