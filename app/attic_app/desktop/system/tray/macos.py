"""macOS drops, without a word, the notifications of a process that has no bundle identifier.

The identifier comes from where the running executable lies. So a Python from uv, pyenv or conda has
none, even when our Attic.app started it.
"""

from __future__ import annotations

import ctypes

from PySide6.QtCore import QProcess

CORE_FOUNDATION = "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation"
OSASCRIPT = "/usr/bin/osascript"
_SCRIPT = """on run argv
display notification (item 3 of argv) with title (item 1 of argv) subtitle (item 2 of argv)
end run"""


def has_bundle_identifier() -> bool:
    library = ctypes.CDLL(CORE_FOUNDATION)
    main_bundle, identifier = library.CFBundleGetMainBundle, library.CFBundleGetIdentifier
    main_bundle.restype = identifier.restype = ctypes.c_void_p
    identifier.argtypes = [ctypes.c_void_p]
    return bool((bundle := main_bundle()) and identifier(bundle))


def notify_by_script(title: str, body: str) -> None:
    """Under Script Editor's identifier. We hear neither whether it was shown nor of a click."""
    # The words are arguments, never script, and our name ends the options before they come.
    QProcess.startDetached(OSASCRIPT, ["-e", _SCRIPT, "Attic", title, body])
