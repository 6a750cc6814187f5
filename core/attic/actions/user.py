"""What belongs to the user and not to one project."""

from __future__ import annotations

import os
from pathlib import Path

from attic.actions.capture.places import find_note, personal_folder
from attic.actions.group import OfUser, UserGroup
from attic.files import digest
from attic.store.locking import os_lock
from attic.user.launching.desktop import Desktop, this_desktop
from attic.user.launching.launcher import APP_ID, RESOURCES
from attic.user.preferences import (
    THEMES,
    Preferences,
    change_preferences,
    forget_project,
    load_preferences,
    remember_project,
)
from attic.user.programs import own_program
from attic.user.settings import cache_home, config_home, data_home
from attic.user.unseen import keep_failures, unseen_failures

__all__ = ["APP_ID", "RESOURCES", "THEMES", "Desktop", "Preferences", "User"]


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

    @property
    def id(self) -> str:
        """Another HOME has other settings and projects, and so another id."""
        return digest(os.fsencode(self.config_dir))[:12]

    lock = staticmethod(os_lock)
    own_program = staticmethod(own_program)
    personal_folder = OfUser(personal_folder)
    desktop = OfUser(this_desktop)
    unseen_failures = OfUser(unseen_failures)
    keep_failures = OfUser(keep_failures)
    find_note = OfUser(find_note)
    preferences = OfUser(load_preferences)
    change_preferences = OfUser(change_preferences)
    remember_project = OfUser(remember_project)
    forget_project = OfUser(forget_project)
