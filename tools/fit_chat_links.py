"""Fit the weights that infer replies in a chat: python -m tools.fit_chat_links FOLDER

FOLDER holds the Ubuntu IRC logs as posts.parquet, and links.csv with `id`, `parent` and `part`. Only the train part is
read. Other chats are quieter and slower, name people less and have threads, so altered copies are learned from too.
"""

import argparse
import json
from copy import copy
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from seeklib.corpus import Corpus
from seeklib.corpus.posts import positions
from seeklib.history.chat.messages import Messages, couples
from seeklib.history.chat.network import WEIGHTS_FILE, Inputs, Weights, layers
from seeklib.history.chat.signals import Turns
from seeklib.numerics.adam import Adam
from seeklib.numerics.arrays import Array, tally

CREDIT = (
    "Fitted on the train part of the Ubuntu IRC reply annotations of Kummerfeld et al. (2019), 'A Large-Scale Corpus "
    "for Conversation Disentanglement', CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/)."
)
FIRST_LAYER = 128
SECOND_LAYER = 32
EPOCHS = 6
CUE_DROPOUT = 0.4
Batch = tuple[Inputs, list[Array], Array]
"""The network's inputs, which pairs are the right link and which lie in the right conversation, and their weight."""


def with_conversations(posts: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame:
    """The logs that `links` labels, with a number for each `conversation`."""
    posts = posts[posts.channel.isin(posts.channel[posts.post_id.isin(links.id)])].reset_index(drop=True)
    graph = tally(positions(links.id, posts.post_id), positions(links.parent, posts.post_id), (len(posts),) * 2)
    return posts.assign(conversation=connected_components(graph)[1])


def altered(posts: pd.DataFrame, links: pd.DataFrame, strength: float, random: np.random.Generator) -> pd.DataFrame:
    """Each log with fewer conversations and names, a slower pace, perhaps threads and cuts, by random amounts."""
    channel = pd.factorize(posts.channel)[0]

    def for_each_log() -> Array:
        return random.random(channel.max() + 1)[channel]

    def for_each_conversation() -> Array:
        return random.random(len(posts))[posts.conversation]

    opening = posts.text.str.extract(r"^\s*(?P<name>[^\s:,]+)[\s:,]+(?P<rest>.*)")
    names = (posts.channel + " " + opening.name.str.lower()).isin(posts.channel + " " + posts.author_id.str.lower())
    text = posts.text.mask(names & (random.random(len(posts)) < 1.2 * strength * for_each_log()), opening.rest)

    start = posts.groupby("channel").created_at.transform("min")
    minutes = ((posts.created_at - start).dt.total_seconds() / 60).round()
    same_minute = minutes.groupby([channel, minutes])
    minutes += np.where(for_each_log() < 0.75, same_minute.cumcount() / same_minute.transform("size"), 0)
    times = start + pd.to_timedelta((60 * minutes * 200 ** (strength * for_each_log())).round(), unit="s")

    # Slack threads whole conversations; on Discord, single messages are replies.
    draws = np.where(for_each_log() < 0.6, for_each_conversation(), random.random(len(posts)))
    threaded = (for_each_log() < 0.3 * strength) & (draws < 1.2 * for_each_log())
    parents = posts.post_id.map(links[links.id != links.parent].groupby("id").parent.max())
    # In the logs, labels start after a hundred lines. A real channel is read from its first.
    pieces = (posts.conversation // (3 + 20 * for_each_log())).astype("str")
    channels = posts.channel.mask(for_each_log() < 0.5 * strength, posts.channel + "/" + pieces)
    posts = posts.assign(text=text, created_at=times, reply_to=parents.where(threaded), channel=channels)
    return posts[for_each_conversation() >= 0.9 * strength * for_each_log()]


def batches(posts: pd.DataFrame, links: pd.DataFrame, random: np.random.Generator) -> list[Batch]:
    corpus = Corpus(posts)
    turns = Turns(Messages(corpus))
    ids = corpus.posts.post_id
    conversation = posts.conversation.to_numpy()[positions(ids, posts.post_id)]
    right = pd.Index(couples(positions(links.id, ids), positions(links.parent, ids))).unique()
    speakers = pd.Series(turns.messages.speaker).groupby(conversation)
    others = (turns.messages.speaker != speakers.transform("first")).groupby(conversation).cumsum().to_numpy()
    importance = np.where(others <= 1, 2, 1).astype(np.float32)  # up to the first answer, links decide what is open
    rows = np.flatnonzero(ids.isin(links.id) & turns.messages.is_free)
    runs = random.permutation(rows[: len(rows) // 16 * 16].reshape(-1, 16))  # neighbours share their candidates
    found = []
    for group in np.array_split(runs, -(-len(runs) // 12)):
        pairs = turns.pairs(np.sort(group.ravel()))
        is_right = right.get_indexer(couples(pairs.child, pairs.parent)) >= 0
        is_near = (conversation[pairs.child] == conversation[pairs.parent]) & (pairs.child != pairs.parent)
        inputs = Inputs(turns, pairs)
        inputs.pairs = inputs.pairs.astype(np.float16)  # to fit in memory
        inputs.cues = inputs.cues.astype(bool)
        found.append((inputs, [is_right, is_right | is_near], importance[pairs.child]))
    return found


def gradients(weights: Weights, inputs: Inputs, targets: list[Array], importance: Array) -> Weights:
    """Of minus the log chance of each target's pairs, summed over targets and messages."""
    first, second, chances = layers(weights, inputs)
    at_score = np.zeros_like(chances)
    for target in targets:
        total = np.add.reduceat(chances * target, inputs.starts).repeat(np.diff(inputs.starts, append=len(chances)))
        at_score += importance * np.where(total > 0, chances - chances * target / (total + 1e-20), 0)
    at_score[abs(at_score) < 1e-8] = 0  # denormal numbers are slow
    at_second = np.outer(at_score, weights["score"]) * (second > 0)
    at_first = (at_second @ weights["second"].T) * (first > 0)
    messages = inputs.messages

    def through(places: Array) -> Array:
        entries = np.ones(len(places), np.float32), places, np.arange(len(places) + 1)
        return messages.T @ (sparse.csc_array(entries, shape=(len(messages), len(places))) @ at_first)

    return {
        "pair": inputs.pairs.T @ at_first,
        "child": through(inputs.child),
        "parent": through(inputs.parent),
        "first_bias": at_first.sum(axis=0),
        "second": first.T @ at_second,
        "second_bias": at_second.sum(axis=0),
        "score": at_score @ second,
    }


def fit(posts: pd.DataFrame, links: pd.DataFrame, seed: int = 0) -> Weights:
    random = np.random.default_rng(seed)
    posts = with_conversations(posts, links)
    examples = 2 * batches(posts, links, random)
    for strength in (0.1, 0.2, 0.4, 1, 1, 1, 1):
        examples += batches(altered(posts, links, strength, random), links, random)
    example = examples[0][0]
    weights = {
        "pair": random.normal(0, 0.12, (example.pairs.shape[1], FIRST_LAYER)),
        "child": random.normal(0, 0.03, (example.messages.shape[1], FIRST_LAYER)),
        "parent": random.normal(0, 0.03, (example.messages.shape[1], FIRST_LAYER)),
        "first_bias": np.zeros(FIRST_LAYER),
        "second": random.normal(0, 0.12, (FIRST_LAYER, SECOND_LAYER)),
        "second_bias": np.zeros(SECOND_LAYER),
        "score": random.normal(0, 0.12, SECOND_LAYER),
    }
    weights = {name: values.astype(np.float32) for name, values in weights.items()}
    optimiser = Adam(list(weights.values()))
    order = np.concatenate([random.permutation(len(examples)) for _ in range(EPOCHS)])
    for step, number in enumerate(order):
        stored, targets, importance = examples[number]
        inputs = copy(stored)
        inputs.pairs = stored.pairs.astype(np.float32)
        inputs.cues = stored.cues * (random.random(stored.cues.shape, np.float32) > CUE_DROPOUT)
        inputs.cues = inputs.cues / np.float32(1 - CUE_DROPOUT)
        found = gradients(weights, inputs, targets, importance)
        rate = 0.004 * min(1 - step / len(order), (step + 1) / 50)
        optimiser.step([found[name] for name in weights], rate, decay=0.25)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    labelled = pd.read_csv(folder / "links.csv")
    fitted = fit(pd.read_parquet(folder / "posts.parquet"), labelled[labelled.part == "train"])
    rounded = {name: values.astype(float).round(3).tolist() for name, values in fitted.items()}
    WEIGHTS_FILE.write_text(json.dumps({"credit": CREDIT, "weights": rounded}, separators=(",", ":")) + "\n")
