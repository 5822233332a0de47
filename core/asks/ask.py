"""An ask: one named piece of work, with everything that shapes its short list and its message."""

import datetime as dt
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from core.asks.channels import Channel
from core.asks.conditions import Condition
from core.experts.labels import topic_key
from core.experts.settings import Weighting
from core.places import Near
from core.volunteers.history.forecast import USUAL_DAYS
from core.volunteers.history.record import ANY_SHIFT, Goal
from core.wording import free_name, shortened

LONGEST_NAME = 60
MOST_DAYS = 730
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0)]


class Job(StrEnum):
    VOLUNTEERS = "volunteers"
    EXPERTS = "experts"


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


USUAL_COUNT = {Job.VOLUNTEERS: 40, Job.EXPERTS: 10}
_USUAL_NAME = {Job.VOLUNTEERS: "Volunteering", Job.EXPERTS: "Experts"}


def _new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Message:
    """Templates for `core.asks.message`. A blank `cause` stands for what the ask is about."""

    subject: str = "Could you help with {cause}?"
    body: str = (
        "Hello {first name},\n\n"
        "We are looking for people who could help with {cause}, and we thought of you. Would you like to hear more?\n\n"
        "Thank you!\n"
    )
    cause: str = ""


@dataclass(frozen=True)
class Ask:
    """None leaves a number to the method.

    Attributes:
        about: The cause or the topic, as it was typed.
        name: Unique in a project. It follows `about` until the user has `named` the ask.
        closed: The work is over. Its decisions still start waits and teach the ranking.
        target: How many yeses are needed.
        one_per: A column, or `panels.TEAM`: the short list takes at most one person for each of its values.
        most_per_person: With many briefs, on how many short lists one person may be.
        without: Names of people to leave out with their co-authors, and with all who share their `colleagues_by`.
        shown_columns: The user's own columns that the table and the call sheets show.
        colleagues: Who shares the calling.
        count: The length of the short list. For volunteers, `lowest_score` (γ) may say where it ends instead.
        alpha: For volunteers, the weight on shared circles. For experts, how much to borrow from related topics.
        agreement: For experts, how much the sources are made to agree (γ).
        learner: With a paper's method, one of `core.asks.methods.CHOICES`. Its expert models also take a `weighting`
            of words, and a `sparsity` (β).
        base_rate: The true share of people who would volunteer.
        struck: Related terms that the user took out of the search, and `added` those that they put in.
        skills: What a volunteer must be able to do, as typed, with its own `skills_struck` and `skills_added`.
        topics_off: The words of each topic that must not count towards a volunteer's score.
        as_of: With history, the date to rank from; `goal` is what counts as a yes, and `days` how soon it must come.
        parts_off: The factors or sources, as columns of `Ranking.parts`, that must not count.
        scenarios: Earlier settings of this ask that the user kept, each under its own name.
        supposed: How many people the Accuracy page supposes asked, if not as many as are on the short list.
    """

    job: Job
    about: str = ""
    id: str = field(default_factory=_new_id)
    name: str = ""
    named: bool = False
    closed: bool = False
    target: Count | None = None
    conditions: tuple[Condition, ...] = ()
    near: Near | None = None
    channel: Channel = Channel.EMAIL
    one_per: str = ""
    most_per_person: Annotated[int, Meta(ge=1)] | None = None
    without: tuple[str, ...] = ()
    colleagues_by: str = ""
    shown_columns: tuple[str, ...] = ()
    colleagues: tuple[str, ...] = ()
    include_known: bool = False
    include_organisations: bool = False
    count: Count | None = None
    lowest_score: Share | None = None
    method: Method = Method.DEFAULT
    learner: str = ""
    weighting: Weighting = "tf"
    sparsity: Share | None = None
    alpha: Share | None = None
    agreement: Share | None = None
    base_rate: Share | None = None
    struck: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    skills: str = ""
    skills_struck: tuple[str, ...] = ()
    skills_added: tuple[str, ...] = ()
    topics_off: tuple[tuple[str, ...], ...] = ()
    as_of: dt.date | None = None
    goal: Goal = ANY_SHIFT
    days: Annotated[int, Meta(ge=1, le=MOST_DAYS)] = USUAL_DAYS
    parts_off: tuple[str, ...] = ()
    scenarios: "tuple[Ask, ...]" = ()
    supposed: Count | None = None
    message: Message = Message()

    @property
    def topic(self) -> str:
        """`about` as an item of the `expertise` column, in which a semicolon would start another."""
        return self.about.replace(";", ",").strip()

    @property
    def can_rank(self) -> bool:
        """Volunteers need no cause, but experts need a topic."""
        return self.job == Job.VOLUNTEERS or bool(self.topic)

    def is_about(self, text: str) -> bool:
        """Whatever the letter case, spacing and final full stop."""
        return topic_key(self.topic) == topic_key(replace(self, about=text).topic)

    def copy(self) -> "Ask":
        """An open ask with the same settings, and no decisions."""
        return replace(self, id=_new_id(), named=True, closed=False)

    def reworded(self, text: str) -> "Ask":
        """The same ask about something else. Edits to the search for the earlier words do not carry over."""
        if self.is_about(text):
            return replace(self, about=text.strip())
        return replace(self, about=text.strip(), struck=(), added=())

    def with_terms(self, offered: Collection[str], wanted: Collection[str]) -> "Ask":
        """The ask after the user has edited the related terms on offer into those that they want."""
        struck = [term for term in (*self.struck, *offered) if term not in wanted and term not in self.added]
        familiar = {*offered, *self.struck}
        added = [term for term in wanted if term in self.added or term not in familiar]
        return replace(self, struck=tuple(struck), added=tuple(added))

    def needing(self, skills: str) -> "Ask":
        return self.edit_skills(lambda search: search.reworded(skills))

    def for_skills(self) -> "Ask":
        """The ask as if it were about its skills, so that they are searched and edited as a cause is."""
        return replace(self, about=self.skills, struck=self.skills_struck, added=self.skills_added)

    def edit_skills(self, change: Callable[["Ask"], "Ask"]) -> "Ask":
        edited = change(self.for_skills())
        return replace(self, skills=edited.about, skills_struck=edited.struck, skills_added=edited.added)

    def with_free_name(self, taken: Collection[str]) -> "Ask":
        wanted = shortened(self.name if self.named else self.about, LONGEST_NAME) or _USUAL_NAME[self.job]
        return replace(self, name=free_name(wanted, taken))


def after_typing(text: str, ask: Ask, others: Collection[Ask], has_decisions: bool) -> Ask:
    """The ask to work on once the user has typed a cause or a topic over that of `ask`.

    What was decided or written for one subject never passes to another. So other words lead to the open ask that has
    them, or else start a new ask with the same filter, count and sliders. An ask with nothing to lose is reworded.
    """
    is_spoken_for = has_decisions or ask.closed
    if ask.is_about(text) or (ask.named and not is_spoken_for):
        return ask.reworded(text)
    for other in others:
        if other.job == ask.job and not other.closed and other.is_about(text):
            return other.reworded(text)
    if is_spoken_for or ask.struck or ask.added or ask.message != Message():
        return replace(ask.copy().reworded(text), named=False, target=None, message=Message())
    return ask.reworded(text)
