"""Folders for what only this user may read. Hooks call this, so it imports nothing new."""

import os


def make_private_folder(folder: str | os.PathLike[str]) -> None:
    """Unlike `os.makedirs`, gives the mode to each missing parent too. Raises OSError."""
    parent = os.path.dirname(folder)
    if parent and parent != os.fspath(folder) and not os.path.exists(parent):
        make_private_folder(parent)
    os.makedirs(folder, mode=0o700, exist_ok=True)
