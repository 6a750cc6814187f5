"""What a caller tells the library about its surroundings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Folders left as None are the platform's own for this user."""

    via: str = "library"
    """The way in, as the history shows it."""
    author: str = ""
    """Who writes, where that is not simply the user: an agent's name, for one."""
    approve: Callable[..., None] | None = None
    """Is given the store, event and changes of each write before it is made, and may raise."""
    lock_timeout: float = 15.0
    """Seconds a write waits. Longer than the 10 s after which a dead 1.6 lock is broken."""
    data_dir: Path | None = None
    cache_dir: Path | None = None
    config_dir: Path | None = None


def data_home(settings: Settings) -> Path:
    return settings.data_dir or _platform_folder("data")


def cache_home(settings: Settings) -> Path:
    return settings.cache_dir or _platform_folder("cache")


def config_home(settings: Settings) -> Path:
    return settings.config_dir or _platform_folder("config")


def _platform_folder(kind: str) -> Path:
    import platformdirs

    folders = platformdirs.PlatformDirs("attic-desktop", appauthor=False)
    return Path(getattr(folders, f"user_{kind}_dir"))
