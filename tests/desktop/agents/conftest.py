from tests.agents.conftest import change_code, shop
from tests.desktop.shell.conftest import start

__all__ = ["change_code", "shop", "start"]
