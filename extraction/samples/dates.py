"""Dates and durations as each language writes them."""

from datetime import date

from babel.dates import format_date
from babel.units import format_unit

from extraction.samples.design import Design
from extraction.samples.person import TODAY, Date, Entry

_ERAS = ((Date(2019, 5), "令和"), (Date(1989, 1), "平成"), (Date(1926, 12), "昭和"))


def write_date(value: Date, pattern: str, language: str) -> str:
    if pattern == "era":
        return f"{era_year(value)}年" + (f"{value.month}月" if value.month else "")
    if value.month is None:
        return f"{value.year}年" if "年" in pattern else str(value.year)
    written = format_date(date(value.year, value.month, 1), pattern, locale=language)
    return written[0].upper() + written[1:]


def era_year(value: Date) -> str:
    first, era = next(era for era in _ERAS if era[0].months_until(value) >= 0)
    return f"{era}{value.year - first.year + 1 if value.year > first.year else '元'}"


def write_period(entry: Entry, design: Design, language: str) -> str:
    start, end = (
        value and write_date(value, design.date_format, language) for value in (entry.start, entry.end)
    )
    if start and end:
        return design.range.format(start, end)
    return design.open_range.format(start) if start else end or ""


def write_birthday(born: Date, language: str) -> str:
    day = born.year * 7 % 28 + 1  # any day will do, as long as it stays the same
    return format_date(date(born.year, born.month or 1, day), "long", locale=language).replace("\u202f", " ")


def write_duration(start: Date | None, end: Date | None, language: str) -> str:
    years, months = divmod((start or TODAY).months_until(end or TODAY) + 1, 12)
    parts = ((years, "duration-year"), (months, "duration-month"))
    return " ".join(format_unit(count, unit, locale=language) for count, unit in parts if count)
