"""Back and forward, as in a web browser."""

from __future__ import annotations

from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")
_LONGEST = 200


class Trail(Generic[T]):
    def __init__(self) -> None:
        self.behind: deque[T] = deque(maxlen=_LONGEST)
        self.ahead: list[T] = []

    def leave(self, here: T) -> None:
        """Call before going somewhere new."""
        if not self.behind or self.behind[-1] != here:
            self.behind.append(here)
        self.ahead.clear()

    def back(self, here: T) -> T | None:
        while self.behind:
            if (place := self.behind.pop()) != here:
                self.ahead.append(here)
                return place
        return None

    def forward(self, here: T) -> T | None:
        if not self.ahead:
            return None
        self.behind.append(here)
        return self.ahead.pop()
