"""The routing methods. One listed here appears in every command, menu, table and contract test."""

from seeklib.base.method import Maker, Preset
from seeklib.routing import baselines, topical
from seeklib.routing.blend.model import Blend
from seeklib.routing.experts.model import AuthorityRank, Experts
from seeklib.routing.foci.baselines import Aardvark, Recency, TopicSensitivePageRank
from seeklib.routing.foci.model import Foci
from seeklib.routing.ranker import Ranker
from seeklib.routing.timely.baselines import Mahmud, Nandi, TimelyOnTopics
from seeklib.routing.timely.model import Timely

_SHARED_FOCI = {"similarity": "cosine", "uses_question": False}
METHODS: dict[str, Maker[Ranker]] = {
    "blend": Blend,
    "timely": Timely,
    "foci": Foci,
    "experts": Experts,
    "random": baselines.RandomOrder,
    "most-answers": baselines.MostAnswers,
    "recent-answers": baselines.RecentAnswers,
    "last-active": baselines.LastActive,
    "text-match": baselines.TextMatch,
    "availability": Preset(Timely, "Future availability", {"alpha": 0.0, "beta": 0.0}),
    "past-response": Preset(Timely, "Past response", {"uses_availability": False, "beta": 0.0}),
    "relevance": Preset(Timely, "Relevance", {"uses_availability": False, "alpha": 0.0}),
    "topics": TimelyOnTopics,
    "timely-no-t": Preset(Timely, "Timely without T", {"learns_correlation": False}),
    "timely-no-fading": Preset(Timely, "Timely without fading", {"half_life_days": None}),
    "nandi": Nandi,
    "mahmud": Mahmud,
    "foci-no-question": Preset(Foci, "Social foci, question ignored", {"uses_question": False}),
    "foci-recency": Recency,
    "foci-cosine": Preset(Foci, "Social foci (cosine)", {"similarity": "cosine"}),
    "foci-pearson": Preset(Foci, "Social foci (Pearson)", {"similarity": "pearson"}),
    "foci-euclidean": Preset(Foci, "Social foci (Euclidean)", {"similarity": "euclidean"}),
    "shared-foci-network": Preset(Foci, "Shared foci (network)", _SHARED_FOCI | {"alpha": 0.0}),
    "shared-foci-content": Preset(Foci, "Shared foci (content)", _SHARED_FOCI | {"beta": 0.0}),
    "aardvark": Aardvark,
    "tspr": TopicSensitivePageRank,
    "content-lda": topical.ContentLda,
    "content-stm": topical.ContentStm,
    "experts-no-graph": Preset(Experts, "GRLM with λ_W = 0", {"lambda_w": 0.0}),
    "basic-latent": Preset(Experts, "Basic latent model", {"lambda_w": 0.0, "joint": False}),
    "authority": AuthorityRank,
    "drm": topical.Drm,
    "tspm": topical.Tspm,
}
