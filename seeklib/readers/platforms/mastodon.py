"""Mastodon statuses. Ids belong to one server's database, so posts and accounts go by their federated addresses."""

import html
import re

from seeklib.readers.rows import PRIVATE, Platform, Record, Rows, dig


def _account(account: Record, rows: Rows) -> str:
    address = account.get("url") or account["id"]
    rows.person(
        address,
        name=account.get("acct"),
        full_name=account.get("display_name"),
        followers=account.get("followers_count"),
        bot=account.get("bot"),
    )
    return address


def read(status: Record, rows: Rows) -> None:
    """Add a status."""
    if status.get("visibility") == "direct" and not rows.options.private:
        rows.notes.add(PRIVATE, [str(status["id"])])
        return
    original = status.get("reblog")
    source = original or status
    content = source.get("content") or ""
    mentions = source.get("mentions") or []
    for mention in mentions:  # the text shows only the part before the server
        shown = rf"@(?:<span>)?{re.escape(mention.get('username') or mention['acct'])}(?=</)"
        content = re.sub(shown, "@" + mention["acct"].replace("\\", ""), content)
    parent = status.get("in_reply_to_id")
    addressee = status.get("in_reply_to_account_id")
    # A status id and an account's id together are all but unique across servers. The account that a reply names is
    # its parent's author or, in a reply to one's own reply, the account which that one names.
    accounts = dict.fromkeys(filter(None, [status["account"]["id"], addressee]))
    addressed = next((mention.get("url") for mention in mentions if mention.get("id") == addressee), None)
    warning = source.get("spoiler_text")
    rows.post(
        post_id=status.get("uri") or status["id"],
        other_ids=" ".join(f"{account}/{status['id']}" for account in accounts),
        author_id=_account(status["account"], rows),
        created_at=status.get("created_at"),
        html=f"<p>{html.escape(warning)}</p>{content}" if warning else content,
        reply_to=f"{addressee}/{parent}" if parent else None,
        repost_of=dig(original, "uri") or dig(original, "id"),
        target_id=_account(original["account"], rows) if original else addressed,
        tags=" ".join(tag["name"] for tag in source.get("tags") or []),
        score=None if original else status.get("favourites_count"),
        url=source.get("url"),
    )


PLATFORM = Platform("Mastodon", lambda record: "content" in record and dig(record, "account.acct") is not None, read)
