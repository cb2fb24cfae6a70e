"""The dashboard's parts. This is the only package that imports Streamlit."""

import sys
import threading
from contextlib import nullcontext
from functools import cached_property
from importlib import _bootstrap
from typing import Any

from streamlit import net_util

# When another site tries to connect, Streamlit asks an outside service for this machine's address.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]

# Python 3.11 has one lock for a cached property of all instances, so a preview would wait for the whole.
if sys.version_info < (3, 12):
    cached_property.lock = property(lambda self: nullcontext(), lambda self, lock: None)  # type: ignore[attr-defined]

_importing = threading.RLock()
_load_module = _bootstrap._find_and_load  # type: ignore[attr-defined]


def _load_in_turn(*arguments: Any) -> Any:
    """Two threads that import parts of scikit-learn at once get half-made modules, and fail."""
    if threading.current_thread() is threading.main_thread():  # the web server, which must go on answering
        return _load_module(*arguments)
    with _importing:
        return _load_module(*arguments)


_bootstrap._find_and_load = _load_in_turn  # type: ignore[attr-defined]
