"""Dates as a person would say them."""

from __future__ import annotations

from datetime import date as Date

from attic.text.dates import today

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


def spelled(date: str) -> str:
    day = _day(date)
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}" if day else ""


def _day(date: str) -> Date | None:
    try:
        return Date.fromisoformat(date)
    except ValueError:
        return None
