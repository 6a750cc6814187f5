"""Attic as a part of the desktop: one instance, the shortcut, capture and the tray."""
