"""The advocate classifiers. One listed here appears in every command, menu, table and contract test."""

from seeklib.advocacy.blend import Blend
from seeklib.advocacy.paper import Baseline, Paper
from seeklib.advocacy.strategies import MESSAGE, PROPAGATION
from seeklib.base.method import Maker, Preset
from seeklib.classifier import Classifier, RandomLabels

METHODS: dict[str, Maker[Classifier]] = {
    "blend": Blend,
    "paper": Paper,
    "message": Preset(Paper, "Message strategies", {"strategies": MESSAGE, "slices": ("hashtags",)}),
    "propagation": Preset(Paper, "Propagation strategies", {"strategies": PROPAGATION, "slices": ()}),
    "message-propagation": Preset(Paper, "Message and propagation", {"slices": ("hashtags",)}),
    "community": Preset(Paper, "Community structure", {"strategies": (), "slices": ("follows", "interactions")}),
    "random": RandomLabels,
    "retweet-ratio": Preset(Baseline, "Retweet ratio", {"features": ("reposts",)}),
    "volume": Preset(Baseline, "Volume", {"features": ("volume",)}),
    "bag-of-words": Baseline,
    "combine": Preset(Baseline, "Combine", {"features": ("words", "reposts", "volume")}),
}
