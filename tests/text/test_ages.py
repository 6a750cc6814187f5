import calendar
import os
import time

import pytest

from attic.text.ages import age, age_at, day_and_time, note_age, when
from attic.text.dates import day_of, today

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows cannot change its zone")
MIDNIGHT = calendar.timegm((2026, 6, 10, 0, 0, 0))


@pytest.fixture(params=["America/Los_Angeles", "Pacific/Kiritimati", "UTC"])
def zone(request, monkeypatch):
    monkeypatch.setenv("TZ", request.param)
    time.tzset()
    yield request.param
    monkeypatch.undo()
    time.tzset()


def test_just_now_is_today_at_every_hour(zone, monkeypatch):
    for now in range(MIDNIGHT + 1800, MIDNIGHT + 86400, 3600):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        assert age_at(now) == age(today()) == note_age(today(), now * 10**9) == "today"
        assert age_at(now - 86400) == "yesterday"
        assert day_and_time(now) == f"Today, {when(now)}"


def test_a_note_ages_at_local_midnight(zone, monkeypatch):
    written = MIDNIGHT - 60
    monkeypatch.setattr(time, "time", lambda: MIDNIGHT + 60)
    assert note_age(day_of(written), written * 10**9) == ("yesterday" if zone == "UTC" else "today")


def test_a_commit_can_claim_any_time(zone):
    assert age_at(-(10**20)).endswith("1970")
    assert age_at(10**20).endswith(("2999", "3000"))
