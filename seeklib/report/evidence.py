"""What a finding unfolds to: how it was counted, and the rows behind it."""

import html

import pandas as pd

from seeklib.base.phrases import counted
from seeklib.community.search import Search
from seeklib.views import View, posts, table_html
from seeklib.views.display import Display
from seeklib.views.traced import during

ROWS_LISTED = 25
_CHANCE = "is judged against how active both accounts were at the time, and how popular the thing was"
METHODS = {
    "changes": "The period and the one before are each cut into 13 blocks of time. A difference counts as a rise or "
    "fall if shuffling the blocks between the periods gives one as large under 1 time in 120.",
    "outcomes": "A question is answered if someone else replied anywhere in its thread, and solved by the asker if "
    "they said so themselves.",
    "waits": "The wait runs from the question to the first reply by someone else. Unanswered questions are left out.",
    "load": "People are taken from the busiest down, until they make up half.",
    "fading": "Each person’s days with a post are counted in both periods. Those with 8 or more in all are tested, "
    "so that at most 1 in 20 of those listed is expected to be there by chance.",
    "newcomers": "A person is new if the data has no earlier post of theirs. A question too recent to judge is not "
    "counted as unanswered.",
    "open questions": "Recent questions with no reply from someone else, less those closed, solved by the asker, "
    "dismissed or judged rhetorical. Even the very newest count.",
    "next steps": "Fixed rules turn the findings into suggestions. Their effect has not been tested.",
    "campaign in full": "Every post with the campaign’s leading hashtag, link or phrase, and the posts with its other "
    "terms that the same accounts made in the same hour.",
    "timeline of campaigns": "A post that is in several campaigns counts once in the share, and in each one’s row.",
    "pushers of campaigns": "A post that is in several of the leading campaigns counts once.",
    "groups": "Two accounts are linked if they posted the same thing together more often than chance, which "
    f"{_CHANCE}. A group is accounts with many links among them.",
    "group network": f"Each linked pair’s matches are added up, so one post can count in many pairs. Chance {_CHANCE}.",
    "advocates: effects": "The labelled advocates, whose posts are below, are compared with the other accounts on each "
    "habit. Chance is judged by shuffling the labels, allowing for the number of habits tried.",
}
"""By the name of the view, where its own `reading` does not say it all."""


def unfolded(display: Display, name: str, view: View) -> str:
    """HTML for the view of this `name`: counts and pseudonyms or, with real names, also quotations and links."""
    parts = [_paragraph(METHODS[name])] if name in METHODS else []
    behind = getattr(view, "behind", None)
    if behind is not None and len(posts.rows_of(display, behind)):
        parts += _rows(display, behind)
    elif view.figure:
        parts.append(_paragraph("Point at the chart, or touch it, to read each value."))
    if not parts:
        return ""
    return f"<details><summary>How this was counted</summary>{''.join(parts)}</details>"


def _paragraph(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"


def _rows(display: Display, behind: Search) -> list[str]:
    rows = posts.rows_of(display, behind)
    found = display.corpus.posts[["author_id", "kind", "created_at"]].iloc[rows]
    found = found.assign(is_repost=found.kind == "repost")
    counts = found.groupby("author_id", dropna=False).agg(
        Posts=("kind", "size"), Reposts=("is_repost", "sum"), First=("created_at", "min"), Last=("created_at", "max")
    )
    # Ties go by the name shown, since the order of the real ids would hint at them.
    counts.insert(0, "Who", display.names(counts.index))
    counts = counts.sort_values(["Posts", "Who"], ascending=[False, True])
    table = counts.head(ROWS_LISTED)
    table = table.assign(**{end: table[end].dt.strftime("%d %b %Y") for end in ("First", "Last")})
    if len(rest := counts.iloc[ROWS_LISTED:]):
        others = {"Who": counted(len(rest), "other"), "Posts": rest.Posts.sum(), "Reposts": rest.Reposts.sum()}
        table = pd.concat([table, pd.DataFrame([others])])
    opening = f"Behind this: {counted(len(rows), 'post')}{during(display, behind.period)}, here by author."
    parts = [_paragraph(opening), table_html(table if found.is_repost.any() else table.drop(columns="Reposts"))]
    if not display.hidden:
        step = -(-len(rows) // ROWS_LISTED)
        quoted = display.posts(rows[::step], 280).drop(columns="In reply to", errors="ignore")
        if found.is_repost.any():
            quoted.insert(2, "Kind", found.kind.iloc[::step].str.capitalize().to_numpy())
        parts += [_paragraph("The posts:" if step == 1 else f"One post in every {step:,}:"), table_html(quoted)]
    return parts
