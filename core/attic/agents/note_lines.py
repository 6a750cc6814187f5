"""How a hook names a note: by its title and type, so that a failed approach is never advice."""

from __future__ import annotations

from attic.agents.quoting import finding_lines, marked, shown
from attic.text.plain import kind_label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from sqlite3 import Row

    from attic.catalog.reader import CatalogReader, StampedView

_MOST_FINDINGS = 3


def topic_of(key: str) -> str:
    """A conversation is told of a note once, whatever brings it up."""
    return f"note {key}"


def note_line(note: Row, detail: str = "") -> str:
    facts = "; ".join(filter(None, (kind_label(note["kind"], note["type"]), detail)))
    return f"- attic:{shown(note['slug'])} ({shown(facts)}) {shown(note['title'])}"


def with_verdicts(reader: CatalogReader, lines: dict[Row, str]) -> list[str]:
    """Each note's line with its verdict and, under that, what is outdated in it."""

    def judged(catalog: StampedView) -> Iterator[str]:
        marks = catalog.marks(list(lines))
        findings = catalog.findings(catalog.outdated_among(keys))
        for key, line in zip(keys, lines.values(), strict=True):
            outdated = finding_lines("line ", findings.get(key, []), _MOST_FINDINGS)
            yield "\n  ".join([marked(line, marks[key]), *outdated])

    keys = [note["key"] for note in lines]
    return reader.ask(lambda catalog: list(judged(catalog)), only=keys)
