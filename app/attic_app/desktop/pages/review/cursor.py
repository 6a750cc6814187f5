"""Which line of the queue is in hand, while the lines change under it. No Qt."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from attic.actions.browsing.api import GROUP, HEADING, NOTE, Address, QueueRow


class Cursor:
    def __init__(self) -> None:
        self.row = -1
        self.lines: Sequence[QueueRow] = ()
        self._rows: dict[object, int] = {}
        self._counts: Counter[str] = Counter()
        self._wanted: Sequence[Address] = ()

    @property
    def line(self) -> QueueRow | None:
        return self.lines[self.row] if self.row >= 0 else None

    @property
    def place(self) -> int:
        """Of the line in hand among the notes of its section, from 1. A group's is its first's."""
        line = self.lines[self.row]
        return 1 + sum(e.kind == NOTE and e.section == line.section for e in self.lines[: self.row])

    @property
    def group(self) -> QueueRow | None:
        row = self._rows.get((self.line.section, self.line.culprit)) if self.line else None
        return self.lines[row] if row is not None and self.lines[row].kind == GROUP else None

    def count(self, section: str) -> int:
        return self._counts[section]

    def set_lines(self, lines: Sequence[QueueRow], *, settled: bool) -> None:
        """If the line in hand has gone, the next of its list comes up, or else one that waits."""
        old, following = self.line, self.lines[self.row + 1 :] if self.line else ()
        self.lines = lines
        self._rows = {line.id: row for row, line in enumerate(lines)}
        self._counts = Counter(line.section for line in lines if line.kind == NOTE)
        row = self._rows.get(old.id) if old else None
        if row is None or (old and old.section != lines[row].section):
            found = (self._rows.get(line.id) for line in chain(following, lines))
            notes = (row for row in found if row is not None and lines[row].kind == NOTE)
            alike = (row for row in notes if old and lines[row].section == old.section)
            row = next(chain(alike, (row for row, line in enumerate(lines) if line.waiting)), -1)
        self.row = row
        self.want(self._wanted)
        if settled:
            self._wanted = ()

    def want(self, addresses: Sequence[Address]) -> None:
        """Goes to these notes, or to their group, as soon as they are listed."""
        row = next((self._rows[each] for each in addresses if each in self._rows), None)
        self._wanted = addresses
        if row is not None:
            self.go(row)
            if len(addresses) > 1 and (group := self.group):
                self.row = self._rows[group.id]

    def go(self, row: int) -> None:
        self.row, self._wanted = row, ()

    def after(self, steps: int) -> int | None:
        """The row that far away, or as near to it as there is one. Headings are passed over."""
        row = min(max(self.row + steps, 0), len(self.lines) - 1)
        if row >= 0 and self.lines[row].kind == HEADING:
            row += -1 if steps < 0 and row else 1
        return row if row >= 0 and row != self.row else None

    def first_of(self, section: str) -> int:
        return self._rows[section, None] + 1

    def next_list(self) -> int | None:
        """Its first note. After the last list comes the queue again."""
        later = (
            n + 1 for n, line in enumerate(self.lines) if n > self.row and line.kind == HEADING
        )
        first = (n for n, line in enumerate(self.lines) if line.kind == NOTE)
        return next(chain(later, first), None)

    def group_or_first_note(self) -> int | None:
        if not (group := self.group):
            return None
        return self.row + 1 if group is self.line else self._rows[group.id]
