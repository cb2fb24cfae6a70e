"""Whose decisions apply to a file: those of a community that it shares posts with, and never of any other."""

from collections.abc import Sequence
from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from seeklib.corpus import Corpus
from seeklib.corpus.posts import positions
from seeklib.workspace import additions, communities
from seeklib.workspace.additions import Addition
from seeklib.workspace.communities import NAMED, Community
from seeklib.workspace.database import query
from seeklib.workspace.decisions import ASSIGNED

_IDENTITY = ["post_id", "author_id", "created_at"]


def shared_posts(corpus: Corpus, stored: Sequence[Addition]) -> int:
    """How many of the corpus's posts stand in these additions, with the same id, author and time."""
    if any(addition.digest == corpus.digest for addition in stored):
        return len(corpus.posts)
    times = corpus.posts.created_at.dropna()
    if times.empty:
        return 0
    meanwhile = [("created_at", ">=", times.min()), ("created_at", "<=", times.max())]
    theirs = []
    for addition in stored:
        with suppress(OSError, pa.ArrowException):  # it has no posts, or is damaged, which opening it will say
            found = pyarrow.parquet.read_table(addition.folder / "posts.parquet", columns=_IDENTITY, filters=meanwhile)
            theirs.append(_comparable(found))
    if not any(map(len, theirs)):
        return 0
    own = _comparable(pa.Table.from_pandas(corpus.posts[_IDENTITY], preserve_index=False))
    return own.join(pa.concat_tables(theirs), _IDENTITY, join_type="left semi").num_rows


def _comparable(posts: pa.Table) -> pa.Table:
    """A join matches no missing values, and a post may have no author."""
    return pa.table({name: posts[name] for name in _IDENTITY} | {"author_id": pc.fill_null(posts["author_id"], "")})


def sharing_posts(corpus: Corpus) -> list[Community]:
    """The communities and opened files that hold some of its posts: communities first, then by how many."""
    counts = {community: shared_posts(corpus, additions.of(community.id)) for community in communities.stored()}
    sharing = [community for community, count in counts.items() if count]
    return sorted(sharing, key=lambda community: (community.kind != NAMED, -counts[community]))


def decided_by(corpus: Corpus) -> int | None:
    """The id of the community whose decisions apply to a corpus that was read from files."""
    with_decisions = {number for (number,) in query("SELECT DISTINCT community FROM decisions")}
    for community in sharing_posts(corpus):
        leader = community.decided_by
        if (
            community.kind == NAMED
            or leader != community.id
            or leader in with_decisions
            or additions.side_tables(leader)
        ):
            return leader
    # Format 1 recorded the exports that it had seen, also where their posts are no longer stored.
    if query("SELECT 1 FROM exports LIMIT 1"):
        for (number,) in query("SELECT community FROM exports WHERE digest = ?", corpus.digest):
            return number
    return None


def sharing_accounts(corpus: Corpus) -> list[Community]:
    """The communities that have decided something about accounts with the same ids as some here."""
    named = [community for community in communities.stored() if community.kind == NAMED]
    return [one for one in named if (positions(_accounts_decided_on(one), corpus.derived(_authors)) >= 0).any()]


def _authors(corpus: Corpus) -> pd.Series:
    return corpus.posts.author_id.dropna().drop_duplicates()


def _accounts_decided_on(community: Community) -> pd.Series:
    rows = query(
        "SELECT CASE list WHEN 'questions' THEN substr(value, ?) ELSE item END FROM decisions "
        "WHERE community = ? AND (list IN ('exclusions', 'merges', 'questions') OR list LIKE 'advocates:%')",
        len(ASSIGNED) + 1,
        community.decided_by,
    )
    accounts = [account for (account,) in rows]
    for addition in additions.of(community.id):
        with suppress(OSError, pa.ArrowException):
            accounts += pyarrow.parquet.read_table(addition.folder / "advocates.parquet")["id"].to_pylist()
    return pd.Series(accounts, dtype="str")
