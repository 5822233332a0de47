"""Table II: every D, P and V feature. None of this sees a label."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from core.pool import Pool
from core.progress import Progress
from core.signals import Counts, Signals, habits
from core.signals.counts import row_sums, tally
from core.signals.links import REPOST_KINDS
from core.signals.sensitive import set_apart
from core.signals.tokens import tokenize
from core.signals.topics import Topics, fit_topics
from core.volunteers.figures import measure_phrase
from core.volunteers.paper.categories import category_table
from core.volunteers.paper.cleaning import clean
from core.volunteers.paper.settings import PaperSettings

GROUPS = {
    "D": "demographics",
    **dict.fromkeys(("Liwc", "Topic", "Post_wr", "Post_ca", "Post_in", "Net"), "personal"),
    **dict.fromkeys(("V_Retweeting", "V_Followee"), "activators"),
}
_BIOS = {"V_Retweeting": ("reposted", "accounts reposted"), "V_Followee": ("friends", "accounts followed")}
_TOPIC_PHRASES = {
    "Topic": "{} writes about",
    "V_Retweeting": "{} reposts accounts about",
    "V_Followee": "{} follows accounts about",
}
_HELD_OUT, _MOST_VALUES = 0.2, 12


@dataclass(eq=False)
class Featurer:
    """Makes the features of a pool, or of parts of one, and fits each set of topics only once.

    Attributes:
        hidden: Lemmas that must not count.
        perplexities: For each body of text, the held-out perplexity at each topic count that was tried.
    """

    settings: PaperSettings
    progress: Progress
    hidden: frozenset[str] = frozenset()
    perplexities: dict[str, dict[int, float]] = field(default_factory=dict)
    _topics: dict[tuple[str, int, float], Topics] = field(default_factory=dict)

    def table(self, pool: Pool, signals: Signals) -> pd.DataFrame:
        """People by (group, name), NaN where unknown. Features on which nobody differs are left out."""
        profile = habits.profile(pool.people).filter(like="LinkedIn")
        tables = [("D", self._demographics(pool.people)), ("Post_in", profile), ("Net", self._ties(signals))]
        tables += self._from_posts(pool, signals) if len(pool.posts) else []
        for group, (source, name) in _BIOS.items():
            if source in signals.sources:
                bios = signals.whole(source) if self.settings.sensitive else signals.sources[source]
                tables.append((group, self._topic_shares(bios, f"bios of {name}")))
        table = pd.concat([table for _, table in tables], axis=1, keys=[group for group, _ in tables]).astype(float)
        return table.loc[:, (table.max() > table.min()).to_numpy()]

    def _demographics(self, people: pd.DataFrame) -> pd.DataFrame:
        table = habits.background(people)
        for column in ("gender", "relationship_status") if self.settings.sensitive else ():
            cells = people[column].str.strip().str.lower().reset_index(drop=True)
            for value in _commonest(cells):
                table[f"{column.replace('_', ' ')}: {value}"] = (cells == value).where(cells.notna())
        return table

    def _ties(self, signals: Signals) -> pd.DataFrame:
        typical = signals.nonprofit | signals.held["follows"].terms.isin(self.settings.nonprofits)
        ties = habits.nonprofit_ties(signals.held, typical, np.ones(len(typical), bool))
        return signals.measures["activity"].join(ties).filter(regex="^(?!posts).* (?:followed|reposted)$")

    def _from_posts(self, pool: Pool, signals: Signals) -> list[tuple[str, pd.DataFrame]]:
        self.progress("Cleaning the posts")
        posts, size = pool.posts, (len(pool.people), len(pool.posts))
        words, lemmas = clean(posts["text"].where(signals.original))
        if not self.settings.sensitive:
            words, lemmas = set_apart(words)[0], set_apart(lemmas)[0]
        marks = habits.post_marks(tokenize(posts["text"])).add_prefix("share of posts with ")
        kinds = posts["kind"].astype("str").where(signals.original | posts["kind"].isin(REPOST_KINDS), "repost")
        spelt = self._allowed(words).pooled(tally(signals.author, np.arange(len(posts)), size))
        tables = [("Liwc", category_table(spelt, self.settings.liwc, self.settings.sensitive))]
        for network in sorted(_commonest(posts["network"].astype("str"))):
            rows, on = np.flatnonzero(posts["network"] == network), f" on {network}" * bool(network)
            wrote = tally(signals.author[rows], rows, size)
            tables.append(("Topic", self._topic_shares(lemmas.pooled(wrote), f"posts{on}").add_suffix(on)))
            if network == "linkedin":  # the paper takes only its profile sections as behaviour
                continue
            of_kind = {f"share of posts of the kind “{kind}”": kinds == kind for kind in _commonest(kinds.iloc[rows])}
            total = np.where(row_sums(wrote) > 0, row_sums(wrote), np.nan)[:, None]
            for group, flags in (("Post_wr", marks), ("Post_ca", pd.DataFrame(of_kind))):
                tables.append(
                    (group, pd.DataFrame(wrote @ flags.to_numpy(np.float32) / total, None, flags.columns + on))
                )
        return tables

    def _allowed(self, counts: Counts) -> Counts:
        return counts.only(~counts.terms.isin(list(self.hidden)))

    def _topic_shares(self, counts: Counts, name: str) -> pd.DataFrame:
        """Try ever more topics until the held-out perplexity stops falling."""
        counts = self._allowed(counts)
        key = name, counts.matrix.nnz, float(counts.matrix.sum())
        if key not in self._topics:
            best, tried = Topics(np.zeros((counts.matrix.shape[0], 0)), []), {}
            for count in self.settings.topic_counts:
                self.progress(f"Trying {count} topics for {name}")
                topics = fit_topics(counts, count, _HELD_OUT)
                tried[count] = topics.perplexity
                if best.words and not topics.perplexity < best.perplexity:
                    break
                best = topics
            self._topics[key] = best
            self.perplexities.setdefault(name, tried)
        topics = self._topics[key]
        shares = np.where(topics.shares.any(axis=1, keepdims=True), topics.shares, np.nan)
        return pd.DataFrame(shares, columns=pd.Index([f"“{words}”" for words in topics.names], dtype="str"))


def phrase(group: str, name: str, above: bool) -> str:
    """How to say that someone is above or below the mean on a feature."""
    if group in _TOPIC_PHRASES:
        return f"{_TOPIC_PHRASES[group].format('often' if above else 'seldom')} {name}"
    if group == "D" and ":" in name:
        return f"is {'' if above else 'not '}on your list with {name}"
    if group in ("Post_wr", "Post_ca"):
        return f"has a {'higher' if above else 'lower'} {name} than most"
    return measure_phrase(name, above).replace("has ", "uses ", group == "Liwc")


def _commonest(values: pd.Series) -> pd.Index:
    return values.value_counts().sort_index().nlargest(_MOST_VALUES).index
