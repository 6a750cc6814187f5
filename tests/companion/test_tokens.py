import os
import subprocess
import time

import pytest

from tests.companion.serving import serving

BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@pytest.fixture
def keyring(tmp_path, monkeypatch):
    """gnome-keyring, unlocked, on a bus of its own."""
    (tmp_path / "bus.conf").write_text(BUS)
    (runtime := tmp_path / "run").mkdir(mode=0o700)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(runtime))
    bus_command = ["dbus-daemon", f"--config-file={tmp_path / 'bus.conf'}", "--print-address"]
    with subprocess.Popen(bus_command, stdout=subprocess.PIPE, text=True) as bus:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
        command = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as daemon:
            daemon.stdin.write(b"a passphrase")
            daemon.stdin.close()
            try:
                while secret_of("nobody").stderr:
                    assert daemon.poll() is None
                    time.sleep(0.1)
                yield
            finally:
                daemon.terminate()
                bus.terminate()


def secret_of(client):
    return subprocess.run(
        ["keyring", "get", "attic-desktop", client], capture_output=True, text=True
    )


def files_holding(home, secret):
    return [path for path in home.rglob("*") if path.is_file() and secret in path.read_bytes()]


def test_a_token_lives_in_the_keyring_until_it_is_revoked(repo, home, keyring):
    repo.attic.init()
    with serving(repo) as companion:
        token = companion.pair().token
        _, paired = companion.event(), companion.event()
    assert paired["inKeyring"]
    assert secret_of(paired["id"]).stdout.strip() == token
    assert files_holding(home, token.encode()) == []
    with serving(repo, "--no-pair") as companion:
        companion.token = token
        companion.call("GET", "/index")
        repo.json("serve", "--revoke", paired["id"])
        companion.call("GET", "/index", status=401)
    assert secret_of(paired["id"]).stdout == ""


def test_with_no_keyring_it_is_in_a_private_file_and_the_user_is_told(repo, home):
    with serving(repo) as companion:
        (file,) = files_holding(home, companion.pair().token.encode())
    assert os.stat(file).st_mode & 0o777 == 0o600
    (client,) = repo.json("serve", "--tokens")["clients"]
    assert f"No keyring answered, so its token is in {file}" in repo.run("serve", "--tokens").stdout
    repo.json("serve", "--revoke", client["id"])
    assert files_holding(home, companion.token.encode()) == []
    assert "No client" in repo.json("serve", "--revoke", client["id"], status=1)["error"]


def test_the_token_of_attic_1_6_is_honoured_and_can_be_revoked(repo, home):
    (legacy := home / ".attic-extension-token").write_text("0123456789abcdef" * 3 + "\r\n")
    with serving(repo, "--no-pair") as companion:
        companion.token = "0123456789abcdef" * 3
        companion.call("POST", "/stash", {"title": "T", "body": "B"})
        repo.json("serve", "--revoke", "attic-1.6")
        companion.call("GET", "/index", status=401)
    assert legacy.exists()
