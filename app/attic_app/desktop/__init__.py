"""The window."""

from attic_app.desktop import whole_qt  # noqa: F401 - before any module here imports PySide
