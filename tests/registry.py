"""A stand-in for the registry of Windows, which no test may change."""

from contextlib import nullcontext

from attic.user.launching.windows import RUN


class Registry:
    """The calls of `winreg` that are used, with its rules."""

    HKEY_CURRENT_USER, REG_SZ = object(), 1

    def __init__(self):
        self.keys = {RUN: {"Other": "x"}}

    def CreateKey(self, root, path):
        for end in range(3, path.count("\\") + 2) if "Classes" in path else ():
            self.keys.setdefault("\\".join(path.split("\\")[:end]), {})
        return self.OpenKey(root, path)

    def OpenKey(self, root, path):
        assert root is self.HKEY_CURRENT_USER
        return nullcontext(self.QueryValueEx(self.keys, path))

    def QueryValueEx(self, key, name):
        if name not in key:
            raise FileNotFoundError(2, "not found")
        return key[name]

    def SetValueEx(self, key, name, reserved, kind, value):
        key[name] = value

    def DeleteValue(self, key, name):
        del key[name]

    def DeleteKey(self, root, path):
        self.OpenKey(root, path)
        if any(other.startswith(f"{path}\\") for other in self.keys):
            raise PermissionError(13, "it has keys below it")
        del self.keys[path]
