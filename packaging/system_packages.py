"""What Qt and the desktop tests need from a Linux system, and how to get it."""

from __future__ import annotations

import ctypes
import glob
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Need(NamedTuple):
    present: Callable[[], bool]
    apt: str
    dnf: str
    pacman: str


def library(soname: str, apt: str, pacman: str) -> Need:
    def loads() -> bool:
        try:
            ctypes.CDLL(soname)
        except OSError:
            return False
        return True

    # dnf finds a package by the library it provides.
    return Need(loads, apt, f"{soname}()(64bit)", pacman)


def program(name: str, apt: str, pacman: str) -> Need:
    return Need(lambda: bool(shutil.which(name)), apt, f"/usr/bin/{name}", pacman)


def has_font() -> bool:
    return any(glob.iglob("/usr/share/fonts/**/*.[ot]t[fc]", recursive=True))


QT_LIBRARIES = [
    library("libEGL.so.1", "libegl1", "libglvnd"),
    library("libGL.so.1", "libgl1", "libglvnd"),
    library("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    library("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
    library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
    library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
    Need(has_font, "fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu"),
]
DESKTOP_PROGRAMS = [
    program("Xvfb", "xvfb", "xorg-server-xvfb"),
    program("xdotool", "xdotool", "xdotool"),
    program("openbox", "openbox", "openbox"),
    program("trayer", "trayer", "trayer"),
    program("dunst", "dunst", "dunst"),
    program("dbus-run-session", "dbus", "dbus"),
    program("weston", "weston", "weston"),
    program("gnome-keyring-daemon", "gnome-keyring", "gnome-keyring"),
    program("chromium", "chromium", "chromium"),
]
# Debian ships Python without the part that makes virtual environments.
VENV_MODULE = Need(lambda: False, "python3-venv", "python3", "python")


def install_steps(missing: Sequence[Need]) -> list[list[str]]:
    if shutil.which("apt-get"):
        install = ["apt-get", "install", "-y", "--no-install-recommends"]
        return [["apt-get", "update"], [*install, *sorted({need.apt for need in missing})]]
    if shutil.which("dnf"):
        return [["dnf", "install", "-y", *sorted({need.dnf for need in missing})]]
    if shutil.which("pacman"):
        return [["pacman", "-S", "--needed", *sorted({need.pacman for need in missing})]]
    return []


def ensure(needs: Sequence[Need]) -> bool:
    """Install what is missing as root or with consent; otherwise say how. True if all is there."""
    missing = [need for need in needs if not need.present()] if sys.platform == "linux" else []
    if not missing:
        return True
    steps = install_steps(missing)
    if not steps:
        names = " ".join(need.apt for need in missing)
        print(f"Install your system's equivalents of these Debian packages: {names}")
        return False
    is_root = os.geteuid() == 0
    steps = steps if is_root else [["sudo", *step] for step in steps]
    line = " && ".join(shlex.join(step) for step in steps)
    print(f"Some system packages are missing. This installs them:\n\n    {line}\n", flush=True)
    if not (is_root or agrees()):
        return False
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    return all(subprocess.call(step, env=quiet) == 0 for step in steps)


def agrees() -> bool:
    if os.environ.get("ATTIC_INSTALL_PACKAGES") == "yes":
        return True
    if not (sys.stdin.isatty() and shutil.which("sudo")):
        return False
    return input("Run it now? [y/N] ").strip().lower() in ("y", "yes")
