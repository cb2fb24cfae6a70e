"""Times in any common spelling, as UTC."""

import re
import warnings
from contextlib import suppress
from typing import Literal

import pandas as pd
import pyarrow as pa

from seeklib.base.errors import SeeklibError
from seeklib.corpus.patterns import replaced

DateOrder = Literal["day-first", "month-first"]
UTC = "datetime64[us, UTC]"
_EARLIEST = pd.Timestamp("1900-01-01", tz="UTC")
_LATEST = pd.Timestamp("2200-01-01", tz="UTC")
_NUMBER = r"\d+(?:\.\d+)?"
_SHORT_DATE = r"^(\d{1,2})[/.\-] ?(\d{1,2})[/.\-] ?(\d{4}|\d{2})\b"
# CST is the American one, as in mail, and BST the British. IST could be any of three, so it is not read.
_ZONES = {
    "+0000": "UTC GMT WET", "+0100": "BST CET MEZ WEST WAT", "+0200": "CEST MESZ EET SAST CAT", "+0300": "EEST MSK EAT",
    "+0500": "PKT", "+0700": "WIB ICT", "+0800": "HKT SGT AWST PHT", "+0900": "JST KST", "+0930": "ACST",
    "+1000": "AEST", "+1030": "ACDT", "+1100": "AEDT", "+1200": "NZST", "+1300": "NZDT", "-0230": "NDT", "-0330": "NST",
    "-0300": "ADT BRT ART", "-0400": "EDT", "-0500": "EST CDT", "-0600": "CST MDT", "-0700": "MST PDT",
    "-0800": "PST AKDT", "-0900": "AKST", "-1000": "HST",
}  # fmt: skip
_OFFSETS = {name: offset for offset, names in _ZONES.items() for name in names.split()}
_ZONE_NAME = re.compile(rf"(:\d\d(?:\.\d+)? ?[+-]\d\d:?\d\d)? *(?<![A-Za-z])({'|'.join(_OFFSETS)})\b")


class AmbiguousDatesError(SeeklibError):
    """Only the user can tell whether the day or the month comes first."""


def to_utc(column: pd.Series, order: DateOrder | None = None) -> pd.Series:
    """Times without a zone are taken as UTC; what is no possible time becomes missing."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return _possible(pd.to_datetime(column, utc=True))
    text = column.astype("str").str.strip()
    text = text[text.notna() & (text != "")]
    for zone in ("UTC", None):  # most columns are in ISO 8601 throughout, which Arrow reads ten times as fast
        with suppress(pa.ArrowInvalid):
            pa.array(text[:10]).cast(pa.timestamp("us", zone))  # it is slow to fail
            iso = pa.array(text).cast(pa.timestamp("us", zone)).cast(pa.timestamp("us", "UTC"))
            return _possible(iso.to_pandas().set_axis(text.index).reindex(column.index))
    times = pd.Series(pd.NaT, index=column.index, dtype=UTC)
    # Eight digits are a date such as 20240131; as seconds they would fall in 1970.
    numeric = text.str.fullmatch(_NUMBER) & ~text.str.fullmatch(r"(?:19|20)\d{6}")
    short = text.str.match(_SHORT_DATE)
    if numeric.any():
        times.update(_possible(_from_numbers(text[numeric].astype(float))))
    if short.any():
        text[short] = _year_first(text[short], order)
    # The parser would read GMT+2 as POSIX does, two hours west, and gives up at a zone's name in brackets.
    text = replaced(replaced(text[~numeric], r"\s*\([^()]*\)$", ""), "(?:GMT|UTC) ?([+-])", r"\1")
    for spelling in ("ISO8601", "%a %b %d %H:%M:%S %z %Y", "mixed"):
        with warnings.catch_warnings(action="ignore"):
            parsed = _possible(pd.to_datetime(text, format=spelling, utc=True, errors="coerce"))
        times.update(parsed)
        # Without a year the parser would supply today's date, and it would swap the parts of 2024-13-01.
        text = text[
            parsed.isna()
            & text.str.contains(r"\d{4}|[A-Za-z]{3}-\d\d")
            & ~text.str.match(r"\d{4}\D(?:1[3-9]|[2-9]\d)\D")
        ]
        text = text.str.replace(_ZONE_NAME, lambda zone: zone[1] or f" {_OFFSETS[zone[2]]}", regex=True)
    return times


def moment(value: str | pd.Timestamp, order: DateOrder | None = None) -> pd.Timestamp:
    """One time given by the user. Four digits are a year."""
    time = to_utc(pd.Series([f"{value}-01-01" if re.fullmatch(r"\d{4}", str(value)) else value]), order).iloc[0]
    if pd.isna(time):
        raise SeeklibError(f"'{value}' is not a time. Write it as 2024-01-31 or 2024-01-31T18:00:00Z.")
    return time


def _possible(times: pd.Series) -> pd.Series:
    return times.where(times.between(_EARLIEST, _LATEST)).astype(UTC)


def _from_numbers(numbers: pd.Series) -> pd.Series:
    if 20_000 < numbers.median() < 80_000:  # a spreadsheet's days since 1899
        microseconds = ((numbers - 25_569) * 86_400).round(3) * 1e6
    else:
        per_unit = pd.cut(numbers, [-1, 1e11, 1e14, 1e17, float("inf")], labels=[1e6, 1e3, 1, 1e-3]).astype(float)
        microseconds = numbers * per_unit
    return pd.to_datetime(microseconds.where(microseconds.abs() < 9e15).round().astype("Int64"), unit="us", utc=True)


def _year_first(dates: pd.Series, order: DateOrder | None) -> pd.Series:
    parts = dates.str.extract(_SHORT_DATE).astype(int)
    first = parts[0]
    second = parts[1]
    year = parts[2]
    if order is None:
        day_first = ((first > 12) & (second <= 12)).any()
        month_first = ((second > 12) & (first <= 12)).any()
        if day_first == month_first and (first != second).any():
            raise AmbiguousDatesError(
                f"Dates such as '{dates[first != second].iloc[0]}' could have the day or the month first, and the "
                "column does not settle it.",
                advice="Say which: --date-order day-first or --date-order month-first.",
            )
        order = "day-first" if day_first else "month-first"
    day, month = (first, second) if order == "day-first" else (second, first)
    year = year.mask(year < 69, year + 2000).mask(year.between(69, 99), year + 1900)
    padded = [number.astype("str").str.zfill(2) for number in (month, day)]
    return year.astype("str") + "-" + padded[0] + "-" + padded[1] + dates.str.replace(_SHORT_DATE, "", regex=True)
