"""`attic-desktop`: becomes the one running instance, or hands its request over to it."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence

from attic import Attic, Settings
from attic.errors import AtticError
from attic_app.desktop.system.instance.handover import InstanceLock, parse_arguments

_NO_DISPLAY = "There is no display to open a window on. The `attic` command works without one."


def main(arguments: Sequence[str]) -> int:
    request = parse_arguments(arguments)
    try:
        project = Attic.find(request.project).project if request.project else None
        lock = InstanceLock(Settings())
        if not lock.take_or_hand_over(request):
            return 0
    except AtticError as error:
        print(error, file=sys.stderr)
        return 1
    try:
        displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, displays)):
            print(_NO_DISPLAY, file=sys.stderr)
            return 1
        # A launcher's PATH may lack git, and the editor.
        os.environ["PATH"] = Attic.user(Settings()).full_path(os.environ.get("PATH", ""))
        gc.disable()  # from here on the window collects by a timer

        from attic_app.desktop.application import open_window, run

        window = open_window(project, show=request.action == "show")
        return run(window, lock.address, request._replace(project=""))
    finally:
        lock.leave()
