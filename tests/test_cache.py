import os

import pandas as pd
import pytest

from seeklib import Corpus
from seeklib.analysis import Analysis
from seeklib.base.packing import pack, unpack
from seeklib.history.history import History
from seeklib.workspace import cache
from tests import planted


def stored_files(home):
    return [path for path in home.glob("cache/**/*") if path.is_file()]


def test_a_restart_refits_nothing():
    first, second = (Analysis(Corpus(**planted.forum(60))) for _ in range(2))
    expected = first.router().rank("Which flour?")
    steps = []
    again = second.router(progress=lambda done, step: steps.append(step))
    pd.testing.assert_frame_equal(again.rank("Which flour?"), expected)
    assert not steps and again is second.router() and again is not second.router(random_state=1)


def test_the_cache_is_bounded(forum, home, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 3 * 10**6)
    for key in "abcde":
        cache.DiskCache().value(forum, key, lambda: bytes(900_000))
    assert len(stored_files(home)) == 3


def zero_a_stretch(path):
    with path.open("r+b") as stream:
        stream.seek(5_000)
        stream.write(bytes(4_096))


@pytest.mark.parametrize("spoil", [zero_a_stretch, lambda path: path.chmod(0o666)])
def test_a_changed_or_changeable_file_is_not_loaded(forum, home, spoil):
    disk = cache.DiskCache()
    assert disk.value(forum, "key", lambda: b"x" * 20_000) == disk.value(forum, "key", lambda: "not computed")
    spoil(*stored_files(home))
    assert disk.value(forum, "key", lambda: "anew") == "anew"


def test_another_user_s_file_is_not_loaded(forum, monkeypatch):
    cache.DiskCache().value(forum, "key", lambda: "theirs")
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert cache.DiskCache().value(forum, "key", lambda: "ours") == "ours"


def test_a_fit_that_ends_after_clearing_stores_nothing(forum, home):
    def fit():
        cache.clear()
        cache.DiskCache()
        return "words of deleted posts"

    assert cache.DiskCache().value(forum, "key", fit) and not stored_files(home)


def test_a_packed_value_holds_no_copy_of_the_posts(forum):
    packed = pack([forum, forum.posts, forum.derived(History)], forum)
    other = Corpus(**planted.forum(5))
    corpus, posts, history = unpack(packed, other)
    assert len(packed) < 500 and corpus is other and posts is other.posts and history is other.derived(History)
