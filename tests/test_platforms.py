"""Each platform's export, from small invented fixtures."""

import html
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seeklib
from seeklib import SeeklibError
from seeklib.readers.html import unescaped
from tests.test_tables import seven_zipped, zipped

BIG, TIME = "1201505319257403393", "Mon Dec 02 14:16:05 +0000 2019"


@pytest.fixture
def load(tmp_path):
    def written(*contents):
        paths = [tmp_path / f"{number}.json" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            content = "\n".join(map(json.dumps, content)) if isinstance(content, list) else content
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return seeklib.load(paths, infer_replies=False)

    return written


def rows(corpus, *columns):
    table = corpus.posts[list(columns)].astype(object)
    return [tuple(row) for row in table.where(table.notna(), None).to_numpy()]


def test_twitter_v1(load):
    def tweet(number, user, **more):
        return {
            "id_str": number,
            "created_at": TIME,
            "user": {"id_str": user, "screen_name": f"n{user}"},
            "text": "cut…",
        } | more

    original = tweet(
        "9",
        "7",
        extended_tweet={
            "full_text": "Q&amp;A #whole \ud83d https://t.co/x",
            "entities": {"urls": [{"url": "https://t.co/x", "expanded_url": "https://example.org"}]},
        },
    )
    corpus = load(
        [
            tweet(BIG, "1", retweeted_status=original),
            {"statuses": [tweet("2", "2", in_reply_to_status_id_str=BIG)]},
            {"limit": {"track": 1}},
        ]
    )
    assert rows(corpus, "post_id", "kind", "target_id", "text") == [
        (BIG, "repost", "7", "Q&A #whole \ufffd https://example.org"),
        ("2", "reply", None, "cut…"),
    ]
    assert corpus.notes["Records that are not posts: skipped"].count == 1


def test_twitter_v2_pages_streams_and_flattened_agree(load):
    original, author = {"id": "9", "author_id": "7", "text": "The whole text"}, {"id": "1", "username": "ann"}
    tweet = {
        "id": BIG,
        "author_id": "1",
        "created_at": "2021-04-08T19:31:31.000Z",
        "text": "RT @x: The wh…",
        "referenced_tweets": [{"type": "retweeted", "id": "9"}],
    }
    includes, flat = (
        {"tweets": [original], "users": [author]},
        tweet | {"author": author, "referenced_tweets": [original | {"type": "retweeted"}]},
    )
    corpora = [
        load([record])
        for record in ({"data": [tweet], "includes": includes}, {"data": tweet, "includes": includes}, flat)
    ]
    assert len({corpus.digest for corpus in corpora}) == 1
    assert rows(corpora[0], "repost_of", "target_id", "text") == [("9", "7", "The whole text")]


def test_zeeschuimer(load):
    user = {"user_results": {"result": {"core": {"screen_name": "ann"}}}}
    tweet = {
        "rest_id": BIG,
        "core": user,
        "legacy": {"user_id_str": "1", "created_at": TIME, "full_text": "short"},
        "note_tweet": {"note_tweet_results": {"result": {"text": "long"}}},
    }
    corpus = load(
        [
            {"id": 1, "source_platform": "twitter.com", "data": data}
            for data in ({"tweet": tweet}, {"__typename": "TweetTombstone"})
        ]
    )
    assert rows(corpus, "post_id", "text") == [(BIG, "long")] and list(corpus.people.name) == ["ann"]
    assert any("malformed" in what for what in corpus.notes)


def test_reddit_comments_join_submissions_from_another_file(load):
    comments = [
        {
            "id": name,
            "author": author,
            "created_utc": "1700000100",
            "body": "a &gt; b",
            "parent_id": "t3_s",
            "link_id": "t3_s",
        }
        for name, author in (("c", "[deleted]"), ("d", "AutoModerator"))
    ]
    corpus = load(
        comments,
        [
            {
                "id": "s",
                "author": "ann",
                "created_utc": 1700000000.0,
                "title": "Why?",
                "selftext": "[removed]",
                "score": None,
            }
        ],
    )
    assert rows(corpus, "post_id", "author_id", "text")[:2] == [("t3_s", "ann", "Why?"), ("t1_c", None, "a > b")]
    assert list(corpus.parents) == [-1, 0, 0] and corpus.people.bot[0]


def test_bluesky(load):
    uri, link = (
        "at://did:a/app.bsky.feed.post/1",
        {"index": {"byteStart": 3, "byteEnd": 8}, "features": [{"uri": "https://example.org/long"}]},
    )
    view = {
        "uri": uri,
        "author": {"did": "did:a", "handle": "ann.example"},
        "record": {"text": "é example.org/lo...", "createdAt": "2024-01-01T00:00:00Z", "facets": [link]},
    }
    feed = {
        "feed": [
            {"post": view},
            {"post": view, "reason": {"by": {"did": "did:b"}, "indexedAt": "2024-01-02T00:00:00Z"}},
        ]
    }

    def event(collection, **record):
        return {
            "did": "did:c",
            "time_us": 1_704_240_000_000_000,
            "kind": "commit",
            "commit": {
                "operation": "create",
                "collection": f"app.bsky.{collection}",
                "rkey": "r",
                "record": record | {"createdAt": "2024-01-03T00:00:00Z"},
            },
        }

    corpus = load(
        [feed],
        [
            event("feed.repost", subject={"uri": uri}),
            event("graph.follow", subject="did:a"),
            event("feed.like", subject={"uri": uri}),
        ],
    )
    assert rows(corpus, "author_id", "kind", "text") == [
        (did, kind, "é https://example.org/long")
        for did, kind in (("did:a", "post"), ("did:b", "repost"), ("did:c", "repost"))
    ]
    assert corpus.ties[["source", "target"]].to_numpy().tolist() == [["did:c", "did:a"]]


def test_mastodon_merges_servers_by_address(load):
    def status(local_id, account_id, uri, name, **more):
        account = {"id": account_id, "acct": name, "url": f"https://a.example/@{name}"}
        return {
            "id": local_id,
            "uri": uri,
            "account": account,
            "created_at": f"2024-01-01T00:0{uri[-1]}:00Z",
            "content": "<p>One</p><p>two &amp; <b>three</b></p>",
        } | more

    corpus = load(
        [status("5", "1", "tag:1", "ann")],
        [
            status("8", "3", "tag:1", "ann"),
            status("5", "4", "tag:2", "bob", in_reply_to_id="8", in_reply_to_account_id="3"),
        ],
    )
    assert rows(corpus, "post_id", "reply_to", "text") == [
        ("tag:1", None, "One\ntwo & three"),
        ("tag:2", "tag:1", "One\ntwo & three"),
    ]


def test_slack(load):
    first = "1736478514.000100"
    messages = [
        {
            "type": "message",
            "user": "U1",
            "ts": first,
            "thread_ts": first,
            "text": "<@U2> see <https://example.org|this> &lt;3",
        },
        {
            "type": "message",
            "bot_id": "B1",
            "subtype": "bot_message",
            "ts": "1736478515.5",
            "thread_ts": first,
            "text": "beep",
        },
        {"type": "message", "user": "U2", "subtype": "channel_join", "ts": "1736478516.5", "text": "joined"},
    ]
    users = [{"id": "U2", "name": "bob", "profile": {}}]
    corpus = load(
        zipped(
            {
                "help/2025-01-10.json": json.dumps(messages),
                "users.json": json.dumps(users),
                "channels.json": '[{"id": "C1", "name": "help", "created": 1}]',
            }
        )
    )
    assert rows(corpus, "author_id", "channel", "text") == [
        ("U1", "help", "@bob see https://example.org <3"),
        ("B1", "help", "beep"),
    ]
    assert list(corpus.parents) == [-1, 0]


def test_discourse_replies_name_positions(load):
    posts = [
        {
            "id": 50 + number,
            "post_number": number,
            "reply_to_post_number": parent,
            "user_id": number,
            "username": f"u{number}",
            "created_at": f"2024-01-0{number}",
            "cooked": "<p>x</p>",
        }
        for number, parent in ((1, None), (2, None), (3, 2))
    ]
    corpus = load(
        json.dumps({"id": 7, "title": "How?", "post_stream": {"posts": posts, "stream": [51, 52, 53, 54]}}, indent=1)
    )
    assert rows(corpus, "post_id", "reply_to", "is_question") == [
        ("51", None, True),
        ("52", "51", False),
        ("53", "52", False),
    ]
    assert any("lack" in what for what in corpus.notes)


POSTS_XML = """<?xml version="1.0" encoding="utf-8"?>
<posts>
<row Id="1" PostTypeId="1" AcceptedAnswerId="2" CreationDate="2014-01-21T20:26:05.383" OwnerUserId="7"
    Title="Hops &amp; malt" Tags="|a|b|" Body="&lt;p&gt;Use &lt;code&gt;#x&lt;/code&gt;&#x1B; &amp;lt;3&lt;/p&gt;" />
<row Id="2" PostTypeId="2" ParentId="1" CreationDate="2014-01-21T21:00:00" Score="4" Body="Yes\x08" />
<row Id="3" PostTypeId="5" CreationDate="2014-01-22T00:00:00" Body="A tag wiki" />
<row Id="4" PostTypeId="1" CreationDate="2014-01-23T00:00:00" DeletionDate="2014-01-24T00:00:00" Body="Deleted" />
</posts>"""


@pytest.mark.parametrize(
    "pack",
    [
        str.encode,
        lambda xml: xml.encode("utf-16"),
        lambda xml: seven_zipped({"Posts.xml": xml, "Votes.xml": "<votes/>"}),
        lambda xml: xml[:-60],
    ],
)
def test_stack_exchange(load, pack):
    assert rows(load(pack(POSTS_XML)), "author_id", "text", "tags", "accepted", "is_question") == [
        ("7", "Hops & malt\nUse `#x` <3", "a b", False, True),
        (None, "Yes", None, True, False),
    ]


def test_xml_entities_are_never_expanded(load):
    with pytest.raises(SeeklibError, match="never expanded"):
        load('<!DOCTYPE posts [<!ENTITY a "aaaa">]><posts><row Id="1" PostTypeId="1" Body="&a;"/></posts>')


def test_stack_exchange_as_a_table(load):
    corpus = load(
        "Id,PostTypeId,ParentId,AcceptedAnswerId,CreationDate,OwnerUserId,Title,Body\n1,1,,2.0,2014-01-21,7.0,Hops,<p>x</p>\n2,2,1.0,,2014-01-22,,,y\n"
    )
    assert rows(corpus, "author_id", "reply_to", "text", "accepted") == [
        ("7", None, "Hops\nx", False),
        (None, "1", "y", True),
    ]


def test_information_operations_recover_their_seconds(load):
    tweet_id = (pd.Timestamp("2019-11-19 05:20:42").value // 10**6 - 1288834974657) << 22
    corpus = load(
        f"tweetid,userid,tweet_text,tweet_time,is_retweet,retweet_tweetid,hashtags\n{tweet_id},ab+c=,x,2019-11-19 "
        "05:20,true,,\"['a', 'b']\"\n"
    )
    assert rows(corpus, "kind", "tags") == [("repost", "a b")] and corpus.posts.created_at[0].second == 42


def test_4cat_and_twarc_tables(load):
    corpus = load(
        "id;thread_id;timestamp;unix_timestamp;author;author_id;body;is_reply;replied_author\n1;1;x;1700000000;ann;10;Why?;no;\n2;1;x;1700000060;bob;20;So;yes;ann\n"
    )
    assert rows(corpus, "author_id", "reply_to") == [("10", None), ("20", "1")] and list(corpus.people.name) == [
        "ann",
        "bob",
    ]
    corpus = load(
        "id,author_id,author.username,created_at,text,referenced_tweets.retweeted.id,public_metrics.like_count\n"
        "1,10,ann,2021-01-01,a\\nb "
        "&amp; c,9,3\n"
    )
    assert rows(corpus, "kind", "text") == [("repost", "a\nb & c")]


@given(st.lists(st.sampled_from(["&lt;", "&amp;", "lt;", "&", "#39;", "&#39;", "&eacute;", "&quot;", "é", " "])))
def test_entities_are_read_as_the_standard_library_reads_them(pieces):
    assert unescaped(pd.Series(["".join(pieces)], dtype="str"))[0] == html.unescape("".join(pieces))


def toot(number, account, **more):
    time = f"2024-01-0{number}T00:00:00Z"
    author = {"id": account, "acct": f"u{account}"}
    return {"id": str(number), "uri": f"tag:{number}", "account": author, "created_at": time, "content": "x"} | more


@pytest.mark.parametrize("wrapper", ["data", "messages", "statuses", "descendants"])
def test_records_inside_a_wrapper_go_to_their_own_platform(load, wrapper):
    assert load([{wrapper: [toot(1, "1")]}]).formats == ["Mastodon"]
    tweet = {"id": 1, "id_str": "1", "created_at": TIME, "user": {"id_str": "7"}, "text": "x"}
    assert load([{"result": {wrapper: [tweet]}}]).formats == ["X/Twitter API v1.1"]


def test_mastodon_links_a_reply_to_ones_own_reply(load):
    replies = [toot(number, "2", in_reply_to_id=str(number - 1), in_reply_to_account_id="1") for number in (2, 3)]
    assert list(load([toot(1, "1"), *replies]).parents) == [-1, 0, 1]


def test_the_versions_of_a_tweet_are_one_post_from_its_first_time(load):
    def tweet(number, history, **more):
        time = f"2024-01-01T00:0{number}:00Z"
        return {"id": str(number), "created_at": time, "text": f"v{number}", "edit_history_tweet_ids": history} | more

    reply = tweet(5, ["5"], conversation_id="3", in_reply_to_user_id="7")
    corpus = load([reply, tweet(3, ["1", "3"]), tweet(1, ["1"])])
    assert rows(corpus, "post_id", "text", "reply_to") == [("1", "v3", None), ("5", "v5", "1")]
    assert corpus.posts.created_at[0].minute == 1


def test_an_x_archive_gives_tweets_and_follows_but_no_direct_messages(load):
    tweet = {"id_str": BIG, "created_at": TIME, "full_text": "Q&amp;A?"}
    scripts = {
        "account": [{"account": {"accountId": "7", "username": "ann"}}],
        "tweets": [{"tweet": tweet}],
        "follower": [{"follower": {"accountId": "8"}}],
        "deleted_tweets": [{"tweet": tweet | {"id_str": "2"}}],
        "direct_messages": [{"dmConversation": {}}],
    }
    members = {f"data/{name}.js": f"window.YTD.{name}.part0 = {json.dumps(data)}" for name, data in scripts.items()}
    corpus = load(zipped(members | {"Your archive.html": "<html></html>"}))
    assert rows(corpus, "author_id", "text") == [("7", "Q&A?")] and list(corpus.ties.source) == ["8"]


def test_adverts_are_skipped_and_unwrapped_captures_load(load):
    legacy = {"id_str": "1", "user_id_str": "7", "created_at": TIME, "full_text": "x"}
    corpus = load([{"legacy": legacy}, {"legacy": legacy, "rest_id": "2", "promoted": True}])
    assert list(corpus.posts.post_id) == ["1"] and corpus.notes["Adverts: skipped"].examples == ("2",)


def test_a_saved_reddit_thread(load):
    def listing(*children):
        return {"kind": "Listing", "data": {"children": list(children)}}

    def comment(name, parent, **more):
        data = {"id": name, "created_utc": 1700000100, "body": "x", "parent_id": parent, "link_id": "t3_s"}
        return {"kind": "t1", "data": data | more}

    below = listing(comment("b", int("a", 36)), {"kind": "more", "data": {"children": ["c"]}})
    question = {"kind": "t3", "data": {"id": "s", "created_utc": 1700000000, "title": "Why?"}}
    corpus = load(json.dumps([listing(question), listing(comment("a", "t3_s", replies=below))]))
    assert list(corpus.parents) == [-1, 0, 1] and any(note.is_loss for note in corpus.notes.values())


def test_bluesky_threads_wrong_clocks_and_miscounted_links(load):
    def view(key, **record):
        record = {"text": "x", "createdAt": "2024-01-01T00:00:00Z"} | record
        return {"uri": f"at://did:a/app.bsky.feed.post/{key}", "record": record, "indexedAt": "2024-01-02T00:00:00Z"}

    links = ("https://example.org/long", "https://example.org/poll")
    facets = [{"index": {"byteStart": 2, "byteEnd": 9}, "features": [{"uri": link}]} for link in links]
    question = view("1", text="🔥 See example.org/lo… or vote", facets=facets)
    answer = view("2", createdAt="2099-01-01T00:00:00Z", reply={"parent": {"uri": question["uri"]}})
    corpus = load([{"thread": {"post": answer, "parent": {"post": question}, "replies": [{"notFound": True}]}}])
    assert corpus.posts.text[0] == f"🔥 See {links[0]} or vote {links[1]}"
    assert list(corpus.parents) == [-1, 0] and corpus.now == pd.Timestamp("2024-01-02T00:00Z")


def test_jetstream_2_applies_deletions(load):
    def event(key, operation, **more):
        change = {"did": "did:a", "collection": "app.bsky.feed.post", "rkey": key, "operation": operation}
        change |= {"$type": "network.bsky.jetstream.subscribeEvents#commit", "time": "2024-01-01T00:00:00Z"}
        return {"$type": "message", "payload": change | more}

    created = [event(key, "create", record={"text": key}) for key in "ab"]
    assert list(load([*created, event("a", "delete")]).posts.text) == ["b"]


def test_two_stack_exchange_sites_keep_their_own_ids(load):
    corpus = load(zipped({f"{site}.stackexchange.com/Posts.xml": POSTS_XML for site in ("ale", "tea")}))
    assert list(corpus.parents) == [-1, -1, 0, 1] and corpus.summary()["authors"] == 2
