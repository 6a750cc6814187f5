"""A desktop of the test's own: its display, bus and runtime folder are shared with nothing."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from jeepney import DBusAddress, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from Xlib import X, display, error
from Xlib.protocol.event import ClientMessage

from attic import Settings
from attic.user.settings import data_home
from tests.support import ATTIC, PATIENCE, wait_for

DESKTOP = f"{ATTIC}-desktop"
# With no service folders, so that nothing installed on the machine is started on demand.
_BUS = """<busconfig><type>session</type><listen>unix:path={path}</listen><auth>EXTERNAL</auth>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/>
<allow own="*"/></policy></busconfig>"""
_DUNST = "[global]\nmarkup=full\nmouse_left_click=do_action\n[all]\nappname=*\ntimeout=0\n"
_DUNST_CONTROL = DBusAddress(
    "/org/freedesktop/Notifications", "org.freedesktop.Notifications", "org.dunstproject.cmd0"
)


class Session(ExitStack):
    def __init__(self):
        super().__init__()
        # Short, because the address of a socket has room for about a hundred bytes.
        self.runtime = Path(tempfile.mkdtemp(prefix="attic-"))
        self.callback(shutil.rmtree, self.runtime, ignore_errors=True)
        outside = (
            "DISPLAY",
            "WAYLAND_",
            "QT_",
            "DBUS_",
            "XAUTHORITY",
            "XDG_SESSION",
            "XDG_CURRENT",
        )
        self.env = {name: v for name, v in os.environ.items() if not name.startswith(outside)}
        self.address = f"unix:path={self.runtime}/bus"
        self.env |= {"XDG_RUNTIME_DIR": str(self.runtime), "DBUS_SESSION_BUS_ADDRESS": self.address}

    def start(self, *command, env=None, **how):
        log = self.enter_context((self.runtime / f"{Path(command[0]).name}.log").open("ab"))
        how = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **how}
        process = subprocess.Popen(list(map(str, command)), env=self.env | (env or {}), **how)
        self.enter_context(process)
        self.callback(_stop, process)
        return process

    def run(self, *command, status=0):
        done = subprocess.run(
            list(map(str, command)), env=self.env, capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def log(self, program="attic-desktop"):
        return (self.runtime / f"{program}.log").read_text(errors="replace")

    def start_bus(self):
        (config := self.runtime / "bus.conf").write_text(_BUS.format(path=self.runtime / "bus"))
        command = ("dbus-daemon", f"--config-file={config}", "--nofork", "--print-address")
        assert self.start(*command, stdout=subprocess.PIPE).stdout.readline()
        self.bus = self.enter_context(open_dbus_connection(self.address, auth_timeout=PATIENCE))

    def ask(self, message):
        return self.bus.send_and_get_reply(message, timeout=PATIENCE).body

    def start_x11(self):
        command = (
            "Xvfb",
            "-displayfd",
            1,
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            0,
            "1400x900x24",
        )
        number = int(self.start(*command, stdout=subprocess.PIPE).stdout.readline())
        self.env["DISPLAY"] = f":{number}"
        self.x = self.enter_context(closing(display.Display(f":{number}")))
        self.root = self.x.screen().root
        # Its start-up command runs once it manages windows, which is later than it says so.
        self.start("openbox", "--sm-disable", "--startup", f"touch {self.runtime}/managing")
        wait_for((self.runtime / "managing").exists)

    def start_tray(self):
        self.start("trayer", "--edge", "bottom", "--height", 32, env={"NO_AT_BRIDGE": "1"})
        wait_for(lambda: self.x.get_selection_owner(self.x.get_atom("_NET_SYSTEM_TRAY_S0")))

    def start_notifications(self):
        (config := self.runtime / "dunstrc").write_text(_DUNST)
        self.start("dunst", "-config", config)
        wait_for(lambda: self.ask(message_bus.NameHasOwner(_DUNST_CONTROL.bus_name))[0])

    def start_wayland(self):
        options = ("--no-config", "--use-pixman", "--idle-time=0", "--socket=wayland-test")
        self.start("weston", "--backend=headless-backend.so", *options)
        wait_for((self.runtime / "wayland-test").exists)
        self.env |= {"WAYLAND_DISPLAY": "wayland-test", "QT_QPA_PLATFORM": "wayland"}

    def launch(self, *arguments, env=None):
        """Returns once its event loop answers, so the shortcut is bound where that is quick."""
        process = self.start(DESKTOP, *arguments, env=env)
        wait_for(lambda: process.poll() is not None or any(self.runtime.glob("*/*.sock")))
        assert process.poll() is None, self.log()
        self.run(DESKTOP, "--background")
        return process

    def wait_until_watching(self, *projects):
        memory = data_home(Settings()) / "alerts/tray.json"
        wanted = {str(project.path) for project in projects}
        wait_for(memory.exists)
        wait_for(lambda: wanted <= json.loads(memory.read_text())["entries"]["projects"].keys())

    def notifications(self):
        """How many have arrived."""
        properties = _DUNST_CONTROL.with_interface("org.freedesktop.DBus.Properties")
        (counts,) = self.ask(
            new_method_call(properties, "GetAll", "s", (_DUNST_CONTROL.interface,))
        )
        return sum(counts[f"{kind}Length"][1] for kind in ("displayed", "waiting", "history"))

    def read_notifications(self):
        """Closes them, and returns the title and text of each."""
        self.ask(new_method_call(_DUNST_CONTROL, "NotificationCloseAll"))
        (listed,) = self.ask(new_method_call(_DUNST_CONTROL, "NotificationListHistory"))
        return [(each["summary"][1], each["body"][1]) for each in listed]

    def other_program(self):
        """A window that has the focus."""
        window = self.root.create_window(
            0, 0, 500, 300, 0, X.CopyFromParent, background_pixel=0x778
        )
        window.set_wm_name("Editor")
        window.map()
        wait_for(lambda: self.focused() == "Editor")
        return window

    def focused(self):
        """The title of the window that the keys go to."""
        return self._title(self.x.get_input_focus().focus)

    def window(self, title):
        """One that can be seen, by its title or class."""
        pending = [self.root]
        while pending:
            try:
                if (window := pending.pop()).get_attributes().map_state == X.IsViewable:
                    if title in (self._title(window), *(window.get_wm_class() or ())):
                        return window
                    pending += window.query_tree().children
            except error.XError:
                continue  # it has just gone
        return None

    def menu_is_open(self):
        kind, menu = map(self.x.get_atom, ("_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_POPUP_MENU"))
        for window in self.root.query_tree().children:
            with suppress(error.XError):
                kinds = window.get_full_property(kind, X.AnyPropertyType)
                if kinds and menu in kinds.value:
                    return window.get_attributes().map_state == X.IsViewable
        return False

    def close_window(self, title):
        """As its close button does.

        Not by Alt+F4: a display's first key changes its keyboard map, and openbox then lets go of
        its shortcuts for a moment, in which the F4 can be lost.
        """
        kind, data = self.x.get_atom("_NET_CLOSE_WINDOW"), (32, [X.CurrentTime, 2, 0, 0, 0])
        window = wait_for(lambda: self.window(title))
        message = ClientMessage(window=window, client_type=kind, data=data)
        self.root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self.x.sync()

    def keys(self, *keys):
        self.run("xdotool", "key", *keys)

    def type(self, text):
        self.run("xdotool", "type", "--delay", 2, text)

    def click(self, window, button=1):
        self.run("xdotool", "mousemove", "--window", window.id, 12, 12, "click", button)

    def _title(self, window):
        try:
            named = (self.x.get_atom("_NET_WM_NAME"), X.AnyPropertyType)
            found = not isinstance(window, int) and window.get_full_property(*named)
            return (
                found.value.decode()
                if found
                else not isinstance(window, int) and window.get_wm_name()
            )
        except error.XError:
            return None


def _stop(process):
    process.terminate()
    try:
        process.wait(20)
    except subprocess.TimeoutExpired:
        process.kill()
