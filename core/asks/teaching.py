"""Decisions turned into a pool's labels."""

import pandas as pd

from core.asks.decisions import Decisions
from core.experts.labels import topic_key
from core.pool import Pool


def taught(pool: Pool, decisions: Decisions) -> Pool:
    """The pool with the labels that decisions had given at the last re-rank, and with every do not contact."""
    if not decisions.log:
        return pool
    people, lessons = pool.people, decisions.lessons
    barred = people.index.isin(decisions.barred)
    return pool.labelled(
        volunteer=_volunteers(people["volunteer"], lessons.volunteers),
        expertise=_expertise(people["expertise"], lessons.experts),
        do_not_contact=people["do_not_contact"].mask(barred, "yes"),
        do_not_phone=people["do_not_phone"].mask(barred, "yes"),
    )


def not_experts(decisions: Decisions) -> dict[str, list[str]]:
    """For each topic, who had a thumbs down at the last re-rank."""
    topics = decisions.lessons.experts.items()
    return {topic: [person for person, knows in verdicts.items() if not knows] for topic, verdicts in topics}


def _volunteers(listed: pd.Series, verdicts: dict[str, bool]) -> pd.Series:
    """A no does not undo what the list says of past volunteering."""
    answers = pd.Series({person: "yes" if said_yes else "no" for person, said_yes in verdicts.items()}, dtype="str")
    answers = answers.reindex(listed.index)
    return listed.mask(answers.notna() & (listed != "yes"), answers)


def _expertise(listed: pd.Series, verdicts: dict[str, dict[str, bool]]) -> pd.Series:
    if not verdicts:
        return listed
    fields = {person: cell.split("; ") for person, cell in listed.dropna().items()}
    spelling = {topic_key(topic): topic for topics in fields.values() for topic in topics}
    for topic, people in verdicts.items():
        key = topic_key(topic)
        for person, knows in people.items():
            others = [other for other in fields.get(person, []) if topic_key(other) != key]
            fields[person] = [*others, spelling.get(key, topic)] if knows else others
    cells = {person: "; ".join(topics) for person, topics in fields.items() if topics}
    return pd.Series(cells, dtype="str").reindex(listed.index)
