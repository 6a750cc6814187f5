"""Answers about notes arrive in any order; the one that was asked for last must stand."""

from __future__ import annotations

from collections.abc import Collection


class Turns:
    def __init__(self) -> None:
        self._last = 0
        self._whole = 0
        self._answered: dict[str, int] = {}

    def take(self) -> int:
        """Call when asking, and bring the number back with the answer."""
        self._last += 1
        return self._last

    def some(self, turn: int, keys: Collection[str]) -> set[str]:
        """For an answer about these keys: those for which a later one has already come."""
        if turn < self._whole:
            return set(keys)
        outdated = {key for key in keys if self._answered.get(key, 0) > turn}
        self._answered.update(dict.fromkeys(set(keys) - outdated, turn))
        return outdated

    def whole(self, turn: int) -> set[str]:
        """The same, for an answer about every note."""
        self._whole = turn
        self._answered = {key: later for key, later in self._answered.items() if later > turn}
        return set(self._answered)
