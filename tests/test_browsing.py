"""Search, trends and people, against plain pandas and planted answers."""

import re

import numpy as np
import pandas as pd
import pytest

from seeklib import Corpus, SeeklibError
from seeklib.community.changes import changes
from seeklib.community.matching import marked
from seeklib.community.people import contacts, people, topics
from seeklib.community.period import Period
from seeklib.community.search import Search, matching_rows, search, thread
from seeklib.community.trends import trends
from tests import planted

DAY = 1_440
PIECES = ["vote", "Votes", "voting", "#vote", "@vote", "@vote.org", "l'été", "été", "don’t", "c++", "vote_2", "`#vote`"]
PIECES += ["https://vote.org", "https://example.org/vote", "(fraud)", "fraud's", "Голос", "голоса", "a.b", "\n"]
QUERIES = ["vote", "votes", "#vote", "été", "fraud", "c++", "c", "vote.org", "голос", "a.b", "vote votes", "org"]


def found(corpus, query="", **filters):
    return search(corpus, query, **filters).post_id.tolist()


def of_texts(*texts):
    return Corpus(planted.posts(*((str(number), "ann", number, text) for number, text in enumerate(texts))))


def test_a_phrase_is_found_wherever_a_plain_scan_finds_it():
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(PIECES, rng.integers(4))) for _ in range(1_500)]
    corpus = of_texts(*texts)
    for query in QUERIES:
        pattern = r"(?<!\w)" * query[0].isalpha() + re.escape(query).replace(r"\ ", r"\s+")
        pattern += r"(?!\w)" * query[-1].isalpha()
        expected = [str(number) for number, text in enumerate(texts) if re.search(pattern, text, re.I)]
        assert found(corpus, f'"{query}"') == expected
        assert [str(number) for number, text in enumerate(texts) if len(marked(text, f'"{query}"')) > 1] == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("fraud voter", "01"),
        ("“voter fraud”", "0"),
        ("vot*", "012"),
        ("don't", "2"),
        ("京", "3"),
        ("東京 python", "3"),
        ("❤", "4"),
        ("https://t.co/Ab1", "4"),
        ("(.*", ""),
        ('\\ "', ""),
        ("", "01234"),
    ],
)
def test_queries(query, expected):
    corpus = of_texts("Voter\nfraud", "fraud by a voter", "Don’t, voters", "東京でpythonを", "❤️ https://t.co/Ab1")
    assert "".join(found(corpus, query)) == expected


@pytest.fixture(scope="module")
def chat():
    posts = planted.posts(
        ("q", "ann", 0, "Which #Hops? https://www.hops.example/a"),
        ("a", "bob", 30, "Fuggles hops", "q"),
        ("t", "ann", DAY, "Thanks", "a"),
        ("u", "cy", 2 * DAY - 1, "Any yeast, @ann?"),
        ("r", "cy", 2 * DAY, ""),
        ("z", "bob", None, "Undated hops"),
        channel=["beer", "beer", "beer", "Bread", "beer", "beer"],
        repost_of=[None, None, None, None, "a", None],
    )
    return Corpus(posts, pd.DataFrame({"person_id": ["bob"], "name": ["Bob Ray"]}))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"query": "hops"}, "qarz"),
        ({"query": "hops", "since": "2024"}, "qar"),
        ({"since": "2024-01-02", "until": "2024-01-02"}, "tu"),
        ({"until": "2024-01-01T00:30:00"}, "q"),
        ({"days": "1"}, "ur"),
        ({"since": "2030"}, ""),
        ({"channel": "#bread"}, "u"),
        ({"author": "bob ray"}, "az"),
        ({"author": "ann", "contact": "bob"}, "at"),
        ({"tag": "#hops"}, "q"),
        ({"site": "hops.example"}, "q"),
        ({"kind": "unanswered"}, "u"),
        ({"kind": "answer"}, "a"),
        ({"kind": "first", "channel": "beer"}, "qar"),
        ({"ids": "u\nnone\nq"}, "qu"),
    ],
)
def test_filters_survive_as_text(chat, settings, expected):
    wanted = Search.of(settings)
    assert "".join(chat.posts.post_id[matching_rows(chat, wanted)]) == expected
    assert Search.of(wanted.settings()) == wanted


@pytest.mark.parametrize(
    "settings", [{"author": "x"}, {"channel": "x"}, {"kind": "x"}, {"days": "x"}, {"since": "2025", "until": "2024"}]
)
def test_a_wrong_filter_is_named(chat, settings):
    with pytest.raises(SeeklibError, match=next(iter(settings.values()))):
        matching_rows(chat, Search.of(settings))


def test_reposts_threads_and_contacts(chat):
    assert search(chat, kind="repost")[["text", "reposted_author"]].to_numpy().tolist() == [["Fuggles hops", "bob"]]
    assert thread(chat, 1).tolist() == [0, 1, 2]
    assert contacts(chat, 0).iloc[:, :4].to_numpy().tolist() == [["bob", 2, 1, 1], ["cy", 1, 0, 1]]


def test_trends_and_people_equal_plain_pandas(forum):
    posts = forum.posts.assign(month=forum.posts.created_at.dt.strftime("%Y-%m"))
    questions = posts[posts.is_question].set_index("post_id")
    replies = posts[posts.reply_to.notna() & (posts.author_id != posts.reply_to.map(questions.author_id))]
    waits = (replies.groupby("reply_to").created_at.min() - questions.created_at).dt.total_seconds() / 60
    expected = {
        "questions": waits.groupby(questions.month).size(),
        "answered_share": waits.notna().groupby(questions.month).mean(),
        "median_wait_minutes": waits.groupby(questions.month).median(),
        "active_people": posts.groupby("month").author_id.nunique(),
        "new_people": posts.groupby("author_id").month.min().value_counts(),
    }
    table = trends(forum).set_index("period")
    for name, values in expected.items():
        assert table[name][:3].tolist() == pytest.approx(values.sort_index()[:3].tolist()), name
    everyone = people(forum).set_index("id")
    assert everyone.answers[everyone.answers > 0].to_dict() == replies.author_id.value_counts().to_dict()
    assert everyone.last_seen.to_dict() == posts.groupby("author_id").created_at.max().dt.floor("s").to_dict()


def test_a_question_too_recent_for_a_reply_is_no_failure():
    rows = [("q", "a", 0, "Why?"), ("r", "b", 60, "So.", "q"), ("old", "c", 100, "How?"), ("new", "d", 900, "Who?")]
    row = trends(Corpus(planted.posts(*rows))).iloc[0]
    assert (row.questions, row.answered_share, row.judged) == (3, 0.5, 2)


def bursty(seed, slower=1):
    """120 days, each with a volume, a pace and a chance of a reply of its own. The last 30 can be slower."""
    rng = np.random.default_rng(seed)
    days = np.repeat(np.arange(120), rng.negative_binomial(2, 0.15, 120))
    asked = (days + rng.random(len(days))) * DAY
    waits = rng.exponential(30, len(days)) * rng.lognormal(0, 0.5, 120)[days] * np.where(days >= 90, slower, 1)
    replied = np.flatnonzero(rng.random(len(days)) < rng.beta(4, 2, 120)[days])
    rows = [(f"q{n}", f"u{rng.integers(10**6)}", minute, "Why?") for n, minute in enumerate(asked)]
    return Corpus(planted.posts(*rows, *((f"a{n}", "helper", asked[n] + waits[n], "So.", f"q{n}") for n in replied)))


def test_bursts_are_not_called_changes():
    assert sum(changes(bursty(seed), Period(days=30)).changed.any() for seed in range(20)) <= 2


def test_a_longer_wait_is_called_a_change_and_nothing_else_is():
    assert changes(bursty(0, slower=4), Period(days=30)).query("changed").index.tolist() == ["median_wait_minutes"]


def test_nothing_is_compared_with_a_time_before_the_data():
    assert changes(bursty(0), Period(days=90)).before.isna().all()
    assert np.isnan(changes(bursty(0), Period(days=50)).before.new_people)


def test_a_calendar_year_is_compared_with_the_whole_year_before():
    corpus = Corpus(planted.posts(("1", "a", -DAY, "Hi"), ("2", "a", 800 * DAY, "Hi")))
    assert Period.of("2025", "2025").before(corpus) == Period.of("2024", "2024")


def test_standings():
    days = {"left": range(60), "fading": [*range(940, 970), 990], "steady": range(0, 1_000, 2), "joined": [995]}
    rows = [(f"{who}{day}", who, day * DAY, "Hello") for who in days for day in days[who]]
    rows += [("lost", "ignored", 990 * DAY, "Why?"), ("q", "helped", 990 * DAY, "How?")]
    corpus = Corpus(planted.posts(*rows, ("a", "steady", 990 * DAY + 5, "So.", "q")))
    table = people(corpus, Period(days=30)).set_index("id")
    assert table.standing[list(days)].tolist() == ["inactive", "fading", "active", "new"]
    assert table.unanswered_question.dropna().to_dict() == {"ignored": "lost"}
    assert people(corpus, Period.of("2024")).set_index("id").standing.left == "inactive"
    then = people(corpus, Period.of(until="2024-02-15")).set_index("id")
    assert then.standing.to_dict() == {"left": "active", "steady": "active"}


def test_nobody_fades_on_shuffled_times():
    rng = np.random.default_rng(0)
    rows = [
        (str(n), f"u{who}", rng.random() * 200 * DAY, "Hello") for n, who in enumerate(rng.integers(200, size=5_000))
    ]
    table = people(Corpus(planted.posts(*rows)), Period(days=90))
    assert (table.earlier_days >= 8).sum() > 100 and "fading" not in set(table.standing)


def test_the_commands(chat, command, tmp_path):
    chat.save(data := tmp_path / "chat")
    command("search", data, "hops", "--until", "2024-01-01", "--out", out := tmp_path / "out.csv")
    assert pd.read_csv(out).post_id.tolist() == ["q", "a"]
    assert "repost of bob\nFuggles hops" in command("search", data, "fuggles", "--author", "cy")[1]
    command("trends", data, "--by", "year", "--channel", "beer", "--out", out)
    assert pd.read_csv(out).iloc[:, :4].to_numpy().tolist() == [[2024, 1, 1, 30]]
    command("people", data, "--out", out)
    assert pd.read_csv(out).set_index("id").answers.to_dict() == {"ann": 0, "bob": 1, "cy": 0}
    assert command("trends", data, "--since", "2030")[0] == 1


def test_a_persons_topics_are_those_of_the_questions_that_they_answer(forum):
    untagged = Corpus(forum.posts.assign(tags=None))
    rows = matching_rows(forum, Search(author="garden_expert"))
    assert topics(forum, rows) == ["garden"]
    assert set(topics(untagged, rows)) == set(planted.SUBJECTS["garden"].split())
    assert not topics(untagged, np.random.default_rng(0).choice(len(forum.posts), 200))
