"""Any table, as the posts, people, ties or labels that it holds."""

from dataclasses import dataclass

import pandas as pd

from seeklib.corpus.notes import Notes
from seeklib.corpus.schema import COLUMNS, as_flags, as_names
from seeklib.readers.columns import guess, plain
from seeklib.readers.platforms import stackexchange, twitter_tables
from seeklib.readers.rows import Rows, UnrecognisedError

_NEEDS = {"author_id": ("author_id", "author_name"), "created_at": ("created_at",), "text": ("text", "title")}


@dataclass(frozen=True)
class Preview:
    """The first rows of a posts table, and how its columns were understood."""

    rows: pd.DataFrame
    mapping: dict[str, str]
    corrections: dict[str, str]


class MissingColumnsError(UnrecognisedError):
    def __init__(self, message: str, preview: Preview) -> None:
        super().__init__(message)
        self.preview = preview


def read(frame: pd.DataFrame, name: str, rows: Rows, table: str | None = None) -> None:
    """`name` is the file's or sheet's. It says which table this is; failing that, the columns do."""
    frame = _without_filler(frame.rename(columns=str))
    table = table or (name if name in COLUMNS else _table_by_content(frame, name, rows))
    if table == "posts":
        _read_posts(frame, rows)
    else:
        rows.frames[table].append(side_table(frame, table))


def side_table(frame: pd.DataFrame, table: str) -> pd.DataFrame:
    mapping = guess(table if table in ("people", "ties") else "labels", frame.columns)
    if table == "people" and "name" in mapping:
        mapping.setdefault("person_id", mapping["name"])
    named = pd.DataFrame({field: frame[column] for field, column in mapping.items()}, index=frame.index)
    # The other columns stay, so that an error can list what the file does have.
    return named.join(frame[[column for column in frame if column not in {*mapping, *mapping.values()}]])


def _without_filler(frame: pd.DataFrame) -> pd.DataFrame:
    """Empty rows, and the header again where files were joined."""
    if not all(dtype == "str" for dtype in frame.dtypes):
        return frame
    empty, header = pd.Series(True, frame.index), pd.Series(True, frame.index)
    for column in frame:
        cells = frame[column][empty | header].str.strip("\ufeff \t").fillna("")
        empty &= (cells == "").reindex(frame.index, fill_value=False)
        header &= cells.isin([column, ""]).reindex(frame.index, fill_value=False)
    return frame[~(empty | header)]


def _table_by_content(frame: pd.DataFrame, name: str, rows: Rows) -> str:
    posts, ties = guess("posts", frame.columns), guess("ties", frame.columns)
    if {"text", "title"} & set(posts) or _has_corrected_columns(frame, rows):
        return "posts"
    if {"source", "target"} <= set(ties):
        return "ties"
    if "label" in guess("labels", frame.columns):
        for table, hint in (("advocates", "advoca"), ("rhetorical", "rhetoric")):
            if hint in " ".join([name, *frame.columns]).lower():
                return table
        raise UnrecognisedError("It holds labels. Name it advocates or rhetorical, or pass it with --labels.")
    return (
        "people"
        if "created_at" not in posts and {"person_id", "name"} <= set(guess("people", frame.columns))
        else "posts"
    )


def _has_corrected_columns(frame: pd.DataFrame, rows: Rows) -> bool:
    named = {plain(column) for column in rows.options.columns.values() if column}
    return bool(rows.options.recall(list(frame.columns))) or (bool(named) and named <= set(map(plain, frame.columns)))


def _read_posts(frame: pd.DataFrame, rows: Rows) -> None:
    if not rows.options.columns and stackexchange.is_table(frame):
        rows.frames["posts"].append(stackexchange.posts(frame))
        return
    given = rows.options.columns
    recalled = {
        field: column
        for field, column in rows.options.recall(list(frame.columns)).items()
        if field not in given and not (column and column in given.values())
    }
    rows.notes.add(
        "Columns read as you corrected them earlier", [f"{field}={column}" for field, column in recalled.items()]
    )
    mapping = guess("posts", frame.columns, recalled | given)
    preview = Preview(frame.head(5).copy(), mapping, recalled | given)
    if missing := [need for need, fields in _NEEDS.items() if not set(fields) & set(mapping)]:
        raise MissingColumnsError(
            f"No column was recognised as {' or '.join(missing)}. Its columns are: {', '.join(frame.columns[:30])}. "
            f"Say which with --map {missing[0]}=COLUMN.",
            preview,
        )
    rows.previews.append(preview)
    posts = pd.DataFrame({field: _column(frame, column, rows.notes) for field, column in mapping.items()})
    posts = twitter_tables.mended(_combined(posts), frame)
    if "author_name" in posts:
        profile = {"author_id": "person_id", "author_name": "name", "full_name": "full_name", "followers": "followers"}
        people = posts.filter(list(profile)).rename(columns=profile)
        named = people.person_id.astype("str") != people["name"].astype("str")
        people = people[as_names(people.person_id).notna() & (named | ("full_name" in people))]
        rows.frames["people"].append(people.drop_duplicates(keep="last"))
    posts = _without_remarks(posts, rows.notes)
    posts.attrs = frame.attrs
    rows.frames["posts"].append(posts)


def _column(frame: pd.DataFrame, column: str, notes: Notes) -> pd.Series:
    if not column:
        return pd.Series(index=frame.index, dtype="str")
    if (twin := f"{column} (2)") in frame and not frame[twin].equals(frame[column]):
        used, other = (twin, column) if as_names(frame[column]).isna().all() else (column, twin)
        notes.add("Two columns of one name: one was used (--map picks the other)", [f"used '{used}', not '{other}'"])
        return frame[used]
    return frame[column]


def _combined(posts: pd.DataFrame) -> pd.DataFrame:
    """The corpus's columns from those that tables spread them over."""

    def names(field: str) -> pd.Series:
        return as_names(posts[field]) if field in posts else pd.Series(index=posts.index, dtype="str")

    def flagged(field: str) -> pd.Series:
        return as_flags(names(field)).fillna(False).astype(bool)

    if "author_id" not in posts:
        posts["author_id"] = posts.author_name
    if "clock" in posts:
        day = names("created_at").str.replace(r"[ T]00:00(?::00)?$", "", regex=True)
        posts["created_at"] = day.mask(
            ~day.str.contains(":") & names("clock").str.contains(":"), day + " " + names("clock")
        )
    if "title" in posts:
        posts["text"] = (names("title").fillna("") + "\n" + names("text").fillna("")).str.strip()
    if "is_reply" in posts or "is_repost" in posts:
        posts["kind"] = names("kind").mask(flagged("is_reply"), "reply").mask(flagged("is_repost"), "repost")
    if "reposted_id" in posts:
        posts["target_id"] = names("reposted_id").fillna(names("target_id"))
    if "reply_to" in posts and "post_id" in posts and _lack_reddit_types(posts):
        posts["reply_to"] = names("reply_to").str.replace("^t[13]_", "", regex=True)
    if "thread_id" in posts and "reply_to" not in posts:
        inside = names("thread_id").isin(names("post_id").dropna()) | flagged("is_reply")
        posts["reply_to"] = names("thread_id").where(
            inside & (names("thread_id") != names("post_id")) & ~flagged("is_repost")
        )
    return posts


def _lack_reddit_types(posts: pd.DataFrame) -> bool:
    """Tables from Reddit have a type in front of the parent's id, and often none in front of the post's own."""
    parents, own = (ids[:1_000].astype("str").str.match("t[13]_").any() for ids in (posts.reply_to, posts.post_id))
    return parents and not own


def _without_remarks(posts: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Totals and footnotes below a table fill one or two cells, with no time and no text."""
    if posts.created_at.dtype != "str":
        return posts
    remarks = as_names(posts.created_at).isna() & as_names(posts.text).isna()
    cells = posts[remarks].astype("str").fillna("")
    notes.add("Rows with neither a time nor a text: skipped", [" ".join(row).strip() for row in cells.to_numpy()])
    return posts[~remarks]
