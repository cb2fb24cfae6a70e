"""Fitted models as bytes, without the corpus and history that they share. Those are joined up again on unpacking."""

import io
import pickle
from typing import Any

from seeklib.base.cache import DerivedCache


class Shared:
    """Marks a class that is built from the corpus alone, by `corpus.derived(TheClass)`, and so is never packed."""


def pack(value: Any, corpus: DerivedCache) -> bytes:
    """`value` as bytes that refer to `corpus` and hold no copy of it."""

    class Packer(pickle.Pickler):
        def persistent_id(self, part: Any) -> Any:
            if part is corpus:
                return "corpus"
            return type(part) if isinstance(part, Shared) else None

    stream = io.BytesIO()
    Packer(stream, protocol=5).dump(value)
    return stream.getvalue()


def unpack(packed: bytes, corpus: DerivedCache) -> Any:
    """The value that `pack` was given, now referring to `corpus`."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, shared: Any) -> Any:
            return corpus if shared == "corpus" else corpus.derived(shared)

    return Unpacker(io.BytesIO(packed)).load()
