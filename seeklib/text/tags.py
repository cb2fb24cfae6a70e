"""What posts are filed under: the tags column and the hashtags in the text, as one set."""

import numpy as np
import pandas as pd

from seeklib.numerics.arrays import Array, Matrix, tally
from seeklib.text.terms import Terms


def split_tags(column: pd.Series) -> pd.Series:
    """One tag a row, under the index of the row it came from."""
    tags = column.dropna().astype("str").str.lower().str.split().explode().dropna().astype("str").str.lstrip("#")
    return tags[tags != ""]


class Tags:
    """`by_post` is 1 where a post has a tag or hashtag. Like terms, they are numbered by first use.

    `filed` has those of the tags column alone. Only they are known to be tags: `#include` in a text may be code.
    """

    def __init__(self, column: pd.Series, words: Terms) -> None:
        hashtags = words.starting_with("#")
        posts, terms = words.counts[:, hashtags].nonzero()
        given = split_tags(column)
        in_text = pd.Series(words.spellings[hashtags], dtype="str").str[1:]
        codes, names = pd.factorize(pd.concat([given, in_text]))
        rows = np.concatenate([given.index.to_numpy(np.int64), posts])
        order = np.argsort(rows, kind="stable")
        numbers, firsts = pd.factorize(np.concatenate([codes[: len(given)], codes[len(given) :][terms]])[order])
        self.names = names[firsts]
        self.by_post = tally(rows[order], numbers, (len(column), len(self.names)))
        self.by_post.data[:] = 1
        self.filed = tally(rows[: len(given)], self.names.get_indexer(given), self.by_post.shape).sign()

    def find(self, tags: str, text: Terms) -> Array:
        """The known ones among a new post's tags and hashtags."""
        given = " ".join([tags.replace(",", " "), *text.spellings[text.starting_with("#")]])
        numbers = self.names.get_indexer(split_tags(pd.Series([given])))
        return np.unique(numbers[numbers >= 0])


class FollowedTopics:
    """`by_person` is 1 where a person follows a topic. Its rows end with the last person who follows any.

    `by_tag` is tags by people: 1 where the person follows the topic of that name.
    """

    def __init__(self, topics: pd.Series, tags: Tags) -> None:
        follows = split_tags(topics)
        numbers, self.names = pd.factorize(follows)
        people = follows.index.to_numpy(np.int64)
        shape = people.max(initial=-1) + 1, len(self.names)
        self.by_person = Matrix((np.ones(len(people), np.float32), (people, numbers)), shape=shape)
        self.by_person.data[:] = 1
        topics_of_tags = self.names.get_indexer(tags.names)
        is_topic = tally(np.arange(len(tags.names)), topics_of_tags, (len(tags.names), len(self.names)))
        self.by_tag = Matrix(is_topic @ self.by_person.T)
