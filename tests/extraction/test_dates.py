import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.dates import date_value, find_dates, find_periods


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("Sept 2018 – May 2023", "2018-09", "2023-05"),
        ("2014-2018", "2014", "2018"),
        ("2019–21", "2019", "2021"),
        ("Jun – Aug 2019", "2019-06", "2019-08"),
        ("Nov – Feb 2020", "2019-11", "2020-02"),
        ("Jan '19 to Mar '20", "2019-01", "2020-03"),
        ("01/2022 - Pres.", "2022-01", "present"),
        ("March 10, 2019 up to Present", "2019-03", "present"),
        ("2019-06 - 2020-01", "2019-06", "2020-01"),
        ("01/09/2019 – 30/06/2021", "2019-09", "2021-06"),
        ("Summer 2021 – Fall 2022", "2021", "2022"),
        ("März 2019 bis heute", "2019-03", "present"),
        ("de février 2019 à aujourd'hui", "2019-02", "present"),
        ("enero de 2019 – actualidad", "2019-01", "present"),
        ("gennaio 2019 - ad oggi", "2019-01", "present"),
        ("Março/2015 – atual", "2015-03", "present"),
        ("с января 2019 г. по настоящее время", "2019-01", "present"),
        ("平成30年4月~令和元年5月", "2018-04", "2019-05"),
        ("2019.07至今", "2019-07", "present"),
    ],
)
def test_a_range_is_read_at_the_precision_written_and_each_end_follows_from_its_quote(text, first, last):
    (period,) = find_periods(text)
    assert (period.first.value, period.last.value) == (first, last)
    assert [date_value(text[slice(*date.span)]) for date in (period.first, period.last)] == [first, last]


def test_a_date_that_could_be_day_first_or_month_first_gives_only_its_year():
    assert [date_value(text) for text in ("05/06/2019", "05.06.2019", "25/06/2019", "06/25/2019")] == [
        "2019",
        "2019-06",
        "2019-06",
        "2019-06",
    ]


@pytest.mark.parametrize("text", ["$2019", "ISO 90012015", "A2019", "2000%", "presently employed", "1850"])
def test_other_numbers_and_words_are_not_periods(text):
    assert list(find_periods(text)) == []


PIECES = [
    *"0123456789 -–/.,'\n年月İıſ",
    "2019",
    "May",
    "mai",
    "present",
    "since",
    "to",
    "令和",
    "元",
    "H",
    "r",
    "aprİl",
]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_well_formed_dates_within_it(text):
    periods = list(find_periods(text))
    for date in [*find_dates(text), *(date for p in periods for date in (p.first, p.last) if date)]:
        assert 0 <= date.span.start < date.span.end <= len(text)
        year, _, month = date.value.partition("-")
        assert date.value == "present" or (len(year) == 4 and 1 <= int(month or 1) <= 12)
    date_value(text)
