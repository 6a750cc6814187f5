"""Which decision record took the place of which. Either of the two may say so."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from attic.importing.converting import Converted, decision_keys
from attic.importing.linking import Links
from attic.store.header_values import Value
from attic.store.note import SUPERSEDED_BY
from attic.text.decisions import ACCEPTED, SUPERSEDED, Status
from attic.text.naming import clean_tag

_NUMBER = re.compile(r"\D{0,24}0*(\d+)")


class Succession:
    def __init__(self, converted: Mapping[Path, Converted], links: Links) -> None:
        self._links = links
        self._numbered: dict[tuple[Path, str], list[Path]] = defaultdict(list)
        records = {path: each.record for path, each in converted.items() if each.record}
        for path in links.notes if records else ():
            if number := _number_in(path.stem):
                self._numbered[path.parent, number].append(path)
        self._replaced: dict[Path, Path] = {}
        for path, record in records.items():
            # A proposal replaces nothing yet. One that has been replaced in its turn once did.
            if record.status.standing in (ACCEPTED, SUPERSEDED, ""):
                earlier = (self._named(each, path) for each in record.predecessors)
                self._replaced |= dict.fromkeys(filter(None, earlier), path)

    def header_of(self, path: Path, converted: Converted) -> dict[str, Value]:
        header = dict(converted.header)
        if not (record := converted.record):
            return header
        status = record.status
        successor = self._named(status.successor, path) or self._replaced.get(path)
        if not successor or status.word == "amended":
            return header
        if not status.retired:
            header.pop("why", None)
            header |= decision_keys(Status(SUPERSEDED), "")
            kept = (tag for tag in header["tags"] if tag != clean_tag(status.word))
            header["tags"] = (*kept, SUPERSEDED)
        return header | {SUPERSEDED_BY: self._links.slug_at(successor) or ""}

    def _named(self, reference: str, source: Path) -> Path | None:
        """By the file that it links to, else by its number."""
        link = re.fullmatch(r"\[(.*)\]\(<?(.*?)>?\)|\[\[([^|]*)\|?(.*)\]\]", reference)
        label, address = (link[1] or link[4], link[2] or link[3]) if link else ("", reference)
        address = unquote(address or "").partition("#")[0]
        name = address.rstrip("/").rpartition("/")[2]
        by_file = (self._links.note_named(each, source) for each in (address, name) if each)
        found = next(filter(None, by_file), None)
        # A page on the web, such as a discussion, has numbers of its own.
        is_elsewhere = "://" in address and not re.search(r"(?i)\badr", label or "")
        for text in () if found or is_elsewhere else (name, label or ""):
            found = found or self._with_number(_number_in(text.strip("[`*")), source.parent)
        return found if found != source else None

    def _with_number(self, number: str, folder: Path) -> Path | None:
        """Beside the record, or else anywhere, as long as only one has it."""
        found = self._numbered.get((folder, number)) or [
            path for (_, own), paths in self._numbered.items() if own == number for path in paths
        ]
        return found[0] if len(found) == 1 else None


def _number_in(name: str) -> str:
    return found[1] if (found := _NUMBER.match(name[:60])) else ""
