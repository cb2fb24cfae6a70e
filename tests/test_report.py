import html
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from plotly.offline import get_plotlyjs

from seeklib import Corpus, SeeklibError, report
from seeklib.analysis import Analysis
from seeklib.report import document, starts
from seeklib.report.pins import Pin, fingerprint, rebuild
from seeklib.views import catalogue
from seeklib.views.discovery.catalogue import settings_of
from tests import planted

PRIVATE = r"(?i)zqid|zqpost|xanthip|quorblat|so quotable|What about the|bridge before it falls into"
MARKUP = "</script><img src=x onerror=alert(1)>"


def built(corpus, **options):
    return report.build(Analysis(corpus), **options).replace(get_plotlyjs(), "")


def found(pattern, page):
    return [html.unescape(text) for text in re.findall(pattern, page)]


def headlines(page):
    return found('<h3 class="headline">(.*?)</h3>', page)


def chatter(text):
    """Forty accounts that post now and then for sixty days."""
    random = np.random.default_rng(0)
    times = random.integers(60 * 1_440, size=600)
    return [(f"zqpost-zqid{n % 40}x-{n}", f"zqid{n % 40}x", int(time), text(n)) for n, time in enumerate(times)]


@pytest.fixture(scope="module")
def pushed():
    """Eight accounts paste a plea together, twelve times in two days, and one reposts it."""
    rows = chatter(lambda n: f"Walking the dog, day {n}")
    for turn in range(12):
        plea = (
            f"#savethebridge Xanthippe says mend our bridge before it falls into the river https://quorblatt.org/{turn}"
        )
        rows += [(f"zqpost-{turn}-{n}", f"zqid{n}x", 30 * 1_440 + 200 * turn, plea) for n in range(8)]
        rows += [(f"zqpost-by-{turn}-{n}", f"other{turn}-{n}", 30 * 1_440 + 200 * turn + n, "") for n in range(40)]
    rows.append(("zqpost-last", "zqid0x", 33 * 1_440, f"RT @zqid1x: {plea}"))
    posts = planted.posts(*rows)
    people = pd.DataFrame({"person_id": ["zqid0x"], "name": ["Xanthippe Quorblatt"]})
    return Corpus(posts.assign(url="https://example.org/" + posts.post_id), people, name="xanthippe.csv")


@pytest.fixture(scope="module")
def named():
    """Distinctive ids and names, which also fill the posts, tags and channels, and so would lead the topics."""
    tables = planted.forum()
    posts, ties = tables["posts"], tables["ties"]
    ids = {old: f"zqid{number}x" for number, old in enumerate(posts.author_id.unique())}
    people = pd.DataFrame(
        {"person_id": ids.values(), "name": [f"Xanthippe Quorblatt{'abc'[n % 3]}" for n in range(len(ids))]}
    )
    naming = [" ask Xanthippe", " quorblatta's @zqid1x", " #Quorblattb zqid2x https://quorblattc.org/me"]
    posts = posts.assign(
        author_id=posts.author_id.map(ids),
        text=posts.text
        + posts.tags.map(dict(zip(planted.SUBJECTS, naming, strict=True))).fillna("") * 3
        + " so quotable",
        channel="zqid3x",
        tags=posts.tags + " zqid4x",
        url="https://example.org/zqpost" + posts.post_id,
    )
    labels = pd.DataFrame({"id": list(ids.values())[:40], "label": [1, 0] * 20})
    return Corpus(posts, people, ties.replace(ids), labels, name="xanthippe.csv")


def test_a_forum_gets_a_review_that_names_and_quotes_nobody(named):
    page = built(named)
    assert "<h1>Community review</h1>" in page and named.digest in page
    assert {"What changed", "Who carries the load", "What is open", "What to do next"} <= set(found("<h2>(.*?)<", page))
    assert 3 <= page.count("<li>") <= 5
    assert not re.findall(PRIVATE, page) and "customdata" not in page
    key = Analysis(named).display_for(pseudonyms=True).key()
    assert key.pseudonym.is_unique and sum(name in page for name in key.pseudonym) >= 15


def test_the_review_says_what_the_pages_say(named):
    display = Analysis(named).display_for(pseudonyms=True)
    assert {catalogue.rebuild(display, name, {}).finding for name in ("changes", "load")} <= set(
        headlines(built(named))
    )


def test_the_open_questions_are_those_of_the_inbox(named):
    analysis = Analysis(named)
    view = rebuild(analysis, analysis.display_for(pseudonyms=False), Pin("open questions", {"days": "30"}))
    waiting = analysis.open_questions(analysis.router(), 30).query("state == 'waiting'")
    assert set(view.behind.ids) == set(waiting.question_id) and view.finding.startswith(f"{len(waiting)} questions")
    assert view.table["Whom to ask"].str.contains("Xanthippe").all()


def test_the_fixed_sections_name_and_quote_nobody(named):
    page = built(named, sections=list(starts.SECTIONS))
    assert found("<h2>(.*?)<", page) == ["Main findings", *starts.SECTIONS]
    assert "Whom to ask" in page and not re.findall(PRIVATE, page)
    with pytest.raises(SeeklibError, match="Community health"):
        built(named, sections=["Health"])


def test_real_names_bring_quotations_and_links(named):
    page = built(named, real_names=True)
    assert all(text in page for text in ("Xanthippe Quorblatt", "What about the", 'href="https://example.org/zqpost'))


def test_a_briefing_counts_the_campaign_and_its_group_but_names_and_quotes_nobody(pushed):
    page = built(pushed)
    assert "<h1>Campaign briefing</h1>" in page and "does not show that anyone organised them" in page
    assert headlines(page)[0].startswith("Campaign 1, “#savethebridge”, had 97 posts by 8 accounts")
    assert any(headline.startswith("8 accounts, in 1 group,") for headline in headlines(page))
    assert "What the advocates do" not in page
    assert not re.findall(PRIVATE, page)


def test_a_finding_unfolds_to_its_rows_and_with_real_names_to_posts_with_reposts_marked(pushed):
    analysis = Analysis(pushed)
    first = analysis.discoveries().all("campaign")[0]
    page = built(pushed, real_names=True, pins=[Pin("card", settings_of(first))])
    cells = found("<td[^>]*>(.*?)</td>", page[page.index("<details>") :])
    assert "Behind this: 97 posts" in page and cells[:3] == ["Xanthippe Quorblatt", "13", "1"]
    assert "Repost" in cells and 'href="https://example.org/zqpost-last"' in page


def test_a_pinned_table_loses_its_quotations_and_an_outdated_headline_is_marked(pushed):
    analysis = Analysis(pushed)
    pin = Pin("copied posts", settings_of(analysis.discoveries().all("campaign")[0]), "Pasted")
    pin = replace(pin, numbers=(fingerprint(rebuild(analysis, analysis.display_for(pseudonyms=True), pin)),))
    page = built(pushed, pins=[pin])
    assert "<th>Accounts</th>" in page and not re.findall(PRIVATE, page) and document.OUTDATED not in page
    assert built(pushed, pins=[replace(pin, numbers=("earlier",))]).count(document.OUTDATED) == 2


def test_tags_that_are_always_about_bring_no_briefing():
    corpus = Corpus(planted.posts(*chatter(lambda n: f"My #garden floods on day {n}")))
    analysis = Analysis(corpus)
    assert analysis.discoveries().all("campaign")
    assert starts.chosen(analysis) == starts.REVIEW


def test_a_start_leaves_out_what_is_empty_but_a_pin_is_mentioned():
    corpus = Corpus(planted.posts(("1", "ann", 0, "Hello"), ("2", "bob", 9, "Hello?")))
    assert found("<h2>(.*?)<", built(corpus)) == ["Main findings", "What changed", "Who carries the load"]
    assert found("<h2>(.*?)<", built(corpus, sections=list(starts.SECTIONS))) == ["Main findings", "Community health"]
    page = built(corpus, pins=[Pin("profile", {"author": "zqid9x"}, note="Our founder")])
    assert "“profile” cannot be made" in page and "Our founder" in page and "zqid" not in page


def test_hostile_text_stays_text(pushed):
    people = pd.DataFrame({"person_id": [f"zqid{n}x" for n in range(8)], "name": MARKUP})
    corpus = Corpus(
        pushed.posts.assign(text=pushed.posts.text + MARKUP, url="javascript:alert(1)"), people, name=MARKUP
    )
    pins = [replace(pin, note=MARKUP, section=MARKUP) for pin in starts.campaign_briefing(Analysis(corpus))]
    page = built(corpus, real_names=True, pins=[*pins, Pin(MARKUP, headline=MARKUP)])
    assert html.escape(MARKUP) in page and "<img" not in page and "javascript:" not in page
    assert page.count("</script>") == page.count("<script")


def test_names_are_hidden_however_the_text_pipeline_spells_them():
    names = ["田中太郎", "Anna Strauß", "Zorba", "Beer Lover"]
    people = pd.DataFrame(
        {"person_id": list("12345"), "name": [*names, "jq"], "full_name": [None] * 4 + ["Jane Quaxley"]}
    )
    rows = [(f"p{n}", str(n), n, "Hello") for n in range(1, 6)]
    corpus = Corpus(planted.posts(*rows, tags=["beer quaxley"] + ["beer"] * 4), people)
    display = Analysis(corpus).display_for(pseudonyms=True)
    assert display.words("田中, 太郎, strauss, quaxley, #teamzorba, beer, hops") == "beer, hops"
