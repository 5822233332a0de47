"""The stages from a pool to an ask's short list, each computed once for the same input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from core import experts, volunteers
from core.asks.ask import Ask, Job, Method
from core.asks.briefs import Brief, as_briefs
from core.asks.channels import Channel
from core.asks.eligibility import Facts
from core.asks.methods import expert_settings
from core.asks.past import STANDING, Past, TurnUp, turn_ups
from core.asks.shortlist import Places, Setting, ShortList
from core.asks.snapshot import Snapshot
from core.asks.teaching import not_experts
from core.experts.labels import topic_key
from core.pool import Pool
from core.progress import Progress, quiet, reporting_to
from core.ranking import Ranking
from core.ranking.derived import storable, without
from core.signals import Signals, build_signals
from core.signals.dated import as_of
from core.signals.fields import Tells
from core.signals.index import index_of
from core.signals.search import Match, search
from core.signals.vectors import Vectors
from core.volunteers.paper import PaperSettings
from core.volunteers.result import Basis

_QUICK_PEOPLE, _QUICK_POSTS = 10_000, 50_000


@dataclass(frozen=True, eq=False)
class Workspace(Snapshot):
    """A snapshot, and all that is made from it for an ask.

    Attributes:
        paper: The choices within the first paper's method, for asks that use it.
        head_start: As in `volunteers.Settings`.
    """

    paper: PaperSettings = field(default_factory=PaperSettings)
    head_start: bool = True

    @classmethod
    def unsaved(
        cls, pool: Pool, signals: Signals, progress: Progress = quiet, channel: Channel = Channel.EMAIL
    ) -> "Workspace":
        """For a pool that is in no project, and the signals of its people who are open to the channel."""
        workspace = cls(pool, reporter=reporting_to(progress), channel=channel)
        workspace.slow("signals", (), lambda _: signals)
        return workspace

    def signals(self) -> Signals:
        """All but history."""
        main = replace(self, aside="")
        return main.slow("signals", (), lambda progress: build_signals(main._contactable, progress))

    @property
    def is_quick_to_rank(self) -> bool:
        """Whether the signals are at hand, or would take only a moment to build."""
        is_short = len(self.stored.people) <= _QUICK_PEOPLE and len(self.stored.posts) <= _QUICK_POSTS
        return is_short or self.has_kept("signals", ())

    def past(self, ask: Ask) -> Past:
        today = self.decisions.now.astimezone().date()
        make = partial(Past.of, self._contactable, self._turn_ups, ask.as_of, today)
        return self.quick("past", (self.sheet_key, *make.args[1:]), lambda _: make())

    def dated(self, ask: Ask) -> Signals:
        """The signals that the ask is ranked on. For volunteers, they take in the history before its date."""
        signals = self.signals()
        if ask.job != Job.VOLUNTEERS or (past := self.past(ask)).rows.empty:
            return signals
        return self.quick("dated signals", (signals, past), lambda _: as_of(signals, past.rows, past.date))

    def facts(self, ask: Ask) -> Facts:
        """What the ask's filter can test. Its columns are the user's own and, with history, `standing`."""
        pool, past, signals = self._contactable, self.past(ask), self.signals()

        def gather(_: Progress) -> Facts:
            theirs = pool.own if past.rows.empty else pool.own.rename(columns={STANDING: f"{STANDING} (yours)"})
            return Facts(pool, theirs.join(past.standing), signals.coauthors)

        return self.quick("facts", past, gather)

    def searchable(self, ask: Ask) -> Signals:
        """The signals, with their texts encoded. A text's vector outlives imports, and goes with any erasure."""
        signals = self.dated(ask)

        def encode(progress: Progress) -> None:
            vectors = self.cache.kept("vectors", (), Vectors)
            known = len(vectors)
            index_of(signals, progress, vectors)
            if len(vectors) > known:
                self.cache.keep_again("vectors", (), vectors)

        self.quick("index", signals, encode)
        return signals

    def match(self, ask: Ask) -> Match:
        """Who has to do with the ask's cause or topic."""
        return self._search(ask, Tells.CARES if ask.job == Job.VOLUNTEERS else Tells.EITHER)

    def skill_match(self, ask: Ask) -> Match:
        return self._search(ask.for_skills(), Tells.CAN)

    def fit(self, ask: Ask) -> volunteers.Fit:
        """The volunteer model, with the ask's cause."""
        hidden = tuple(sorted({word for words in ask.topics_off for word in words}))
        paper = replace(self.paper, learner=ask.learner or self.paper.learner) if ask.method == Method.PAPER else None
        settings = volunteers.Settings(ask.base_rate, hidden, paper, ask.goal, ask.days, self.head_start)
        signals = self.dated(ask)
        when = signals.history and (signals.history.end, ask.as_of, self._turn_ups)
        learn = partial(volunteers.fit_volunteers, self.pool, signals, settings)
        fit = self.slow("volunteers", (self.labels_key, settings, when), learn)
        matches = [self.match(ask)] if ask.topic else []
        if ask.skills:
            matches.append(self.skill_match(ask))
        if not matches:
            return fit
        return self.quick("with cause", (fit, *matches), lambda _: volunteers.with_cause(fit, *matches))

    def alpha(self, ask: Ask) -> float:
        """The weight on shared circles that a volunteer ask is ranked with."""
        fit = self.fit(ask)
        return fit.alpha if ask.alpha is None or fit.alpha_off else ask.alpha

    def expert_labels(self) -> experts.Labels:
        pool = self.pool
        read = partial(experts.Labels.of, pool.people["expertise"], not_experts(self.decisions), pool.barred)
        return self.quick("expert labels", self.labels_key, lambda _: read())

    def commonest_topic(self) -> str:
        """The topic with most known experts, or "" if there is none."""
        labels = self.expert_labels()
        return labels.topics[labels.sizes.argmax()] if labels.topics else ""

    def ranking(self, ask: Ask) -> Ranking:
        whole = self._whole_ranking(ask)
        return self.quick("parts off", (whole, ask.parts_off), lambda _: without(whole, ask.parts_off))

    def _whole_ranking(self, ask: Ask) -> Ranking:
        signals = self.dated(ask)
        if ask.job == Job.VOLUNTEERS:
            fit = self.fit(ask)
            return self.quick("volunteer ranking", (fit, ask.alpha), lambda _: fit.ranking(signals, ask.alpha))
        labels, settings = self.expert_labels(), expert_settings(ask)
        if ask.method == Method.PAPER:
            rank = partial(experts.rank_topics, signals, labels, [ask.topic], settings)
            key = self.labels_key, settings, ask.topic
            return self.slow("experts by the paper", key, lambda progress: storable(next(rank(progress))))
        refit = partial(experts.rank_topic, signals, labels, ask.topic, settings, self.match(ask))
        return self.quick("expert ranking", refit.args, lambda _: refit())

    def shortlist(self, ask: Ask) -> ShortList:
        ranking = self.ranking(ask)
        return self.quick("short list", (ask, ranking, self.decisions), lambda _: self._cut(ask, ranking))

    def shortlists(self, ask: Ask, topics: Sequence[str | Brief]) -> Iterator[ShortList]:
        """An expert ask's short list on each of these topics, or else on each labelled one, made as they are read."""
        signals = self.signals() if ask.method == Method.PAPER else self.searchable(ask)
        briefs = as_briefs(topics)
        names = [brief.topic for brief in briefs.values()]
        texts = {key: brief.text for key, brief in briefs.items()}
        with self.reporter() as progress:
            rankings = experts.rank_topics(signals, self.expert_labels(), names, expert_settings(ask), progress, texts)
            for ranking in rankings:
                topic = ranking.topic or ""
                authors = briefs.get(topic_key(topic), Brief(topic)).author_names
                on_the_list = filter(self.facts(ask).called, authors)
                yield self._cut(replace(ask, about=topic, without=(*ask.without, *on_the_list)), ranking)

    @property
    def _turn_ups(self) -> tuple[TurnUp, ...]:
        return self.quick("turn-ups", self.decisions, lambda _: turn_ups(self.decisions))

    def _search(self, ask: Ask, wanted: Tells) -> Match:
        signals, barred = self.searchable(ask), self.pool.barred

        def find(progress: Progress) -> Match:
            progress("Looking for who has to do with it")
            return search(signals, ask.topic, ask.struck, ask.added, barred, wanted)

        return self.quick(f"match {wanted.name}", (signals, ask.topic, ask.struck, ask.added, barred.tobytes()), find)

    def _cut(self, ask: Ask, ranking: Ranking) -> ShortList:
        if ask.channel != self.channel:
            raise ValueError(f"An ask by {ask.channel} needs a workspace for that channel.")
        signals, facts = self.signals(), self.facts(ask)
        filtering = facts, ask.conditions, ask.near, ask.without, ask.colleagues_by
        setting = Setting(
            barred=self.pool.barred,
            organisation=signals.organisation,
            places=self.quick(
                "places", (ask.id, self.decisions), lambda _: Places.of(ask, self.decisions, signals.ids)
            ),
            eligibility=self.quick("eligibility", filtering, lambda _: facts.eligibility(ask)),
            groups=facts.groups(ask.one_per) if ask.one_per else None,
            usual_score=self.fit(ask).gamma if ask.job == Job.VOLUNTEERS else None,
        )
        return ShortList.of(ask, replace(ranking, known=self._labelled_for_good(ask)), setting)

    def _labelled_for_good(self, ask: Ask) -> np.ndarray:
        """Whom the list labels, or a thumbs down rules out. An answer to another ask only starts a wait."""
        people = self._contactable.people
        if ask.job == Job.VOLUNTEERS:
            return people["volunteer"].notna().to_numpy() & (self.fit(ask).basis == Basis.LABELS)
        read = partial(experts.Labels.of, people["expertise"], not_experts(self.decisions))
        return self.quick("listed experts", self.labels_key, lambda _: read()).known(ask.topic)
