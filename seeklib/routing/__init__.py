"""The routing methods. One listed here appears in every command, menu, table and contract test."""

from seeklib.routing import baselines, topical
from seeklib.routing.blend import model as blend
from seeklib.routing.experts import model as experts
from seeklib.routing.foci import baselines as social
from seeklib.routing.foci import model as foci
from seeklib.routing.ranker import Ranker
from seeklib.routing.timely import baselines as temporal
from seeklib.routing.timely import model as timely

METHODS: dict[str, type[Ranker]] = {
    "blend": blend.Blend,
    "timely": timely.Timely,
    "foci": foci.Foci,
    "experts": experts.Experts,
    "random": baselines.RandomOrder,
    "most-answers": baselines.MostAnswers,
    "recent-answers": baselines.RecentAnswers,
    "last-active": baselines.LastActive,
    "text-match": baselines.TextMatch,
    "availability": timely.FutureAvailability,
    "past-response": timely.PastResponse,
    "relevance": timely.Relevance,
    "topics": timely.TimelyOnTopics,
    "timely-no-t": timely.TimelyWithoutCorrelation,
    "timely-no-fading": timely.TimelyWithoutFading,
    "nandi": temporal.Nandi,
    "mahmud": temporal.Mahmud,
    "foci-pearson": foci.FociPearson,
    "foci-euclidean": foci.FociEuclidean,
    "shared-foci-network": foci.SharedFociNetwork,
    "shared-foci-content": foci.SharedFociContent,
    "aardvark": social.Aardvark,
    "tspr": social.TopicSensitivePageRank,
    "content-lda": topical.ContentLda,
    "content-stm": topical.ContentStm,
    "experts-no-graph": experts.ExpertsWithoutGraph,
    "basic-latent": experts.BasicLatent,
    "authority": experts.AuthorityRank,
    "drm": topical.Drm,
    "tspm": topical.Tspm,
}
