"""Putting a corpus into the test's own workspace."""

from seeklib.workspace import additions, communities
from seeklib.workspace.decisions import Decisions


def store(corpus, name="club"):
    """Adds it to the community `name`, and returns that. Its id opens it in a page's address, as ?data=ID."""
    community = communities.named(name) or communities.create(name)
    additions.add_posts(community, corpus)
    return community


def decisions_on(corpus, name="club"):
    return Decisions(corpus, store(corpus, name).id)
