"""Write the sample pool: `python -m sample_data.generate`.

Each resident of the fictional town has hidden traits: public spirit, causes and fields of knowledge. Posts, links and
labels all follow from those, with noise.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pandas as pd

from core.pool.tables import COLUMNS
from sample_data import FOLDER, HISTORY, doings
from sample_data.wording import Stock, Writer, capital, load, plain

SEED = 7
RESIDENTS = 590
FIRST_DAY, DAYS = datetime(2025, 1, 6), 710
NETWORK_SHARES = {"twitter": 0.72, "facebook": 0.6, "linkedin": 0.5}
SECTIONS = ("summary", "interest", "language", "education", "skill", "honor")
TRACES = ("profile", "circle", "lists")
# How many people may use one phrase on one topic, so that the best on a topic are not all quoted alike.
SPEAKERS = {"insight": 1, "doing": 1, "practice": 2, "helping": 2, "caring": 2}
UNLABELLED = ("cybersecurity", "early years education")
UNUSED_COLUMNS = ("organisation", "phone", "do_not_phone")
OWN_COLUMNS = ("job_title", "neighbourhood", "heard_of_us")


@dataclass(eq=False)
class Person:
    """A row of the people table, and the truth behind it.

    `traces` says where, apart from posts, their knowledge shows; `own` holds their own pet, hobby and the like.
    """

    row: dict[str, str]
    spirit: float = 0.0
    causes: list[Stock] = field(default_factory=list)
    fields: list[Stock] = field(default_factory=list)
    quiet: bool = False
    traces: list[str] = field(default_factory=list)
    own: Stock = field(default_factory=dict)
    style: int = 0
    friends: list[str] = field(default_factory=list)
    said: set[str] = field(default_factory=set)

    def on(self, *networks: str) -> list[str]:
        return [network for network in networks if network in self.row]


class Town(Writer):
    """Builds the tables from one stream of random numbers."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.causes, self.fields = load("causes"), load("fields")
        self.people: list[Person] = []
        self.posts: list[tuple[str, str, str, str, datetime]] = []
        self.links: set[tuple[str, str, str, str]] = set()
        self.targets: dict[tuple[str, str], str] = {}
        self.published: set[str] = set()

    def link(self, person: Person, network: str, relation: str, targets: list[str]) -> None:
        if network in person.row:
            self.links.update((person.row["person_id"], network, relation, target.lower()) for target in targets)

    def publish(self, person: Person, network: str, kind: str, text: str) -> None:
        when = FIRST_DAY + timedelta(days=self.rng.randrange(DAYS), minutes=self.rng.randrange(7 * 60, 23 * 60))
        self.posts.append((person.row["person_id"], network, kind, text, when))
        self.link(person, network, "hashtag", re.findall(r"#(\w+)", text))
        self.link(person, network, "reposts", re.findall(r"^RT @(\w+)", text))
        self.link(person, network, "mentions", re.findall(r"(?<!^RT )@(\w+)", text))

    def post(self, person: Person, kind: str, stock: str, topic: Stock | None = None) -> None:
        """Post a phrase that is new to this person, in their voice."""
        networks = person.on(*self.words["kinds"][kind])
        words = (topic or {}) | person.own
        uses = topic.setdefault("uses", Counter()) if topic else Counter()
        phrases = [
            phrase
            for phrase in (self.words | words)[stock]
            if phrase not in person.said and uses[phrase] < SPEAKERS.get(stock, RESIDENTS)
        ]
        if not networks or not phrases:
            return
        network, phrase = self.rng.choice(networks), self.rng.choice(phrases)
        text = capital(self.fill(phrase, words)) if phrase[0] == "{" else self.fill(phrase, words)
        if kind == "repost":
            text = f"RT @{self.fill('{account}', topic)}: {text}"
        elif stock in SPEAKERS and text in self.published:
            return
        person.said.add(phrase)
        uses[phrase] += 1
        self.published.add(text)
        if kind == "reply":
            text = f"@{self.rng.choice(person.friends)} {text}"
        elif kind in ("link", "share"):
            text += self.address()
        elif kind in ("post", "photo"):
            text += self.ending(person, network, stock, topic)
        self.publish(person, network, "status" if (kind, network) == ("post", "facebook") else kind, text)

    def address(self) -> str:
        return f" https://example.org/{self.rng.randrange(16**5):05x}"

    def ending(self, person: Person, network: str, stock: str, topic: Stock | None) -> str:
        if topic and self.chance(0.35):
            mention = network == "twitter" and stock in ("doing", "helping") and self.chance(0.5)
            return self.fill(" @{account}" if mention else " #{tag}", topic)
        if stock in self.words["moods"] and person.style < 3 and self.chance(0.45):
            return " " + self.rng.choice(self.words[self.words["moods"][stock][0]][person.style :: 3])
        return ""

    def describe(self, network: str, name: str, text: str) -> str:
        self.targets[network, name.lower()] = text
        return name

    def strangers(self, count: int, bios: str, topic: Stock | None = None) -> list[str]:
        """Twitter accounts of people who are not on the list."""
        handles = [f"{plain(self.name()[0])[:6]}_el{len(self.targets) + number}" for number in range(count)]
        return [self.describe("twitter", handle, self.say(bios, topic)) for handle in handles]

    def lists(self, phrases: list[str], topic: Stock | None = None) -> list[str]:
        texts = [capital(self.fill(phrase, topic)) for phrase in phrases]
        return [self.describe("twitter", plain(text.split(":")[0], "-"), text) for text in texts]

    def add_accounts(self) -> None:
        """Everything outside the list that a resident can follow, like or be listed in."""
        bios = self.words["accounts"] | self.words["civic_accounts"]
        bios |= {cause["account"][0]: cause["about"] for cause in self.causes.values()}
        for handle, [bio] in bios.items():
            self.describe("twitter", handle, bio)
            self.describe("facebook", handle, bio)
        self.locals = self.strangers(350, "bio")
        self.local_lists = self.lists(self.words["local_lists"])
        self.civic_lists = self.lists(self.words["civic_lists"])
        for cause in self.causes.values():
            cause["circle"] = self.strangers(12, "supporter", cause)
        for name, topic in self.fields.items():
            topic["field"] = [name]
            topic["circle"] = self.strangers(30, "peer", topic)
            topic["lists"] = self.lists(self.words["expert_list"], topic)
            self.describe("twitter", topic["account"][0], f"News and headlines on {name}.")

    def add_residents(self, ids: list[str]) -> None:
        names: dict[str, tuple[str, str]] = {}
        while len(names) < len(ids):
            name, gender = self.name()
            first, family = (plain(part) for part in name.split())
            names[f"{first[:6]}{family[:3]}_eller"] = name, gender
        for person_id, (handle, (name, gender)) in zip(ids, names.items(), strict=True):
            row = {"person_id": person_id, "name": name, "neighbourhood": self.say("area")}
            handles = {
                "twitter": handle,
                "facebook": f"{plain(name, '.')}.eller",
                "linkedin": f"{plain(name, '-')}-eller",
            }
            row |= {network: handles[network] for network, share in NETWORK_SHARES.items() if self.chance(share)}
            if not row.keys() & handles.keys() and self.chance(0.65):
                row["facebook"] = handles["facebook"]
            row |= {"email": f"{plain(name, '.')}@example.org"} if self.chance(0.93) else {}
            row |= {"gender": gender} if "facebook" in row else {}
            person = Person(row, self.rng.betavariate(1.1, 2.4), style=self.rng.randrange(5))
            person.own = {slot: [self.fill(f"{{{slot}}}")] for slot in ("pet", "hobby", "years")}
            person.own |= {"area": [row["neighbourhood"]], "pastime": self.words["hobbies"][person.own["hobby"][0]]}
            if self.chance(0.08 + person.spirit):
                person.causes = self.some(list(self.causes.values()), 1, 2)
            self.people.append(person)
        for topic in self.fields.values():
            for person in self.some([person for person in self.people if not person.fields], 10, 14):
                person.fields = [topic, self.fields[topic["related"][0]]] if self.chance(0.3) else [topic]
                person.quiet = "twitter" in person.row and self.chance(0.35)
                person.traces = self.some(list(TRACES), *((1, 1) if person.quiet else (1, 3)))

    def add_profile(self, person: Person) -> None:
        row, topic = person.row, person.fields[0] if person.fields else None
        job = [self.fill("{title}" if topic else "{trade}", topic)]
        own = (topic or {}) | person.own | {"job": job, "title": job}
        if not person.on(*NETWORK_SHARES):
            return
        if "profile" in person.traces:
            bio = self.say("peer", own)
        elif person.quiet:
            bio = self.say("private_bio", own)
        elif person.causes and self.chance(person.spirit * 0.6):
            bio = self.say("supporter", person.causes[0] | own)
        else:
            bio = self.say("bio", own)
        level = min(4, int(self.rng.random() * 2.8 + person.spirit + 1.6 * bool(topic)))
        known = {
            "bio": (1 if person.quiet else 0.85, bio),
            "location": (0.8, "Ellermouth"),
            "job_title": (0 if person.quiet else 0.6, capital(job[0])),
            "heard_of_us": (0.7, self.say("source")),
            "education": (0.9 if "linkedin" in row else 0.3, self.words["education"][level]),
            "relationship_status": (0.5 * ("facebook" in row), self.say("relationship_status")),
            "connections": ("linkedin" in row, str(int(self.rng.lognormvariate(4.6 + person.spirit, 0.7)))),
        }
        row |= {column: value for column, (share, value) in known.items() if self.chance(share)}
        if "twitter" in row and "bio" in row:
            self.describe("twitter", row["twitter"], bio)
        if "linkedin" not in row:
            return
        sections = [section for section in SECTIONS if self.chance(0.4 + person.spirit / 2)]
        row["profile_sections"] = "; ".join(sections)
        if person.quiet:
            return
        self.publish(person, "linkedin", "position", self.say("position", own))
        if "summary" in sections:
            self.publish(person, "linkedin", "summary", self.say("expert_summary" if topic else "summary", own))
        if "skill" in sections:
            skills = [skill for each in person.fields for skill in self.some(each["subject"], 1, 3)]
            skills += self.some(self.words["skill"], 2, 4)
            self.publish(person, "linkedin", "skills", ", ".join(map(capital, skills)))
        if person.causes and self.chance(person.spirit):
            self.publish(person, "linkedin", "volunteering", self.say("volunteering", person.causes[0]))

    def add_links(self, person: Person) -> None:
        def follow(accounts: list[str], most: int, back: str = "followed_by", network: str = "twitter") -> None:
            self.link(person, "twitter", "follows", self.some(accounts, most // 4, most))
            self.link(person, network, back, self.some(accounts, 0, most))

        others = [other for other in self.people if other is not person and "twitter" in other.row]
        closeness = [
            1
            + 3 * (other.row["neighbourhood"] == person.row["neighbourhood"])
            + 25 * sum(topic in other.causes + other.fields for topic in person.causes + person.fields)
            for other in others
        ]
        for friend in self.rng.choices(others, closeness, k=self.rng.randint(2, 9)):
            person.friends.append(friend.row["twitter"])
            if "twitter" in person.row:
                self.link(person, "twitter", "follows", [friend.row["twitter"]])
                self.link(friend, "twitter", "followed_by", [person.row["twitter"]])
        follow(self.locals, 20)
        follow(list(self.words["accounts"]), 8, "likes", "facebook")
        follow(list(self.words["civic_accounts"]), int(person.spirit * 3 + self.rng.random()), "likes", "facebook")
        self.link(person, "twitter", "listed_in", self.some(self.local_lists, 0, 2))
        if self.chance(person.spirit**2):
            self.link(person, "twitter", "listed_in", self.some(self.civic_lists, 1, 2))
        for cause in person.causes:
            follow(cause["circle"], round(person.spirit * 8))
            follow(cause["account"], 4 if self.chance(0.75) else 0, "likes", "facebook")
        for topic in person.fields:
            follow(topic["circle"], 16 if "circle" in person.traces else 0)
            self.link(person, "twitter", "listed_in", self.some(topic["lists"], 2, 4) * ("lists" in person.traces))
        for topic in self.some([*self.causes.values(), *self.fields.values()], 0, 3):
            follow(topic["circle"] + topic["account"], 2)

    def add_posts(self, person: Person) -> None:
        def several(mean: float, choices: list[tuple[str, str]], topic: Stock | None = None) -> None:
            for _ in range(round(mean * self.rng.uniform(0.3, 1.7))):
                self.post(person, *self.rng.choice(choices), topic)

        pace = 0.12 if person.quiet else min(3, self.rng.lognormvariate(person.spirit / 2 - 0.3, 0.6))
        several(13 * pace, [("post", stock) for stock in ("cheerful", "grumpy") * 3 + ("musing", "pastime")])
        several(
            9 * pace, [("reply", "reply"), ("photo", "snapshot")] * 2 + [("repost", "headline"), ("link", "headline")]
        )
        several(3 * pace * person.spirit, [("post", "civic")])
        passed_on = [("repost", "news"), ("share", "news")]
        for cause in person.causes:
            if self.chance(person.spirit * 1.5):
                several(3.5 * pace**0.5, [("post", "doing")] * 2 + [("post", "helping")] * 3, cause)
            several(2.5 * pace**0.5, [("post", "caring"), *passed_on], cause)
        for topic in person.fields if not person.quiet else []:
            several(6 * pace**0.5, [("post", "insight")] * 3 + [("post", "practice")] * 4 + passed_on[:1], topic)
        if self.chance(0.2):
            echo = [("post", "hearsay"), *passed_on * 2]
            several(12 if self.chance(0.25) else 1, echo, self.rng.choice(list(self.fields.values())))

    def add_labels(self) -> None:
        """Label a minority. Public spirit makes a yes likely, but many of the willing were never asked."""
        keenest = sorted(self.people, key=lambda one: -one.spirit - 0.15 * bool(one.causes) - self.rng.gauss(0, 0.12))
        for column, value, people in (
            ("volunteer", "yes", self.rng.sample(keenest[:125], 70)),
            ("volunteer", "no", self.rng.sample(keenest[250:], 15)),
            ("do_not_contact", "yes", self.rng.sample(keenest[125:], 6)),
        ):
            for person in people:
                person.row[column] = value
        for name, topic in self.fields.items():
            experts = [person for person in self.people if topic in person.fields]
            for person in self.rng.sample(experts, 0 if name in UNLABELLED else max(5, len(experts) // 2)):
                person.row["expertise"] = "; ".join(filter(None, (person.row.get("expertise"), name)))

    def add_organisation(self, person_id: str, handle: str, about: Stock) -> None:
        """An account that posts headlines with links, a lot, and never chats."""
        [name], [bio], topic = about["name"], about["bio"], (self.causes | self.fields)[about["topic"][0]]
        row = {"person_id": person_id, "name": name, "bio": bio, "email": f"{handle.lower()}@example.org"}
        person = Person(row | {"twitter": self.describe("twitter", handle, bio).lower()})
        self.people.append(person)
        self.link(person, "twitter", "followed_by", self.some(self.locals, 60, 150) + self.some(topic["circle"], 3, 8))
        for _ in range(self.rng.randint(40, 70)):
            text = self.say("bulletin" if "subject" in topic and self.chance(0.7) else "news", topic)
            self.publish(person, "twitter", "post", text + self.address() + self.fill(" #{tag}", topic))


def settle(seed: int) -> Town:
    town = Town(seed)
    organisations = town.words["organisations"]
    ids = [f"E{number + 1:04}" for number in range(RESIDENTS + len(organisations))]
    town.rng.shuffle(ids)
    town.add_accounts()
    town.add_residents(ids[:RESIDENTS])
    for person in town.people:
        town.add_profile(person)
        town.add_links(person)
        town.add_posts(person)
    town.add_labels()
    for person_id, (handle, about) in zip(ids[RESIDENTS:], organisations.items(), strict=True):
        town.add_organisation(person_id, handle, about)
    return town


def generate_history(seed: int = SEED) -> dict[str, pd.DataFrame]:
    """The files of shifts, events and gifts, by name."""
    town = settle(seed)
    residents = []
    for person in town.people[:RESIDENTS]:
        causes = [name for name, cause in town.causes.items() if any(cause is theirs for theirs in person.causes)]
        residents.append(doings.Resident(person.row, person.spirit, causes, town.rng))
    return doings.exports(residents)


def generate(seed: int = SEED) -> dict[str, pd.DataFrame]:
    """The tables of the pool, by name. The same seed gives the same tables."""
    town = settle(seed)
    columns = ["person_id", *(column for column in COLUMNS["people"] if column not in UNUSED_COLUMNS), *OWN_COLUMNS]
    people = pd.DataFrame([person.row for person in town.people], columns=columns).astype("str").fillna("")
    posts = [(*post, f"https://example.org/posts/{number}") for number, post in enumerate(sorted(town.posts), 1)]
    targets = [(*key, text) for key, text in sorted(town.targets.items())]
    return {
        "people": people.sort_values("person_id", ignore_index=True),
        "posts": pd.DataFrame(posts, columns=COLUMNS["posts"]),
        "links": pd.DataFrame(sorted(town.links), columns=COLUMNS["links"]),
        "targets": pd.DataFrame(targets, columns=COLUMNS["targets"]),
    }


if __name__ == "__main__":
    tables = generate()
    tables.pop("people").to_csv(FOLDER / "people.csv", index=False, lineterminator="\n")
    for table_name, table in tables.items():
        table.to_parquet(FOLDER / f"{table_name}.parquet", index=False, compression="zstd")
    for table_name, table in generate_history().items():
        table.to_csv(HISTORY / f"{table_name}.csv", index=False, lineterminator="\n")
