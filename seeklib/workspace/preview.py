"""The latest posts of a large community, which can be read long before the whole of it."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from seeklib.base.errors import SeeklibError
from seeklib.corpus import Corpus
from seeklib.corpus.notes import Notes
from seeklib.workspace import additions
from seeklib.workspace.additions import Addition
from seeklib.workspace.communities import Community


def latest(community: Community, count: int) -> Corpus:
    """Its last `count` dated posts, with their authors' profiles and the labels, but no table of ties."""
    stored = additions.for_opening(community)
    exports = [addition for addition in stored if addition.posts]
    try:
        parts = [{"posts": posts} for posts in _latest_posts(exports, count)]
        authors = {author for part in parts for author in part["posts"].author_id.dropna()}
        for path in (path for addition in stored for path in addition.folder.glob("*.parquet")):
            if path.stem == "people":
                parts.append({"people": pd.read_parquet(path).loc[lambda people: people.person_id.isin(authors)]})
            elif path.stem in ("advocates", "rhetorical"):
                parts.append({path.stem: pd.read_parquet(path)})
    except (OSError, pa.ArrowException) as error:
        raise SeeklibError(f"The stored copy of '{community.name}' cannot be read.") from error
    corpus = Corpus.joined(parts, name=f"a preview of {community.name}")
    corpus.formats = list(dict.fromkeys(name for export in exports for name in export.details["formats"]))
    corpus.notes = Notes()  # they would be about the cut, such as replies without their parents
    return corpus


def _latest_posts(exports: list[Addition], count: int) -> list[pd.DataFrame]:
    """In the order of `exports`. Those that end too early are not read."""
    tails = {}
    times = pd.Series(dtype="datetime64[us, UTC]")
    dated = [export for export in exports if pd.notna(_end(export))]
    for export in sorted(dated, key=_end, reverse=True):
        if len(times) < count or _end(export) >= times.min():
            tails[export] = _tail(export.folder / "posts.parquet", count)
            times = pd.concat([times, tails[export].created_at]).nlargest(count)
    return [tails[export][tails[export].created_at >= times.min()] for export in exports if export in tails]


def _end(export: Addition) -> pd.Timestamp:
    return pd.Timestamp(export.details["now"])


def _tail(path: Path, count: int) -> pd.DataFrame:
    """A stored file is in time order, and ends with the posts that have no time."""
    groups: list[pa.Table] = []
    with pyarrow.parquet.ParquetFile(path) as file:
        for number in reversed(range(file.num_row_groups)):
            if sum(map(len, groups)) < count:
                group = file.read_row_group(number)
                groups.insert(0, group.slice(0, len(group) - group["created_at"].null_count))
    return pa.concat_tables(groups)[-count:].to_pandas()
