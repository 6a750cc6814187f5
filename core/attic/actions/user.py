"""What belongs to the user and not to one project."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from attic.actions.capture.places import INBOX, find_note, personal_folder
from attic.actions.group import OfUser, UserGroup
from attic.executables import full_path
from attic.files import digest
from attic.processes import start_module
from attic.search.meaning import model
from attic.store.layout import FOLDER
from attic.store.locking import os_lock
from attic.text.naming import free_slug
from attic.user.launching.desktop import APP_ID, RESOURCES, Desktop, this_desktop
from attic.user.preferences import (
    THEMES,
    Preferences,
    change_preferences,
    forget_project,
    load_preferences,
    remember_project,
)
from attic.user.programs import default_editor, editor_arguments, open_in_editor, own_program
from attic.user.settings import cache_home, config_home, data_home
from attic.user.tables import read_state, read_table, write_json, write_table

__all__ = ["APP_ID", "INBOX", "RESOURCES", "THEMES", "Desktop", "Preferences", "User"]

_FAILURES, _FORMAT = "unseen-failures.json", 1
_MOST_FAILURES = 20


class User(UserGroup):
    @property
    def data_dir(self) -> Path:
        return data_home(self.settings)

    @property
    def cache_dir(self) -> Path:
        return cache_home(self.settings)

    @property
    def id(self) -> str:
        """Another HOME has other settings and projects, and so another id."""
        return digest(os.fsencode(config_home(self.settings)))[:12]

    def build_demo(self, folder: Path) -> tuple[Path, Sequence[tuple[str, str]]]:
        """Its project, and the commands to try there, each with its purpose."""
        from attic.actions.demo import DEMO_TOUR, build_demo

        return build_demo(folder, self.settings).project, DEMO_TOUR

    def demo(self) -> Path:
        """The window's, which is built once. After that it is the user's to play with."""
        home = self.data_dir
        if os.path.isdir(home / "demo" / FOLDER):
            return home / "demo"
        name = free_slug("demo", lambda name: (home / name).exists())
        return self.build_demo(home / name)[0]

    def unseen_failures(self) -> list[str]:
        """Those that happened with no window to show them, kept until one has."""
        return list(read_table(self.data_dir / _FAILURES, _FORMAT))

    def keep_failures(self, messages: list[str]) -> None:
        """In place of those kept before. Best effort, since a full disk may be the failure."""
        path = self.data_dir / _FAILURES
        with suppress(OSError):
            if messages:
                write_table(path, _FORMAT, dict.fromkeys(messages[-_MOST_FAILURES:]), durable=True)
            else:
                path.unlink(missing_ok=True)

    @staticmethod
    def without_credentials(text: str) -> str:
        from attic.store.credentials import redact

        return redact(text)

    read_state = staticmethod(read_state)
    write_state = staticmethod(write_json)
    full_path = staticmethod(full_path)
    default_editor = staticmethod(default_editor)
    editor_arguments = staticmethod(editor_arguments)
    open_in_editor = staticmethod(open_in_editor)
    start_module = staticmethod(start_module)
    lock = staticmethod(os_lock)
    own_program = staticmethod(own_program)
    model_name, model_size = model.NAME, model.SIZE
    has_model = OfUser(model.is_installed)
    install_model = OfUser(model.install)
    remove_model = OfUser(model.remove)
    personal_folder = OfUser(personal_folder)
    desktop = OfUser(this_desktop)
    find_note = OfUser(find_note)
    preferences = OfUser(load_preferences)
    change_preferences = OfUser(change_preferences)
    remember_project = OfUser(remember_project)
    forget_project = OfUser(forget_project)
