"""Dates, which are UTC days, and moments, which are told in local time, as people say them."""

from __future__ import annotations

import time
from datetime import date as Date

from attic.text.dates import LAST_MOMENT, day_of, today

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def age(date: str, now: str | None = None) -> str:
    """today, yesterday, 3 d, 12 May, or 12 May 2024. Both dates are YYYY-MM-DD or empty."""
    if not (day := _day(date)):
        return ""
    current = Date.fromisoformat(now or today())
    days = (current - day).days
    if 0 <= days < 7:
        return ("today", "yesterday")[days] if days < 2 else f"{days} d"
    return spelled(date).removesuffix(f" {current.year}")


def age_at(moment: float) -> str:
    return age(local_day(moment), local_day(time.time()))


def note_age(date: str, modified_ns: int) -> str:
    """A file written on its note's date tells which local day that was."""
    moment = modified_ns / 1e9
    return age_at(moment) if date == day_of(moment) else age(date)


def local_time(moment: float) -> str:
    """2024-05-12 14:05. A commit can claim any time at all."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(min(max(86400, moment), LAST_MOMENT)))


def local_day(moment: float) -> str:
    return local_time(moment).partition(" ")[0]


def when(moment: float) -> str:
    """The time of day if it was today, else the day."""
    day, clock = local_time(moment).split()
    return clock if age_at(moment) == "today" else short_date(day)


def day_and_time(moment: float) -> str:
    """Today, 14:05 or 12 May, 14:05."""
    day, clock = local_time(moment).split()
    return f"{'Today' if age_at(moment) == 'today' else short_date(day)}, {clock}"


def short_date(date: str) -> str:
    """Without the year, if it is this one."""
    return spelled(date).removesuffix(f" {time.localtime().tm_year}")


def spelled(date: str) -> str:
    day = _day(date)
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}" if day else ""


def _day(date: str) -> Date | None:
    try:
        return Date.fromisoformat(date)
    except ValueError:
        return None
