"""Finds a program, even where a launcher gave us a short PATH."""

from __future__ import annotations

import os
import shutil

_USUAL_FOLDERS = (
    "~/.local/bin",
    "~/bin",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/usr/bin",
    "/bin",
    "/snap/bin",
    "/opt/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "~/.nix-profile/bin",
    "/run/current-system/sw/bin",
    "~/.cargo/bin",
    "~/.local/share/JetBrains/Toolbox/scripts",
    "~/Library/Application Support/JetBrains/Toolbox/scripts",
    "/Applications/Visual Studio Code.app/Contents/Resources/app/bin",
    "/Applications/Sublime Text.app/Contents/SharedSupport/bin",
)
_USUAL_WINDOWS_FOLDERS = (
    r"%ProgramFiles%\Git\cmd",
    r"%LocalAppData%\Programs\Git\cmd",
    r"%LocalAppData%\Programs\Microsoft VS Code\bin",
)


def full_path(path: str) -> str:
    """`path`, then the usual homes of programs that it lacks."""
    listed = [folder for folder in path.split(os.pathsep) if folder]
    usual = _USUAL_WINDOWS_FOLDERS if os.name == "nt" else _USUAL_FOLDERS
    folders = (os.path.expandvars(os.path.expanduser(folder)) for folder in usual)
    return os.pathsep.join(dict.fromkeys([*listed, *filter(os.path.isdir, folders)]))


def find_program(name: str) -> str | None:
    """A bare name is never sought in the working directory, which may be a stranger's."""
    name = os.path.expanduser(name)
    if os.path.dirname(name):
        return shutil.which(name)
    folders = filter(os.path.isabs, full_path(os.environ.get("PATH", "")).split(os.pathsep))
    endings = os.environ.get("PATHEXT", "").split(os.pathsep) if os.name == "nt" else []
    files = (os.path.join(folder, name + end) for folder in folders for end in (*endings, ""))
    return next((file for file in files if os.path.isfile(file) and os.access(file, os.X_OK)), None)
