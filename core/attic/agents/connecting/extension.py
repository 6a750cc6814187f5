"""Writes the browser clipper out as a folder that Chrome can load."""

from __future__ import annotations

import shutil
from importlib.resources import files
from pathlib import Path

from attic import __version__
from attic.errors import storage_errors
from attic.files import write_atomic
from attic.user.settings import Settings, data_home

INSTRUCTIONS = (
    "Open chrome://extensions, switch on Developer mode, choose Load unpacked, and pick it.",
    "Run `attic serve`, or switch the companion on in the window's Settings and allow pairing.",
    "Click the Attic button on any page, then Pair.",
)


def extension_folder(settings: Settings) -> Path:
    return data_home(settings) / "browser-clipper"


def write_extension(settings: Settings) -> Path:
    """The folder stays the same across upgrades, since Chrome knows an extension by its path."""
    folder = extension_folder(settings)
    with storage_errors(f"write the clipper to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        for source in (files("attic_resources") / "clipper").iterdir():
            data = source.read_bytes()
            if source.name == "manifest.json":
                data = data.replace(b'"version": "0"', f'"version": "{__version__}"'.encode())
            write_atomic(folder / source.name, data, durable=False)
    return folder


def remove_extension(settings: Settings) -> bool:
    """Whether it was there."""
    folder = extension_folder(settings)
    if not folder.exists():
        return False
    with storage_errors(f"remove {folder}"):
        shutil.rmtree(folder)
    return True
