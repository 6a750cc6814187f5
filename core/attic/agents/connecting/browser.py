"""Writes out the browser clipper, for Chrome to load as an unpacked extension."""

from __future__ import annotations

import shutil
from importlib.resources import files
from pathlib import Path

from attic import __version__
from attic.agents.connecting.plan import ConfigPlan
from attic.errors import InvalidInput, storage_errors
from attic.files import write_atomic
from attic.user.settings import Settings, data_home

_INSTRUCTIONS = (
    "Open chrome://extensions, switch on Developer mode, choose Load unpacked, and pick it.",
    "Run `attic serve`, or switch the companion on in the window's Settings and allow pairing.",
    "Click the Attic button on any page, then Pair.",
)


def set_clipper(plan: ConfigPlan) -> None:
    if plan.project:
        raise InvalidInput("The clipper serves every project, so leave out --project.")
    folder = _extension_folder(plan.settings)
    if folder.exists() or not plan.removing:
        plan.add_step("the clipper", folder, was_there=folder.exists(), is_there=not plan.removing)
    work = _remove_extension if plan.removing else write_extension
    plan.actions.append(lambda: work(plan.settings))
    plan.notices += () if plan.removing else _INSTRUCTIONS


def _extension_folder(settings: Settings) -> Path:
    return data_home(settings) / "browser-clipper"


def write_extension(settings: Settings) -> Path:
    """The folder stays the same across upgrades, since Chrome knows an extension by its path."""
    folder = _extension_folder(settings)
    with storage_errors(f"write the clipper to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        for source in (files("attic_resources") / "clipper").iterdir():
            data = source.read_bytes()
            if source.name == "manifest.json":
                data = data.replace(b'"version": "0"', f'"version": "{__version__}"'.encode())
            write_atomic(folder / source.name, data, durable=False)
    return folder


def _remove_extension(settings: Settings) -> None:
    if (folder := _extension_folder(settings)).exists():
        with storage_errors(f"remove {folder}"):
            shutil.rmtree(folder)
