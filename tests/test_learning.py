"""Each learner beats its own untrained or ablated self, on synthetic data where only learning can help."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import synthetic
from seeklib import Corpus, Router
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, HOUR
from seeklib.routing import METHODS
from seeklib.routing.timely.availability import Availability
from seeklib.text.topics import Topics, word_distributions
from tests import planted

WORDS = [words.split() for words in planted.SUBJECTS.values()]


def mrr(corpus, method, **settings):
    """Over the last fifth of the questions, after fitting on the rest."""
    history = corpus.derived(History)
    rows = history.questions[len(history.questions) * 4 // 5 :]
    ranker = METHODS[method](**settings).fit(corpus, corpus.posts.created_at.iloc[rows[0]])
    tops = [ranker.top(history.question(row), 1_000)[0] for row in rows]
    return np.mean(
        [1 / (np.isin(top, history.answerers_of(row)).argmax() + 1) for row, top in zip(rows, tops, strict=True)]
    )


def threads(count, answer, reply="Done."):
    """A question an hour. `answer(number, rng)` gives its text, and who replies five minutes later."""
    rng = np.random.default_rng(0)
    rows = []
    for number in range(count):
        text, person = answer(number, rng)
        rows.append((f"q{number}", f"asker{number % 7}", 60 * number, text + "?"))
        rows.append((f"a{number}", person, 60 * number + 5, reply, f"q{number}"))
    return Corpus(planted.posts(*rows))


def test_blend_learns_a_rota_that_its_fixed_mix_gets_wrong():
    """Five people take turns, so whoever answered last is the least likely."""
    corpus = threads(300, lambda number, rng: ("How", f"helper{number % 5}"))
    assert mrr(corpus, "blend") > 0.95
    assert mrr(corpus, "blend", training_questions=1) < 0.5


def by_subject(number, rng):
    subject = rng.integers(3)
    return " ".join(rng.choice(WORDS[subject], 2)), f"sage{subject}"


def test_timely_learns_who_answers_which_words():
    corpus = threads(250, by_subject)
    assert mrr(corpus, "timely") > 0.95
    assert mrr(corpus, "timely", steps=0) < 0.88


def test_only_a_reply_without_text_borrows_its_question_s_words():
    assert mrr(threads(250, by_subject, reply=""), "relevance") > 0.95
    assert mrr(threads(250, by_subject, reply="Done."), "relevance") < 0.7


def test_availability_learns_that_a_long_absence_can_mean_a_return():
    """Everyone posts every other day. Untrained, it expects whoever just left to be back first."""
    rows = [(f"{n}", f"u{n % 48}", 60 * n, "Hi") for n in range(1_500)]
    corpus = Corpus(planted.posts(*rows))
    history = corpus.derived(History)
    due, just_left = history.people.numbers(pd.Series([f"u{1_500 % 48}", f"u{1_499 % 48}"]))
    at = history.now + HOUR / 2
    learnt = Availability(corpus, history.now, 0).forecast(np.array([due, just_left]), at)
    untrained = Availability(corpus, history.times[0], 0).forecast(np.array([due, just_left]), at)
    assert learnt[0] < DAY / 2 < learnt[1]
    assert untrained[0] > untrained[1]


GROUPS = {f"u{n}": n % 3 for n in range(24)}


def circle(*later):
    """The asker "hub" knows three groups equally well, and each writes on its own subject."""
    rng = np.random.default_rng(0)
    rows = [(person, person, 0, " ".join(rng.choice(WORDS[group], 12))) for person, group in GROUPS.items()]
    follows = [(a, b) for a in GROUPS for b in GROUPS if a != b and GROUPS[a] == GROUPS[b]]
    ties = pd.DataFrame([*follows, *(("hub", person) for person in GROUPS)], columns=["source", "target"])
    return Corpus(planted.posts(*rows, ("own", "hub", 9, "Hello"), *later), ties=ties)


@pytest.mark.parametrize("method", ["foci", "foci-cosine"])
def test_foci_find_the_contacts_who_share_the_question_s_subject(method):
    def precision(**settings):
        router = Router(method, k=3, **settings).fit(circle())
        tops = [router.rank(" ".join(words[:3]), "hub", top=8).person_id for words in WORDS]
        return np.mean([top.map(GROUPS) == group for group, top in enumerate(tops)])

    assert precision() == 1
    assert precision(uses_question=False) == pytest.approx(1 / 3)


def test_foci_need_both_the_factors_and_recency():
    """In each group one person answered much long ago, and another answers now."""
    answering = [(f"u{n % 3}", 60 + n) for n in range(15)] + [(f"u{21 + n % 3}", 500_000 + n) for n in range(6)]
    rows = [(f"q{minute}", "ann", minute, "How?") for _, minute in answering]
    corpus = circle(*rows, *((f"a{minute}", person, minute + 1, "So.", f"q{minute}") for person, minute in answering))

    def found(method, **settings):
        router = Router(method, **settings).fit(corpus)
        firsts = [router.rank(" ".join(words[:3]), "hub", top=1).person_id[0] for words in WORDS]
        return sum(first == f"u{21 + group}" for group, first in enumerate(firsts))

    assert found("foci", k=3) == 3
    assert max(found("foci-cosine", k=3), found("foci-no-question", k=3), found("foci-recency")) <= 1


def test_the_linking_focus_is_named_by_its_subject_and_given_as_the_reason():
    router = Router("foci", k=3).fit(circle())
    foci = router.ranker
    for group, words in enumerate(WORDS):
        question = foci.history.new_question(" ".join(words[:3]), "hub")
        focus = foci.linking_focus(question, foci.top(question, 1)[0][0])
        name, row = foci.named(foci.egos.of(question)).loc[focus, ["name", "row"]]
        assert set(name.replace(",", "").split()) <= set(words)
        assert GROUPS[foci.history.posts.author_id[row]] == group
        assert name in str(router.rank(question, top=1).reasons[0])


def test_foci_are_named_by_the_tags_that_their_members_answer_on():
    tables = planted.forum(150)
    to_everyone = pd.DataFrame({"source": "bikes_3", "target": tables["ties"].target.unique()})
    foci = Router("foci", k=3).fit(Corpus(tables["posts"], ties=pd.concat([tables["ties"], to_everyone]))).ranker
    assert sorted(foci.names(foci.egos.of(foci.history.new_question("Why?", "bikes_3")))) == sorted(planted.SUBJECTS)


def test_experts_learn_who_answers_well_where_counts_cannot_tell():
    """Everyone answers everything, and each gets votes in one subject only."""
    rng = np.random.default_rng(0)
    rows = []
    votes = []
    for number in range(90):
        rows.append((f"q{number}", "ann", 60 * number, " ".join(rng.choice(WORDS[number % 3], 4)) + "?"))
        rows += [(f"a{number}-{n}", f"sage{n}", 60 * number + 5, "So.", f"q{number}") for n in range(3)]
        votes += [0, *(9 if n == number % 3 else 0 for n in range(3))]
    corpus = Corpus(planted.posts(*rows, score=votes))

    def firsts(**settings):
        router = Router("experts", **settings).fit(corpus)
        return [router.rank(" ".join(words), "ann", top=1).person_id[0] for words in WORDS]

    assert firsts(k=3) == ["sage0", "sage1", "sage2"]
    assert len(set(firsts(k=1))) == 1


def test_newcomers_borrow_from_the_answerers_whose_words_or_topics_they_share():
    """There are no tags, and no newcomer has answered. Two wrote the same, a year apart, and one only follows."""
    rows = []
    for number in range(60):
        rows.append((f"q{number}", "ann", 60 * number, " ".join(WORDS[number % 3]) + "?"))
        rows.append((f"a{number}", f"sage{number % 3}", 60 * number + 5, "", f"q{number}"))
    for group, words in enumerate(WORDS):
        rows.append((f"early{group}", f"gone{group}", 0, " ".join(words[:3])))
        rows.append((f"late{group}", f"new{group}", 500_000, " ".join(words[:3])))
    corpus = Corpus(planted.posts(*rows), people=pd.DataFrame({"person_id": ["fan"], "topics": [WORDS[1][0]]}))

    def scores(group, **settings):
        ranked = Router("experts", k=3, **settings).fit(corpus).rank(" ".join(WORDS[group]), "ann", top=20)
        return ranked.set_index("person_id").score

    for group in range(3):
        assert list(scores(group).index[:2]) == [f"sage{group}", f"new{group}"]
    assert scores(1)["fan"] > 5 * abs(scores(0)["fan"])
    assert scores(0, uses_presence=False)["new0"] == pytest.approx(scores(0, uses_presence=False)["gone0"])
    assert not scores(0, lambda_w=0).filter(like="new").any()


def test_topics_explain_unseen_texts_better_than_their_start():
    counts = synthetic.documents(900, 30, 4, words=400)[0]
    train = counts[:700]
    unseen = counts[700:].toarray()

    def likelihood(topics):
        return (unseen * np.log(topics.transform(counts[700:]) @ topics.words.T)).sum() / unseen.sum()

    untrained = Topics(4)
    untrained.words = word_distributions(untrained._start(train, np.random.default_rng(0)))
    assert likelihood(Topics(4).fit(train)) > likelihood(untrained) + 0.02


def test_the_wait_learns_which_questions_are_slow_and_which_go_unanswered():
    rng = np.random.default_rng(0)
    rows = []
    for number in range(1_000):
        kind, minutes = [("easy", 5), ("hard", 300), ("odd", 60)][rng.integers(3)]
        rows.append((f"q{number}", f"u{number % 50}", 200 * number, f"An {kind} one?"))
        if kind != "odd" or rng.random() < 0.2:
            rows.append((f"a{number}", "sage", 200 * number + minutes * rng.lognormal(0, 0.5), "", f"q{number}"))
    router = Router("random").fit(Corpus(planted.posts(*rows)))
    easy, hard, odd = (router.wait(f"An {kind} one?") for kind in ("easy", "hard", "odd"))
    assert easy["wait_minutes"] == pytest.approx(5, rel=0.35) and hard["wait_minutes"] == pytest.approx(300, rel=0.35)
    assert hard["wait_high"] / hard["wait_low"] == pytest.approx(np.exp(2 * 1.28 * 0.5), rel=0.25)
    assert odd["p_answer_24h"] < 0.4 < 0.9 < easy["p_answer_24h"]
    assert 15 < router.waits.usual(1).wait_minutes[0] < 150  # untrained, it is far from both
