"""A connection of our own to the X server, for what Qt does not offer."""

from __future__ import annotations

import io
from contextlib import redirect_stdout
from typing import Any

from Xlib import X, display, error
from Xlib.protocol import event

_FROM_A_PAGER = 2


def connect() -> Any:
    """Raises OSError."""
    try:
        with redirect_stdout(io.StringIO()):  # it prints a warning if it needs no password
            connection = display.Display()
    except (error.DisplayError, error.ConnectionClosedError, error.XauthError) as failure:
        raise OSError(str(failure)) from None
    # An error here is about a window that has just gone; Xlib would print it.
    connection.set_error_handler(lambda *_: None)
    return connection


def is_composited(connection: Any) -> bool:
    """Without a compositor, what is transparent in a window is drawn black."""
    selection = connection.get_atom(f"_NET_WM_CM_S{connection.get_default_screen()}")
    return bool(connection.get_selection_owner(selection) != X.NONE)


def activate(connection: Any, window: int) -> None:
    """As a pager asks. Qt asks as an application, which is refused while another is in use."""
    message = event.ClientMessage(
        window=window,
        client_type=connection.get_atom("_NET_ACTIVE_WINDOW"),
        data=(32, [_FROM_A_PAGER, X.CurrentTime, 0, 0, 0]),
    )
    mask = X.SubstructureRedirectMask | X.SubstructureNotifyMask
    connection.screen().root.send_event(message, event_mask=mask)
    connection.flush()
