from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from attic.store.layout import Store, find_project
from attic.user.settings import Settings


@dataclass
class Project:
    """Looked up at each call, since the attic can be made while the server runs."""

    start: Path
    exact: bool
    author: str

    def store(self) -> Store:
        settings = Settings(via="mcp", author=self.author or "agent")
        return Store(self.start if self.exact else find_project(self.start), settings)
