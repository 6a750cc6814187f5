"""The window."""

from attic_app.desktop.runtime import whole_qt  # noqa: F401 - before any module here imports PySide
