"""What a process and all its descendants hold, in MB."""

from contextlib import suppress

import psutil


def family(pid):
    process = psutil.Process(pid)
    members = [process]
    for child in process.children(recursive=True):
        with suppress(psutil.Error):  # it has just ended
            # Between vfork and exec a child is its parent's memory, and would count it twice.
            if child.cmdline() != psutil.Process(child.ppid()).cmdline():
                members.append(child)
    return members


def resident(members):
    return _total(members, lambda each: each.memory_info().rss)


def proportional(members):
    """Counts a shared library once. Slower to ask for, and known only on Linux."""
    return _total(members, lambda each: getattr(each.memory_full_info(), "pss", 0))


def held(pid):
    members = family(pid)
    return resident(members), proportional(members)


def _total(members, size):
    total = 0
    for each in members:
        with suppress(psutil.Error):
            total += size(each)
    return total / 1e6
