from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Level = Literal["error", "warning"]
INDEX_CODES = ("unlisted", "dangling-line", "duplicate-line")
"""The problems in which the index and the notes disagree."""


@dataclass(frozen=True, slots=True)
class Problem:
    level: Level
    code: str
    """What kind of problem it is, for programs."""
    file: str
    """The path inside `.attic/`."""
    message: str
    slug: str | None = None
    fixable: bool = False
    """Whether `repair` mends it."""
    target: str | None = None
    """For a dangling link, the slug it points to."""

    @property
    def is_of_index(self) -> bool:
        return self.code in INDEX_CODES
