"""The synthetic town is reproducible, well formed, and holds what its README says is planted."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import seeklib
from seeklib.advocacy.discovery.campaigns import Campaigns
from seeklib.advocacy.discovery.camps import Camps
from seeklib.advocacy.discovery.coordination import Coordination
from tools.sample_town.dice import Dice
from tools.sample_town.phrases import Phrases
from tools.sample_town.tables import SAMPLE_DIR, generate, write


def read(name, folder=SAMPLE_DIR):
    parquet = folder / f"{name}.parquet"
    return pd.read_parquet(parquet) if parquet.exists() else pd.read_csv(folder / f"{name}.csv", keep_default_na=False)


@pytest.fixture(scope="module")
def posts():
    return read("posts").set_index("post_id")


@pytest.fixture(scope="module")
def answers(posts):
    """Direct replies to someone else's question, with the question's columns under `asked_`."""
    joined = posts.join(posts[posts.is_question].add_prefix("asked_"), on="reply_to", how="inner")
    return joined[joined.author_id != joined.asked_author_id]


def test_committed_files_are_what_the_generator_makes(tmp_path):
    tables = generate()
    write(tables, tmp_path)
    for name in tables:
        pd.testing.assert_frame_equal(read(name, tmp_path), read(name), obj=name)


def test_size_and_synthetic_mark(posts):
    assert len(posts) >= 30_000
    assert read("people").name.nunique() == 1500
    assert read("posts").attrs["synthetic"] is True
    assert sum(path.stat().st_size for path in SAMPLE_DIR.iterdir()) < 3_000_000


def test_example_shows_the_same_columns():
    example = read("example_posts")
    assert len(example) == 10
    assert list(example) == list(read("posts"))


@pytest.mark.parametrize(("column", "kind"), [("reply_to", "reply"), ("repost_of", "repost")])
def test_posts_come_after_their_parents(posts, column, kind):
    children = posts[posts.kind == kind]
    assert (children.created_at.array > posts.created_at[children[column]].array).all()


def test_ids_and_mentions_resolve(posts):
    people, ties = read("people"), read("ties")
    assert {*posts.author_id, *ties.source, *ties.target, *read("advocates").id} <= set(people.person_id)
    assert set(posts.text.str.findall(r"@(\w+)").explode().dropna()) <= set(people.name)
    assert posts.is_question[read("rhetorical").id].all()
    assert posts[posts.accepted].reply_to.is_unique


def test_no_template_shows_through(posts):
    assert not posts.text.str.contains(r"[\[\]{}<>|~]|  ").any()
    assert posts.text[posts.is_question].duplicated().mean() < 0.1


def test_kept_slots_hold_for_a_thread_and_grammar_is_mended():
    phrases, facts = Phrases(Dice(0)), {"dog": "otterhound"}
    assert phrases.compose(["a {dog}.", "", "[yes|yes]. ~🐕"], facts, with_emoji=False) == "An otterhound. Yes."
    assert len({phrases.expand("{street}", facts) for _ in range(9)}) == 1


def test_ego_networks_are_small_but_for_a_few_hubs():
    ties = read("ties")[["source", "target"]].to_numpy()
    sizes = pd.DataFrame(np.vstack([ties, ties[:, ::-1]])).drop_duplicates()[0].value_counts()
    assert sizes.between(15, 80).mean() > 0.9
    assert sizes.between(500, 700).sum() == 4


def test_answers_come_from_followers_and_from_those_who_follow_the_topic(answers):
    ties = read("ties")
    follows = set(zip(ties.source, ties.target, strict=True))
    by_follower = np.mean([pair in follows for pair in zip(answers.author_id, answers.asked_author_id, strict=True)])
    assert by_follower > 5 * len(ties) / 1500**2
    topics = read("people").set_index("person_id").topics.str.split()[answers.author_id]
    on_topic = [tags.split()[0] in followed for tags, followed in zip(answers.asked_tags, topics, strict=True)]
    assert 0.4 < np.mean(on_topic) < 0.8


def test_open_questions_and_subjects_short_of_experts(posts, answers):
    questions = posts[posts.is_question & ~posts.closed]
    answered = pd.Series(questions.index.isin(answers.reply_to), questions.index)
    assert (~answered[questions.created_at > posts.created_at.max() - pd.Timedelta(days=14)]).sum() >= 48
    rates = answered.groupby(questions.tags.str.split().str[0]).mean()
    assert set(rates.nsmallest(3).index) == {"insurance", "vets", "benefits"}


def test_flood_week_is_the_busiest_and_nights_are_quiet(posts):
    assert posts.resample("W", on="created_at").size().idxmax() == pd.Timestamp("2025-02-16", tz="UTC")
    by_hour = posts.created_at.dt.hour.value_counts()
    assert by_hour[20] > 5 * by_hour[3]


def test_advocates_post_one_link_within_a_minute(posts):
    links = posts[posts.kind == "post"].assign(link=lambda table: table.text.str.extract(r"(https://\S+)")[0])
    together = links[links.groupby("link").created_at.diff() < pd.Timedelta(minutes=1)]
    assert len(together) > 50
    assert read("advocates").set_index("id").label.reindex(together.author_id).mean() > 0.8


def test_rhetorical_questions_follow_a_message_on_the_same_subject(posts):
    follows_on = posts.groupby("author_id").tags.shift() == posts.tags
    labels = read("rhetorical").set_index("id").label
    rates = follows_on[labels.index].groupby(labels).mean()
    assert rates[1] > 0.6
    assert 0.05 < rates[0] < 0.3


@pytest.mark.parametrize("task", ["advocates", "rhetorical"])
def test_words_alone_do_well_but_not_perfectly(posts, task):
    texts = posts.groupby("author_id").text.agg(" ".join) if task == "advocates" else posts.text
    labels = read(task)
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=3))
    assert 0.78 < cross_val_score(model, texts[labels.id], labels.label, scoring="roc_auc").mean() < 0.93


def test_discovery_finds_the_causes_their_camp_the_rings_and_the_burst():
    town = seeklib.load("sample")
    leaders = {terms.split(",")[0] for terms in Campaigns(most=5).fit(town).table.terms}
    assert leaders >= {"#meadowvote", "#savethe42", "#openthelido"}
    assert "#savethe42" in Camps().fit(town).table.name[2]
    found = Coordination().fit(town)
    assert found.groups.accounts[:3].tolist() == [9, 6, 5] and "glowmart" in found.groups.name[1]
    assert found.bursts.accounts.tolist() == [41]
