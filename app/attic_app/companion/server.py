"""Listens on loopback, and nowhere else."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Sequence

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from attic.errors import InvalidInput, describe_os_error
from attic_app.companion import application

USUAL_PORTS = range(8787, 8791)


def listen(ports: Sequence[int]) -> socket.socket:
    """On the first of these ports that is free."""
    for port in ports:
        try:
            return socket.create_server(("127.0.0.1", port), backlog=1024)
        except OSError as error:
            cause = describe_os_error(OSError(error.errno, error.strerror)).partition(" (")[0]
    tried = f"port {ports[0]}" if len(ports) == 1 else f"ports {ports[0]} to {ports[-1]}"
    raise InvalidInput(f"Cannot listen on {tried}: {cause}. Choose another with --port.")


class _ImpatientProtocol(H11Protocol):
    """uvicorn would wait for ever for a request's headers."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.loop.call_later(application.REQUEST_SECONDS, self._drop_if_silent)

    def _drop_if_silent(self) -> None:
        if self.cycle is None:
            self.transport.close()


def make_server(app: application.Application) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=_ImpatientProtocol,
        ws="none",
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        log_config=None,
        log_level="error",
        access_log=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)
