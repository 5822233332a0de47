"""LDA topics: trained by gensim on a capped sample of rows, and inferred for all."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import digamma

from core.signals.counts import Counts, binary, row_sums, scale_rows, unit_rows, with_values

_MOST_ROWS, _MOST_TERMS, _LONGEST = 1200, 3000, 600
_MOST_JUDGED = 20_000  # rows on which the topics that were found must be coherent
_UPDATES = 3000  # rows times passes
_TOP_WORDS = 12
_BLOCK = 100_000  # rows times words times topics that are inferred at once, so that they stay in the processor's cache
_COUNTS = (3, 5, 8, 12, 18, 24, 32, 40)  # the numbers of topics that are tried
_NEARLY = 0.9  # of the best total coherence: the fewest topics that reach it are taken
_FEWEST_TERMS = 100  # different ones; with fewer, as on a sheet of set skills, the words are the topics
_FEWEST_WORDS, _LEAST_COHERENCE = 5, 0.15  # for a topic to be shown


@dataclass(frozen=True, eq=False)
class Topics:
    """Topics are in order of coherence, the clearest first.

    Attributes:
        shares: Rows by topics. A row adds up to at most 1, and is all 0 if it holds no word of the model.
        words: Each topic's most telling words, as labels by term.
        perplexity: Of half the words of some held-out rows, given their other half; NaN if none were held out.
    """

    shares: np.ndarray
    words: list[pd.Series]
    perplexity: float = np.nan

    @classmethod
    def none(cls, counts: Counts) -> "Topics":
        return cls(np.zeros((counts.matrix.shape[0], 0)), [])

    @property
    def names(self) -> list[str]:
        return [", ".join(words.iloc[:3]) for words in self.words]


def fit_topics(counts: Counts, count: int, held_out: float = 0.0, seed: int = 0) -> Topics:
    """Find `count` topics, or none if there are too few words. `held_out` is the share of rows kept for perplexity."""
    from gensim.corpora import Dictionary
    from gensim.matutils import Sparse2Corpus
    from gensim.models import CoherenceModel

    counts = _vocabulary(counts)
    if len(counts.terms) < max(count, 2):
        return Topics.none(counts)
    matrix = counts.matrix.sorted_indices()
    random = np.random.default_rng(seed)
    rows = random.permutation(np.flatnonzero(counts.present))[:_MOST_ROWS]
    test, train = np.split(rows, [int(held_out * len(rows))])
    count = min(count, len(train))
    sample = _capped(matrix[train])
    model = _lda(sample, count, seed)

    beta = model.get_topics()
    relevance = beta * (beta / (row_sums(sample.T) / sample.sum() + 1e-4)) ** 0.7
    best = np.argsort(-relevance, axis=1, kind="stable")[:, :_TOP_WORDS]
    held = list(Sparse2Corpus(sp.csr_matrix(binary(matrix[rows])), documents_columns=False))
    dictionary = Dictionary.from_corpus(held, model.id2word)
    judge = CoherenceModel(topics=best.astype(str).tolist(), corpus=held, dictionary=dictionary, coherence="u_mass")
    order = np.argsort(-np.nan_to_num(judge.get_coherence_per_topic(), nan=-99), kind="stable")
    words = [_labelled(counts, best[topic]) for topic in order]
    perplexity = _perplexity(matrix[test], beta, random) if len(test) else np.nan
    return Topics(infer(matrix, model.expElogbeta)[:, order], words, perplexity)


def clear_topics(counts: Counts) -> Topics:
    """As many topics as are most coherent, less any that are not. No word is in two. Too little text gives none."""
    counts = _vocabulary(counts)
    if counts.terms.nunique() < _FEWEST_TERMS or counts.present.sum() < _COUNTS[0]:
        return Topics.none(counts)
    matrix = counts.matrix.sorted_indices()
    rows = np.random.default_rng(0).permutation(np.flatnonzero(counts.present))
    sample = _capped(matrix[rows[:_MOST_ROWS]])
    held = sp.csc_array(binary(sample))
    # Counts are judged on the factorisation that LDA starts from, which takes a fiftieth of the time.
    most = min(sample.shape[0], sample.shape[1] // _FEWEST_WORDS)
    tried = {}
    for count in (count for count in _COUNTS if count <= most):
        within, between = _coherence(held, _own_words(_seeds(sample, count, 0), counts.terms))
        tried[count] = (within - between).clip(0).sum()  # a theme that is split in two gains nothing
    count = next(count for count, value in tried.items() if value >= _NEARLY * max(tried.values()))

    model = _lda(sample, count, 0)
    words = _own_words(model.state.get_lambda() - 1 / count, counts.terms)
    # In a sample of short texts, some rare words go together by chance. More rows show which.
    clarity, _ = _coherence(sp.csc_array(binary(matrix[rows[:_MOST_JUDGED]])), words)
    order = [topic for topic in np.argsort(-clarity, kind="stable") if clarity[topic] >= _LEAST_COHERENCE]
    if not order:
        return Topics.none(counts)
    return Topics(infer(matrix, model.expElogbeta)[:, order], [_labelled(counts, words[topic]) for topic in order])


def _coherence(held: sp.csc_array, topics: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """How far each topic's words go with each other, and with those of the nearest other topic.

    Both are means of normalised pointwise mutual information over rows: 1 is always together, and 0 only by chance.
    A topic with too few words has no coherence.
    """
    sizes = np.array([len(columns) for columns in topics])
    words = held[:, np.concatenate(topics)]
    together = ((words.T @ words).toarray() + 1e-3) / (held.shape[0] + 1e-2)
    information = np.log(together / np.outer(together.diagonal(), together.diagonal())) / -np.log(together)
    np.fill_diagonal(information, 0)
    member = np.repeat(np.eye(len(topics)), sizes, axis=0)
    means = member.T @ information @ member / (np.outer(sizes, sizes) - np.diag(sizes)).clip(1)
    within = means.diagonal() * (sizes >= _FEWEST_WORDS)
    np.fill_diagonal(means, 0)
    return within, means.max(axis=1)


def _own_words(uses: np.ndarray, terms: pd.Index) -> list[np.ndarray]:
    """Each topic's most telling columns, among those that it uses more than all other topics together."""
    uses = uses.clip(1e-12)
    share = uses / uses.sum(axis=0)
    relevance = np.where((share > 0.5) & ~terms.duplicated(), uses * share, 0)
    best = np.argsort(-relevance, axis=1, kind="stable")[:, :_TOP_WORDS]
    return [columns[row[columns] > 0] for row, columns in zip(relevance, best, strict=True)]


def _vocabulary(counts: Counts) -> Counts:
    """The most widely held terms, less those that one row alone has or that most have."""
    holders = counts.holders * (counts.holders >= 2) * (counts.holders <= max(0.6 * counts.present.sum(), 10))
    common = np.argsort(-holders, kind="stable")[:_MOST_TERMS]
    return counts.only(np.isin(np.arange(len(holders)), common) & (holders > 0))


def _capped(rows: sp.csr_array) -> sp.csr_array:
    """Without a cap on length, the few people who write most would choose the topics."""
    return scale_rows(rows, np.minimum(1, _LONGEST / row_sums(rows)))


def _lda(sample: sp.csr_array, count: int, seed: int) -> Any:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    corpus = list(Sparse2Corpus(sp.csr_matrix(sample), documents_columns=False))
    names = dict(enumerate(map(str, range(sample.shape[1]))))
    passes = int(np.clip(_UPDATES // sample.shape[0], 3, 6))
    eta = 1 / count + _seeds(sample, count, seed)
    return LdaModel(corpus, count, names, passes=passes, update_every=0, eta=eta, eval_every=None, random_state=seed)


def _labelled(counts: Counts, columns: np.ndarray) -> pd.Series:
    labels = counts.labels[columns].str.replace(r"(?s).*: ", "", regex=True)  # less the name of a user's column
    return pd.Series(labels, counts.terms[columns]).drop_duplicates()


def _seeds(words: sp.csr_array, count: int, seed: int) -> np.ndarray:
    """A prior count for each topic and word, from a matrix factorisation. From a random start, LDA on a few hundred
    people merges some themes and leaves other topics empty."""
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning

    # A word that someone used once says little about their themes.
    idf = np.log1p(words.shape[0] / (1 + row_sums(binary(words).T)))
    tfidf = unit_rows(with_values(words, np.log1p(words.data) ** 2 * idf[words.indices]))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        factors = NMF(count, init="nndsvda", max_iter=40, random_state=seed).fit(tfidf).components_ ** 2 + 1e-12
    return 0.3 * row_sums(words.T) * factors / factors.sum(axis=0)


def tilt(shares: np.ndarray, yes: np.ndarray) -> np.ndarray | None:
    """Each topic's mean share among the yeses over that among the rest, drawn toward 1 when they are few."""
    groups = [shares[mask & shares.any(axis=1)] for mask in (yes, ~yes)]
    if min(map(len, groups)) < 3:
        return None
    overall = np.vstack(groups).mean(axis=0)
    ours, theirs = ((group.sum(axis=0) + 5 * overall) / (len(group) + 5) for group in groups)
    return ours / theirs


def infer(matrix: sp.csr_array, beta: np.ndarray, steps: int = 25) -> np.ndarray:
    """LDA's variational E-step with gensim's default prior, for blocks of rows at once where gensim takes one."""
    shares = np.zeros((matrix.shape[0], len(beta)), np.float32)
    by_word = np.ascontiguousarray(beta.T, np.float32)
    lengths = np.diff(matrix.indptr)
    waiting = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    while len(waiting):
        # A block's rows are of like length, and are padded to the longest with words that they use 0 times.
        places = np.arange(lengths[waiting[0]])
        rows, waiting = np.split(waiting, [1 + _BLOCK // (len(places) * len(beta))])
        cells = matrix.indptr[rows, None] + places
        uses = matrix.data.take(cells, mode="clip") * (places < lengths[rows, None])
        shares[rows] = _e_step(uses, by_word[matrix.indices.take(cells, mode="clip")], steps)
    return shares


def _e_step(uses: np.ndarray, beta: np.ndarray, steps: int) -> np.ndarray:
    """Rows by topics, from `uses`, which is rows by their words, and `beta`, which is the same by topics."""
    rows, _, count = beta.shape
    gamma = np.ones((rows, count), np.float32)
    for _ in range(steps):
        theta = np.exp(digamma(gamma) - digamma(gamma.max(axis=1, keepdims=True)))
        gamma = 1 / count + theta * np.vecmat(uses / (np.matvec(beta, theta) + 1e-30), beta)
    return gamma / gamma.sum(axis=1, keepdims=True)


def _perplexity(rows: sp.csr_array, beta: np.ndarray, random: np.random.Generator) -> float:
    words = np.rint(rows.toarray()).astype(int)
    unseen = random.binomial(words, 0.5)
    shares = infer(sp.csr_array((words - unseen).astype(np.float32)), beta)
    shares[~shares.any(axis=1)] = 1 / len(beta)
    return float(np.exp(-(unseen * np.log(shares @ beta + 1e-12)).sum() / max(unseen.sum(), 1)))
