"""What a log of decisions means: each person's status, whom to pass over, and labels to learn from.

A log has one row a decision, oldest first. `undone` rows no longer hold. `applied` rows are those that held at the
last re-rank: the ranking reads only these, so that nothing moves until the user asks.
"""

from datetime import UTC, datetime, timedelta

import pandas as pd

from core.pool import Pool

VOLUNTEERING = "volunteering"
DO_NOT_CONTACT = "do not contact"
STATUSES = (
    *("shortlisted", "later", "not a fit", "contacted"),
    *("said yes", "turned up", "said no", "no reply", DO_NOT_CONTACT),
)
THUMBS_UP, THUMBS_DOWN = THUMBS = ("knows the topic", "does not know the topic")
NOTE = "note"
YES = ("said yes", "turned up")
ASKED = ("contacted", *YES, "said no", "no reply")
RECENT_DAYS = 90
LATER_DAYS = 30


def ask_name(ask: str) -> str:
    """One spelling for an ask, however it was typed."""
    return " ".join(ask.replace(";", ",").lower().split())


def standing(log: pd.DataFrame) -> pd.DataFrame:
    return log[log["undone"] == 0]


def applied(log: pd.DataFrame) -> pd.DataFrame:
    return log[log["applied"] == 1]


def waiting(log: pd.DataFrame) -> int:
    """How many people have a decision, made or undone, that the next re-rank will take in."""
    changed = (log["applied"] == log["undone"]) & ~log["status"].isin([NOTE, "shortlisted"])
    return log.loc[changed, "person_id"].nunique()


def latest(log: pd.DataFrame, ask: str, among: tuple[str, ...] = STATUSES) -> pd.DataFrame:
    """Each person's last decision of these kinds on one ask, by id. Do not contact covers all asks, and wins."""
    log = log[log["status"].isin(among)]
    rows = pd.concat([log[log["ask"] == ask_name(ask)], log[log["status"] == DO_NOT_CONTACT]])
    return rows.drop_duplicates("person_id", keep="last").set_index("person_id")


def marks(log: pd.DataFrame, ask: str) -> pd.Series:
    """By id: the latest status, or for those who have none, the latest thumb."""
    log = standing(log)
    return latest(log, ask)["status"].combine_first(latest(log, ask, THUMBS)["status"])


def blocked(log: pd.DataFrame) -> pd.Index:
    log = standing(log)
    return pd.Index(log.loc[log["status"] == DO_NOT_CONTACT, "person_id"].unique())


def skipped(log: pd.DataFrame, ask: str, now: datetime | None = None) -> pd.Index:
    """Whom the short list passes over. Being asked for anything counts as being asked, unless shortlisted since."""
    now = now or datetime.now(UTC)
    recent, postponed = ((now - timedelta(days)).isoformat() for days in (RECENT_DAYS, LATER_DAYS))
    known = applied(log)
    known = known[known["status"] != DO_NOT_CONTACT]
    last = latest(known, ask)
    status = last["status"]
    passed = last.index[status.isin(["not a fit", "said no"]) | ((status == "later") & (last["at"] > postponed))]
    asked = known[known["status"].isin(ASKED) & (known["at"] > recent)]
    wanted_again = last.loc[status == "shortlisted", "id"].reindex(asked["person_id"]).to_numpy() > asked["id"]
    return passed.union(asked.loc[~wanted_again, "person_id"].unique()).union(blocked(log))


def verdicts(log: pd.DataFrame, ask: str) -> pd.Series:
    """True or False by id, for those whose decisions say something. No reply is not a no.

    Somebody who once turned up stays a volunteer. An expert who declines is no less an expert.
    """
    if ask == VOLUNTEERING:
        answers = latest(log, ask, (*YES, "said no"))["status"].isin(YES)
        return answers | answers.index.isin(latest(log, ask, ("turned up",)).index)
    thumbs = latest(log, ask, THUMBS)["status"] == THUMBS_UP
    agreed = latest(log, ask, YES).index.difference(thumbs.index)
    return pd.concat([thumbs, pd.Series(True, agreed)])


def not_experts(log: pd.DataFrame, topic: str) -> pd.Index:
    known = verdicts(applied(log), topic)
    return known.index[~known]


def labelled(pool: Pool, log: pd.DataFrame) -> Pool:
    """The pool with the labels of the applied decisions, and with every do not contact, applied or not."""
    if log.empty:
        return pool
    people, known = pool.people, applied(log)
    answers = verdicts(known, VOLUNTEERING).map({True: "yes", False: "no"}).reindex(people.index)
    volunteer = people["volunteer"].mask(answers.notna() & (people["volunteer"] != "yes"), answers)

    topics = {person: cell.split("; ") for person, cell in people["expertise"].dropna().items()}
    spelling = {ask_name(topic): topic for listed in topics.values() for topic in listed}
    for topic in sorted(set(known["ask"]) - {VOLUNTEERING}):
        for person, knows in verdicts(known, topic).items():
            listed = topics.setdefault(person, [])
            if not knows:
                topics[person] = [other for other in listed if ask_name(other) != topic]
            elif topic not in map(ask_name, listed):
                listed.append(spelling.get(topic, topic))
    expertise = pd.Series({person: "; ".join(listed) for person, listed in topics.items() if listed}, dtype="str")
    return pool.labelled(
        volunteer=volunteer,
        expertise=expertise.reindex(people.index),
        do_not_contact=people["do_not_contact"].mask(people.index.isin(blocked(log)), "yes"),
    )


def summary(log: pd.DataFrame, ask: str) -> pd.DataFrame:
    """By id: the status, its date, and every note on this ask."""
    log = standing(log)
    last = latest(log, ask)
    noted = log[(log["note"] != "") & ((log["ask"] == ask_name(ask)) | (log["status"] == DO_NOT_CONTACT))]
    columns = {
        "outreach_status": last["status"],
        "outreach_note": noted.groupby("person_id")["note"].agg(" | ".join),
        "outreach_date": last["at"].map(local_date),
    }
    return pd.DataFrame(columns).astype("str").rename_axis("person_id")


def local_date(at: str) -> str:
    return datetime.fromisoformat(at).astimezone().date().isoformat()
