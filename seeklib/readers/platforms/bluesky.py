"""Bluesky: feeds, search results and threads, and Jetstream events."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from seeklib.readers.rows import Platform, Record, Rows, dig

_ADDRESS = re.compile(r"(?:https?://)?[a-zA-Z\d][a-zA-Z\d.\-]*\.[a-zA-Z]{2,}[!-~]*…?")
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?")
_CLOCK_SLACK = timedelta(minutes=1)


def _did(uri: str | None) -> str | None:
    return uri.split("/")[2] if uri else None


def _either(record: Any, camel: str, snake: str) -> Any:
    """The Python SDK writes snake_case keys."""
    return dig(record, camel) if dig(record, camel) is not None else dig(record, snake)


def _time(record: Record, seen: str | None) -> str | None:
    """The author's own device dates a post, so a time after the network had `seen` it is wrong."""
    stated = _either(record, "createdAt", "created_at")
    with suppress(TypeError, ValueError):
        if datetime.fromisoformat(stated) - datetime.fromisoformat(seen or "") > _CLOCK_SLACK:
            return seen
    return stated or seen


def _text(post: Record) -> str:
    """With links in full. Many clients miscount a facet's place, so a shortened link is found by its spelling."""
    text = post.get("text") or ""
    links = [
        feature["uri"]
        for facet in post.get("facets") or []
        for feature in facet.get("features", [])
        if "uri" in feature and (_either(facet, "index.byteStart", "index.byte_start") or 0) < _size(text)
    ]

    def in_full(found: re.Match[str]) -> str:
        shown = found[0].rstrip(".…,;:!?)]\"'")
        is_shortened = found[0].endswith(("...", "…"))
        for link in links:
            whole = _SCHEME.sub("", link).rstrip("/")
            part = _SCHEME.sub("", shown).rstrip("/")
            if whole == part or (is_shortened and whole.startswith(part)):
                links.remove(link)
                return link if is_shortened else link + found[0].removeprefix(shown)
        return found[0]

    text = _ADDRESS.sub(in_full, text) if links else text
    # What is left are links behind ordinary words.
    return " ".join([text, *(link for link in dict.fromkeys(links) if link not in text)])


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _post(uri: str, post: Record, seen: str | None, rows: Rows, likes: int | None = None) -> None:
    parent = dig(post, "reply.parent.uri")
    # An address names one record, whose author may rewrite it, date and all.
    time = _time(post, seen)
    is_rewritten = rows.memory["Bluesky times"].setdefault(uri, time) != time
    rows.post(
        post_id=uri,
        other_ids=uri if is_rewritten else None,
        author_id=_did(uri),
        created_at=time,
        text=_text(post),
        reply_to=parent,
        thread_id=dig(post, "reply.root.uri"),
        target_id=_did(parent),
        tags=" ".join(post.get("tags") or []),
        score=likes,
        url=f"https://bsky.app/profile/{_did(uri)}/post/{uri.rsplit('/', 1)[-1]}",
    )


def read_feed(item: Record, rows: Rows) -> None:
    """Add a post, its reposting if that is why it is in the feed, and the thread around it if it is in one."""
    view = item.get("post", item)
    reposter = dig(item, "reason.by")
    seen = _either(view, "indexedAt", "indexed_at")
    _post(view["uri"], view["record"], seen, rows, _either(view, "likeCount", "like_count"))
    if reposter:
        rows.post(
            post_id=f"{view['uri']}#repost-by-{reposter['did']}",
            author_id=reposter["did"],
            created_at=_either(item["reason"], "indexedAt", "indexed_at"),
            text=_text(view["record"]),
            repost_of=view["uri"],
            target_id=_did(view["uri"]),
        )
    for person in filter(None, [view.get("author"), reposter]):
        rows.person(person["did"], name=person.get("handle"), full_name=_either(person, "displayName", "display_name"))
    for other in [item.get("parent") or {}, *(item.get("replies") or [])]:
        if dig(other, "post"):  # a blocked or deleted post is only an address
            read_feed(other, rows)


def _is_feed_item(record: Record) -> bool:
    view = record.get("post", record)
    return str(dig(view, "uri")).startswith("at://") and "record" in view


def read_event(event: Record, rows: Rows) -> None:
    """Add or delete what an event names. Version 1 has the change under `commit`; version 2 has it in the event."""
    commit = event.get("commit") or event
    did = event["did"]
    record = commit.get("record")
    collection = commit.get("collection")
    uri = f"at://{did}/{collection}/{commit.get('rkey')}"
    seen = datetime.fromtimestamp(event["time_us"] / 1e6, UTC).isoformat() if "time_us" in event else event.get("time")
    match collection if record else None:
        case "app.bsky.feed.post":
            _post(uri, commit["record"], seen, rows)
        case "app.bsky.feed.repost":
            original = dig(record, "subject.uri")
            time = _time(commit["record"], seen)
            rows.post(post_id=uri, author_id=did, created_at=time, repost_of=original, target_id=_did(original))
        case "app.bsky.graph.follow":
            rows.tie(source=did, target=dig(record, "subject"), created_at=_time(commit["record"], seen))
        case _ if "identity" in event:
            rows.person(did, name=dig(event, "identity.handle"))
        case _:
            rows.notes.add("Events that are no new post, repost or follow: skipped", [collection or "account"])
            if commit.get("operation") == "delete" and collection in ("app.bsky.feed.post", "app.bsky.feed.repost"):
                rows.delete(uri)


def _is_event(record: Record) -> bool:
    is_version_2 = str(record.get("$type")).startswith("network.bsky.jetstream.")
    return "did" in record and (is_version_2 or {"time_us", "kind"} <= record.keys())


FEED = Platform("Bluesky feed", _is_feed_item, read_feed)
JETSTREAM = Platform("Bluesky Jetstream", _is_event, read_event)
