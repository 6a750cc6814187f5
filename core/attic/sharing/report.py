"""What a setup, or its removal, did."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from attic.git.repository import Repository
from attic.store import derived
from attic.store.layout import Store


@dataclass(frozen=True, slots=True)
class SetupStep:
    message: str
    path: str
    """From the top of the working tree, where it lies inside that."""
    shared: bool
    """Whether it is a change to commit, rather than one to this clone alone."""


@dataclass(frozen=True, slots=True)
class Setup:
    steps: tuple[SetupStep, ...]
    """Empty if everything was already as asked."""
    warnings: tuple[str, ...]
    derived_index: bool


@dataclass(slots=True)
class Log:
    repository: Repository
    steps: list[SetupStep] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def did(self, message: str, path: Path, *, shared: bool = True) -> None:
        top = self.repository.top
        inside = path.is_relative_to(top)
        shared = shared and inside and not path.is_relative_to(self.repository.common_dir)
        self.steps.append(
            SetupStep(message, (path.relative_to(top) if inside else path).as_posix(), shared)
        )

    def result(self, store: Store) -> Setup:
        return Setup(tuple(self.steps), tuple(self.warnings), derived.is_derived(store))
