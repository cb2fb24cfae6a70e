"""The one cache in memory: values derived from an object, computed once and gone when the object is."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, ClassVar, Self, TypeVar
from weakref import WeakValueDictionary

Value = TypeVar("Value")
_ABSENT: Any = object()
_bookkeeping = threading.RLock()


class DerivedCache:
    """A base class that gives an object `derived`. Copies and pickles of the object start with an empty cache.

    >>> def shouted(owner, word):
    ...     print("computing")
    ...     return word.upper()
    >>> owner = DerivedCache()
    >>> owner.derived(shouted, "hops"), owner.derived(shouted, "hops")
    computing
    ('HOPS', 'HOPS')
    """

    KEPT_OF_A_KIND: ClassVar[int] = 12
    """For each function, the results of this many different arguments stay: those used last."""
    _derived: dict[Hashable, dict[Hashable, Any]]
    _shortcuts: dict[Hashable, Callable[..., Any]]
    _locks: WeakValueDictionary[Hashable, threading.Lock]

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        # Here and not in __init__, so that dataclasses, copies and unpickled objects have a cache too.
        self = super().__new__(cls)
        vars(self).update(_derived={}, _shortcuts={}, _locks=WeakValueDictionary())
        return self

    def derived(self, build: Callable[..., Value], *arguments: Hashable, **extras: Any) -> Value:
        """`build(self, *arguments, **extras)`, computed once for these `arguments`, also across threads.

        `extras`, such as a progress callback, must not change the result.
        """
        return self.cached(build, arguments, lambda: self._shortcuts.get(build, build)(self, *arguments, **extras))

    def use_shortcut(self, build: Callable[..., Value], shortcut: Callable[..., Value]) -> None:
        """From now on `derived` calls `shortcut`, which gives the same as `build` with less work."""
        self._shortcuts[build] = shortcut

    def cached(self, kind: Hashable, key: Hashable, compute: Callable[[], Value]) -> Value:
        """`compute()`, unless the result for this `kind` and `key` is still kept."""
        with _bookkeeping:
            lock = self._locks.setdefault((kind, key), threading.Lock())
        with lock:
            kept = self._derived.setdefault(kind, {})
            value = kept.get(key, _ABSENT)
            if value is _ABSENT:
                value = compute()
            with _bookkeeping:
                kept.pop(key, None)
                kept[key] = value
                for oldest in list(kept)[: -self.KEPT_OF_A_KIND]:
                    del kept[oldest]
            return value

    def has_cached(self, kind: Hashable, key: Hashable) -> bool:
        """Whether `cached` has this result now. It never waits for another thread."""
        with _bookkeeping:
            return key in self._derived.get(kind, {})

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_derived", "_shortcuts", "_locks")}
