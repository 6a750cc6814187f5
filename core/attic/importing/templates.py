"""Files that are forms for notes, and not notes."""

from __future__ import annotations

import re
from pathlib import Path

from attic.importing import formats, logseq
from attic.importing.walking import SourceFile, Walk
from attic.text.decision_words import TEMPLATE
from attic.text.decisions import ACCEPTED, Record
from attic.text.markdown.links import outside_code
from attic.text.markdown.prose import folded

_PLACEHOLDER = re.compile(r"\{\{[^{}\n]{1,80}\}\}|<%[^\n]{1,200}%>")
_FOLDER = re.compile(rf"(?i)[\W\d_]*(?:{TEMPLATE})(?:e?s|n)?\W*")


def leave_out(found: Walk, start: Path, known: formats.Formats) -> None:
    """Templates, and what a graph hides. The file or folder that was named is always taken."""
    kept = []
    for each in found.files:
        vault = known.vault(each.path.parent)
        if each.path == start:
            kept.append(each)
        elif vault and _is_under(each.path, vault.hidden, start):
            found.skip(each.path, "hidden", "Logseq hides it. Name it to import it.")
        elif _is_template(each, start, known):
            found.skip(each.path, "template", "It is a template. Name it to import it.")
        else:
            kept.append(each)
    found.files[:] = kept


def _is_template(file: SourceFile, start: Path, known: formats.Formats) -> bool:
    path = file.path
    if vault := known.vault(path.parent):
        if _is_under(path, vault.templates, start):
            return True
        if vault.tool == formats.LOGSEQ and logseq.holds_only_templates(file.text):
            return True
    is_filed_so = any(map(_FOLDER.fullmatch, path.relative_to(start).parts[:-1]))
    if known.among_records(path) or re.search(r"(?i)(?<![a-z])m?adr(?![a-z])", path.stem):
        return is_filed_so or _is_blank_record(file)
    # Many leave a vault's settings out of git.
    return is_filed_so and bool(_PLACEHOLDER.search(outside_code(file.text)))


def _is_blank_record(file: SourceFile) -> bool:
    """`0000-template.md` and `adr-template-short.md`, and not `0007-template-engine.md`."""
    name = folded(file.path.stem)
    words = re.findall(r"[^\W\d_]+", name)
    if re.search(r"[1-9]", name) or not any(re.fullmatch(TEMPLATE, word) for word in words):
        return False
    others = [word for word in words if not re.fullmatch(rf"{TEMPLATE}|m?adr|x+|n+|decision", word)]
    return not others or "00" in name or Record(file.text).status.standing not in (ACCEPTED, "")


def _is_under(path: Path, places: tuple[Path, ...], start: Path) -> bool:
    def holds(place: Path, inner: Path) -> bool:
        return folded(f"{inner.as_posix()}/").startswith(folded(f"{place.as_posix()}/"))

    return any(holds(place, path) and not holds(place, start) for place in places)
