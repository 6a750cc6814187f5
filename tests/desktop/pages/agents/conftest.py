from tests.agents.conftest import change_code, first_shop, shop
from tests.desktop.shell.conftest import start

__all__ = ["change_code", "first_shop", "shop", "start"]
