"""Keys as Qt reports them."""

from PySide6.QtCore import Qt

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
"""The main keyboard's, and the number pad's."""
