"""The GitHub Actions workflow that shows, on a pull request, which notes it puts in doubt."""

from __future__ import annotations

import hashlib
import json
import re
from importlib import metadata
from pathlib import Path

from attic.errors import InvalidInput, StorageError
from attic.files import read_text
from attic.sharing.blocks import template
from attic.store.layout import Store
from attic.text.naming import slugify

_DISTRIBUTION = "attic-desktop"
# No user name but ssh's: whatever else stands before an @ would be a credential to commit.
_ADDRESS = r"(?:(?:git\+)?https://|git\+ssh://(?:\w+@)?)[\w.-]+(?::\d+)?/[\w./@#&=+%~-]+"
_PATH = r"\.(?:/(?!\.\.(?:/|$))[\w.+-]+)+/?"
_EXAMPLE = "--install-from git+https://HOST/OWNER/REPOSITORY@COMMIT"
# The SHA-256 of each template that an earlier release had: that of 2.0.0.
_EARLIER_TEMPLATES = {"2c0797e574a5c81d6ca88a523e0461beab4edbfb7fc6e48d171d7f763cf4ca9f"}


def workflow_path(store: Store) -> Path:
    folder = _project_folder(store)
    name = "attic" if folder == "." else f"attic-{slugify(folder)}"
    return store.code_root / ".github" / "workflows" / f"{name}.yml"


def plan_workflow(store: Store, source: str | None) -> str:
    """The workflow's text. Raises if it has no source, or would replace someone's work."""
    path = workflow_path(store)
    if _is_linked(path):
        raise StorageError(
            f"{path} is behind a symbolic link. Replace the link with the real thing."
        )
    if path.exists() and not is_unedited(store):
        raise InvalidInput(f"{path} exists and is not as Attic wrote it. Move it away first.")
    # An earlier release's workflow names that release, which today's steps could not run.
    source = source or _source_if_current(store) or _installed_from()
    if not source:
        raise InvalidInput(
            "The workflow must install Attic, which is not on PyPI, and this copy does not record "
            f"an address that it came from. Name one, such as {_EXAMPLE}."
        )
    if not re.fullmatch(f"{_ADDRESS}|{_PATH}", source):
        raise InvalidInput(
            "The workflow installs from an https or git+ address with no password in it, or from a "
            "./path in this repository. A bare name could be anyone's package. "
            f"Try {_EXAMPLE}."
        )
    if source.startswith(".") and not (store.code_root / source).exists():
        raise InvalidInput(f"There is no {source} in {store.code_root}. Start the path from there.")
    if "${{" in _project_folder(store):
        raise InvalidInput("GitHub would read this folder's name as an expression. Rename it.")
    return _rendered(store, source)


def is_unedited(store: Store) -> bool:
    """Whether the workflow is there, and as this release or an earlier one wrote it."""
    blank = re.sub(r'(ATTIC_(SOURCE|PROJECT)): ".*"', r'\1: "@\2@"', _written(store))
    is_earlier = hashlib.sha256(blank.encode()).hexdigest() in _EARLIER_TEMPLATES
    return is_earlier or _source_if_current(store) is not None


def _source_if_current(store: Store) -> str | None:
    text = _written(store)
    source = re.search(r'ATTIC_SOURCE: "(.*)"', text)
    return source[1] if source and text == _rendered(store, source[1]) else None


def _written(store: Store) -> str:
    path = workflow_path(store)
    return "" if _is_linked(path) else read_text(path).replace("\r\n", "\n")


def source_from_metadata(direct_url: str) -> str | None:
    """From the record that installers keep of a direct install (PEP 610), pinned if it can be."""
    origin = json.loads(direct_url)
    source: str = origin.get("url", "")
    if control := origin.get("vcs_info"):
        source = f"{control['vcs']}+{source}@{control['commit_id']}"
    elif checksum := origin.get("archive_info", {}).get("hashes", {}).get("sha256"):
        source += f"#sha256={checksum}"
    if folder := origin.get("subdirectory"):
        source += f"{'&' if '#' in source else '#'}subdirectory={folder}"
    return source if re.fullmatch(_ADDRESS, source) else None


def _installed_from() -> str | None:
    try:
        return source_from_metadata(
            metadata.distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}"
        )
    except (metadata.PackageNotFoundError, ValueError, KeyError):
        return None


def _rendered(store: Store, source: str) -> str:
    values = {"SOURCE": source, "PROJECT": _project_folder(store)}
    return re.sub(
        '"@(SOURCE|PROJECT)@"',
        lambda slot: json.dumps(values[slot[1]], ensure_ascii=False),
        template("workflow.yml"),
    )


def _project_folder(store: Store) -> str:
    return store.project.relative_to(store.code_root).as_posix()


def _is_linked(path: Path) -> bool:
    return any(place.is_symlink() for place in (path, path.parent, path.parent.parent))
