"""What each message of a chat says, and whom it names. Nothing here looks at a later message."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from seeklib.corpus import Corpus
from seeklib.corpus.patterns import having, replaced
from seeklib.corpus.posts import positions
from seeklib.history.ties import seconds
from seeklib.numerics.arrays import Array, Matrix, tally, unit_rows
from seeklib.text.terms import count_terms

_CUE_WORDS = (
    "hi hello hey hiya morning evening", "thanks thank thx ty cheers tnx thanx", "np welcome yw", "bye night cya later",
    "yes yeah yep yup ya yea sure right", "no nope nah", "ok okay k alright", "oh ah ahh aha", "hm hmm hmmm um uh well",
    "lol haha heh hehe", "cool great nice good awesome", "sorry oops", "anyone anybody someone somebody any1",
    "guys all everyone folks people", "help", "question ask", "please pls plz", "problem issue trouble error", "how",
    "what what's whats which", "why", "where when who", "is are", "do does did", "can could would", "i", "i'm im am",
    "i've ive have", "my me", "you u you're you'll", "your ur", "it it's its", "that that's thats", "this", "there",
    "he she they him them", "we", "and also", "but though", "or", "so then", "because since", "if", "the", "a an",
    "to for with in on", "not don't dont doesn't doesnt", "can't cant won't cannot", "try use check run type",
    "tried trying", "want need looking", "know idea", "think maybe probably", "should", "work works worked working",
    "still again now", "just", "mean meant", "see says", "here",
)  # fmt: skip
_CUE_PATTERNS = (
    r"[?？؟]", r"[?？؟]\s*$", r"^\W*$", r"^!\w", r"^\*|\*$", r"https?://", r"[:;]-?[()DPp]", r"\.\.", r"[^.]\.$", r"!$",
    r"[:,]$", r"^\p{Lu}", r"\d", r"\w/\w|\s--?\w|`", '"',
)  # fmt: skip
_MOST_CHARACTERS = 500
_PUNCTUATION = "@:,.;!?()<>\"'*+-[]{}^_`|\\"


class Latest:
    """Finds the last earlier event with a key. `rows` says in which message each event is; a key of -1 is none."""

    def __init__(self, keys: Array, rows: Array) -> None:
        codes, distinct = pd.factorize(keys[keys >= 0])
        self._keys = pd.Index(distinct)
        self._events = np.sort(np.append(couples(codes, rows[keys >= 0]), -1))

    def before(self, keys: Array, rows: Array) -> Array:
        """For each key, the last message before its row that had it, or -1."""
        codes = self._keys.get_indexer(keys)
        known = codes >= 0
        events = self._events[self._events.searchsorted(couples(codes[known], rows[known])) - 1]
        found = np.full(len(keys), -1)
        found[known] = np.where(events >> 32 == codes[known], events & 0xFFFFFFFF, -1)
        return found


def couples(first: Array, second: Array) -> Array:
    """Two numbers as one, which is negative if either is."""
    return first.astype(np.int64) << 32 | second


def follow(values: Array, rows: Array) -> Array:
    """`values[rows]`, where a row of -1 gives -1."""
    return np.where(rows >= 0, values[rows], -1)


class Messages:
    """The dated posts of a corpus, as arrays by row. A speaker is one person in one channel, and -1 means none.

    `given` is the parent that the export gives, and `is_free` says that one may be inferred. `opening` and `initials`
    stand for the first three letters of the message and of its speaker's name.
    """

    def __init__(self, corpus: Corpus) -> None:
        posts = corpus.posts.iloc[: corpus.posts.created_at.count()]  # undated posts come last
        self.rows = np.arange(len(posts))
        self.minute = seconds(posts.created_at) // 60  # many logs know no finer time
        self.channel = pd.factorize(posts.channel, use_na_sentinel=False)[0]
        self.place = posts.groupby(self.channel).cumcount().to_numpy()
        authors = pd.factorize(posts.author_id)[0]
        authors = np.where(authors >= 0, authors, len(posts) + self.rows)  # unknown authors are never one person
        self.speaker = pd.factorize(couples(authors, self.channel))[0]
        self.is_free = (posts.kind == "post").to_numpy()
        parents = corpus.parents[: len(posts)].astype(np.int64)
        self.given = np.where(~self.is_free & (parents < self.rows), parents, -1)

        written = pc.utf8_split_whitespace(_arrow(posts.text.str[:_MOST_CHARACTERS].str.strip()))
        words = pd.DataFrame({"written": pd.Series(written.flatten(), dtype="str")})
        words["row"] = pc.list_parent_indices(written).to_numpy()
        words["word"] = words.written.str.lower().str.strip(_PUNCTUATION)
        is_name = self._read_names(words, _aliases(corpus, posts.author_id))
        self.opening = _hashed(words.word[~words.row.duplicated()].str[:3].set_axis(words.row.unique()), self.rows)
        self.initials = _hashed(corpus.names(posts.author_id).str.lower().str.strip(_PUNCTUATION).str[:3], self.rows)
        self._read_words(words[~is_name])

    def _read_names(self, words: pd.DataFrame, aliases: pd.DataFrame) -> Array:
        """Set `addressed` and `mentioned`, and return which words are names. Of namesakes, the last to speak wins."""
        rows = words.row.to_numpy()
        is_first = np.diff(rows, prepend=-1) > 0
        is_last = np.diff(rows, append=len(self.rows)) > 0
        spoken = aliases.row.to_numpy()
        spoke = Latest(couples(positions(aliases.alias, aliases.alias), self.channel[spoken]), spoken)

        def speakers(spellings: pd.Series) -> Array:
            row = rows[spellings.index]
            keys = couples(positions(spellings, aliases.alias), self.channel[row])
            named = np.full(len(words), -1)
            named[spellings.index] = follow(self.speaker, spoke.before(keys, row))
            return named

        has_at = words.written.str.startswith("@").to_numpy()
        starts = words.index[(has_at | is_first) & ~is_last]
        in_two_words = speakers(words.word[starts] + " " + words.word[starts + 1].set_axis(starts))
        named = np.where(in_two_words >= 0, in_two_words, speakers(words.word))
        named[named == self.speaker[rows]] = -1
        is_name = (named >= 0) & (has_at | is_first | is_last | words.written.str.endswith((":", ",")).to_numpy())
        self.addressed = _first_by_row(named[is_name], rows[is_name], self.rows)
        others = (named >= 0) & (named != self.addressed[rows])
        self.mentioned = _first_by_row(named[others], rows[others], self.rows)
        replied_to = follow(self.speaker, self.given)
        self.addressed = np.where((self.addressed < 0) & (replied_to != self.speaker), replied_to, self.addressed)
        return is_name | np.roll(in_two_words >= 0, 1)

    def _read_words(self, words: pd.DataFrame) -> None:
        """Set `length`, `asks`, `cues` (the kind of thing said) and `content` (tf-idf by earlier messages)."""
        rows = words.row.to_numpy()
        lengths = np.bincount(rows, minlength=len(self.rows))
        lists = pa.LargeListArray.from_arrays(np.append(0, lengths.cumsum()), _arrow(words.written))
        texts = pd.Series(pc.binary_join(lists, pa.scalar(" ", pa.large_string())), dtype="str")
        self.length = np.log1p(lengths.clip(max=80))
        self.asks = having(texts, _CUE_PATTERNS[0]).to_numpy()

        groups = pd.Series(_CUE_WORDS).str.split().explode()
        group = follow(groups.index.to_numpy(), positions(words.word, groups))
        is_first = np.diff(rows, prepend=-1) > 0
        anywhere = tally(rows, group, (len(texts), len(_CUE_WORDS)))
        first = tally(rows[is_first], group[is_first], anywhere.shape)
        shapes = np.column_stack([having(texts, pattern) for pattern in _CUE_PATTERNS])
        self.cues = Matrix(sparse.hstack([anywhere > 0, first > 0, Matrix(shapes)], "csr", np.float32))

        terms = count_terms(texts)
        content = Matrix(terms.counts[:, terms.is_content])
        earlier_uses = pd.Series(content.indices).groupby(content.indices).cumcount().to_numpy()
        earlier_texts = np.repeat(self.rows, np.diff(content.indptr))
        content.data = np.log((earlier_texts + 100) / (earlier_uses + 1))
        self.content = unit_rows(content)


def _aliases(corpus: Corpus, authors: pd.Series) -> pd.DataFrame:
    """Each `row` with every `alias` by which its author may be called."""
    ids = authors.dropna().drop_duplicates()
    profiles = corpus.people.drop_duplicates("person_id").set_index("person_id").reindex(ids)
    ids = ids.set_axis(ids)
    names = pd.concat([profiles.name.fillna(ids), profiles.full_name]).dropna().str.strip(_PUNCTUATION)
    two_words = replaced(names, r"^(\S+ \S+) .*", r"\1")
    first_letters = replaced(names, r"^(\pL{3,})\PL.*", r"\1")
    aliases = pd.concat([ids, two_words, first_letters]).str.lower().str.strip(_PUNCTUATION)
    aliases = aliases.rename("alias").rename_axis("author").reset_index()
    aliases = aliases[aliases.alias != ""].drop_duplicates()
    return pd.DataFrame({"row": authors.index, "author": authors}).merge(aliases)


def _arrow(texts: pd.Series) -> pa.Array:
    return pa.chunked_array(pa.array(texts, pa.large_string())).combine_chunks()


def _first_by_row(values: Array, rows: Array, every_row: Array) -> Array:
    return pd.Series(values).groupby(rows).first().reindex(every_row, fill_value=-1).to_numpy()


def _hashed(texts: pd.Series, rows: Array) -> Array:
    """A number for each row's text, and -1 where it has none."""
    texts = texts.reindex(rows)
    hashes = pd.util.hash_pandas_object(texts, index=False).to_numpy(np.int64) & 0x7FFFFFFF
    return np.where(texts.str.len() > 0, hashes, -1)
