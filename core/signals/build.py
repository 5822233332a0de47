"""Turn a pool into the counts and measures that every model starts from."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.pool import Pool
from core.progress import Progress, quiet
from core.signals import habits
from core.signals.cells import counted_columns
from core.signals.columns import column_terms
from core.signals.counts import Counts, binary, in_parallel, meanwhile, release_memory, row_sums, tally
from core.signals.fields import Field, post_fields, sharing_works, sheet_fields
from core.signals.form import Form, form_column
from core.signals.history import History
from core.signals.lexicon import tone
from core.signals.links import gather_links, is_repost, reposted_writers
from core.signals.organisations import flag_organisations
from core.signals.sensitive import set_apart
from core.signals.sources import OWN_COLUMNS, SOURCES, Kind, of_kind
from core.signals.tokens import content_words, lemmatise, tokenize
from core.signals.wordlists import NONPROFIT

_BLOCK = 250_000  # links at a time, about
_MANY_BIOS = 200


@dataclass(frozen=True, eq=False)
class Signals:
    """All that is known of a pool apart from its labels. People are in the order of `ids`, which is sorted.

    Attributes:
        sources: People by terms, for each of `SOURCES` that anyone has. Sensitive words are not in them.
        sensitive: For the same sources, the sensitive words that were taken out.
        measures: Tables of people by named numbers, NaN where unknown: "activity", "style", "profile", "nonprofits",
            and "background".
        form: The user's own columns of fixed answers, numbers and dates.
        posts: Posts by lemmas, in the order of `Pool.posts`, on the terms of `sources["posts"]`. Like `about`, it
            is for searching, and so still holds sensitive words.
        author: Each post's person.
        original: Whether each post is in its author's own words.
        fields: The texts that are searched by meaning. `by_words` says which posts are searched by their words.
        held: For each relation, people by targets. All share their columns, which are the rows of `about`.
        about: Targets by the lemmas of their bios or descriptions.
        nonprofit: Whether each target's bio marks it as a typical nonprofit account.
        coauthors: People by people: 1 where they share a paper or talk.
        knows: The same, and also where either follows, mentions or reposts the other.
        organisation: Whether each person looks like an organisation, feed or bot.
        history: What people did before some date. `core.signals.dated.as_of` adds it.
    """

    ids: pd.Index
    sources: dict[str, Counts]
    sensitive: dict[str, Counts]
    measures: dict[str, pd.DataFrame]
    form: Form
    posts: Counts
    author: np.ndarray
    original: np.ndarray
    fields: tuple[Field, ...]
    by_words: np.ndarray
    held: dict[str, Counts]
    about: Counts
    nonprofit: np.ndarray
    coauthors: sp.csr_array
    knows: sp.csr_array
    organisation: np.ndarray
    history: History | None = None

    def only(self, names: Collection[str]) -> "Signals":
        """The same signals with no other sources than these."""
        sources = {name: counts for name, counts in self.sources.items() if name in names}
        sensitive = {name: self.sensitive[name] for name in sources}
        fields = tuple(field for field in self.fields if field.source in names)
        return replace(self, sources=sources, sensitive=sensitive, fields=fields)

    def whole(self, name: str) -> Counts:
        """A source with its sensitive words, for when the user asked for them."""
        return replace(self.sources[name], matrix=self.sources[name].matrix + self.sensitive[name].matrix)

    @cached_property
    def has_terms(self) -> np.ndarray:
        """Whether there is anything that a search could find each person by."""
        known = np.zeros(len(self.ids), bool)
        for source in (*self.sources.values(), *self.sensitive.values()):
            known |= source.present
        for field in self.fields:
            known[field.texts.index] = True
        return known

    @property
    def has_evidence(self) -> np.ndarray:
        """Whether anything at all is known of each person."""
        measured = [table.notna().any(axis=1).to_numpy() for table in self.measures.values()]
        if self.history:
            measured.append(self.history.present)
        return self.has_terms | self.form.measured | np.any(measured, axis=0)


def build_signals(pool: Pool, progress: Progress = quiet) -> Signals:
    """Read every text and link once."""
    people = pool.people
    progress(f"Reading {len(pool.posts):,} posts" if len(pool.posts) else "Reading the list")
    reposts = is_repost(pool.posts)
    author = pool.posts["person_id"].cat.codes.to_numpy()
    size = len(people), len(pool.posts)
    wrote, passed_on = (tally(author[rows], np.flatnonzero(rows), size) for rows in (~reposts, reposts))
    with meanwhile(post_fields, pool.posts, ~reposts) as sorting:
        writers = reposted_writers(pool.posts)
        coauthors = sharing_works(pool.posts, len(people))
        tokens = tokenize(pool.posts["text"], tone())
    written, by_words = sorting.result()
    # A caller who has let go of the pool gets its memory back as each part is read.
    pool = replace(pool, posts=pool.posts.drop(columns="text"))
    release_memory()

    progress("Following links and mentions")
    with meanwhile(gather_links, pool, tokens, reposts, writers) as gathering:
        posts = lemmatise(tokens.words)
        style = habits.style(wrote, tokens)
    links = gathering.result()
    lengths = tokens.marks["words"].to_numpy(np.float32) * ~reposts
    del tokens

    progress("Reading bios")
    with meanwhile(_bios, pool.targets["text"], links.target_rows) as reading:
        activity = habits.activity(pool, wrote + passed_on, lengths, links.held)
        roles = habits.volunteering(pool)
        sources = {"posts": posts.pooled(wrote), "shared": posts.pooled(passed_on)}
    about = reading.result()
    pool = pool.sheet()
    described = links.target_rows >= 0
    nonprofit = about.matrix @ about.terms.isin(list(NONPROFIT)).astype(np.float32) > 0

    for name, source in of_kind(Kind.DESCRIPTIONS).items():
        sources[name] = _words_around(about, links.held[source.relation])
    for name, source in of_kind(Kind.NAMES).items():
        sources[name] = links.held[source.relation]
    sources["bio"] = content_words(people["bio"])
    measures = {
        "activity": activity,
        "style": style,
        "profile": habits.profile(people),
        "nonprofits": habits.nonprofit_ties(links.held, nonprofit, described).join(roles),
        "background": habits.background(people),
    }
    columns = counted_columns(pool)
    form_columns = list(filter(None, map(form_column, columns)))
    # A fixed answer is also a word, for searches.
    numeric = {each.column for each in form_columns if each.ranked}
    worded = [cells for cells in columns if cells.header not in numeric]
    for name in OWN_COLUMNS:
        sources[name] = column_terms([cells for cells in worded if cells.source == name], len(people))
    fields = (*sheet_fields(people["bio"], worded), *written)
    with_texts = {field.source for field in fields}

    had = [name for name in SOURCES if name in with_texts or (name in sources and sources[name].matrix.nnz)]
    parted = dict(zip(had, in_parallel(set_apart, [sources.pop(name) for name in had]), strict=True))
    sources = {name: harmless for name, (harmless, _) in parted.items()}
    sensitive = {name: taken for name, (_, taken) in parted.items()}
    held = links.held | {source.relation: sources[name] for name, source in of_kind(Kind.NAMES).items() if name in had}
    return Signals(
        ids=people.index,
        sources=sources,
        sensitive=sensitive,
        measures={name: table.dropna(axis=1, how="all") for name, table in measures.items()},
        form=Form.of(form_columns, len(people)),
        posts=posts,
        author=author,
        original=~reposts,
        fields=fields,
        by_words=by_words,
        held=held,
        about=about,
        nonprofit=nonprofit,
        coauthors=coauthors,
        knows=binary(links.knows + coauthors),
        organisation=flag_organisations(people, pd.Series(row_sums(wrote)), style),
    )


def _bios(texts: pd.Series, rows: np.ndarray) -> Counts:
    """Targets by lemmas, given each target's row in `texts`, or -1."""
    described = np.flatnonzero(rows >= 0)
    wanted = np.zeros(len(texts), bool)
    wanted[rows[described]] = True
    place = wanted.cumsum() - 1
    # A mask, since taking by position would first join Arrow's chunks into a second copy of the column.
    return content_words(texts[wanted]).pooled(tally(described, place[rows[described]], (len(rows), wanted.sum())))


def _words_around(about: Counts, held: Counts) -> Counts:
    """People by the words in their targets' bios. Among hundreds of bios, words that occur once are most of the cells
    and none of the meaning, so they are left out."""
    targets = binary(held.matrix)

    def block(people: np.ndarray) -> sp.csr_array:
        some = targets[people]
        words = some @ about.matrix
        many = some @ described > _MANY_BIOS
        words.data[(words.data == 1) & many.repeat(np.diff(words.indptr))] = 0
        words.eliminate_zeros()
        return words

    described = about.present.astype(np.float32)
    blocks = np.array_split(np.arange(targets.shape[0]), 1 + targets.nnz // _BLOCK)
    return replace(about, matrix=sp.vstack(in_parallel(block, blocks), format="csr"))
