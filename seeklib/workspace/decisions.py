"""What the analyst has decided about a community: labels, exclusions, the state of questions, and settings."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field
from typing import Any

import pandas as pd

from seeklib.community.merging import final_ids
from seeklib.community.verdicts import Corrections
from seeklib.corpus import Corpus
from seeklib.workspace.database import query, transaction

YES, NO, DISMISSED, ASSIGNED = "1", "0", "dismissed", "assigned to "
INFER_REPLIES = "infer replies"
_LEARNT = "corrections learnt"


def record(community: int, decisions: Iterable[tuple[str, str, str | None, str]]) -> None:
    """Store (list, item, value, note) rows as one change, which one undo takes back."""
    with transaction() as database:
        (change,) = database.execute("SELECT coalesce(max(id), 0) + 1 FROM decisions").fetchone()
        database.executemany(
            "INSERT INTO decisions (change, community, list, item, value, note) VALUES (?, ?, ?, ?, ?, ?)",
            [(change, community, *decision) for decision in decisions],
        )


@dataclass(frozen=True)
class Change:
    """One action of the analyst's. `rows` has the columns `list`, `item` and `value`."""

    number: int
    rows: pd.DataFrame

    def undo(self) -> None:
        with transaction() as database:
            database.execute("DELETE FROM decisions WHERE change = ?", (self.number,))


def last_change(*lists: "DecisionList") -> Change | None:
    """The newest change to any of these lists of one community."""
    rows = query(
        "SELECT change, list, item, value FROM decisions WHERE change = (SELECT max(change) FROM decisions "
        "WHERE community = ? AND list IN (SELECT value FROM json_each(?))) ORDER BY id",
        lists[0].community,
        json.dumps([chosen.name for chosen in lists]),
    )
    if not rows:
        return None
    return Change(rows[0][0], pd.DataFrame([row[1:] for row in rows], columns=["list", "item", "value"], dtype="str"))


@dataclass(frozen=True)
class DecisionList:
    community: int
    name: str
    merged: Mapping[str, str] = field(default_factory=dict, compare=False)
    """For a list of people: what was decided on an absorbed account holds for the one that it was merged into."""

    def _latest(self) -> dict[str, tuple[str | None, str, str]]:
        rows = query(
            "SELECT item, value, note, at FROM decisions WHERE id IN "
            "(SELECT max(id) FROM decisions WHERE community = ? AND list = ? GROUP BY item) ORDER BY id",
            self.community,
            self.name,
        )
        latest: dict[str, tuple[str | None, str, str]] = {}
        for item, value, note, at in rows:
            final = self.merged.get(item, item)
            latest.pop(final, None)  # so that it moves to the end
            latest[final] = value, note, at
        return latest

    def read(self) -> pd.DataFrame:
        """Columns `value`, `note` and `at` by item id, oldest first. A value of None withdraws a decision."""
        rows = [(item, *rest) for item, rest in self._latest().items()]
        return pd.DataFrame(rows, columns=["id", "value", "note", "at"], dtype="str").set_index("id")

    def values(self) -> dict[str, str]:
        """The decisions in force."""
        return {item: value for item, (value, _, _) in self._latest().items() if value is not None}

    def record(self, decisions: Iterable[tuple[str, str | None, str | None]]) -> None:
        """Store (item, value, note) triples as one change. A note of None keeps the item's earlier one."""
        earlier = self.read().note.to_dict()
        rows = [
            (self.name, item, value, earlier.get(item, "") if note is None else note) for item, value, note in decisions
        ]
        record(self.community, rows)

    def set(self, item: str, value: str | None, note: str | None = None) -> None:
        self.record([(item, value, note)])


class Decisions:
    """The decisions of the community with the id `community`, applied to `corpus`."""

    def __init__(self, corpus: Corpus, community: int) -> None:
        self.corpus = corpus
        self.community = community
        self.rhetorical = self.named("rhetorical")
        self.merged = final_ids(self.named("merges").values())
        self.exclusions = DecisionList(community, "exclusions", self.merged)
        self.questions = self.named("questions")
        self.verdicts = self.named("verdicts")
        """YES or NO: whether a post is a question."""
        self.links = self.named("links")
        """NO for a post whose inferred link is wrong."""

    def named(self, name: str) -> DecisionList:
        return DecisionList(self.community, name)

    def advocates(self, campaign: str = "") -> DecisionList:
        return DecisionList(self.community, f"advocates:{campaign}", self.merged)

    def campaigns(self) -> list[str]:
        """Those with labels, the one labelled last first."""
        rows = query(
            "SELECT substr(list, 11) FROM decisions WHERE community = ? AND list LIKE 'advocates:%' "
            "GROUP BY list ORDER BY max(id) DESC",
            self.community,
        )
        return [name for (name,) in rows]

    def version(self, but: str = "") -> int:
        """Changes with every decision and every undo, except in the list called `but`."""
        rows = query("SELECT list, item, value FROM decisions WHERE community = ? AND list != ?", self.community, but)
        return hash((self.community, *rows))

    def labels(self, table: str, campaign: str = "") -> pd.DataFrame:
        """Columns `id`, `label` and `note`: the data set's own labels, overruled by the stored ones."""
        stored = (self.advocates(campaign) if table == "advocates" else self.rhetorical).read()
        given = getattr(self.corpus, table)
        decided = stored.dropna(subset="value").reset_index()
        decided = decided.assign(label=decided.value == YES)[["id", "label", "note"]]
        return pd.concat([given[~given.id.isin(stored.index)], decided], ignore_index=True)

    def excluded(self) -> list[str]:
        return list(self.exclusions.values())

    def assigned(self) -> dict[str, str]:
        states = self.questions.values()
        people = {item: state.removeprefix(ASSIGNED) for item, state in states.items() if state.startswith(ASSIGNED)}
        return {item: self.merged.get(person, person) for item, person in people.items()}

    def assign(self, people: Mapping[str, str]) -> None:
        """Store a person for each question, as one change. The note says where the data ended."""
        self.questions.record((item, ASSIGNED + person, self.corpus.now.isoformat()) for item, person in people.items())

    def dismiss(self, item: str) -> None:
        self.questions.set(item, DISMISSED, self.corpus.now.isoformat())

    def assignments(self, ever: bool = False) -> pd.DataFrame:
        """Columns `question_id`, `person_id` and `since`. With `ever`, each question's first, in force or not."""
        log = self._question_log()
        log = log if ever else log.drop_duplicates("question_id", keep="last")
        log = log[log.value.str.startswith(ASSIGNED)].drop_duplicates("question_id")
        people = log.value.str.removeprefix(ASSIGNED).replace(self.merged)
        return log.assign(person_id=people)[["question_id", "person_id", "since"]]

    def dismissed_since(self) -> pd.Series:
        """By question id."""
        log = self._question_log().drop_duplicates("question_id", keep="last").set_index("question_id")
        return log.since[log.value == DISMISSED]

    def _question_log(self) -> pd.DataFrame:
        """`since` is where the data ended at the time or, if that was not noted, the clock."""
        rows = query(
            "SELECT item, value, coalesce(nullif(note, ''), at) FROM decisions "
            "WHERE community = ? AND list = 'questions' ORDER BY id",
            self.community,
        )
        log = pd.DataFrame(rows, columns=["question_id", "value", "since"], dtype="str")
        return log.assign(since=pd.to_datetime(log.since, utc=True, format="ISO8601", errors="coerce"))

    def dismissed(self) -> list[str]:
        return [item for item, state in self.questions.values().items() if state == DISMISSED]

    def corrections(self) -> Corrections:
        """The overruled links and the verdicts in force."""
        verdicts = self.verdicts.values()
        return Corrections(
            overruled=tuple(sorted(self.links.values())),
            questions=tuple(sorted(item for item, value in verdicts.items() if value == YES)),
            not_questions=tuple(sorted(item for item, value in verdicts.items() if value == NO)),
        )

    def learnt(self, corpus: Corpus) -> Corrections:
        """The corrections that the dashboard's models of `corpus` are fitted with: all, unless `hold` was called."""
        digest, *lists = self.setting(_LEARNT, [None])
        return Corrections(*map(tuple, lists)) if digest and digest == corpus.digest else self.corrections()

    def hold(self, corpus: Corpus) -> None:
        """Keep later corrections from the models until `release`, or until the data changes and they refit anyway."""
        if self.setting(_LEARNT, [None])[0] != corpus.digest:
            self.set_setting(_LEARNT, [corpus.digest, *astuple(self.corrections())])

    def release(self) -> None:
        self.set_setting(_LEARNT, None)

    def setting(self, name: str, default: Any = None) -> Any:
        """What `set_setting` stored for this community."""
        stored = self.named("settings").values()
        return json.loads(stored[name]) if name in stored else default

    def set_setting(self, name: str, value: Any) -> None:
        set_setting(self.community, name, value)


def set_setting(community: int, name: str, value: Any) -> None:
    """`value` is anything that JSON holds; None brings back the default."""
    DecisionList(community, "settings").set(name, None if value is None else json.dumps(value))
