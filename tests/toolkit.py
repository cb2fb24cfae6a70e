"""QUT's coordination-network-toolkit, as an oracle and as a peer."""

import io
import sqlite3
from contextlib import closing, redirect_stdout
from functools import partial

from seeklib.history.ties import seconds


def networks(posts, database, window, kinds):
    """For each kind, {(account, other): how many of the account's posts the other matched}."""
    from coordination_network_toolkit import compute_networks, preprocess, similarity

    # Its default likeness divides by zero on two posts without words.
    near = partial(compute_networks.compute_co_similar_tweet, similarity_function=similarity.MinDocSizeSimilarity())

    computations = {
        "text": (compute_networks.compute_co_tweet_network, "co_tweet_network"),
        "link": (compute_networks.compute_co_link_network, "co_link_network"),
        "repost": (compute_networks.compute_co_retweet_parallel, "co_retweet_network"),
        "near copy": (near, "co_similar_tweet_network"),
    }
    messages = posts.assign(
        repost_of=posts.repost_of.fillna(""),
        reply_to="",
        time=seconds(posts.created_at),
        urls=posts.text.str.findall(r"https?://\S+"),
    )[["post_id", "author_id", "author_id", "repost_of", "reply_to", "text", "time", "urls"]]
    found = {}
    with redirect_stdout(io.StringIO()):
        preprocess.preprocess_data(str(database), messages.itertuples(index=False))
        for kind in kinds:
            compute, table = computations[kind]
            compute(str(database), time_window=window, n_threads=1)
            with closing(sqlite3.connect(database)) as connection:
                rows = connection.execute(f"select * from {table} where user_1 != user_2")
                found[kind] = {(one, other): weight for one, other, weight in rows}
    return found
