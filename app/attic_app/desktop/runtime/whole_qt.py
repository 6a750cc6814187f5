"""Has PySide make all of a module's classes when it is imported, and none on first use.

Making them on first use is not safe across threads: the process crashes or hangs when two do it at
once, and the window imports its slower parts on threads. This has to run before PySide is imported.
"""

import os

os.environ["PYSIDE6_OPTION_LAZY"] = "0"
