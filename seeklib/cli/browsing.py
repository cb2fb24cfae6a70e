"""The commands that list posts, periods and people."""

from argparse import Namespace

import pandas as pd

from seeklib.analysis import Analysis
from seeklib.base.phrases import counted, day
from seeklib.base.progress import Progress
from seeklib.cli.output import Output, save
from seeklib.community import people as members
from seeklib.community.period import Period
from seeklib.community.search import search as matching_posts
from seeklib.community.trends import trends as by_period


def search(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    filters = {name: vars(options)[name] or "" for name in ("author", "tag", "kind")}
    posts = matching_posts(analysis.corpus, options.query, _period(options), **filters)
    remarks = [f"Found {counted(len(posts), 'post')}."]
    if options.out:
        save(posts, options.out)
        return "", remarks
    return "\n\n".join(map(_post_text, posts.to_dict("records"))), remarks


def trends(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    table = by_period(analysis.corpus, options.by or "month", _period(options))
    return _saved_or_printed(table, options, ["since", "until"]), []


def people(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    corpus = analysis.corpus
    period = _period(options)
    start, end = members.recent(corpus, period).bounds(corpus)
    remark = f"Recent means from {day(start)} to {day(end - pd.Timedelta(seconds=1))}."
    return _saved_or_printed(members.people(corpus, period), options, ["unanswered_question"]), [remark]


def _period(options: Namespace) -> Period:
    return Period.of(options.since, options.until, options.channel, date_order=options.date_order)


def _saved_or_printed(table: pd.DataFrame, options: Namespace, unprinted: list[str]) -> str:
    if options.out:
        save(table, options.out)
        return ""
    return table.drop(columns=unprinted).to_string(index=False, na_rep="", float_format="{:.2f}".format)


def _post_text(post: dict) -> str:
    known = {name: value for name, value in post.items() if pd.notna(value)}
    heading = [known["post_id"], known.get("name", "unknown author")]
    if "created_at" in known:
        heading.append(f"{known['created_at']:%Y-%m-%d %H:%M}")
    if known["kind"] == "repost":
        heading.append(f"repost of {known.get('reposted_author', 'someone else')}")
    return f"{'  '.join(heading)}\n{known['text']}"
