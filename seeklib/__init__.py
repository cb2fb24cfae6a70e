"""Find out who will answer a community's questions, and how soon."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from seeklib.advocacy.campaign import Campaign
    from seeklib.advocacy.discovery.campaigns import Campaigns
    from seeklib.advocacy.discovery.camps import Camps
    from seeklib.advocacy.discovery.coordination import Coordination
    from seeklib.advocacy.finder import AdvocateFinder
    from seeklib.base.errors import SeeklibError
    from seeklib.corpus import Corpus
    from seeklib.evaluation import evaluate
    from seeklib.readers import load
    from seeklib.rhetoric.detector import RhetoricDetector
    from seeklib.routing.router import Router

__version__ = "0.1.0"
__all__ = [
    "AdvocateFinder",
    "Campaign",
    "Campaigns",
    "Camps",
    "Coordination",
    "Corpus",
    "RhetoricDetector",
    "Router",
    "SeeklibError",
    "evaluate",
    "load",
]

# Imported on first use, so that `seeklib --help` does not wait for pandas.
_HOMES = {
    "AdvocateFinder": "advocacy.finder",
    "Campaign": "advocacy.campaign",
    "Campaigns": "advocacy.discovery.campaigns",
    "Camps": "advocacy.discovery.camps",
    "Coordination": "advocacy.discovery.coordination",
    "RhetoricDetector": "rhetoric.detector",
    "evaluate": "evaluation",
    "Corpus": "corpus",
    "Router": "routing.router",
    "SeeklibError": "base.errors",
    "load": "readers",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'seeklib' has no attribute {name!r}")
    return getattr(import_module(f"seeklib.{_HOMES[name]}"), name)
