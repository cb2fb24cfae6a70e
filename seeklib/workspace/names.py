"""The names that the analyst gives to things that are found anew in every export, and their edits to campaigns."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple

from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.discovery.found import Edit
from seeklib.text.naming import GivenName
from seeklib.workspace.decisions import Decisions


def given(decisions: Decisions, kind: str) -> tuple[GivenName, ...]:
    """The names given to things of a `kind`, such as "camp" or "topic", oldest first. For `naming.given_names`."""
    stored = decisions.named(f"names of {kind}").values()
    return tuple((tuple(json.loads(marks)), name) for marks, name in stored.items())


def give(decisions: Decisions, kind: str, marks: Sequence[str], name: str) -> None:
    """Name the thing with these `marks`: its chief words, terms or members. An empty name brings back its own."""
    decisions.named(f"names of {kind}").set(json.dumps(list(marks)), " ".join(name.split()))


def edits(decisions: Decisions) -> tuple[Edit, ...]:
    """The edits to campaigns that are in force, oldest first."""
    stored = map(json.loads, decisions.named("campaign edits").values())
    return tuple(Edit(Campaign(tuple(terms), *days), tuple(replaces)) for (terms, *days), replaces in stored)


def change_edits(decisions: Decisions, withdrawn: Iterable[Edit | None], added: Edit | None = None) -> None:
    """Withdraw some edits and add another, as one change."""
    states = dict.fromkeys(withdrawn) | {added: "in force"}
    decisions.named("campaign edits").record(
        (json.dumps(astuple(edit)), state, "") for edit, state in states.items() if edit
    )
