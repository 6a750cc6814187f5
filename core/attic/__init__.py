"""Notes about a codebase, kept as markdown in a project's `.attic/` folder.

The names here are the public API. Everything in the submodules may change between releases.
"""

# Spelled out because importing `typing` would cost every command several milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from attic.errors import (
        AtticError,
        CredentialRefused,
        InvalidInput,
        NotFound,
        StaleEdit,
        StorageError,
        StoreBusy,
    )
    from attic.project import Attic
    from attic.store.note import Note
    from attic.store.transaction import Change
    from attic.user.settings import Settings

__version__ = "2.0.0"
__all__ = [
    "Attic",
    "AtticError",
    "Change",
    "CredentialRefused",
    "InvalidInput",
    "NotFound",
    "Note",
    "Settings",
    "StaleEdit",
    "StorageError",
    "StoreBusy",
]

_HOMES = {"Attic": "project", "Settings": "user.settings", "Note": "store.note"}
_HOMES["Change"] = "store.transaction"


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'attic' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"attic.{_HOMES.get(name, 'errors')}"), name)
