from tests.desktop.shell.conftest import start  # noqa: F401
