"""The merge driver: git hands over three files, and takes the result from the second."""

from __future__ import annotations

from pathlib import Path, PurePosixPath

from attic.errors import NotFound, storage_errors
from attic.files import INDEX_LIMIT, NOTE_LIMIT, not_text, read_bytes, write_atomic
from attic.sharing.merging.listings import merge_listing
from attic.sharing.merging.notes import merge_note
from attic.store.layout import ARCHIVE, DECISIONS, INDEX, ITEMS
from attic.text import plain
from attic.text.merge import changed_side


def merge_files(base: Path, ours: Path, theirs: Path, path: str) -> bool:
    """Write the merge of the file at `path` over `ours`, and return whether it is clean.

    On any error `ours` is as it was, so that git's own merge can take over.
    """
    place = PurePosixPath(path)
    is_listing = place.name in (INDEX, DECISIONS) and place.parent.name not in (ITEMS, ARCHIVE)
    limit = INDEX_LIMIT if is_listing else NOTE_LIMIT
    sources, encodings = zip(
        *(_read(file, path, limit) for file in (base, ours, theirs)), strict=True
    )
    texts = [source.removeprefix(plain.BOM) for source in sources]
    if is_listing:
        data, clean = merge_listing(*texts).encode(), True
    else:
        merged, clean = merge_note(texts[0], texts[1], texts[2])
        marks = [plain.BOM if source.startswith(plain.BOM) else "" for source in sources]
        mark, encoding = changed_side(*zip(marks, encodings, strict=True))
        data = plain.encode(mark + merged, encoding)
    with storage_errors(f"write the merge of {path}"):
        write_atomic(ours, data, durable=False)
    return clean


def _read(file: Path, path: str, limit: int) -> tuple[str, str]:
    if (data := read_bytes(file, limit)) is None:
        raise NotFound(f"{file} does not exist. Give the three versions that git provides.")
    try:
        return plain.decode(data)
    except ValueError as error:
        raise not_text(path, error) from None
