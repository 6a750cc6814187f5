"""Where both programs of the standalone bundle start. Each knows itself by its file name."""

import os
import runpy
import sys
from pathlib import Path

from attic_app import launch

# These are started as `python -P -m MODULE`, and in a bundle that Python is this program.
WORKERS = (
    "attic_app.desktop.runtime.worker",
    "attic.agents.document_check",
    "attic.search.meaning.background",
)


def leave_the_environment_as_it_was() -> None:
    """Git and the user's editor must load the system's libraries, not the bundle's."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    # Then our own children have to set themselves up afresh.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


leave_the_environment_as_it_was()
if sys.argv[1:] in (["-P", "-m", worker] for worker in WORKERS):
    runpy.run_module(sys.argv[3], run_name="__main__", alter_sys=True)
elif Path(sys.executable).stem == "attic-desktop":
    launch.desktop()
else:
    launch.command_line()
