"""Numbers as people say them."""

import math
from datetime import datetime

_UNITS = (("year", 525_960), ("month", 43_830), ("day", 1_440), ("hour", 60), ("minute", 1))


def counted(number: float, noun: str, plural: str | None = None) -> str:
    return f"{number:,.0f} {noun if round(number) == 1 else plural or noun + 's'}"


def duration(minutes: float) -> str:
    if math.isnan(minutes):
        return "unknown"
    for unit, size in _UNITS:
        # 90 minutes says more than "2 hours", so a unit starts at twice its size.
        if minutes >= 2 * size:
            return counted(minutes / size, unit)
    return counted(minutes, "minute") if minutes >= 1 else "under a minute"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def percent(share: float) -> str:
    """Never rounded to none or all unless it is."""
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def chance_of(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.01 else f"p = {p:.2f}"


def day(time: datetime) -> str:
    return f"{time.day} {time:%b %Y}"
