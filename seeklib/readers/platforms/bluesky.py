"""Bluesky: feeds and search results, and Jetstream events."""

from typing import Any

from seeklib.readers.rows import Platform, Record, Rows, dig


def _did(uri: str | None) -> str | None:
    return uri.split("/")[2] if uri else None


def _either(record: Any, camel: str, snake: str) -> Any:
    """The Python SDK writes snake_case keys."""
    return dig(record, camel) if dig(record, camel) is not None else dig(record, snake)


def _text(post: Record) -> str:
    """With links in full: the text shows them shortened, and facets place them by UTF-8 bytes."""
    text = (post.get("text") or "").encode(errors="replace")
    spans = [(facet["index"], feature) for facet in post.get("facets") or [] for feature in facet.get("features", [])]
    links = [
        (_either(at, "byteStart", "byte_start"), _either(at, "byteEnd", "byte_end"), feature.get("uri"))
        for at, feature in spans
    ]
    for start, end, uri in sorted((link for link in links if link[2]), reverse=True):
        text = text[:start] + uri.encode() + text[end:]
    return text.decode(errors="replace")


def _post(uri: str, post: Record, rows: Rows, likes: int | None = None) -> None:
    parent = dig(post, "reply.parent.uri")
    rows.post(
        post_id=uri,
        author_id=_did(uri),
        created_at=_either(post, "createdAt", "created_at"),
        text=_text(post),
        reply_to=parent,
        target_id=_did(parent),
        score=likes,
        url=f"https://bsky.app/profile/{_did(uri)}/post/{uri.rsplit('/', 1)[-1]}",
    )


def read_feed(record: Record, rows: Rows) -> None:
    for item in record.get("feed") or record.get("posts") or [record]:
        view, reposter = item.get("post", item), dig(item, "reason.by")
        _post(view["uri"], view["record"], rows, _either(view, "likeCount", "like_count"))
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
            rows.person(
                person["did"], name=person.get("handle"), full_name=_either(person, "displayName", "display_name")
            )


def _is_feed(record: Record) -> bool:
    items = record.get("feed") or record.get("posts") or [record]
    return isinstance(items, list) and str(dig(items[0], "post.uri") or dig(items[0], "uri")).startswith("at://")


def read_event(event: Record, rows: Rows) -> None:
    commit, did = event.get("commit") or {}, event["did"]
    record, collection = commit.get("record"), commit.get("collection")
    uri = f"at://{did}/{collection}/{commit.get('rkey')}"
    match collection if commit.get("operation") == "create" and record else None:
        case "app.bsky.feed.post":
            _post(uri, commit["record"], rows)
        case "app.bsky.feed.repost":
            original, time = dig(record, "subject.uri"), dig(record, "createdAt")
            rows.post(post_id=uri, author_id=did, created_at=time, repost_of=original, target_id=_did(original))
        case "app.bsky.graph.follow":
            rows.tie(source=did, target=dig(record, "subject"), created_at=dig(record, "createdAt"))
        case _ if "identity" in event:
            rows.person(did, name=dig(event, "identity.handle"))
        case _:
            rows.notes.add("Events that are no new post, repost or follow: skipped", [collection or event["kind"]])


FEED = Platform("Bluesky feed", _is_feed, read_feed)
JETSTREAM = Platform("Bluesky Jetstream", lambda record: {"did", "time_us", "kind"} <= record.keys(), read_event)
