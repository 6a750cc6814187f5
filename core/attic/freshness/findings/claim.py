"""Something that a line says of the code, which one file can bear out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from attic.freshness.code.grounds import longest_word
from attic.freshness.finding import COMMAND, Fix
from attic.freshness.findings.code_files import CodeFile


class Breach(NamedTuple):
    """How a claim or a path stopped holding."""

    message: str
    fix: Fix | None = None
    now: str = ""
    """What stands in its place, if anything. A verification holds only while that stays."""
    path: str = ""
    """The file in which that stands, if it was looked for in others too."""


class LineChange(NamedTuple):
    """What became of the line that bore a claim out."""

    before: CodeFile
    line: int
    now: CodeFile | None
    """The same file today, wherever it went."""
    replaced_by: list[str]
    """What the commit that broke the claim put in that line's place."""
    settings: Callable[[], Iterable[CodeFile]]
    """Today's files of versions and options."""


@dataclass(frozen=True)
class Claim(ABC):
    """Equal claims are looked up once, however many notes make them."""

    rule: ClassVar[str]
    is_guess: ClassVar[bool] = False
    """Whether its words are most often plain prose, so that it is not counted as checked."""
    subject: str

    @property
    def needle(self) -> bytes:
        """A word, as `words_in` gives them, of every file that holds it; empty if there is none."""
        return longest_word(self.subject)

    @property
    def stems(self) -> tuple[bytes, ...]:
        """With no needle: one of these is in each file of settings that holds it, perhaps split."""
        return ()

    @property
    def is_telling(self) -> bool:
        """Whether it can hardly have held by chance, however long before it was written."""
        return self.rule == COMMAND

    def may_have_been_in(self, path: str) -> bool:
        """Spares reading the earlier versions of other files."""
        return True

    @abstractmethod
    def held_by(self, file: CodeFile) -> int:
        """The line that bears it out, or 0. This is asked of today's files, so doubt means yes."""

    def was_held_by(self, file: CodeFile) -> int:
        """The same for an earlier file, where doubt means no."""
        return self.held_by(file)

    @abstractmethod
    def breach(self, change: LineChange) -> Breach | None:
        """None if the change leaves too little to go on."""


class Said(NamedTuple):
    """A claim where a text makes it."""

    claim: Claim
    line: int
    column: int
    text: str
    context: str = ""
    """Longer words to date it by, where `text` is just a number."""
