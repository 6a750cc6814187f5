"""Dates are UTC days, spelled YYYY-MM-DD. Other spellings are read where they mean one day."""

from __future__ import annotations

import re
import time

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ISO = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])", re.ASCII)
_LONGEST_SPELLING = 64
LAST_MOMENT = 32_503_679_999  # the end of 2999; Windows cannot spell much later


def today() -> str:
    return days_ago(0)


def days_ago(days: int) -> str:
    return day_of(time.time() - days * 86400)


def day_of(moment: float) -> str:
    """Of seconds since 1970. A commit or a file can claim any time at all."""
    return time.strftime("%Y-%m-%d", time.gmtime(min(max(0, moment), LAST_MOMENT)))


def read_date(text: str) -> str | None:
    """The ISO spelling, or None for what is no date or, like 01/02/2026, could be two."""
    if _ISO.fullmatch(text):
        return text
    if len(text) > _LONGEST_SPELLING or not (parts := _year_month_day(text.lower())):
        return None
    from datetime import date

    try:
        return date(*parts).isoformat()
    except ValueError:
        return None


def _year_month_day(text: str) -> tuple[int, int, int] | None:
    if found := re.match(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)", text) or re.fullmatch(
        r"(\d{4})(\d\d)(\d\d)", text
    ):
        return int(found[1]), int(found[2]), int(found[3])
    if found := re.match(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)", text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        # Nobody writes the month first with dots.
        if first > 12 or first == second or found[2] == ".":
            return year, second, first
        return (year, first, second) if second > 12 else None
    months = [word[:3] for word in re.findall(r"[a-z]{3,}", text) if word[:3] in _MONTHS]
    numbers = sorted(re.findall(r"(?<![\d:+])\d+(?![\d:])", text)[:2], key=len)
    if len(months) == 1 and len(numbers) == 2 and len(numbers[1]) == 4:
        return int(numbers[1]), _MONTHS.index(months[0]) + 1, int(numbers[0])
    return None


def iso_time(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))
