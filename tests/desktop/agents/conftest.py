from tests.agents.conftest import change_code, shop

__all__ = ["change_code", "shop"]
