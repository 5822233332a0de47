"""Each source of evidence, in one record. A new source of a kind that exists needs only its entry here."""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    """Where a source's terms come from."""

    POSTS = auto()  # the words of the person's own posts
    REPOSTS = auto()  # the words of posts that they passed on
    BIO = auto()
    COLUMNS = auto()  # the user's columns that count under the source's factor
    NAMES = auto()  # the accounts, pages or hashtags of a relation
    DESCRIPTIONS = auto()  # the words in the bios of a relation's targets
    HISTORY = auto()  # the details of some kinds of row


@dataclass(frozen=True)
class Source:
    """How one source is read, weighed and presented.

    Attributes:
        factor: Which of the volunteer paper's factors it counts under.
        colour: From Okabe and Ito's set or Tol's, which stay apart for colour-blind readers, on light and on dark.
        worth: What it gives a search at its strongest. Own words and peers' lists lead; what people read trails.
        phrase: How it reads as a reason. {} stands for a list of terms, each written as `term`.
        relation: For names and descriptions, the relation of the links table.
        civic: The weight of its civic words for volunteering, before any label is seen.
        deliberate: Whether one name is a statement by itself, as a hashtag is and a follow is not.
        compared: Whether it counts towards how alike two people are.
        expected: Whether a person's card says so when they lack it.
        topics_title: Its name on the Topics page, if topics are looked for in it.
    """

    title: str
    kind: Kind
    factor: str
    colour: str
    worth: float
    phrase: str = "{}"
    term: str = "“{}”"
    relation: str = ""
    civic: float = 0.0
    deliberate: bool = False
    compared: bool = False
    expected: bool = False
    topics_title: str = ""


# fmt: off
SOURCES = {
    "posts": Source(
        "Own posts", Kind.POSTS, "personal", "#2C86C7", worth=1.0, phrase="writes about {}",
        civic=0.4, compared=True, expected=True, topics_title="What they write",
    ),
    "bio": Source(
        "Own bio", Kind.BIO, "personal", "#56B4E9", worth=0.6, phrase="describes themselves with {}",
        civic=0.3, compared=True, expected=True, topics_title="Their bios",
    ),
    "hashtags": Source(
        "Hashtags", Kind.NAMES, "personal", "#999933", worth=0.25, phrase="uses {}", term="#{}",
        relation="hashtag", deliberate=True, compared=True,
    ),
    "answers": Source(
        "Skills and answers", Kind.COLUMNS, "personal", "#7B68C8", worth=0.6, term="{}",
        civic=0.4, compared=True, expected=True, topics_title="Skills and answers",
    ),
    "background": Source(
        "Work and background", Kind.COLUMNS, "demographics", "#44AA99", worth=0.5, term="{}",
        civic=0.15, compared=True, expected=True, topics_title="Their work",
    ),
    "tags": Source(
        "Tags and groups", Kind.COLUMNS, "activators", "#AA4499", worth=0.4, term="{}",
        civic=0.3, compared=True,
    ),
    "jobs": Source(
        "Jobs done", Kind.HISTORY, "personal", "#117733", worth=0.6, phrase="has done shifts at {}", compared=True,
    ),
    "events": Source(
        "Events and appeals", Kind.HISTORY, "activators", "#882255", worth=0.4, phrase="took part in {}",
        compared=True,
    ),
    "shared": Source(
        "Posts passed on", Kind.REPOSTS, "activators", "#DDCC77", worth=0.1, phrase="passes on posts about {}",
        civic=0.15,
    ),
    "mentions": Source(
        "Accounts mentioned", Kind.NAMES, "activators", "#D55E00", worth=0.7, phrase="mentions {}", term="@{}",
        relation="mentions", compared=True,
    ),
    "follows": Source(
        "Accounts followed", Kind.NAMES, "activators", "#CC6677", worth=0.1, phrase="follows {}", term="@{}",
        relation="follows", compared=True, expected=True,
    ),
    "reposts": Source(
        "Accounts reposted", Kind.NAMES, "activators", "#5A9E4B", worth=0.1, phrase="reposts {}", term="@{}",
        relation="reposts",
    ),
    "likes": Source(
        "Pages liked", Kind.NAMES, "activators", "#A6761D", worth=0.1, phrase="likes {}",
        relation="likes", deliberate=True, compared=True,
    ),
    "friends": Source(
        "Bios of accounts followed", Kind.DESCRIPTIONS, "activators", "#009E73", worth=0.3,
        phrase="follows accounts about {}", relation="follows", civic=0.15, topics_title="Whom they follow",
    ),
    "reposted": Source(
        "Bios of accounts reposted", Kind.DESCRIPTIONS, "activators", "#6699CC", worth=0.1,
        phrase="reposts accounts about {}", relation="reposts",
    ),
    "pages": Source(
        "Descriptions of pages liked", Kind.DESCRIPTIONS, "activators", "#B07AA1", worth=0.1,
        phrase="likes pages about {}", relation="likes", civic=0.15, topics_title="Pages they like",
    ),
    "followers": Source(
        "Followers' bios", Kind.DESCRIPTIONS, "activators", "#CC79A7", worth=0.4,
        phrase="is followed by people into {}", relation="followed_by",
    ),
    "lists": Source(
        "Lists they are on", Kind.DESCRIPTIONS, "activators", "#E69F00", worth=0.7,
        phrase="is on lists about {}", relation="listed_in", civic=0.15, expected=True,
    ),
}
# fmt: on


def of_kind(*kinds: Kind) -> dict[str, Source]:
    return {name: source for name, source in SOURCES.items() if source.kind in kinds}


OWN_COLUMNS = of_kind(Kind.COLUMNS)
