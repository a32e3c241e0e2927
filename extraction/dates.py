"""Dates as resumes write them, read at the precision that was written."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from extraction.document import Span
from extraction.vocabulary import CJK, HANGUL, any_of, eras, fold, months, terms

PRESENT = "present"
_YEAR = r"(?:19[4-9]\d|20[0-4]\d)"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_DASH = r"[-‐‑‒–—―−~〜→>ー]"
# Chinese, Japanese and Korean may run on from a date, so their letters do not count as touching it.
_LETTER = rf"[^\W\d_{CJK}{HANGUL}]"


class Date(NamedTuple):
    span: Span
    value: str


class Period(NamedTuple):
    """One date, or two joined as a range. `span` includes words such as "since"."""

    span: Span
    first: Date
    last: Date | None = None
    open_ended: bool = False  # "since 2019", "2019 –"
    is_end: bool = False  # "expected 2026", "until 2019"


def _present_words() -> Iterator[str]:
    """With the abbreviations of the long ones: "pres.", "act."."""
    for word in terms("dates", "present"):
        yield word
        yield from (f"{word[:length]}." for length in (3, 4) if len(word) > 5 and word[:5].isalpha())


@cache
def _date_pattern() -> re.Pattern[str]:
    name = any_of(months())
    filler = any_of(terms("dates", "fillers"))
    beside_dash = rf"(?:(?<={_DASH})|(?<={_DASH} )|(?=..\d\d ?{_DASH}))"
    forms = [
        rf"(?P<era>{any_of(eras())})\s*(?P<era_year>\d\d?|元)\s*年(?:\s*(?P<m0>{_MONTH})\s*月)?",
        rf"(?P<y1>{_YEAR})\s*[年년](?:\s*(?P<m1>{_MONTH})\s*[月월](?:\s*{_DAY}\s*[日일])?)?",
        rf"(?:{_DAY}(?:st|nd|rd|th|er|\.)? (?:{filler} )?)?(?P<name2>{name})"
        rf"(?:\.?(?: {_DAY}(?:st|nd|rd|th)?,)?(?:[,/-]|\s{filler})?\s?(?P<y2>{_YEAR})"
        rf"|\.?(?: ?['’‘]|[-/ ])(?P<short2>\d\d)(?![,.]? ?\d))",
        rf"(?P<y3>{_YEAR}) (?P<name3>{name})(?!{_LETTER}|\.?,? ?\d)\.?",
        rf"(?P<day>{_DAY})(?P<mark>[./-])(?P<other>{_DAY})(?P=mark)(?P<y4>{_YEAR})",
        rf"(?P<m5>{_MONTH})(?: ?/ ?|\. ?|-)(?P<y5>{_YEAR})",
        rf"(?P<y6>{_YEAR})(?P<mark6>[/-]|\. ?)(?P<m6>{_MONTH})(?:(?P=mark6){_DAY})?(?![./]?\d)",
        rf"(?:{any_of(terms('dates', 'seasons'))},? (?:{filler} )?)?(?P<y7>{_YEAR})",
        # "3/17" is a date beside a dash, and as likely a fraction elsewhere.
        rf"(?P<m8>0[1-9]|1[0-2]|{beside_dash}[1-9])/(?P<short8>\d\d)(?!/)",
        rf"(?P<present>{any_of(_present_words())})",
    ]
    year_word = any_of(terms("dates", "year_words"))
    return re.compile(
        rf"(?<![\d$€£#@_])(?<!{_LETTER})(?:{'|'.join(forms)})(?: ?{year_word})?(?![\d%@_]|{_LETTER})", re.I
    )


def _full_year(short: str) -> int:
    return int(short) + (1900 if int(short) >= 50 else 2000)


def _month_number(name: str) -> int | None:
    return months().get(fold(name))


def _month_of_numeric_date(day: int, mark: str, other: int) -> int | None:
    """05/06/2019 is May in America and June elsewhere, so it gives only its year."""
    if other > 12:
        return day if day <= 12 else None
    # Dots are European, and people who must fill in a day choose the first.
    return other if mark == "." or day > 12 or day in (1, other) else None


def _value(match: re.Match[str]) -> str:
    parts = {name.rstrip("0123456789"): text for name, text in match.groupdict().items() if text}
    if "present" in parts:
        return PRESENT
    if "era" in parts:
        year = eras()[parts["era"].upper()] + int(parts["era_year"].replace("元", "1")) - 1
    else:
        year = _full_year(parts["short"]) if "short" in parts else int(parts["y"])
    if "day" in parts:
        month = _month_of_numeric_date(int(parts["day"]), parts["mark"], int(parts["other"]))
    else:
        month = _month_number(parts["name"]) if "name" in parts else int(parts.get("m", 0))
    return f"{year}-{month:02}" if month else str(year)


def find_dates(text: str) -> list[Date]:
    return [Date(Span(*match.span()), _value(match)) for match in _date_pattern().finditer(text)]


@cache
def _joint() -> str:
    word = any_of(terms("dates", "to"))
    return rf"\.?\s*(?:{_DASH}{{1,2}}\s*{word}?|{word})\s*"


@cache
def _range_patterns() -> dict[str, re.Pattern[str]]:
    patterns = {
        "joint": _joint(),
        # "Jun – Aug 2019", "06–08/2019"
        "month_before": rf"(?<![\w./-])({any_of(months())}|{_MONTH}){_joint()}$",
        # "2019–21"
        "short_year_after": rf" ?(?:{_DASH}|/) ?(\d\d)(?![./]?\d| ?{_LETTER}|%)",
        "dash_after": rf" ?{_DASH}(?=[)\]]|\s*$|[\t\n])",
        "since": rf"(?<!{_LETTER}){any_of(terms('dates', 'since'))}\s?$",
        "from": rf"(?<!{_LETTER}){any_of(terms('dates', 'from'))}\s?$",
        "until": rf"(?<!{_LETTER}){any_of(terms('dates', 'until'))}:?\s?$",
    }
    return {name: re.compile(pattern, re.I) for name, pattern in patterns.items()}


def _before(name: str, text: str, offset: int) -> re.Match[str] | None:
    return _range_patterns()[name].search(text, max(offset - 30, 0), offset)


def _with_leading_month(text: str, date: Date) -> Date | None:
    """The start of a range whose year is written once. Its quote is the whole range, year included."""
    match = _before("month_before", text, date.span.start)
    if not match or len(date.value) != len("YYYY-MM") or date.value == PRESENT:
        return None
    month = int(match[1]) if match[1].isdigit() else _month_number(match[1])
    if not month or match[1].isdigit() != text[date.span.start].isdigit():
        return None
    year = int(date.value[:4]) - (month > int(date.value[5:]))
    return Date(Span(match.start(), date.span.end), f"{year}-{month:02}")


def _period_from(text: str, first: Date, following: Date | None) -> Period:
    patterns = _range_patterns()
    last = None
    if following and patterns["joint"].fullmatch(text, first.span.end, following.span.start):
        last = following
    elif following and following.value == PRESENT and not text[first.span.end : following.span.start].strip():
        last = following  # "2019 至今", "2019 to date": the word holds its own joint
    elif leading := _with_leading_month(text, first):
        first, last = leading, first
    elif (short := patterns["short_year_after"].match(text, first.span.end)) and first.value.isdigit():
        year = _full_year(short[1])
        last = Date(Span(*short.span(1)), str(year)) if 0 < year - int(first.value) < 15 else None

    since = _before("since", text, first.span.start)
    if last:
        opening = since or _before("from", text, first.span.start)
        return Period(Span(opening.start() if opening else first.span.start, last.span.end), first, last)
    if since:
        return Period(Span(since.start(), first.span.end), first, open_ended=True)
    if dash := patterns["dash_after"].match(text, first.span.end):
        return Period(Span(first.span.start, dash.end()), first, open_ended=True)
    if until := _before("until", text, first.span.start):
        return Period(Span(until.start(), first.span.end), first, is_end=True)
    return Period(first.span, first)


def find_periods(text: str) -> Iterator[Period]:
    """Every date and range. A word for "present" counts only as the end of a range."""
    dates = find_dates(text)
    done = 0
    for index, date in enumerate(dates):
        if date.span.start >= done and date.value != PRESENT:
            period = _period_from(text, date, dates[index + 1] if index + 1 < len(dates) else None)
            done = period.span.end
            yield period


def date_value(quote: str) -> str | None:
    """ "YYYY", "YYYY-MM" or "present": the first date in a quote."""
    quote = " ".join(quote.split())
    # A Japanese form has the year and the month in cells of their own, with no units.
    if cells := re.fullmatch(rf"({_YEAR}|{any_of(eras())} ?(?:\d\d?|元)) ?年? ({_MONTH})", quote):
        quote = f"{cells[1]}年{cells[2]}月"
    if re.fullmatch(r"[1-9]/\d\d", quote):
        quote = f"0{quote}"
    if re.fullmatch(r"['’]?\d\d", quote):
        return str(_full_year(quote[-2:]))
    if re.fullmatch(f"{any_of(terms('dates', 'since'))}|{_DASH}", quote, re.I):
        return PRESENT
    dates = find_dates(quote)
    return (_with_leading_month(quote, dates[0]) or dates[0]).value if dates else None
