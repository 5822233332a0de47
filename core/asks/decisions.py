"""What the log of decisions means: each person's status, who is pinned or passed over, and what there is to learn."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from core.asks.ask import Ask, Job
from core.experts.labels import topic_key

WAIT_DAYS = 90
LATER_DAYS = 30
FOLLOW_UP_DAYS = 7
NOTES_APART = " | "


class Status(StrEnum):
    SHORTLISTED = "shortlisted"
    LATER = "later"
    NOT_A_FIT = "not a fit"
    CONTACTED = "contacted"
    SAID_YES = "said yes"
    TURNED_UP = "turned up"
    SAID_NO = "said no"
    NO_REPLY = "no reply"
    DO_NOT_CONTACT = "do not contact"
    KNOWS = "knows the topic"
    DOES_NOT_KNOW = "does not know the topic"
    NOTE = "note"
    HANDED = "handed to"  # a colleague, who is named in the note


THUMBS = (Status.KNOWS, Status.DOES_NOT_KNOW)
STATUSES = tuple(status for status in Status if status not in (*THUMBS, Status.NOTE, Status.HANDED))
YES = (Status.SAID_YES, Status.TURNED_UP)
ANSWERS = (*YES, Status.SAID_NO)
ASKED = (Status.CONTACTED, *ANSWERS, Status.NO_REPLY)
_FINAL = (Status.NOT_A_FIT, *ANSWERS)  # on their own ask, these never run out
_MOVE_NOBODY = (Status.NOTE, Status.HANDED, Status.SHORTLISTED)  # at a re-rank
_PINNING = (Status.SHORTLISTED, Status.KNOWS)


class Decision(NamedTuple):
    """One row of the log.

    Attributes:
        id: Later decisions have higher ones.
        batch: Shared by the decisions that one click made.
        ask: The ask's id. A do not contact outlives its ask.
        rank: The person's rank at the time, if they had one.
        random: Whether they were picked at random.
        applied: Whether it held at the last re-rank. One that was `undone` since stays in the log until the next.
    """

    id: int
    batch: str
    at: datetime
    person: str
    ask: str
    status: Status
    note: str = ""
    rank: int | None = None
    random: bool = False
    applied: bool = False
    undone: bool = False

    @property
    def date(self) -> str:
        """The day, where the user is."""
        return self.at.astimezone().date().isoformat()

    @property
    def remark(self) -> str:
        """What the user wrote. A hand-over has none: its note is the colleague."""
        return "" if self.status == Status.HANDED else self.note

    @property
    def in_words(self) -> str:
        if self.status == Status.HANDED:
            return f"Handed to {self.note}"
        return f"{self.status.capitalize()}, picked at random" if self.random else self.status.capitalize()


class Lessons(NamedTuple):
    """What the decisions say of people, by id: who volunteers, and for each topic who knows it."""

    volunteers: dict[str, bool]
    experts: dict[str, dict[str, bool]]


@dataclass(frozen=True, eq=False)
class Decisions:
    """The log, oldest first, as of `now`. `asks` holds, by id, those that it names."""

    log: Sequence[Decision] = ()
    asks: Mapping[str, Ask] = field(default_factory=dict)
    wait_days: int = WAIT_DAYS
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    @cached_property
    def standing(self) -> list[Decision]:
        return [decision for decision in self.log if not decision.undone]

    @cached_property
    def barred(self) -> dict[str, Decision]:
        """Who is marked do not contact. That covers every ask, at once."""
        return latest(self.standing, [Status.DO_NOT_CONTACT])

    @cached_property
    def unapplied(self) -> int:
        """How many people have a decision, made or undone, that the next re-rank will take in."""
        changed = (decision for decision in self.log if decision.applied == decision.undone)
        return len({decision.person for decision in changed if decision.status not in _MOVE_NOBODY})

    def on(self, ask: Ask) -> list[Decision]:
        return [decision for decision in self.standing if decision.ask == ask.id]

    def of(self, person: str) -> list[Decision]:
        """One person's history across asks."""
        return [decision for decision in self.standing if decision.person == person]

    @property
    def last_made(self) -> str:
        """When the latest decision was made, in ISO form."""
        return self.log[-1].at.isoformat() if self.log else ""

    def by_person(self, ask: Ask) -> dict[str, list[Decision]]:
        histories = defaultdict(list)
        for decision in self.on(ask):
            histories[decision.person].append(decision)
        return histories

    def owners(self, ask: Ask) -> dict[str, str]:
        """The colleague who is to contact each person, for those who have one."""
        return {person: handed.note for person, handed in latest(self.on(ask), [Status.HANDED]).items()}

    def is_due(self, last: Decision) -> bool:
        """Whether someone with this status should be followed up: they have not answered, or "later" has come."""
        days = {Status.CONTACTED: FOLLOW_UP_DAYS, Status.LATER: LATER_DAYS}.get(last.status)
        return days is not None and not self._is_within(last, days)

    def across_asks(self, person: str) -> list[Decision]:
        """Where one person stands on each ask that they have a status on, the latest first."""
        by_ask = defaultdict(list)
        for decision in self.of(person):
            by_ask[decision.ask].append(decision)
        return sorted((last for made in by_ask.values() for last in statuses_of(made).values()), reverse=True)

    def ask_name(self, decision: Decision) -> str:
        return self.asks[decision.ask].name if decision.ask in self.asks else "a deleted ask"

    def statuses(self, ask: Ask) -> dict[str, Decision]:
        """Where each person stands on this ask today."""
        made = self.on(ask)
        barred = {each.person: self.barred[each.person] for each in made if each.person in self.barred}
        return statuses_of(made) | barred

    def pinned(self, ask: Ask) -> dict[str, Decision]:
        """Who stays on the short list whatever their rank."""
        passed_over = self.passed_over(ask)
        statuses = statuses_of(self._in_force(ask)).items()
        return {who: last for who, last in statuses if last.status == Status.SHORTLISTED and who not in passed_over}

    def passed_over(self, ask: Ask) -> set[str]:
        """Who was set aside or has answered on this ask, or was lately asked for anything and not shortlisted since."""
        here = self._in_force(ask)
        statuses = statuses_of(here)
        passed = set()
        for person, last in statuses.items():
            is_postponed = last.status == Status.LATER and self._is_within(last, LATER_DAYS)
            if is_postponed or last.status in _FINAL:
                passed.add(person)
        elsewhere = [decision for decision in self.standing if decision.ask != ask.id]
        for asking in (*here, *elsewhere):
            if asking.status in ASKED and self._is_within(asking, self.wait_days):
                status = statuses.get(asking.person, asking)
                if not (status.status == Status.SHORTLISTED and status.id > asking.id):
                    passed.add(asking.person)
        return passed

    def answered(self, ask: Ask) -> set[str]:
        """Whose answer to this very ask the ranking has learned."""
        return set(_verdicts(ask.job, [each for each in self.log if each.applied and each.ask == ask.id]))

    @cached_property
    def lessons(self) -> Lessons:
        """From the last re-rank. A yes to any ask makes a volunteer, and asks on one topic share what they learn."""
        by_ask, by_topic = defaultdict(list), defaultdict(list)
        spelling: dict[str, str] = {}
        for decision in self.log:
            ask = self.asks.get(decision.ask)
            if ask is None or not decision.applied:
                continue
            if ask.job == Job.VOLUNTEERS:
                by_ask[ask.id].append(decision)
            elif ask.topic:
                by_topic[spelling.setdefault(topic_key(ask.topic), ask.topic)].append(decision)
        volunteers: dict[str, bool] = {}
        for made in by_ask.values():
            for person, said_yes in _verdicts(Job.VOLUNTEERS, made).items():
                volunteers[person] = said_yes or volunteers.get(person, False)
        experts = {topic: _verdicts(Job.EXPERTS, made) for topic, made in by_topic.items()}
        return Lessons(volunteers, {topic: verdicts for topic, verdicts in experts.items() if verdicts})

    def _in_force(self, ask: Ask) -> list[Decision]:
        """The decisions on an ask that its short list heeds: pins at once, and the rest as at the last re-rank, so
        that nobody moves under the user's cursor."""
        made = (decision for decision in self.log if decision.ask == ask.id)
        return [each for each in made if (not each.undone if each.status in _PINNING else each.applied)]

    def _is_within(self, decision: Decision, days: int) -> bool:
        return self.now - decision.at < timedelta(days)


def latest(made: Iterable[Decision], among: Collection[Status]) -> dict[str, Decision]:
    """Each person's last decision of these kinds."""
    return {decision.person: decision for decision in made if decision.status in among}


def statuses_of(made: Sequence[Decision]) -> dict[str, Decision]:
    """A thumb stands in for a status that is missing, and a thumbs down takes back an earlier shortlisting."""
    statuses = latest(made, [status for status in STATUSES if status != Status.DO_NOT_CONTACT])
    for person, thumb in latest(made, THUMBS).items():
        recorded = statuses.get(person)
        if thumb.status == Status.KNOWS:
            statuses[person] = recorded or thumb._replace(status=Status.SHORTLISTED)
        elif recorded is None or (recorded.status == Status.SHORTLISTED and recorded.id < thumb.id):
            statuses[person] = thumb._replace(status=Status.NOT_A_FIT)
    return statuses


def _verdicts(job: Job, made: Sequence[Decision]) -> dict[str, bool]:
    """No reply is not a no. Somebody who once turned up stays a volunteer, and an expert who declines is one still."""
    if job == Job.VOLUNTEERS:
        answers = {person: last.status in YES for person, last in latest(made, ANSWERS).items()}
        return answers | dict.fromkeys(latest(made, [Status.TURNED_UP]), True)
    thumbs = {person: last.status == Status.KNOWS for person, last in latest(made, THUMBS).items()}
    return dict.fromkeys(latest(made, YES), True) | thumbs
