import os
import plistlib
import shutil
import subprocess

import pytest
from PySide6.QtGui import QImage

from attic import Settings
from attic.errors import StorageError
from attic.user.launching.freedesktop import ENTRY, FreeDesktop
from attic.user.launching.macos import MacDesktop
from attic.user.launching.windows import OPEN, RUN, WindowsDesktop
from tests.registry import Registry
from tests.support import ATTIC, needs_linux, needs_posix

HANDLERS = "[Added Associations]\na/b=c;\n\n[Default Applications]\nx-scheme-handler/attic=old;\n"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@needs_linux
def test_install_repeats_and_reverses(folder, home):
    (home / ".config").mkdir()
    (home / ".config/mimeapps.list").write_text(HANDLERS)
    before = files_in(home)
    reply = folder.json("desktop", "install", "--start-at-login")
    assert (reply["installed"], reply["startsAtLogin"]) == (True, True)
    installed = files_in(home)
    assert set(reply["changed"]) == set(map(str, installed))
    assert f"Exec={ATTIC}-desktop %u\n" in (home / ".local/share/applications" / ENTRY).read_text()
    assert "-desktop --background\n" in (home / ".config/autostart" / ENTRY).read_text()
    assert f"attic={ENTRY};old;\n" in (home / ".config/mimeapps.list").read_text()
    folder.json("desktop", "install")
    assert files_in(home) == installed
    assert not folder.json("desktop", "install", "--remove")["installed"]
    assert files_in(home) == before
    assert folder.run("desktop", "install", "--remove").stdout == "Nothing to remove.\n"


@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's gio command")
def test_the_desktop_hands_a_link_to_a_program_at_an_awkward_path(folder):
    program = folder.write('my $env/it\'s "a" \\ b/run', '#!/bin/sh\nprintf "got %s" "$1"\n')
    program.chmod(0o755)
    FreeDesktop([str(program)]).install()
    env = {**os.environ, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    done = subprocess.run(["gio", "open", "attic:pool-size"], env=env, capture_output=True)
    assert done.stdout == b"got attic:pool-size"


def test_an_entry_that_the_desktop_switched_off_does_not_count(home):
    desktop = FreeDesktop(["/bin/attic-desktop"])
    (entry,) = desktop.set_start_at_login(True)
    assert desktop.starts_at_login()
    with open(entry, "a") as file:
        file.write("Hidden=true\n")
    assert not desktop.starts_at_login()


@needs_posix
def test_the_mac_bundle(home, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    desktop, bundle = MacDesktop(["/bin/echo", "a b"]), home / "Applications/Attic.app/Contents"
    desktop.install()
    (agent,) = desktop.set_start_at_login(True)
    info = plistlib.loads((bundle / "Info.plist").read_bytes())
    assert info["CFBundleURLTypes"][0]["CFBundleURLSchemes"] == ["attic"]
    assert info["LSArchitecturePriority"] == ["arm64"]
    assert (
        subprocess.check_output([bundle / "MacOS" / info["CFBundleExecutable"], "c"]) == b"a b c\n"
    )
    assert QImage(str(bundle / "Resources" / info["CFBundleIconFile"])).width() == 256
    assert plistlib.loads((home / agent).read_bytes())["ProgramArguments"][-1] == "--background"
    desktop.remove()
    assert not files_in(home)
    bundle.mkdir(parents=True)
    (bundle / "Info.plist").write_text("another program's")
    assert desktop.remove() == []
    with pytest.raises(StorageError, match="another program"):
        desktop.install()


def test_the_windows_registry(home):
    registry = Registry()
    desktop = WindowsDesktop([r"C:\My Tools\attic-desktop.exe"], Settings(), registry)
    icon, *_ = desktop.install()
    desktop.set_start_at_login(True)
    assert registry.keys[OPEN][""] == r'"C:\My Tools\attic-desktop.exe" --open "%1"'
    assert registry.keys[RUN]["Attic"] == r'"C:\My Tools\attic-desktop.exe" --background'
    assert QImage(icon).width() == 256
    desktop.remove()
    assert (registry.keys, files_in(home), desktop.remove()) == ({RUN: {"Other": "x"}}, {}, [])
