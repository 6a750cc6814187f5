"""Dates are UTC days, spelled YYYY-MM-DD. Other spellings are read where they mean one day."""

from __future__ import annotations

import re
import time

# English, German, French, Spanish, Portuguese, Italian, Dutch, the Nordic ones, Polish, Russian.
_MONTHS = (
    "january januar jänner janvier enero janeiro gennaio januari stycznia styczeń января",
    "february februar février fevrier febrero fevereiro febbraio februari lutego luty февраля",
    "march märz maerz mrz mars marzo março maart mrt marts marca marzec марта",
    "april avril abril aprile kwietnia kwiecień апреля",
    "may mai mayo maio maggio mei maj maja мая",
    "june juni juin junio junho giugno czerwca czerwiec июня",
    "july juli juillet julio julho luglio lipca lipiec июля",
    "august août aout agosto augustus augusti sierpnia sierpień августа",
    "september septembre septiembre setembro settembre września wrzesień сентября",
    "october oktober octobre octubre outubro ottobre października październik октября",
    "november novembre noviembre novembro listopada ноября",
    "december dezember décembre decembre diciembre dezembro dicembre desember grudnia декабря",
)
NUMERIC = r"(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![-/.]?\d)"
"""A pattern for a date that ends in its year."""
WRITTEN = (
    rf"{NUMERIC}|\d{{4}}[-/.]\d\d?[-/.]\d\d?"
    r"|\b\d\d?(?:st|nd|rd|th|er|[.º])?[ -](?:of |de )?[^\W\d]{3,12}[.,]?[ -](?:del? )?\d{4}"
    r"|\b[^\W\d]{3,12}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
)
"""A pattern for what may be a date inside a sentence."""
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


def read_date(text: str, day_first: bool | None = None) -> str | None:
    """The ISO spelling, or None for what is no date or, like 01/02/2026, could be two.

    `day_first` settles that, where the writer's habit is known.
    """
    if _ISO.fullmatch(text):
        return text
    if len(text) > _LONGEST_SPELLING or not (parts := _year_month_day(text.lower(), day_first)):
        return None
    from datetime import date

    try:
        return date(*parts).isoformat()
    except ValueError:
        return None


def _year_month_day(text: str, day_first: bool | None) -> tuple[int, int, int] | None:
    if found := re.match(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)", text) or re.fullmatch(
        r"(\d{4})(\d\d)(\d\d)", text
    ):
        return int(found[1]), int(found[2]), int(found[3])
    if found := re.match(NUMERIC, text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        if year < 100 and day_first is None:
            return None
        year += 2000 * (year < 100)
        # Nobody writes the month first with dots.
        if first > 12 or first == second or found[2] == "." or (day_first and second <= 12):
            return year, second, first
        return (year, first, second) if second > 12 or day_first is False else None
    words = re.findall(r"[^\W\d_]{3,}", text)
    months = {n for n, names in enumerate(_MONTHS, 1) for w in words if f" {w}" in f" {names}"}
    numbers = sorted(re.findall(r"(?<![\d:+])\d+(?![\d:])", text)[:2], key=len)
    if len(months) == 1 and len(numbers) == 2 and len(numbers[1]) == 4:
        return int(numbers[1]), months.pop(), int(numbers[0])
    return None


def iso_time(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))
