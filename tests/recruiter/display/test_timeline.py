import re
from datetime import UTC, date, datetime

import pytest

from recruiter.display.sheet import sheet, standing
from recruiter.display.timeline import duration, period, timeline
from recruiter.models import Resume

RECEIVED = date(2024, 3, 10)


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (["2019-06 2019-08"], "3 months"),
        (["2019-06 2019-06"], "1 month"),
        (["2019-01 2019-12"], "1 year"),
        (["2022-01 present"], "2 years 3 months"),
        (["2011 2014"], "about 3 years"),
        (["2019 2019"], "a year at most"),
        (["2019-11 2019"], "a year at most"),
        (["2020 present"], "about 4 years"),
        (["2019-01 2020-12", "2020-01 2021-06"], "2 years 6 months"),
        (["2015-01 2020-12", "2016-01 2016-06", "2017-01 2017-06"], "6 years"),
        (["2010-01 2010-06", "2020-01 2020-06"], "1 year"),
        (["2010 2012", "2020-01 2020-12"], "about 3 years"),
    ],
)
def test_a_duration_counts_overlaps_once_at_the_precision_written(dates, expected):
    assert duration([period(*each.split(), RECEIVED) for each in dates]) == expected


@pytest.mark.parametrize(("start", "end"), [("2020-05", "2020-04"), ("2021", "2020"), ("2025-01", "present")])
def test_dates_in_the_wrong_order_give_no_period(start, end):
    assert period(start, end, RECEIVED) is None


def jobs_of(resume):
    return timeline(sheet(standing(resume.facts.all()), resume.entries), RECEIVED).lanes[0]


def test_bars_stand_at_their_dates_and_lead_to_them(client, recruiter, resume):
    Resume.objects.update(received_at=datetime(2024, 3, 10, tzinfo=UTC))
    client.force_login(recruiter)
    page = client.get(resume.uploads.get().get_absolute_url()).text.partition('id="timeline"')[2]

    assert "Jun 2019 – present · 4 years 10 months" in page
    assert "<b>9 years 1 month</b>" in page
    start = resume.facts.get(kind="job.start", value="2015-03")
    bar = re.search(rf'data-for="fact-{start.pk}".*?<rect x="(.+?)%" width="(.+?)%"', page, re.DOTALL)
    axis = 14 * 12  # 2011 to 2024
    assert tuple(map(float, bar.groups())) == pytest.approx((100 * 50 / axis, 100 * 51 / axis), abs=0.02)


def test_a_total_says_what_it_rests_on_and_leaves_out(resume):
    resume.facts.filter(value="2019-06").update(state="unstable")
    resume.facts.filter(value="2019-05").update(state="rejected")
    jobs = jobs_of(resume)
    assert (jobs.total, jobs.caveats) == (
        "4 years 10 months",
        ["1 with no duration left out", "includes unstable dates"],
    )
    assert [(bar.unstable, bar.duration) for bar in jobs.bars] == [
        (True, "4 years 10 months"),
        (False, "one date found"),
    ]


def test_time_that_is_still_to_come_is_drawn_but_not_totalled(resume):
    resume.facts.filter(value="present").update(value="2026-05")
    jobs = jobs_of(resume)
    assert (jobs.bars[0].duration, jobs.total) == ("7 years", "9 years 1 month")
    assert "up to the day received" in jobs.caveats
