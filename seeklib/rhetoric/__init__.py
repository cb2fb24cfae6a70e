"""The rhetorical-question classifiers. One listed here appears in every command, menu, table and contract test."""

from seeklib.base.method import Maker, Preset
from seeklib.classifier import Classifier, RandomLabels
from seeklib.rhetoric.blend import Blend
from seeklib.rhetoric.paper import Baseline, Paper

METHODS: dict[str, Maker[Classifier]] = {
    "blend": Blend,
    "no-labels": Preset(Blend, "Blend with no labels", {"use_labels": False}),
    "paper": Paper,
    "paper-sc": Preset(Paper, "RhetId (SC)", {"beta": 0.0}),
    "paper-ss": Preset(Paper, "RhetId (SS)", {"alpha": 0.0}),
    "random": RandomLabels,
    "topics": Preset(Baseline, "Topics", {"features": ("topics",)}),
    "bag-of-words": Baseline,
    "infoneeds": Preset(Baseline, "InfoNeeds", {"features": ("words", "lengths")}),
    "qweet": Preset(Baseline, "Qweet", {"features": ("words", "marks")}),
    "prevmsg": Preset(Baseline, "PrevMsg", {"features": ("words", "previous")}),
}
