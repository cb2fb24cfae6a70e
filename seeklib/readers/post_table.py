"""A table of posts whose columns are known, in the corpus's own columns."""

import pandas as pd

from seeklib.corpus.notes import Notes
from seeklib.corpus.schema import as_flags, as_names, empty_column, parsed
from seeklib.readers.platforms import reddit, twitter_tables
from seeklib.readers.rows import Rows

_PROFILE = {"author_id": "person_id", "author_name": "name", "full_name": "full_name", "followers": "followers"}


def read(frame: pd.DataFrame, mapping: dict[str, str], rows: Rows) -> None:
    """Add the posts of `frame`, and the people whom it names, to `rows`. `mapping` gives each field's column."""
    posts = pd.DataFrame({field: frame[column] if column else _names(frame, "") for field, column in mapping.items()})
    if "author_id" not in posts:
        posts["author_id"] = posts.author_name
    _join_time_and_text(posts)
    _join_links(posts)
    posts = _without_remarks(posts, rows.notes)
    posts["created_at"] = parsed(posts.created_at, "time", rows.notes, rows.options.date_order)
    if "synthetic" not in frame.attrs:  # or seeklib wrote the table, and its texts are mended already
        posts = twitter_tables.mended(posts, frame if len(frame) == len(posts) else frame.loc[posts.index])
    if len(posts) and as_names(posts.author_id).isna().all():
        column = mapping.get("author_id") or mapping.get("author_name") or "none"
        rows.notes.add("Tables in which no row has an author", [f"author column: {column}"], is_loss=True)
    _add_people(posts, rows)
    _note_unused(frame, mapping, rows.notes)
    posts.attrs = frame.attrs
    rows.frames["posts"].append(posts)


def _names(posts: pd.DataFrame, field: str) -> pd.Series:
    return as_names(posts[field]) if field and field in posts else empty_column(len(posts)).set_axis(posts.index)


def _flagged(posts: pd.DataFrame, field: str) -> pd.Series:
    return as_flags(_names(posts, field)).fillna(False).astype(bool)


def _join_time_and_text(posts: pd.DataFrame) -> None:
    if "clock" in posts:
        day = _names(posts, "created_at").str.replace(r"[ T]00:00(?::00)?$", "", regex=True)
        clock = _names(posts, "clock")
        posts["created_at"] = day.mask(~day.str.contains(":") & clock.str.contains(":"), day + " " + clock)
    if "title" in posts:
        titles = _names(posts, "title").fillna("")
        texts = _names(posts, "text").fillna("")
        # Monitoring tools make a title of the text's beginning.
        beginnings = titles.str.replace(r"(?:\.\.\.|…)$", "", regex=True)
        is_repeated = [text.startswith(beginning) for text, beginning in zip(texts, beginnings, strict=True)]
        posts["text"] = (titles + "\n" + texts).str.strip().mask(pd.Series(is_repeated, posts.index, bool), texts)


def _join_links(posts: pd.DataFrame) -> None:
    if "is_reply" in posts or "is_repost" in posts:
        kinds = _names(posts, "kind").mask(_flagged(posts, "is_reply"), "reply")
        posts["kind"] = kinds.mask(_flagged(posts, "is_repost"), "repost")
    if "reposted_id" in posts:
        posts["target_id"] = _names(posts, "reposted_id").fillna(_names(posts, "target_id"))
    for link in {"reply_to", "repost_of", "thread_id"} & set(posts):
        examples = as_names(posts[link].iloc[:10_000]).dropna()
        own = _names(posts.iloc[:1_000], "post_id")
        # Tables from Reddit have a type in front of the parent's id, and often none in front of the post's own.
        if examples.str.match("t[13]_").any() and not own.str.match("t[13]_").any():
            posts[link] = _names(posts, link).str.replace("^t[13]_", "", regex=True)
        if "url" in posts and "other_ids" not in posts and examples.str.match("https?://").any():
            posts["other_ids"] = posts.url
    if "thread_id" in posts and "reply_to" not in posts and "is_reply" in posts:
        posts["reply_to"] = _names(posts, "thread_id").where(posts.kind == "reply")


def _without_remarks(posts: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Totals and footnotes below a table fill one or two cells, with no time and no text."""
    if posts.created_at.dtype != "str":
        return posts
    undated = posts[as_names(posts.created_at).isna()]
    cells = undated[as_names(undated.text).isna()].astype("str").fillna("")
    notes.add("Rows with neither a time nor a text: skipped", [" ".join(row).strip() for row in cells.to_numpy()])
    return posts.drop(cells.index) if len(cells) else posts


def _add_people(posts: pd.DataFrame, rows: Rows) -> None:
    if "author_name" not in posts:
        return
    people = posts.filter(list(_PROFILE)).rename(columns=_PROFILE).astype("str").drop_duplicates(keep="last")
    people = people[as_names(people.person_id).notna()]
    for bot in people.person_id[people["name"].isin([*reddit.BOTS, *(f"u/{bot}" for bot in reddit.BOTS)])]:
        rows.person(bot, bot=True)
    rows.frames["people"].append(people if "full_name" in people else people[people.person_id != people["name"]])


def _note_unused(frame: pd.DataFrame, mapping: dict[str, str], notes: Notes) -> None:
    used = {*mapping.values(), *twitter_tables.OWN_COLUMNS, "(no name)"}
    unused = [column for column in frame if column not in used]
    heading = f"Columns not used: {', '.join(name[:40] for name in unused[:40])}{'…' if unused[40:] else ''}"
    if heading not in notes:  # daily files would count the same columns again and again
        notes.add(heading, unused)
