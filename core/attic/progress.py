"""How long work says how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], object]
"""Called with how much is done, and how much there is in all."""
