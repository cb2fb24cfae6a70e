"""The subjects of Overview, Posts, People and Campaigns."""

from dataclasses import replace
from functools import cached_property, partial
from typing import ClassVar

import pandas as pd

from seeklib.advocacy.discovery.found import Found
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, listed
from seeklib.community.search import Search, thread
from seeklib.numerics.arrays import Array
from seeklib.report.subjects import Subject
from seeklib.report.withholding import typed_words
from seeklib.views import View, catalogue, people, posts
from seeklib.views.discovery import cards, coordination
from seeklib.views.discovery import catalogue as discovered
from seeklib.views.traced import Traced, these

POSTS_LISTED = 5
PEOPLE_LISTED = 20
_OF_A_GROUP = ("group network", "synchrony", "link")


class Browsed(Subject):
    """A set of posts or people. Settings: `Search.settings()`, and for a list of people their `standing`."""

    @cached_property
    def wanted(self) -> Search:
        return Search.of(self.settings)

    @property
    def rows(self) -> Array:
        return posts.rows_of(self.display, self.wanted)

    def listed(self, name: str) -> View:
        return catalogue.rebuild(self.display, name, self.settings)

    def matches(self) -> Traced:
        """How many posts there are, and the latest."""
        finding = posts.summary(self.display, self.wanted)
        if not len(self.rows):
            return Traced(finding)
        latest = self.rows[::-1][:POSTS_LISTED]
        reading = f"The latest {len(latest)} are listed." if len(latest) < len(self.rows) else ""
        return Traced(finding, table=self._table(latest), reading=reading, behind=self.wanted)

    def post(self) -> Traced:
        """One post: who wrote it when, and the size of its thread."""
        if not len(self.rows):
            raise SeeklibError("That post is no longer in the data.")
        corpus = self.display.corpus
        row = self.rows[0]
        post = corpus.posts.iloc[row]
        finding = f"A {post.kind} by {self.display.names([post.author_id])[0]}"
        if pd.notna(post.created_at):
            finding += f" on {day(post.created_at)}"
        size = len(thread(corpus, row))
        reading = f"Its thread has {counted(size, 'post')}." if size > 1 else ""
        return Traced(f"{finding}.", None, self._table(self.rows[:1], 2_000), reading, these(corpus, [row]))

    def _table(self, rows: Array, most: int = 400) -> pd.DataFrame:
        table = self.display.posts(rows, most)
        is_repost = self.display.corpus.posts.kind.array[rows] == "repost"
        return table.assign(Who=table.Who.mask(is_repost, table.Who + " (repost)"))

    @cached_property
    def people(self) -> pd.DataFrame:
        table = self.analysis.computed(people.table_of, self.display, self.wanted.period)
        standing = self.settings.get("standing", "all")
        return table if standing == "all" else table[table.standing == standing]

    def everyone(self) -> Traced:
        """The first people of one standing, or of all."""
        shown = people.listing(self.display, self.wanted.period, self.people.head(PEOPLE_LISTED))
        standing = self.settings.get("standing", "all")
        count = counted(len(self.people), "person", "people")
        finding = f"{count} in all." if standing == "all" else f"{count} with the standing “{standing}”."
        return replace(shown, finding=finding)

    @cached_property
    def campaigns(self) -> tuple[Traced, list[Found]]:
        return cards.of_one_account(self.display, self.analysis.discoveries().all("campaign"), self.rows)

    def topic(self, name: str) -> str:
        display = self.display
        wanted = self.wanted
        if name in ("post", "profile"):
            return ""
        if name == "contacts":
            return display.names([wanted.author])[0]
        filters = {
            f"by {display.names([wanted.author])[0]}": wanted.author,
            f"with “{typed_words(display, wanted.query)}”": wanted.query,
            f"tagged “{display.words(wanted.tag)}”": wanted.tag,
        }
        parts = [label for label, value in filters.items() if value]
        parts += [label[0].lower() + label[1:] for label in posts.narrowings(display, wanted).values()]
        if not (parts or wanted.kind):
            return ""
        return f"{posts.KINDS.get(wanted.kind, 'Posts')} {', '.join(parts)}".strip()

    VIEWS: ClassVar = {
        "matches": matches,
        "post": post,
        "everyone": everyone,
        "their campaigns": lambda it: it.campaigns[0],
    }


class Discovered(Subject):
    """Campaigns, camps, groups or bursts. Settings: `discovered.settings_of` them.

    "its posts" also takes `Search.settings()`, and "link" the ids of an `author` and a `contact`.
    """

    @cached_property
    def found(self) -> list[Found]:
        return discovered.subjects(self.analysis.discoveries(), self.settings)

    @cached_property
    def browsed(self) -> Browsed:
        """`kind` is that of the found thing here, so the search has its own under `kind of post`."""
        return Browsed(self.analysis, self.display, {**self.settings, "kind": self.settings.get("kind of post", "")})

    def listed(self, name: str) -> View:
        return discovered.rebuild(self.display, self.analysis.discoveries(), name, self.settings)

    def its_posts(self) -> View:
        within = replace(self.browsed.wanted, ids=cards.behind(self.display, self.found[0]).ids)
        return replace(self.browsed, settings=within.settings()).matches()

    def link(self) -> View:
        return coordination.link(self.display, self.found[0], self.settings["author"], self.settings["contact"])

    def topic(self, name: str) -> str:
        if name in (*discovered.OF_ALL, *_OF_A_GROUP):
            return ""
        search = self.browsed.topic(name)
        called = listed([self._called(each) for each in self.found])
        return f"{search} in {called}" if search else called

    def scope(self, name: str) -> str:
        return f"This is {self._called(self.found[0])}." if name in _OF_A_GROUP else ""

    def _called(self, found: Found) -> str:
        name = cards.terms(self.display, found.name)
        return f"{found.kind} {found.number}, “{name}”" if name else f"{found.kind} {found.number}"

    VIEWS: ClassVar = {"its posts": its_posts, "link": link}


Browsed.VIEWS |= {name: partial(Browsed.listed, name=name) for name in catalogue.VIEWS}
Discovered.VIEWS |= {name: partial(Discovered.listed, name=name) for name in discovered.VIEWS}
