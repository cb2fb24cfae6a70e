import re

import pandas as pd
import pytest
from plotly.offline import get_plotlyjs

from seeklib import Corpus, report
from seeklib.analysis import Analysis
from tests import planted


def built(corpus, **options):
    return report.build(Analysis(corpus), **options).replace(get_plotlyjs(), "")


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


def test_a_default_report_names_and_quotes_nobody(named):
    page = built(named, sections=list(report.SECTIONS))
    assert all(f"<h2>{title}</h2>" in page for title in report.SECTIONS) and named.digest in page
    assert not re.findall(r"(?i)(?:zqid|zqpost|xanthip|quorblat|so quotable|What about the)", page)
    key = Analysis(named).display_for(pseudonyms=True).key()
    assert key.pseudonym.is_unique and sum(name in page for name in key.pseudonym) >= 15


def test_real_names_bring_quotations_and_links(named):
    page = built(named, real_names=True)
    assert all(text in page for text in ("Xanthippe Quorblatt", "What about the", 'href="https://example.org/zqpost'))


def test_sections_without_data_are_left_out():
    page = built(
        Corpus(planted.posts(("1", "ann", 0, "Hello"), ("2", "bob", 9, "Hello?"))), sections=list(report.SECTIONS)
    )
    assert re.findall("<h2>(.*?)</h2>", page) == ["Main findings", "Community health", "How this was made"]


def test_names_are_hidden_however_the_text_pipeline_spells_them():
    names = ["田中太郎", "Anna Strauß", "Zorba", "Beer Lover"]
    people = pd.DataFrame(
        {"person_id": list("12345"), "name": [*names, "jq"], "full_name": [None] * 4 + ["Jane Quaxley"]}
    )
    rows = [(f"p{n}", str(n), n, "Hello") for n in range(1, 6)]
    corpus = Corpus(planted.posts(*rows, tags=["beer quaxley"] + ["beer"] * 4), people)
    display = Analysis(corpus).display_for(pseudonyms=True)
    assert display.words("田中, 太郎, strauss, quaxley, #teamzorba, beer, hops") == "beer, hops"
