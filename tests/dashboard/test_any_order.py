"""What users do, in any order. A new thing that they can do belongs here as a rule."""

import datetime as dt
import html
import os
import re
import tempfile
from collections import Counter, defaultdict

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from core import projects
from core.asks import Job, Status
from core.asks.decisions import STATUSES
from core.projects import steps, upkeep
from tests.dashboard.tab import PAGES, Tab, read_csv, restart
from tests.lists import crm_export, shifts_export

HOSTILE = "![x](//example.invalid/x.png)"
WORDS = ["", "cooking", "food bank", "Water sanitation.", "xqzvbn", HOSTILE]
BRIEFS = f"topic,text\nFood,cooking\n{HOSTILE},\nWater,Clean water and safe toilets for villages after floods".encode()
SLIDERS = ["Weight on circles", "Lowest score", "Borrow from", "Make the sources"]
REACH = [
    ("button_group", "Contact them by", "phone"),
    ("button_group", "Contact them by", "email"),
    ("text_input", "Near", "Riverside"),
    ("text_input", "Near", ""),
    ("text_input", "Leave out these people", f"Zoë O’Brien; {HOSTILE}"),
]
places = st.integers(0, 10_000)


class Use(RuleBasedStateMachine):
    """`recorded` holds, for each project, the decisions that should be in its log. `gone` is who was erased.

    `opted_out` is whom a later file barred, and `versions` who was on the list before each import.
    """

    def __init__(self, start, folder):
        super().__init__()
        os.environ["WHOTOASK_HOME"] = tempfile.mkdtemp(dir=folder)
        self.recorded, self.gone, self.names = defaultdict(list), defaultdict(set), {}
        self.opted_out, self.versions = defaultdict(set), defaultdict(list)
        if start != "the sample":
            projects.create("Ours")
        self.tab = Tab()
        if start in ("a sheet", "a history"):
            self.tab.add_file("contacts.csv", crm_export(500))
            self.tab.visit("volunteers")
        if start == "a history":
            self.add_history(900)
        self.stale_downloads = {}

    @property
    def log(self):
        return self.recorded[self.tab.project.id]

    @property
    def people(self):
        return self.tab.project.people.current().people

    def note(self, person, status):
        self.log.append((self.tab.ask.id, person, status))
        self.names[self.tab.project.id, person] = self.people.at[person, "name"]

    def on_ranking_page(self, job):
        self.tab.visit(job)
        if job == Job.EXPERTS and not self.tab.ask.about and self.tab.find("text_input", "Topic"):
            self.tab.set("text_input", "Topic", "cooking")

    # Getting about

    @rule(page=st.sampled_from(PAGES))
    def visit(self, page):
        self.tab.visit(page)

    @rule(page=st.sampled_from(PAGES))
    def restart(self, page):
        before = self.tab.project.id
        self.tab = restart()
        assert self.tab.project.id == before
        self.tab.visit(page)

    @rule(place=places)
    def switch_project(self, place):
        choices = sorted({"sample", *(entry.id for entry in projects.listing())}, key=lambda each: each == "sample")
        self.tab.set("selectbox", "Project", choices[place % len(choices)])

    @precondition(lambda self: self.tab.project.id != "sample")
    @rule(size=st.sampled_from([500, 520, 300]), opts_out=st.booleans(), remove_missing=st.booleans())
    def add_a_file(self, size, opts_out, remove_missing):
        """In a later export, the person whom we would have asked first may have opted out."""
        project = self.tab.project
        leaving = list(self.tab.ranked.index[:1]) if opts_out else []
        leaving = [person for person in leaving if person.isdigit() and int(person) < size]
        self.versions[project.id] = [*self.versions[project.id], set(self.people.index)][-steps.KEPT :]
        self.tab.upload("contacts.csv", crm_export(size, leaving))
        if remove_missing and self.tab.find("checkbox", "Remove the"):
            self.tab.set("checkbox", "Remove the", True)
        self.tab.press("Add to my list")
        for person in leaving:
            self.opted_out[project.id].add(person)
            self.names[project.id, person] = self.people.at[person, "name"]

    @precondition(lambda self: self.versions[self.tab.project.id])
    @rule()
    def undo_an_import(self):
        project = self.tab.project
        self.tab.visit("people")
        self.tab.open_tab("people-tab", "Files you added")
        self.tab.app.button(key=f"confirm-undo-{upkeep.undoable(project)[0]}").click()
        self.tab.run()
        assert set(self.people.index) == self.versions[project.id].pop() - self.gone[project.id]

    @precondition(lambda self: len(self.people))
    @rule(rows=st.sampled_from([5, 900]))
    def add_history(self, rows):
        if self.tab.project.id != "sample":
            self.tab.add_file("shifts.csv", shifts_export(rows, job=HOSTILE))
        self.tab.visit("volunteers")
        if self.tab.find("button", "Add the town's shifts"):
            self.tab.press("Add the town's shifts")

    # Shaping an ask

    @precondition(lambda self: len(self.tab.project.people.current().history))
    @rule(place=places, days=st.sampled_from([1, 90, 730]), year=st.sampled_from([2001, 2025, 2040]))
    def look_at_history_another_way(self, place, days, year):
        self.tab.visit("volunteers")
        if goals := self.tab.find("selectbox", "What counts as a yes"):
            self.tab.set("selectbox", "What counts as a yes", goals.options[place % len(goals.options)])
            self.tab.set("number_input", "Within how many days", days)
            self.tab.set("date_input", "Counting from", dt.date(year, 9, 1))
        if self.tab.find("multiselect", "Only people who are"):
            self.tab.set("multiselect", "Only people who are", [["new"], ["active", "lapsed"], []][place % 3])

    @rule(job=st.sampled_from(Job), words=st.sampled_from(WORDS))
    def type_a_subject(self, job, words):
        self.tab.visit(job)
        label = "Your cause" if job == Job.VOLUNTEERS else "Topic"
        if self.tab.find("text_input", label):
            self.tab.set("text_input", label, words)
            assert self.tab.ask.is_about(words)

    @rule(words=st.sampled_from(WORDS))
    def name_skills(self, words):
        self.tab.visit("volunteers")
        if self.tab.find("text_input", "Skills needed"):
            self.tab.set("text_input", "Skills needed", words)
            assert self.tab.ask.skills == words

    @rule(job=st.sampled_from(Job))
    def edit_the_related_terms(self, job):
        self.on_ranking_page(job)
        if next_best := [button for button in self.tab.app.button if "terms-add" in (button.key or "")]:
            next_best[0].click()
            self.tab.run()
        elif terms := self.tab.find("multiselect", "Strike out"):
            self.tab.set("multiselect", "Strike out", terms.value[1:])

    @rule()
    def rank_many_briefs(self):
        self.tab.visit("experts")
        if self.tab.app.main.file_uploader:
            self.tab.app.main.file_uploader[0].set_value(("briefs.csv", BRIEFS, "text/csv"))
            self.tab.run()

    @rule(job=st.sampled_from(Job), value=st.sampled_from([0.0, 0.25, 1.0]), place=places)
    def move_a_slider(self, job, value, place):
        self.on_ranking_page(job)
        if present := [label for label in SLIDERS if self.tab.find("slider", label)]:
            self.tab.set("slider", present[place % len(present)], value)

    @rule(job=st.sampled_from(Job), place=places)
    def filter(self, job, place):
        self.on_ranking_page(job)
        label = "And whose" if self.tab.ask.conditions else "Only people whose"
        if (columns := self.tab.find("selectbox", label)) and columns.options:
            column = columns.options[place % len(columns.options)]
            self.tab.set("selectbox", label, column)
            if values := self.tab.find("multiselect", f"{column} is one of"):
                self.tab.set("multiselect", f"{column} is one of", [values.options[0].rpartition(" · ")[0]])

    @rule(job=st.sampled_from(Job), change=st.sampled_from(REACH))
    def change_who_is_eligible(self, job, change):
        self.on_ranking_page(job)
        if self.tab.find(*change[:2]):
            self.tab.set(*change)

    @rule()
    def deal_among_colleagues(self):
        self.tab.visit("outreach")
        self.tab.set("text_input", "Colleagues", f"Kim, {HOSTILE}")
        if self.tab.find("button", "Deal"):
            before = len(self.log)
            self.tab.press("Deal")
            for made in self.tab.project.decisions.current().standing[before:]:
                assert made.status in (Status.HANDED, Status.SHORTLISTED)
                self.note(made.person, made.status)

    @rule(button=st.sampled_from(["Start a new ask", "Copy this ask", "Close this ask", "Reopen this ask"]))
    def manage_asks(self, button):
        if self.tab.find("button", button):
            self.tab.press(button)

    @rule(place=places)
    def choose_an_ask(self, place):
        if asks := self.tab.project.asks.by_name():
            self.tab.set("selectbox", "Ask", asks[place % len(asks)].id)

    @rule()
    def delete_the_ask(self):
        deleted = self.tab.ask.id
        self.tab.find("checkbox", "Delete its decisions").check()
        self.tab.press("Delete this ask")
        kept = [made for made in self.log if made[0] != deleted or made[2] == Status.DO_NOT_CONTACT]
        self.log[:] = [("" if ask == deleted else ask, person, status) for ask, person, status in kept]

    # Analysing

    @rule(job=st.sampled_from(Job), title=st.sampled_from(["What counts", "Circles", "What if", "Scenarios"]))
    def analyse(self, job, title):
        self.on_ranking_page(job)
        self.tab.open_tab("results-tab", title)

    @rule(job=st.sampled_from(Job), place=places)
    def switch_a_part(self, job, place):
        self.analyse(job, "What if")
        if switches := [each for each in self.tab.app.toggle if "-counts-" in (each.key or "")]:
            switch = switches[place % len(switches)]
            self.tab.set("toggle", switch.label, not switch.value)

    @rule(job=st.sampled_from(Job), button=st.sampled_from(["Keep as a scenario", "Use it", "Remove"]))
    def manage_scenarios(self, job, button):
        self.analyse(job, "Scenarios")
        if self.tab.find("button", button):
            self.tab.find("text_input", "Name for the present").set_value(HOSTILE)
            self.tab.press(button)

    @rule(job=st.sampled_from(Job))
    def try_a_baseline_and_go_back(self, job):
        self.on_ranking_page(job)
        if methods := self.tab.find("radio", "Method"):
            self.tab.set("radio", "Method", methods.options[-1])
            if self.tab.find("button", "Use our method"):
                self.tab.press("Use our method")
            else:
                self.tab.set("radio", "Method", methods.options[0])

    # Deciding

    @rule(job=st.sampled_from(Job), place=places, status=st.sampled_from(STATUSES))
    def decide_on_a_card(self, job, place, status):
        self.on_ranking_page(job)
        if len(ranked := self.tab.ranked):
            person = ranked.index[place % min(len(ranked), 5)]
            self.tab.click_row(person)
            self.tab.record(status, HOSTILE)
            self.note(person, status)

    @rule(job=st.sampled_from(Job))
    def bar_the_first(self, job):
        self.decide_on_a_card(job, 0, Status.DO_NOT_CONTACT)

    @precondition(lambda self: len(self.people))
    @rule(place=places, status=st.sampled_from(STATUSES))
    def decide_on_anyone(self, place, status):
        person = self.people.index[-1 - place % len(self.people)]
        self.tab.look_up(person)
        self.tab.record(status)
        self.note(person, status)

    @precondition(lambda self: len(self.people))
    @rule(place=places)
    def come_back_and_write(self, place):
        self.restart("outreach")
        self.decide_on_anyone(place, Status.SHORTLISTED)
        assert self.tab.downloads["person.json"]()

    @precondition(lambda self: self.tab.find("button", "Re-rank"))
    @rule()
    def rerank(self):
        self.tab.press("Re-rank")

    @precondition(lambda self: self.tab.find("button", "Undo “"))
    @rule()
    def undo(self):
        self.tab.press("Undo “")
        del self.log[max(place for place, made in enumerate(self.log) if made[0] == self.tab.ask.id)]

    @rule(job=st.sampled_from(Job))
    def erase_the_first(self, job):
        self.on_ranking_page(job)
        if len(ranked := self.tab.ranked):
            person = ranked.index[0]
            self.tab.click_row(person)
            self.names[self.tab.project.id, person] = self.people.at[person, "name"]
            self.stale_downloads = self.tab.downloads
            self.tab.press("Erase this person")
            self.gone[self.tab.project.id].add(person)
            self.log[:] = [made for made in self.log if made[1] != person]

    # What must hold after every step

    @invariant()
    def no_decision_is_lost(self):
        log = self.tab.project.decisions.current().standing
        assert [(each.ask, each.person, each.status) for each in log] == self.log

    @invariant()
    def nothing_went_wrong_and_text_stays_text(self):
        assert not self.tab.app.error
        assert not [each.value for each in (*self.tab.app.markdown, *self.tab.app.caption) if "![" in each.value]

    @invariant()
    def nobody_barred_or_erased_is_offered(self):
        project = self.tab.project
        barred = {person for _, person, status in self.log if status == Status.DO_NOT_CONTACT}
        unwanted = barred | self.gone[project.id] | self.opted_out[project.id]
        assert not unwanted & set(self.tab.ranked.index)
        if not unwanted:
            return
        project.settings.change(report_names=True)
        namesakes = Counter(self.people["name"].drop(unwanted, errors="ignore"))
        names = {name for person in unwanted if not namesakes[name := self.names[project.id, person]]}
        downloads = [*self.stale_downloads.items(), *self.tab.downloads.items()]
        self.stale_downloads = {}
        for file, make in downloads:
            if re.fullmatch(r"(who-to-ask.*|outreach|mail-merge)\.csv", file):
                assert not unwanted & set(read_csv(make())["person_id"])
            elif file.endswith(".html"):
                assert not names & set(re.findall("<td>(.*?)</td>", html.unescape(make().decode())))
        for ask in {self.tab.ask, *project.asks.all()}:
            if ask.can_rank and not self.people.empty:
                assert not unwanted & set(project.shortlist(ask)[1].rows.index)


@pytest.mark.parametrize("start", ["a sheet", "a history", "the sample", "an empty project"])
def test_in_any_order(start, tmp_path):
    """WHOTOASK_TEST_RUNS asks for a longer search."""
    effort = settings(
        max_examples=int(os.environ.get("WHOTOASK_TEST_RUNS", 4)),
        stateful_step_count=25,
        phases=[Phase.generate],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(1)(lambda: Use(start, tmp_path)), settings=effort)
