"""Telling what a table's columns mean by their values, where their names mislead or say nothing."""

import re

import pandas as pd

from seeklib.corpus.notes import Notes
from seeklib.corpus.posts import REPLY_WORDS, REPOST_WORDS, positions
from seeklib.corpus.schema import PLACEHOLDERS, as_flags, as_names
from seeklib.readers.columns import plain

_SAMPLE = 50_000
_REPOST = r"retweet|repost|reblog|reshare|boost|^(?:is)?rt(?:id|flag)?$"
_REPLY = r"repl[yi]|parent|answer|respon"
_NEITHER = r"quot|count|num|total|user|author|name|account|accepted|replies|answers|retweets|reposts|time|date"
_OTHER_IDS = r"thread|topic|conversation|root|channel|forum|group|media|place|edit|next|prev|dup"
_QUANTITIES = r"like|score|view|vote|rating|rank|level|priority|^age$|s$"


def refined(frame: pd.DataFrame, mapping: dict[str, str], chosen: dict[str, str], notes: Notes) -> dict[str, str]:
    """The `mapping` of a posts table, mended and completed from the values. What the user has `chosen` stays."""
    mapping = {
        field: column if field in chosen else _better_twin(frame, field, column, notes)
        for field, column in mapping.items()
    }
    is_guessed = "reply_to" in mapping and "reply_to" not in chosen
    if is_guessed and (field := _meaning_of_parents(frame, mapping)) != "reply_to":
        column = mapping.pop("reply_to")
        if field:
            mapping.setdefault(field, column)
    for column in frame:
        if column not in mapping.values() and (field := _field_of(frame, column, mapping)) and field not in mapping:
            mapping[field] = column
            notes.add("Columns recognised by their values", [f"{column} as {field}"])
    return mapping


def _values(frame: pd.DataFrame, column: str) -> pd.Series:
    """The filled cells among the column's first."""
    cells = as_names(frame[column].iloc[:_SAMPLE]).str.removesuffix(".0").dropna()
    return cells[~cells.isin(PLACEHOLDERS)]


def _better_twin(frame: pd.DataFrame, field: str, column: str, notes: Notes) -> str:
    """Of two columns of one name the first, unless it is empty or, for ids, tells fewer rows apart."""
    twin = f"{column} (2)"
    if twin not in frame or frame[twin].equals(frame[column]):
        return column
    first = _values(frame, column)
    if first.empty or (field == "post_id" and first.nunique() < _values(frame, twin).nunique()):
        column, twin = twin, column
    notes.add("Two columns of one name: one was used", [f"used '{column}', not '{twin}'"])
    return column


def _meaning_of_parents(frame: pd.DataFrame, mapping: dict[str, str]) -> str | None:
    """A column called `reply_to` may hold a flag, the account replied to, or a list of accounts."""
    values = _values(frame, mapping["reply_to"])
    if values.empty:
        return "reply_to"
    if values.str.match(r"\[.*\]$").all():
        return None
    if as_flags(values).notna().all() and not values.str.isdigit().any():
        return "is_reply"
    names = mapping.get("author_name") or mapping.get("author_id")
    handles = values[~values.str.isdigit()].str.removeprefix("@")
    if not names or (mapping.get("post_id") and values.isin(_values(frame, mapping["post_id"])).any()):
        return "reply_to"
    are_accounts = handles.isin(_values(frame, names).str.removeprefix("@")).sum() > len(values) / 2
    return "target_id" if are_accounts else "reply_to"


def _field_of(frame: pd.DataFrame, column: str, mapping: dict[str, str]) -> str | None:
    name = plain(column)
    if re.search(_NEITHER, name) or (values := _values(frame, column)).empty:
        return None
    says_repost = re.search(_REPOST, name)
    says_reply = re.search(_REPLY, name)
    if re.fullmatch(r"(?:tweet|entry|message|status)?type", name):
        return "kind" if values.str.lower().isin([*REPLY_WORDS, *REPOST_WORDS]).any() else None
    if as_flags(values).notna().all() and (len(values) == len(frame[:_SAMPLE]) or not name.endswith(("id", "to"))):
        if says_repost:
            return "is_repost"
        return "is_reply" if re.fullmatch(r"(?:isa?)?reply(?:flag)?", name) else None
    is_hinted = bool(says_reply or says_repost)
    if not mapping.get("post_id"):
        return None
    if not is_hinted and ("reply_to" in mapping or re.search(f"{_OTHER_IDS}|{_QUANTITIES}", name)):
        return None
    own = as_names(frame[mapping["post_id"]].iloc[:_SAMPLE]).str.removesuffix(".0")
    # Some post opens a thread, so a column of parents has gaps.
    values = values[(values != own[values.index]) & ~values.isin(["0", "-1"])]
    if values.empty or (len(values) == len(own) and not is_hinted):
        return None
    if not _look_like_earlier_ids(values, own[values.index], is_hinted):
        return None
    if says_repost:
        return "repost_of"
    # Where no value is an id here, all may be an earlier file's. As thread ids, they link only if that proves so.
    return "reply_to" if says_reply or (positions(values, own) >= 0).mean() >= 0.25 else "thread_id"


def _look_like_earlier_ids(values: pd.Series, own: pd.Series, is_hinted: bool) -> bool:
    """Whether `values` are written like the `own` ids of their rows and, if they are numbers, lie a little below."""
    numbers = pd.to_numeric(values, errors="coerce")
    own_numbers = pd.to_numeric(own, errors="coerce")
    if own_numbers.notna().all():
        ratios = numbers / own_numbers
        # A count of likes is also some row's id, but one that does not grow with the row's own.
        return (ratios <= 1).mean() >= 0.95 and (is_hinted or ratios.median() >= 0.5)
    lengths = values.str.len().median() / own.str.len().median()
    is_as_long = 0.5 <= lengths <= 2 if is_hinted else 0.8 <= lengths <= 1.25
    is_word = values.str.fullmatch(r"\S*\d\S*").mean() >= 0.5 or values.isin(own).any() or is_hinted
    return is_word and numbers.isna().mean() >= 0.5 and is_as_long and not values.str.contains(" ").any()
