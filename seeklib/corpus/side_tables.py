"""Checking people, ties and labels against the posts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.corpus.notes import Notes
from seeklib.corpus.posts import as_handle, positions
from seeklib.corpus.schema import REQUIRED, TIE_KINDS, as_names

_REFERENCES = {"people": ["person_id"], "ties": ["source", "target"], "advocates": ["id"], "rhetorical": ["id"]}


@dataclass(frozen=True)
class Checked:
    """What became of the rows of a table that was checked against a corpus."""

    rows: pd.DataFrame
    """The usable rows, with ids for handles. Labels must match; people and ties may name someone who never posted."""
    unmatched: list[str]
    """The ids and handles that match no author or post, as they were written."""
    skipped: pd.DataFrame
    """The `id` and the `reason` of each row that cannot be used."""


def resolved(table: str, rows: pd.DataFrame, posts: pd.DataFrame, people: pd.DataFrame) -> pd.DataFrame:
    """`rows` with ids in place of handles."""
    if rows.empty or table == "rhetorical":
        return rows
    authors = posts.author_id.dropna().drop_duplicates()
    rows = rows.assign(**{column: _as_ids(rows[column], authors, people) for column in _REFERENCES[table]})
    if table == "ties":
        rows["kind"] = rows.kind.str.lower().fillna("follow").replace({"retweet": "repost"})
        rows["weight"] = rows.weight.fillna(1.0)
    return rows


def latest(table: str, rows: pd.DataFrame, parts: np.ndarray) -> pd.DataFrame:
    """`rows` less the ties and labels that a later part gives again. `parts` numbers each row's part."""
    if table == "people":
        return rows
    keys = ["source", "target", "kind", "created_at"] if table == "ties" else ["id"]
    last_part = rows.assign(part=parts).groupby(keys, dropna=False).part.transform("max")
    return rows[last_part == parts]


def usable(table: str, rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """The resolved `rows` that can be used, each once and in order. The others are noted."""
    faults = _faults(table, rows).dropna()
    for fault, cases in _cases(rows.loc[faults.index, _REFERENCES[table][0]]).groupby(faults):
        notes.add(f"Rows of {table} with {fault}: skipped", cases, is_loss=True)
    rows = rows.drop(faults.index)
    if table == "people":
        return rows.groupby("person_id", as_index=False).last()
    if table == "ties":
        # Following twice is following once, but two mentions are two.
        rows = rows[~(rows.duplicated() & (rows.kind == "follow"))]
        return rows.sort_values(list(rows.columns), ignore_index=True)
    return rows.drop_duplicates("id", keep="last").astype({"label": bool}).sort_values("id", ignore_index=True)


def report(table: str, written: pd.DataFrame, rows: pd.DataFrame, posts: pd.DataFrame) -> Checked:
    """The fate of each of the resolved `rows`, in the words of the table as it was `written`."""
    faults = _faults(table, rows)
    names = written[_REFERENCES[table]].reset_index(drop=True).apply(as_names)
    found = _matches(table, rows, posts)
    unmatched = names.mask(found)[faults.isna()].stack().dropna().drop_duplicates()
    skipped = pd.DataFrame({"id": _cases(names.iloc[:, 0]), "reason": faults}).dropna().reset_index(drop=True)
    kept = faults.isna() & found["id"] if "label" in rows else faults.isna()
    return Checked(usable(table, rows[kept], Notes()), list(unmatched), skipped)


def _matches(table: str, rows: pd.DataFrame, posts: pd.DataFrame) -> pd.DataFrame:
    """For each column of ids in `rows`, whether the id is an author's or, for rhetorical labels, a post's."""
    known = posts.post_id if table == "rhetorical" else posts.author_id
    return pd.DataFrame({column: positions(rows[column], known) >= 0 for column in _REFERENCES[table]}, rows.index)


def _faults(table: str, rows: pd.DataFrame) -> pd.Series:
    """Why each row cannot be used, if it cannot."""
    faults = pd.Series(index=rows.index, dtype="str")
    if table == "ties":
        faults[~rows.kind.isin(TIE_KINDS)] = f"a kind other than {', '.join(TIE_KINDS)}"
        faults[rows.weight <= 0] = "no positive weight"
    if "label" in rows:
        faults[rows.groupby("id").label.transform("nunique") > 1] = "conflicting labels"
    for column in reversed(REQUIRED[table]):
        faults[rows[column].isna()] = "no yes-or-no label" if column == "label" else f"no {column}"
    return faults


def _cases(ids: pd.Series) -> pd.Series:
    return ids.fillna("row " + (ids.index.to_series() + 1).astype("str"))


def _as_ids(accounts: pd.Series, authors: pd.Series, people: pd.DataFrame) -> pd.Series:
    """What is nobody's id but exactly one person's handle becomes that person's id."""
    unknown = accounts[positions(accounts, pd.concat([authors, people.person_id])) < 0]
    # An id counts as a handle only after an "@": ids that differ in case alone can be different people.
    names = pd.DataFrame({"handle": as_handle(people.name), "id": people.person_id}).dropna()
    names = names.drop_duplicates("handle", keep=False).reset_index(drop=True)
    by_name = names.id.reindex(positions(as_handle(unknown), names.handle)).set_axis(unknown.index)
    bare = unknown.str.removeprefix("@")
    return by_name.fillna(bare.where(positions(bare, authors) >= 0)).reindex(accounts.index).fillna(accounts)
