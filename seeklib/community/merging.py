"""Two accounts of one person, treated as one."""

from collections.abc import Mapping

import pandas as pd

from seeklib.corpus import Corpus
from seeklib.corpus.patterns import replaced
from seeklib.corpus.posts import as_handle

_SHORTEST_NAME = 5
_MOST_NAMESAKES = 4
"""A name that more accounts share is a common name, and says nothing."""


def final_ids(merges: Mapping[str, str]) -> dict[str, str]:
    """Each absorbed id with the id at the end of its chain of merges. A merge that closes a circle is ignored.

    >>> final_ids({"a": "b", "b": "c", "c": "a"})
    {'a': 'c', 'b': 'c'}
    """
    final: dict[str, str] = {}
    for absorbed, kept in merges.items():
        kept = final.get(kept, kept)
        if kept != absorbed:
            final = {other: kept if target == absorbed else target for other, target in final.items()}
            final[absorbed] = kept
    return final


def merged(corpus: Corpus, merges: Mapping[str, str]) -> Corpus:
    """`corpus` with each account in the keys of `merges` absorbed by the account in its value.

    Posts, ties, profiles and labels follow; where both accounts have a value, the kept one's stands. No text changes.
    `people` gets a further row for each other handle of a merged person, so that an @mention of it reaches them.

    >>> posts = pd.DataFrame({"author_id": ["ann", "ann2"], "created_at": "2024-01-01", "text": ["Hi", "Bye"]})
    >>> merged(Corpus(posts), {"ann2": "ann"}).posts.author_id.tolist()
    ['ann', 'ann']
    """
    final = final_ids(merges)
    if not final:
        return corpus
    other = corpus.copy()
    other.posts = _renamed(corpus.posts, ["author_id", "target_id"], final)
    ties = _renamed(corpus.ties, ["source", "target"], final)
    followed_twice = ties.duplicated() & (ties.kind == "follow")
    other.ties = ties[(ties.source != ties.target) & ~followed_twice].reset_index(drop=True)
    other.advocates = _one_row_each(corpus.advocates, "id", final)
    other.people = _with_handles(corpus.people, final)
    return other


def _renamed(table: pd.DataFrame, columns: list[str], final: dict[str, str]) -> pd.DataFrame:
    table = table.copy(deep=False)
    for name in columns:
        absorbed = table[name].isin(final)
        if absorbed.any():
            table[name] = table[name].mask(absorbed, table[name][absorbed].map(final))
    return table


def _one_row_each(table: pd.DataFrame, column: str, final: dict[str, str]) -> pd.DataFrame:
    kept_first = table.iloc[table[column].isin(final).argsort(kind="stable")]
    return _renamed(kept_first, [column], final).groupby(column, as_index=False).first()


def _with_handles(people: pd.DataFrame, final: dict[str, str]) -> pd.DataFrame:
    ids = pd.Series([*final.values(), *final], dtype="str")
    unnamed = pd.DataFrame({"person_id": ids, "name": ids})
    named = people[people.person_id.isin(ids)].dropna(subset="name")[["person_id", "name"]]
    handles = _renamed(pd.concat([named, unnamed], ignore_index=True), ["person_id"], final)
    profiles = _one_row_each(people, "person_id", final)
    nameless = profiles.name.isna() & profiles.person_id.isin(ids)
    profiles["name"] = profiles.name.mask(nameless, profiles.person_id)
    rows = pd.concat([profiles, handles], ignore_index=True)
    return rows[~rows[["person_id"]].assign(handle=as_handle(rows.name)).duplicated()].reset_index(drop=True)


def suggested_merges(corpus: Corpus) -> pd.DataFrame:
    """Pairs of authors whose names are the same but for case, accents, punctuation and the order of the words.

    Columns `absorbed` and `kept` (the id with more posts), and `absorbed_posts` and `kept_posts`; the busiest first.

    >>> posts = pd.DataFrame({"author_id": ["1", "1", "2"], "created_at": "2024-01-01", "text": ["a", "b", "c"]})
    >>> people = pd.DataFrame({"person_id": ["1", "2"], "name": ["José Ruiz", "RUIZ, Jose"]})
    >>> suggested_merges(Corpus(posts, people))
      absorbed kept  absorbed_posts  kept_posts
    0        2    1               1           2
    """
    posts = corpus.posts.author_id.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    authors = posts.index.to_series()
    profiles = corpus.people[corpus.people.person_id.isin(authors)].set_index("person_id")
    names = pd.concat([corpus.names(authors), profiles.full_name.dropna()])
    accounts = pd.DataFrame({"id": names.index, "key": _name_keys(names).array}).drop_duplicates()
    sharing = accounts.groupby("key").id.transform("size")
    accounts = accounts[sharing.between(2, _MOST_NAMESAKES) & (accounts.key.str.len() >= _SHORTEST_NAME)]
    accounts = accounts.iloc[posts.index.get_indexer(accounts.id).argsort(kind="stable")]
    pairs = pd.DataFrame({"absorbed": accounts.id, "kept": accounts.groupby("key").id.transform("first")})
    pairs = pairs[pairs.absorbed != pairs.kept].drop_duplicates("absorbed").reset_index(drop=True)
    return pairs.assign(absorbed_posts=pairs.absorbed.map(posts), kept_posts=pairs.kept.map(posts))


def _name_keys(names: pd.Series) -> pd.Series:
    spaced = replaced(replaced(names.str.normalize("NFKD"), r"[\x{300}-\x{36f}]", ""), r"(\p{Ll})(\p{Lu})", r"\1 \2")
    words = replaced(spaced.str.lower(), r"[^\pL\pM\pN]+", " ").str.split()
    return words.map(lambda parts: "".join(sorted(parts))).astype("str")
