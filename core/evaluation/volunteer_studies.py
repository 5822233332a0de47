"""The studies of Song and others (2016), on the features, learners and vote of `--method paper`."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import combinations

import numpy as np
import pandas as pd

from core.errors import InputError
from core.evaluation.findings import Finding
from core.evaluation.metrics import measures
from core.evaluation.studies import Missing, Study, run
from core.learning import Labels
from core.pool import Pool
from core.progress import Progress, quiet
from core.signals import Signals, build_signals
from core.volunteers.circles import OVERLAPS
from core.volunteers.paper import LEARNERS, PaperSettings
from core.volunteers.paper.categories import BALANCE
from core.volunteers.paper.features import GROUPS, Featurer
from core.volunteers.paper.learners import Model, as_score, feature_columns, standardised
from core.volunteers.paper.method import ALPHA, FEWEST, GAMMA, prepare, signs
from core.volunteers.paper.network import Network

SPLITS, FEWER_SPLITS, TEST_SHARE, MOST_SAMPLED = 10, 5, 0.25, 1000
_POST, _LANGUAGE = ("Post_wr", "Post_ca", "Post_in"), ("Liwc", "Topic")
_SETS = {  # the paper's Table II: its groups, and what each needs
    "Background (D)": (("D",), "an education or connections column"),
    "What they say and do (P)": ((*_LANGUAGE, *_POST, "Net"), "posts or follows"),
    "Language (P_ling)": (_LANGUAGE, "posts"),
    "Word categories (Liwc)": (("Liwc",), "posts"),
    "Topics (Topic)": (("Topic",), "posts"),
    "Behaviour (P_beha)": ((*_POST, "Net"), "posts or follows"),
    "Posting (Post)": (_POST, "posts"),
    "Writing patterns (Post_wr)": (("Post_wr",), "posts"),
    "Kinds of post (Post_ca)": (("Post_ca",), "posts of several kinds"),
    "Profile sections (Post_in)": (("Post_in",), "LinkedIn profile sections"),
    "Ties to nonprofits (Net)": (("Net",), "follows or reposts"),
    "What is around them (V)": (("V_Retweeting", "V_Followee"), "bios of accounts followed"),
    "Reposted (V_Retweeting)": (("V_Retweeting",), "bios of accounts reposted"),
    "Followed (V_Followee)": (("V_Followee",), "bios of accounts followed"),
}
_MOST_NETWORKS = 4


@dataclass(frozen=True)
class Row:
    """One setting of the method. `without` names groups to leave out, and `needs` what is missing if none is there."""

    learner: str
    alpha: float = 0.0
    gamma: float = GAMMA
    only: tuple[str, ...] = tuple(GROUPS)
    without: tuple[str, ...] = ()
    needs: str = "posts or follows on each network"
    relations: tuple[str, ...] = tuple(OVERLAPS)
    networks: tuple[str, ...] | None = None
    share: float = 0.5
    splits: int = 0  # 0: SPLITS


def volunteer_studies(pool: Pool, signals: Signals, paper: PaperSettings, progress: Progress = quiet) -> list[Finding]:
    featurer = Featurer(paper, progress)
    try:
        pool, signals, labels, table = prepare(pool, signals, featurer)
    except InputError as error:
        return [Finding("The paper's studies", missing=str(error))]
    described = [_perplexities(featurer), *_differences(table, labels)]
    named = pd.concat([pool.posts["network"], pool.links["network"]]).value_counts().drop("", errors="ignore")
    networks = sorted(named[named > 0].sort_index().nlargest(_MOST_NETWORKS).index)
    trials = _Trials(pool, signals, labels, table, featurer)
    return run(_studies(paper.learner, networks), trials.measure, progress) + described


def _studies(learner: str, networks: list[str]) -> list[Study]:
    person = Row(learner)
    fused, vote = replace(person, alpha=ALPHA), replace(person, alpha=1, gamma=0.5 + 1e-9)
    quick = {title: Row(name, splits=FEWER_SPLITS) for name, title in LEARNERS.items()}
    everything = {("Everything", title): row for title, row in quick.items()}
    alone, left_out = (
        {
            (name, title): replace(row, needs=needs, **{how: groups})  # type: ignore[arg-type]
            for name, (groups, needs) in _SETS.items()
            for title, row in quick.items()
        }
        for how in ("only", "without")
    )
    mixes = [mix for size in range(1, len(networks) + 1) for mix in combinations(networks, size)]
    mixes = mixes if len(networks) > 1 else [()]
    no_background = replace(person, only=tuple(GROUPS)[1:], splits=FEWER_SPLITS)
    steps = [step / 20 for step in range(21)]
    return [
        Study(
            "Person, network and both (Table IV)",
            f"The paper's method, on {SPLITS} random samples with as many volunteers as others, a quarter of each held "
            "out. Balance flatters F1: selecting everyone gets 66.7%. A p under 0.05 says that a row's F1 differs "
            "from the first row's by more than luck.",
            ("Analysis",),
            {"Both, fused": fused, "The person alone": person, "The network alone": vote},
            test_share=TEST_SHARE,
        ),
        Study(
            "Weight on the network (Figure 6)",
            f"With the threshold at {GAMMA}.",
            ("α",),
            {alpha: replace(person, alpha=alpha) for alpha in steps},
            curve=True,
        ),
        Study(
            "The threshold (Figure 7)",
            f"With α at {ALPHA}.",
            ("γ",),
            {gamma: replace(fused, gamma=gamma) for gamma in steps},
            curve=True,
        ),
        Study(
            "Share of volunteers (Figure 9)",
            "The person's model when volunteers are rarer, both in learning and in testing.",
            ("Volunteers in 100",),
            {share: replace(person, share=share / 100) for share in (5, 10, 20, 30, 40, 50)},
            curve=True,
        ),
        Study(
            "Each group of features alone (Table V)",
            f"Means of {FEWER_SPLITS} samples, so small differences are noise.",
            ("Features", "Learner"),
            everything | alone,
        ),
        Study(
            "Each group left out (Table VI)",
            "A group matters if the figures fall without it.",
            ("Left out", "Learner"),
            {("Nothing", title): row for title, row in quick.items()} | left_out,
        ),
        Study(
            "Each network and combination (Table X)",
            "The person's model without background, which belongs to no one network.",
            ("Networks",),
            {" + ".join(mix): replace(no_background, networks=mix) for mix in mixes},
        ),
        Study(
            "Each relation (Table XI)",
            "The network's vote alone. It selects those whose neighbours lean to yes.",
            ("Relation",),
            {relation: replace(vote, relations=(relation,)) for relation in OVERLAPS},
        ),
        Study(
            "Relations by network (Table XII)",
            "The network's vote alone, from the links on some networks.",
            ("Networks",),
            {" + ".join(mix): replace(vote, networks=mix) for mix in mixes},
        ),
    ]


class _Trials:
    """Runs rows on the same splits, and keeps what they share: features, fits and votes."""

    def __init__(self, pool: Pool, signals: Signals, labels: Labels, table: pd.DataFrame, featurer: Featurer) -> None:
        self._pool = pool
        self._signals = signals
        self._labels = labels
        self._table = table
        self._featurer = featurer
        self._part = lru_cache(1)(self._restrict)
        self._features = cache(self._standardise)
        self._person = cache(self._learn)
        self._votes = cache(self._vote)

    def measure(self, row: Row) -> pd.DataFrame:
        if row.networks == ():
            raise Missing("posts or links on two or more networks")
        count = row.splits or SPLITS
        splits = [self._split(row.share, seed) for seed in range(count)]
        scores = np.zeros((count, len(self._labels.yes)))
        if row.alpha < 1:
            present = set(self._features(row.networks).columns.get_level_values(0))
            groups = frozenset(present.intersection(row.only).difference(row.without))
            if row.without and not groups:
                raise Missing("features of more than one group")
            if not groups or (row.without and present.isdisjoint(row.without)):
                raise Missing(row.needs)
            fits = [self._person(row.networks, groups, row.learner, row.share, seed) for seed in range(count)]
            scores += (1 - row.alpha) * np.array(fits)
        if row.alpha:
            scores += row.alpha * self._votes(row.networks, row.relations)[:count]
        pairs = zip(splits, scores, strict=True)
        return pd.DataFrame([measures(self._labels.yes[test], each[test], row.gamma) for (_, test), each in pairs])

    def _split(self, share: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """Masks of who teaches and who tests, in the largest sample with this share of volunteers."""
        labels = self._labels
        random = np.random.default_rng(seed)
        yeses, rest = (random.permutation(np.flatnonzero(side * labels.weights)) for side in (labels.yes, ~labels.yes))
        size = min(len(yeses) / share, len(rest) / (1 - share), MOST_SAMPLED)
        if round(size * share) < FEWEST:
            raise Missing("more people, to draw a sample with so few volunteers in it")
        masks = np.zeros((2, len(labels.yes)), bool)
        for rows in (yeses[: round(size * share)], rest[: round(size * (1 - share))]):
            masks[(np.arange(len(rows)) < TEST_SHARE * len(rows)).astype(int), rows] = True
        return masks[0], masks[1]

    def _restrict(self, networks: tuple[str, ...] | None) -> tuple[Pool, Signals]:
        if networks is None:
            return self._pool, self._signals
        pool = self._pool
        people = pool.people if "linkedin" in networks else pool.people.drop(columns="profile_sections")
        posts, links = (rows[rows["network"].isin(networks)] for rows in (pool.posts, pool.links))
        part = Pool.of(people, posts, links, pool.targets)
        return part, build_signals(part)

    def _standardise(self, networks: tuple[str, ...] | None) -> pd.DataFrame:
        return standardised(self._table if networks is None else self._featurer.table(*self._part(networks)))

    def _learn(
        self, networks: tuple[str, ...] | None, groups: frozenset[str], learner: str, share: float, seed: int
    ) -> np.ndarray:
        train, test = self._split(share, seed)
        x = self._features(networks)
        x = x.loc[:, x.columns.isin(groups, level=0)]
        scores = np.zeros(len(x))
        scores[test] = as_score(Model.fit(x, self._labels.yes, 1.0 * train, learner).predict(x[test]))
        return scores

    def _vote(self, networks: tuple[str, ...] | None, relations: tuple[str, ...]) -> np.ndarray:
        network = Network.of(self._part(networks)[1], relations)
        if network is None:
            what = f"the relation “{relations[0]}”" if len(relations) == 1 else "follows, mentions, hashtags or likes"
            raise Missing(f"{what} on {' or '.join(networks)}" if networks else what)
        return as_score(np.array([network.vote(signs(self._labels) * self._split(0.5, s)[0]) for s in range(SPLITS)]))


def _perplexities(featurer: Featurer) -> Finding:
    title = "Number of topics (Figure 8)"
    lines = pd.DataFrame(featurer.perplexities).dropna(axis=1, how="all")
    if lines.empty:
        return Finding(title, missing="This study needs posts, or bios of accounts followed.")
    text = "How surprised each model is by text that it did not see. The lowest point is the number that is used."
    table = lines.sort_index().rename_axis("Topics")
    return Finding(title, text, table, table / table.min() - 1, "Perplexity above its lowest")


def _differences(table: pd.DataFrame, labels: Labels) -> list[Finding]:
    """Plain means over all labelled people. No score rests on them."""
    table, yes = table[labels.weights > 0], labels.yes[labels.weights > 0]
    means = pd.DataFrame({"Volunteers": table[yes].mean(), "Others": table[~yes].mean()})
    means = means.iloc[feature_columns(standardised(table), yes)]
    group, name = (means.index.get_level_values(level) for level in (0, 1))
    topics = means[group.isin(["Topic", "V_Retweeting", "V_Followee"])]
    leaning = topics.iloc[np.argsort((topics["Others"] - topics["Volunteers"]).to_numpy(), kind="stable")]
    leaning = leaning.groupby(level=0).head(3)
    sources = {"Topic": "Own posts", "V_Retweeting": "Accounts reposted", "V_Followee": "Accounts followed"}
    leaning.index = pd.Index([f"{sources[of]}: {words}" for of, words in leaning.index])
    tables = {
        ("Profile sections filled (Table VII)", "LinkedIn profile sections"): means[group == "Post_in"].droplevel(0),
        ("Share of words (Table VIII)", "posts"): means[(group == "Liwc") & (name != BALANCE)].droplevel(0),
        ("Topics that lean to volunteers (Table IX)", "posts or bios"): leaning.sort_index(),
    }
    text = "How volunteers differ on average. These are picked for differing, so some differ by luck."
    return [
        Finding(title, text, rows.rename_axis("Feature"))
        if len(rows)
        else Finding(title, missing=f"This study needs {needs}.")
        for (title, needs), rows in tables.items()
    ]
