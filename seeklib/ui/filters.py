"""The controls of a search: period, channel, person, tag and kind. Their values live in the address."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from seeklib.base.errors import SeeklibError
from seeklib.community import search
from seeklib.community.people import count_by_person, most_used
from seeklib.community.period import Period
from seeklib.community.search import PERIOD_SETTINGS, Search
from seeklib.numerics.arrays import best
from seeklib.ui import links, navigation, show
from seeklib.ui.frame import Visit
from seeklib.views.display import Display
from seeklib.views.posts import KINDS

OPTIONS_LISTED = 1_000
_ALL_TIME = "All time"
_DATES = "Between dates"


def wanted(visit: Visit) -> Search:
    """The search in the address. A person or period that does not fit this data is explained, and dropped."""
    try:
        Period.of(**navigation.kept(PERIOD_SETTINGS)).holds(visit.corpus)  # type: ignore[arg-type]
    except SeeklibError as error:
        if navigation.kept(PERIOD_SETTINGS):
            _drop(PERIOD_SETTINGS, error)
    try:
        return links.wanted(visit)
    except SeeklibError as error:
        _drop(links.PEOPLE_SETTINGS, error)
        return links.wanted(visit)


def _drop(settings: tuple[str, ...], error: SeeklibError) -> None:
    show.notes([show.cause_of(error)])
    navigation.change(**dict.fromkeys(settings))


@contextmanager
def row() -> Iterator[None]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        yield


def query(visit: Visit, chosen: str) -> None:
    hint = 'Words, #hashtags, "a phrase", or the start of a word with *'
    written = partial(links.written_query, visit)
    arguments = navigation.in_address("query", written(chosen), lambda typed: {"query": written(typed)})
    st.text_input("Search", type="search", placeholder=hint, label_visibility="collapsed", **arguments)


def period(visit: Visit, chosen: Period) -> None:
    """The period and channel control. Every page that has it shows the same choice."""
    first, last = (time.date() for time in _days(visit, Period()))
    since, until = (time.date() for time in _days(visit, chosen))
    choices: dict[str, dict[str, Any]] = {_ALL_TIME: {}}
    for days in sorted({7, 30, 90, 365, chosen.days} - {0}):
        if days <= (last - first).days or days == chosen.days:
            choices[f"Last {days} days"] = {"days": days}
    choices[_DATES] = {"since": since, "until": until}
    current = f"Last {chosen.days} days" if chosen.days else _ALL_TIME if chosen.is_all_time else _DATES

    def of_choice(label: str) -> dict[str, Any]:
        return dict.fromkeys(("since", "until", "days")) | choices[label]

    explanation = "Counted back from the last post in the data. Days are in UTC."
    st.selectbox("Period", choices, help=explanation, width=160, **navigation.in_address("period", current, of_choice))
    if current == _DATES:
        for name, label, value in (("since", "From", since), ("until", "To", until)):
            _date(name, label, value, *((first, until) if name == "since" else (since, last)))
    channels = visit.computed(_channels, visit.display)
    if len(channels) > 1 or chosen.channel:
        _choice("Channel", "channel", chosen.channel, channels, "All channels", visit.display.words(chosen.channel))


def _days(visit: Visit, chosen: Period) -> tuple[pd.Timestamp, pd.Timestamp]:
    start, end = chosen.bounds(visit.corpus)
    last = end - pd.Timedelta(seconds=1)
    return min(start, last), last


def _date(name: str, label: str, value: date, low: date, high: date) -> None:
    arguments = navigation.in_address(name, value)
    st.date_input(label, None, min(low, value), max(high, value), format="YYYY-MM-DD", width=170, **arguments)


def person(visit: Visit, label: str, chosen: str, placeholder: str) -> None:
    """Lists the most active people. Anyone else is found by typing their id or name."""
    names = visit.computed(_regulars, visit.display)
    value = chosen and links.written(visit, chosen)
    _choice(label, "author", value, names, placeholder, visit.display.names([chosen])[0], accept_new_options=True)


def tag(visit: Visit, chosen: str) -> None:
    tags = visit.computed(_tags, visit.display)
    if tags or chosen:
        _choice("Tag", "tag", chosen, tags, "Any", visit.display.words(chosen), accept_new_options=True)


def kind(chosen: str) -> None:
    _choice("Kind", "kind", chosen, KINDS, "All posts", chosen)


def switch(label: str, name: str, options: Mapping[str, str]) -> str:
    """One of a few `options`, the first by default. `name` is the setting in the address."""
    chosen = st.query_params[name] if st.query_params.get(name) in options else next(iter(options))
    arguments: dict[str, Any] = {"required": True, "label_visibility": "collapsed"}
    arguments |= navigation.in_address(name, chosen)
    st.segmented_control(label, list(options), format_func=options.__getitem__, **arguments)
    return chosen


def _choice(
    label: str, name: str, value: str, options: Mapping[str, str], placeholder: str, value_label: str, **more: Any
) -> None:
    labels = show.distinct(options if not value or value in options else {value: value_label, **options})
    arguments = navigation.in_address(name, value or None) | more
    st.selectbox(label, labels, None, lambda key: labels.get(key, key), placeholder=placeholder, width=170, **arguments)


def _channels(display: Display) -> dict[str, str]:
    return {name: display.words(name) for name in display.corpus.posts.channel.value_counts().index[:OPTIONS_LISTED]}


def _tags(display: Display) -> dict[str, str]:
    counts = most_used(*search.tags(display.corpus), np.arange(len(display.history.times)))
    return {name: name for name in counts.index[:OPTIONS_LISTED] if display.words(name) == name}


def _regulars(display: Display) -> dict[str, str]:
    people = display.history.people
    top = best(count_by_person(display.history.authors, len(people)), OPTIONS_LISTED)
    names = display.of(top)
    return dict(zip(names if display.hidden else people.ids[top], names, strict=True))
