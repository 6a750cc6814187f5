"""The running instance's end of the socket."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from attic.errors import StorageError
from attic_app.desktop.system.instance.handover import TAKEN, decode_request

_LONGEST_REQUEST = 65_536


class RequestListener(QObject):
    """Only the holder of the lock makes one, so a socket at its address is a stale one."""

    requested = Signal(object)

    def __init__(self, address: str) -> None:
        super().__init__()
        QLocalServer.removeServer(address)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)
        if not self._server.listen(address):
            raise StorageError(
                f"Cannot listen at {address}: {self._server.errorString()}. "
                "Until that is mended, a second launch cannot reach this window."
            )

    def close(self) -> None:
        self._server.close()

    def _accept(self) -> None:
        while connection := self._server.nextPendingConnection():
            connection.readyRead.connect(partial(self._read, connection))
            connection.disconnected.connect(connection.deleteLater)
            self._read(connection)

    def _read(self, connection: QLocalSocket) -> None:
        if not connection.canReadLine() and connection.bytesAvailable() <= _LONGEST_REQUEST:
            return
        try:
            request = decode_request(bytes(connection.readLine(_LONGEST_REQUEST).data()))
        except ValueError:
            connection.abort()
            return
        connection.write(TAKEN)
        connection.flush()
        connection.disconnectFromServer()
        self.requested.emit(request)
