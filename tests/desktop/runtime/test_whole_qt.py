import subprocess
import sys

FIRST_USE_FROM_THREADS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import attic_app.desktop.application

def classes(step):
    found = set()
    for name in ["QtCore", "QtGui", "QtWidgets", "QtSvg", "QtNetwork"][::step]:
        module = import_module(f"PySide6.{name}")
        found |= {getattr(module, each) for each in dir(module)[::step] if each.startswith("Q")}
    return frozenset(found)

sys.setswitchinterval(1e-6)
with ThreadPoolExecutor(4) as pool:
    print(len(set(pool.map(classes, [1, -1, 1, -1]))))
"""


def test_threads_that_first_use_qt_together_get_the_same_classes(monkeypatch):
    monkeypatch.setenv("PYSIDE6_OPTION_LAZY", "1")
    command = [sys.executable, "-c", FIRST_USE_FROM_THREADS]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, "1\n")
