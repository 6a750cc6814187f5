"""The project that the server works on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from attic import Attic, Settings


@dataclass
class Project:
    """Looked up at each call, since the attic can be made while the server runs."""

    start: Path
    exact: bool
    author: str
    roots: Sequence[Path] = ()
    """The folders that the client last said it works in."""

    def attic(self) -> Attic:
        settings = Settings(via="mcp", author=self.author or "agent")
        if self.exact:
            return Attic(self.start, settings)
        return Attic.find(self.start, settings).followed_to(self.roots)
