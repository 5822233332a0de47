"""`whotoask collect`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.loading import load
from cli.options import Columns
from cli.output import say, write
from core.collectors.accounts import COLLECTED, MOST_DEPTH, Depth
from core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from core.pool import Pool

_DEFAULT = Depth()
_JOURNAL = ".collecting.jsonl"
_MOST_LISTED = 50
Most = Annotated[int, typer.Option(min=0, max=MOST_DEPTH, help="The most to fetch for each account.")]


def collect(
    people: Annotated[Path, typer.Argument(metavar="PEOPLE", help="A spreadsheet with handles, or a pool.")],
    out: Annotated[Path, typer.Option(metavar="POOL", help="The folder to write.")],
    posts: Most = _DEFAULT.posts,
    follows: Most = _DEFAULT.follows,
    followers: Most = _DEFAULT.followers,
    only_missing: Annotated[bool, typer.Option("--only-missing", help="Fetch only new or failed accounts.")] = False,
    columns: Columns = None,
) -> None:
    """Fetch public profiles, posts and follows from Bluesky and Mastodon, and write a pool to rank."""
    from core.collectors import evidence
    from core.collectors.run import Collection, notice
    from core.projects import erased_anywhere
    from core.readers.collected import ACCOUNTS

    _check_output(out)
    pool, depth, erased = load(people, columns), Depth(posts, follows, followers), erased_anywhere()
    if evidence.statuses(pool).empty:
        raise InputError(
            f"{people.name} has no Bluesky or Mastodon handle. Add a column called Bluesky or Mastodon, "
            'or name the one that has them with --column "Header=bluesky".'
        )
    wanted = evidence.accounts(evidence.statuses(pool), only_missing)
    barred = evidence.barred_in(pool, erased)
    allowed = [account for account in wanted if not barred(account.handle)]
    say(notice(allowed, depth) if allowed else "There is no account to fetch.")
    journal = out / _JOURNAL
    try:
        results = Collection(wanted, depth, journal, lambda: barred).run(say)
    except KeyboardInterrupt:
        say("Stopped. Run the same command again to go on from here.")
        raise typer.Exit(130) from None
    pool = evidence.add(pool, results)
    statuses = evidence.statuses(pool)
    _report(statuses)
    out.mkdir(mode=0o700, exist_ok=True)
    for name, table in {
        ACCOUNTS: pool.accounts,
        "posts": pool.posts,
        "links": pool.links,
        "targets": pool.targets,
    }.items():
        write(out / f"{name}.parquet", table.to_parquet(index=False))
    write(out / "people.csv", _sheet(pool, statuses))
    journal.unlink(missing_ok=True)
    if columns:
        say("Give the same --column options when you rank this pool.")


def _check_output(out: Path) -> None:
    """Only a new or empty folder, or one that this command wrote, may be written to."""
    from core.readers.collected import ACCOUNTS

    if out.is_file() or not out.absolute().parent.is_dir():
        raise InputError(f"Cannot write the folder {out}. Name a new folder inside one that exists.")
    if any(out.glob("[!.]*")) and not (out / f"{ACCOUNTS}.parquet").exists():
        raise InputError(f"{out} already holds other files, which could be overwritten. Give --out a new folder.")


def _report(statuses: "pd.DataFrame") -> None:
    others = statuses[statuses["status"] != COLLECTED]
    for row in others.head(_MOST_LISTED).itertuples():
        say(f"{row.handle}: {row.status} ({row.detail})")
    if len(others) > _MOST_LISTED:
        say(f"...and {len(others) - _MOST_LISTED:,} more. Every account's status is in people.csv.")
    say(", ".join(f"{count:,} {status}" for status, count in statuses["status"].value_counts().items()) + ".")


def _sheet(pool: "Pool", statuses: "pd.DataFrame") -> bytes:
    """The pool's columns, the user's own, and the statuses. Repeating their town, say, would make it evidence."""
    from core.ranking.export import to_csv
    from core.readers.collected import STATUS_HEADERS
    from core.readers.columns import alias

    theirs = {found[0] for header in pool.own if (found := alias(header))}
    repeated = theirs & {"location", "education", "connections", "gender", "relationship_status"}
    ours = pool.listed.dropna(axis=1, how="all").drop(columns=list(repeated), errors="ignore")
    ours = ours.rename(columns={"organisation": "is_organisation"})
    own = pool.own.drop(columns="person_id", errors="ignore")
    sheet = ours.combine_first(own)[ours.columns.union(own.columns, sort=False)]
    for network, rows in statuses.set_index("person_id").groupby("network"):
        sheet[STATUS_HEADERS[network]] = rows["status"] + (" (" + rows["detail"] + ")").where(rows["detail"] != "", "")
    return to_csv(sheet.reset_index())
