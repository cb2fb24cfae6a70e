"""Beside the ballot: two smaller causes with many supporters in common, a burst of pasted letters, and three rings."""

from collections import Counter

import numpy as np

from .clock import DAY, END, HOUR
from .forum import Forum, Post

BUS, LIDO = (35 * DAY, 80 * DAY), (280 * DAY, 335 * DAY)
LETTER_TIME = 63 * DAY + 18 * HOUR  # 3 December
CHANNEL = "causes"


class Causes:
    def __init__(self, forum: Forum, in_ballot: np.ndarray) -> None:
        self.forum = forum
        self.dice = forum.dice
        posts = Counter(post.author for post in forum.posts)
        self.volume = np.array([posts[person] for person in range(len(in_ballot))])
        self.free = ~in_ballot & ~forum.residents.newcomer

    def play(self) -> list[Post]:
        """The posts that it adds."""
        before = len(self.forum.posts)
        riders = self._cause("bus", self._quiet(60), BUS)
        self._letter([*self.dice.sample(riders, 34), *self._passers_by(7)])
        swimmers = self._cause("lido", [*self._quiet(20), *riders[:30]], LIDO)
        for _ in range(12):
            first, *others = self._turn_out(swimmers[:6])
            post = self._speak("lido", first, self._moment(LIDO))
            for person in others:
                self.forum.repost(person, post.time + self._lag(), post)
        self._ring(self._quiet(9), 18, (215 * DAY, END - 20 * DAY), "<offer>", "offer_link")
        self._ring(self._quiet(5), 14, (0, END), "<bulletin>", "bulletin_link")
        return self.forum.posts[before:]

    def _quiet(self, count: int) -> list[int]:
        """People who post little else, and so are known for this."""
        people = self.dice.pick_several(self.free / (2 + self.volume) ** 2, count)
        self.free[people] = False
        return people

    def _passers_by(self, count: int) -> list[int]:
        return self.dice.pick_several(self.free * self.volume**0.5, count)

    def _moment(self, span: tuple[float, float]) -> float:
        """In waking hours, and most often a third of the way in."""
        day = self.dice.triangular(*span, (2 * span[0] + span[1]) / 3) // DAY
        return day * DAY + self.dice.triangular(7, 23, 19) * HOUR

    def _lag(self) -> float:
        return 0.1 + self.dice.expovariate(0.7)

    def _turn_out(self, ring: list[int]) -> list[int]:
        return self.dice.sample(ring, self.dice.randint(len(ring) // 2, len(ring)))

    def _speak(self, cause: str, author: int, time: float) -> Post:
        extras = [self.forum.maybe(author, 0.4, f"<{cause}_{part}>") for part in ("plea", "link")]
        return self.forum.post(author, time, [f"<{cause}_claim>", *extras, f"<{cause}_tag>"], CHANNEL)

    def _cause(self, cause: str, supporters: list[int], span: tuple[float, float]) -> list[int]:
        for author in supporters:
            for _ in range(1 + int(self.dice.expovariate(1 / 4))):
                post = self._speak(cause, author, self._moment(span))
                for person in set(self.dice.sample(supporters, self.dice.choice([0, 0, 1, 2]))) - {author}:
                    self.forum.repost(person, post.time + self.dice.lognormvariate(4.5, 1), post)
        for author in self._passers_by(len(supporters)):
            self.forum.post(author, self._moment(span), [f"<{cause}_remark>", f"<{cause}_tag>"], CHANNEL)
        return supporters

    def _letter(self, signers: list[int]) -> None:
        for person in signers:
            text = self.forum.phrases.expand("<bus_letter>", {})
            self.forum.add(Post(person, LETTER_TIME + self.dice.triangular(0, 50, 8), text, CHANNEL))

    def _ring(self, ring: list[int], turns: int, span: tuple[float, float], words: str, link_slot: str) -> None:
        for _ in range(turns):
            time = self._moment(span)
            link = self.forum.phrases.expand(f"<{link_slot}>", {})
            for person in self._turn_out(ring):
                self.forum.post(person, time + self._lag(), [words, link], CHANNEL)
            for person in self._passers_by(self.dice.choice([0, 0, 1])):
                self.forum.post(person, time + self.dice.lognormvariate(4, 1.5), ["<passing_on>", link], CHANNEL)
