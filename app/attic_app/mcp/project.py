from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from attic import Attic, Settings


@dataclass
class Project:
    """Looked up at each call, since the attic can be made while the server runs."""

    start: Path
    exact: bool
    author: str

    def attic(self) -> Attic:
        settings = Settings(via="mcp", author=self.author or "agent")
        return (Attic if self.exact else Attic.find)(self.start, settings)
