"""Installs the skills. A manifest in each folder tells our files from the user's."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from attic import __version__
from attic.agents.connecting.plan import ConfigPlan
from attic.files import digest
from attic.text.plain import counted

MANIFEST = ".installed.json"
_FORMAT = 1
_SAFE_NAME = r"(?:[\w-]+/)?[\w-]+\.md"


def packaged_skills() -> dict[str, dict[str, bytes]]:
    """Each skill's files by their path in it, stamped with the package's version."""
    folders = sorted(files("attic_resources").joinpath("skills").iterdir(), key=lambda f: f.name)
    return {folder.name: dict(_files_in(folder, "")) for folder in folders if folder.is_dir()}


def set_skills(plan: ConfigPlan, folder: Path, *, wanted: bool) -> None:
    packaged = packaged_skills()
    installed = {path.parent.name for path in folder.glob(f"attic*/{MANIFEST}")}
    changed = [
        name
        for name in sorted(installed | packaged.keys())
        if _set_skill(plan, folder / name, packaged.get(name, {}) if wanted else {})
    ]
    if changed:
        what = counted(len(changed), "skill")
        plan.add_step(what, folder, was_there=installed.issuperset(changed), is_there=wanted)


def _files_in(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _files_in(entry, f"{prefix}{entry.name}/")
        elif entry.name.endswith(".md"):
            yield (
                prefix + entry.name,
                entry.read_bytes().replace(b"{version}", __version__.encode()),
            )


def _set_skill(plan: ConfigPlan, folder: Path, wanted: dict[str, bytes]) -> bool:
    known = _manifest(plan.read(folder / MANIFEST))
    found = {name: plan.read(folder / name) for name in sorted(known.keys() | wanted.keys())}
    for name, data in found.items():
        if data is not None and _hash(data) not in (known.get(name), _hash(wanted.get(name, b""))):
            whose = "was edited" if known else "is not one that Attic Desktop installed"
            plan.notices.append(f"The skill in {folder} {whose}, so it was left as it is.")
            return False
    hashes = {name: _hash(data) for name, data in wanted.items()}
    changes = [
        plan.put(folder / name, wanted.get(name))
        for name, data in found.items()
        if data is None or _hash(data) != hashes.get(name)
    ]
    if hashes != known:
        manifest = json.dumps({"format": _FORMAT, "files": hashes}, indent=2) + "\n"
        changes.append(plan.put(folder / MANIFEST, manifest.encode() if wanted else None))
    return any(changes)


def _hash(data: bytes) -> str:
    return digest(data.replace(b"\r\n", b"\n"))  # git may change a project's line ends


def _manifest(data: bytes | None) -> dict[str, str]:
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        listed = json.loads(data or b"")["files"]
        return {name: str(each) for name, each in listed.items() if re.fullmatch(_SAFE_NAME, name)}
    return {}
