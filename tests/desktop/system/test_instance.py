import os
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from attic import Settings
from attic.errors import StorageError, StoreBusy
from attic_app.desktop.system.instance.handover import InstanceLock, Request, parse_arguments
from attic_app.desktop.system.instance.listener import RequestListener
from tests.support import needs_posix


@pytest.fixture
def lock():
    lock = InstanceLock(Settings())
    assert lock.take_or_hand_over(Request())
    yield lock
    lock.leave()


@pytest.mark.parametrize(
    ("arguments", "request_"),
    [
        (["--capture"], Request("capture")),
        (["--open", "attic:pool-size"], Request(slug="pool-size")),
        (["ATTIC://caf%C3%A9/?from=mail#top"], Request(slug="café")),
        (
            ["/code/shop", "--open", "pool"],
            Request(project=os.path.abspath("/code/shop"), slug="pool"),
        ),
        (["attic:"], Request()),
    ],
)
def test_arguments(arguments, request_):
    assert parse_arguments(arguments) == request_


@needs_posix
def test_a_launch_waits_for_an_instance_that_is_starting_and_ignores_garbage(qtbot, lock):
    sent, heard = Request("capture", "/code/é", token="t"), []
    with ThreadPoolExecutor() as pool:
        stays = pool.submit(InstanceLock(Settings()).take_or_hand_over, sent)
        listener = RequestListener(lock.address)
        listener.requested.connect(heard.append)
        qtbot.waitUntil(stays.done)
        for garbage in (b"\xff\n", b"[]\n", b"x" * 70_000, Request("format c:").encode()):
            with socket.socket(socket.AF_UNIX) as client:
                client.connect(lock.address)
                client.sendall(garbage)
                closed = pool.submit(client.recv, 10)
                qtbot.waitUntil(closed.done)
    assert (stays.result(), heard) == (False, [sent])
    for path in (Path(lock.address), Path(lock.address).parent):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077
    listener.close()


def test_an_instance_that_never_answers_is_reported(lock):
    with pytest.raises(StoreBusy, match="has not answered"):
        InstanceLock(Settings()).take_or_hand_over(Request(), patience=0.1)


def test_quitting_with_nothing_running_starts_nothing():
    assert not InstanceLock(Settings()).take_or_hand_over(Request("quit"))


def test_a_folder_that_is_a_link_is_refused(monkeypatch, tmp_path_factory):
    runtime = tmp_path_factory.mktemp("r")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(runtime))
    os.symlink(runtime, runtime / "attic-desktop")
    with pytest.raises(StorageError, match="is a link"):
        InstanceLock(Settings())
