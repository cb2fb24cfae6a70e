"""The columns of each table, and how their values are brought to one type."""

import numpy as np
import pandas as pd
import pyarrow as pa

from seeklib.base.errors import SeeklibError
from seeklib.corpus.notes import Notes
from seeklib.corpus.patterns import replaced
from seeklib.corpus.times import DateOrder, to_utc

_LABELS = {"id": "id", "label": "flag", "note": "name"}
COLUMNS = {
    "posts": {
        "post_id": "id", "author_id": "id", "created_at": "time", "text": "text", "reply_to": "id", "repost_of": "id",
        "kind": "name", "target_id": "id", "channel": "name", "tags": "words", "score": "number", "accepted": "flag",
        "is_question": "flag", "closed": "flag", "url": "name", "thread_id": "id", "other_ids": "name",
        "reply_inferred": "flag",
    },
    "people": {
        "person_id": "id", "name": "name", "full_name": "name", "followers": "number", "topics": "words", "bot": "flag",
    },
    "ties": {"source": "id", "target": "id", "kind": "name", "weight": "number", "created_at": "time"},
    "advocates": _LABELS,
    "rhetorical": _LABELS,
}  # fmt: skip
LINKING_AIDS = ("thread_id", "other_ids")
"""The thread's first post, and other names by which replies refer to a post. They link posts across files."""
REQUIRED = {
    "posts": ("author_id", "created_at", "text"),
    "people": ("person_id",),
    "ties": ("source", "target"),
    "advocates": ("id", "label"),
    "rhetorical": ("id", "label"),
}
PLACEHOLDERS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "None", "NaN", "nan", "NaT", "\\N", "-")
TIE_KINDS = ("follow", "mention", "repost", "reply")
_FLAGS = dict.fromkeys(["1", "1.0", "true", "wahr", "vrai", "t", "yes", "y"], True) | dict.fromkeys(
    ["0", "0.0", "false", "falsch", "faux", "f", "no", "n"], False
)
_EMPTY = {"id": "str", "text": "str", "name": "str", "words": "str", "time": "datetime64[us, UTC]"} | {
    "number": "float64",
    "flag": "boolean",
}
_DISPENSABLE = ("score", "accepted", "closed", "followers")
"""A column of such a name may mean something else, which is no reason to refuse the file."""
# 9.06e+17: the digits are gone, and many different ids look alike.
_RUINED_ID = r"\d(?:[.,]\d+)?[eE]\+\d+"


def conform(table: str, rows: pd.DataFrame | None, notes: Notes, date_order: DateOrder | None = None) -> pd.DataFrame:
    """`rows` with exactly the columns of `table`, each of its proper type."""
    rows = pd.DataFrame(columns=list(REQUIRED[table])) if rows is None else rows.reset_index(drop=True)
    if "label" in COLUMNS[table] and "id" in rows and len(rows.columns) == 1:
        rows = rows.assign(label=True)  # a bare list names the ones that are
    if missing := [name for name in REQUIRED[table] if name not in rows]:
        found = ", ".join(map(str, rows.columns[:20])) or "none"
        raise SeeklibError(f"The {table} table has no column {', '.join(missing)}. Its columns are: {found}.")
    columns = {}
    for name, kind in COLUMNS[table].items():
        if name not in rows or rows[name].isna().all():
            columns[name] = empty_column(len(rows), kind)
        elif kind == "id":
            columns[name] = _ids(rows[name], notes)
        elif kind in ("text", "name", "words"):
            columns[name] = _TEXTUAL[kind](rows[name])
        else:
            columns[name] = parsed(rows[name], kind, notes, date_order)
    for link, kind in (("reply_to", "reply"), ("repost_of", "repost")):
        if table == "posts" and link in rows:  # a rounded id no longer says which post, but still that there is one
            rounded = columns[link].isna() & as_names(rows[link]).notna()
            if rounded.any():
                columns["kind"] = columns["kind"].mask(rounded, kind)
    if "is_question" in columns and columns["is_question"].notna().any():
        columns["is_question"] = columns["is_question"].fillna(False)  # where the column is in use, empty means no
    return pd.DataFrame(columns, copy=False)


def empty_column(length: int, kind: str = "name") -> pd.Series:
    """A column of one of the kinds in `COLUMNS`, with every value missing."""
    if _EMPTY[kind] != "str":
        return pd.Series(index=range(length), dtype=_EMPTY[kind])
    # Zeros that are never written to take no memory, and most exports leave several columns empty.
    zeros = pa.py_buffer(np.zeros(length + 1, np.int64))
    return pd.Series(pa.Array.from_buffers(pa.large_string(), length, [zeros] * 3, length), dtype="str")


def blanked(column: pd.Series, where: pd.Series) -> pd.Series:
    """Masking copies the column, even where there is nothing to mask."""
    return column.mask(where) if where.any() else column


def as_names(column: pd.Series) -> pd.Series:
    """Trimmed text, missing where it is empty."""
    text = column.astype("str").str.strip()
    return blanked(text, text == "")


def as_flags(column: pd.Series) -> pd.Series:
    """True or False, missing where a value is neither."""
    return as_names(column).str.lower().map(_FLAGS).astype("boolean")


def _words(column: pd.Series) -> pd.Series:
    """Space-separated, from lists such as `a b`, `a,b`, `<a><b>`, `|a|b|` and `['a', 'b']`."""
    return as_names(replaced(as_names(column), r"""[\s\pZ,;|<>\[\]'"]+""", " "))


_TEXTUAL = {"text": lambda column: column.astype("str"), "name": as_names, "words": _words}


def _ids(column: pd.Series, notes: Notes) -> pd.Series:
    if pd.api.types.is_float_dtype(column):
        column = column.astype(float).map(lambda number: f"{number:e}" if number >= 2**53 else repr(number), "ignore")
    text = as_names(column)
    if text.str.startswith("'").any():  # the mark that keeps a spreadsheet from reading an id as a number or formula
        text = text.str.replace(r"^'([=+\-@\d])", r"\1", regex=True)
    if text.str.contains(".", regex=False).any():
        text = text.str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
    if not text.str.contains("+", regex=False).any():
        return text
    ruined = text.str.fullmatch(_RUINED_ID)
    notes.add(f"{column.name}: ids rounded by a spreadsheet, treated as unknown", text[ruined], is_loss=True)
    return blanked(text, ruined)


def parsed(column: pd.Series, kind: str, notes: Notes, date_order: DateOrder | None) -> pd.Series:
    """`column` as a time, a number or a flag. Values that are none are noted; a column without any is an error."""
    if kind == "time":
        values = to_utc(column, date_order)
    elif kind == "number":
        values = _numbers(column, notes).replace([np.inf, -np.inf], np.nan)
    elif pd.api.types.is_bool_dtype(column):
        return column.astype("boolean")
    else:
        values = as_flags(column)
    expected = {"time": "a possible time", "number": "a number", "flag": "yes or no"}[kind]
    unread = as_names(column[values.isna()]).dropna()
    unread = unread[~unread.isin(PLACEHOLDERS)]
    if len(unread) and values.isna().all() and column.name not in _DISPENSABLE:
        raise SeeklibError(f"No value in the column {column.name} is {expected}; the first is '{unread.iloc[0][:80]}'.")
    notes.add(f"{column.name}: values that are not {expected}, left empty", unread, is_loss=kind == "time")
    return values


def _numbers(column: pd.Series, notes: Notes) -> pd.Series:
    if not pd.api.types.is_numeric_dtype(column):
        text = as_names(column).str.replace("−", "-")
        text = text if text.dropna().str.isascii().all() else text.str.normalize("NFKC")
        pointed = text[text.str.contains(".", regex=False)]
        if column.name in ("score", "followers") and pointed.str.fullmatch(r"-?[1-9]\d{0,2}(?:\.\d{3})+").all():
            notes.add(f"{column.name}: points read as separating thousands", pointed)
            text = text.str.replace(".", "", regex=False)
        grouped = text.str.fullmatch(r"-?[1-9]\d{0,2}(?:[,' ]\d{3})+(?:\.\d+)?")
        column = text.str.replace(",", ".").mask(grouped, text.str.replace(r"[^\d.\-]", "", regex=True))
    return pd.to_numeric(column, errors="coerce").astype("float64")
