"""Fitted models as bytes, without the corpus, posts and history that they share. Unpacking joins those up again."""

import io
import pickle
from functools import partial
from typing import Any

from seeklib.base.cache import DerivedCache


class Shared:
    """Marks a class that is built from the corpus alone, by `corpus.derived(TheClass)`, and so is never packed."""


def _from_corpus(shared: type[Shared] | None = None, *, corpus: DerivedCache) -> Any:
    return corpus.derived(shared) if shared else corpus


def pack(value: Any, corpus: DerivedCache) -> bytes:
    """`value` as bytes that refer to `corpus` and hold no copy of it."""

    class Packer(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:  # unlike persistent_id, it is not called for every string
            if part is corpus:
                return _from_corpus, ()
            if part is getattr(corpus, "posts", None):
                return getattr, (corpus, "posts")
            return (_from_corpus, (type(part),)) if isinstance(part, Shared) else NotImplemented

    stream = io.BytesIO()
    Packer(stream, protocol=5).dump(value)
    return stream.getvalue()


def unpack(packed: bytes, corpus: DerivedCache) -> Any:
    """The value that `pack` was given, now referring to `corpus`."""

    class Unpacker(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name)
            return partial(_from_corpus, corpus=corpus) if found is _from_corpus else found

    return Unpacker(io.BytesIO(packed)).load()
