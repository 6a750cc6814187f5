from tests.desktop.pane_support import desk  # noqa: F401
