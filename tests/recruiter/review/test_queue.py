import pytest

from recruiter.accounts import teams
from recruiter.applicants import triage
from recruiter.models import Application, Fact, Stage
from recruiter.review import decisions
from recruiter.review.queue import Queue
from tests.support.applicants import page, texts
from tests.support.built_facts import Said, applicant, resume_of

QUEUE = "/admin/recruiter/fact/"
TEXT = """Ines Lind
Head Chef, Tern Hotels, Bergen, 2019 - 2023
Line Cook, Fjord Cafe, Oslo, 2015 - 2018, again in 2024
Pastry, Butchery"""
ENTRIES = {"job-1": ("Head Chef", "2023"), "job-2": ("Line Cook", "2024")}
FACTS = {
    "Ines Lind": ("name", None),
    "Head Chef": ("job.title", "job-1"),
    "Tern Hotels": ("job.employer", "job-1"),
    "2023": ("job.end", "job-1"),
    "Line Cook": ("job.title", "job-2"),
    "Fjord Cafe": ("job.employer", "job-2"),
    "2018": ("job.end", "job-2"),
    "Pastry": ("skill", None),
    "Butchery": ("skill", None),
}
ALONE = ("one-reading", "")


@pytest.fixture(autouse=True)
def no_spot_checks(settings):
    settings.SPOT_CHECK_EVERY = 0


def chef(opening, doubts, ending=""):
    """`doubts` gives a quote its flag and its rival."""
    facts = [Said(kind, quote, entry, *doubts.get(quote, ())) for quote, (kind, entry) in FACTS.items()]
    return applicant(opening, TEXT + ending, facts, ENTRIES)


def waiting(**options):
    return [fact.value for fact in Queue(Application.objects.all(), **options).facts]


@pytest.mark.parametrize(
    ("quote", "doubt", "matters"),
    [
        ("Ines Lind", ALONE, True),
        ("Ines Lind", ("other-cut", "Ines"), True),
        ("Tern Hotels", ("disagreement", "Bergen"), True),
        ("Tern Hotels", ("other-cut", "Tern Hotels, Bergen"), False),
        ("Tern Hotels", ALONE, False),
        ("Fjord Cafe", ("disagreement", "Oslo"), False),
        ("2018", ("disagreement", "2024"), True),
        ("2018", ("disagreement", "2015"), False),
        ("Pastry", ALONE, False),
    ],
)
def test_only_a_choice_that_changes_a_name_or_a_latest_role_waits(opening, quote, doubt, matters):
    chef(opening, {quote: doubt})
    assert waiting() == [quote] * matters
    assert waiting(everything=True) == [quote]


def test_a_doubt_waits_when_it_changes_a_finding_of_its_own_opening(opening, recruiter):
    chef(opening, {"Pastry": ALONE, "Butchery": ALONE, "Line Cook": ALONE})
    teams.create_opening(recruiter, "Another").columns.create(kind="skill", text="Butchery")
    opening.columns.create(kind="title", text="Cook OR Chef")  # found already, by the other job
    opening.columns.create(kind="search", text="Butchery")  # found by its words
    assert waiting() == []
    opening.columns.create(kind="skill", text="Pastry OR Butchery")
    assert waiting() == ["Pastry"]


def test_a_declined_applicants_doubts_wait_only_when_asked_for_but_their_reports_always(opening, recruiter):
    skill = resume_of(chef(opening, {"Ines Lind": ALONE})).facts.get(value="Pastry")
    decisions.report(recruiter, skill, skill.version, "")
    triage.set_stage(recruiter, Application.objects.all(), Stage.DECLINED)
    assert waiting() == ["Pastry"]
    assert waiting(stage=Stage.DECLINED) == ["Pastry", "Ines Lind"]
    assert waiting(stage=Stage.OFFER) == []


def test_the_doubts_of_one_job_are_one_item_and_one_key_accepts_them(client, admin, opening):
    chef(opening, {"Head Chef": ("disagreement", "Line Cook"), "Tern Hotels": ("disagreement", "Bergen")})
    client.force_login(admin)
    address = client.get(QUEUE).url
    shown = page(client, address)
    assert texts(shown, "#content h1 .muted") == ["1 to review"]
    assert not shown.cssselect("[data-key=s]")
    form = {name: shown.cssselect(f"[name={name}]")[0].value for name in ("version", "beside")}
    done = client.post(address, form | {"action": "accept-entry"}, follow=True).text
    assert "Accepted: “Head Chef”, “Tern Hotels”" in done
    assert "Nothing to review" in done


def test_a_whole_entry_is_not_accepted_once_a_part_of_it_has_changed(admin, other_admin, opening):
    resume = resume_of(chef(opening, {"Head Chef": ALONE, "Tern Hotels": ALONE}))
    title, employer = resume.facts.filter(state="unstable")
    decisions.reject(other_admin, employer, employer.version)
    with pytest.raises(decisions.ReviewError, match="omar has rejected"):
        decisions.accept_together(admin, resume, {each.pk: each.version for each in (title, employer)})
    assert resume.decisions.count() == 1


def test_the_filter_holds_from_one_fact_to_the_next_and_the_rest_is_one_click_away(client, admin, opening):
    other = teams.create_opening(admin, "Another")
    chef(opening, {"Ines Lind": ALONE})
    for number in "12":
        chef(other, {"Ines Lind": ALONE, "Pastry": ALONE}, ending=f" {number}")
    client.force_login(admin)
    address = client.get(QUEUE, {"opening": other.pk}).url
    assert texts(page(client, address), ".queue-filter .link") == ["Show every unstable fact (4)"]
    for name in Fact.objects.filter(kind="name").order_by("pk")[1:]:
        assert address == f"{QUEUE}{name.pk}/?opening={other.pk}"
        address = client.post(address, {"accept": 0, "version": name.version}).url
    assert "Nothing to review" in client.get(address).text
    assert "2 to review" in client.get(QUEUE, {"opening": other.pk, "all": 1}, follow=True).text
    assert "1 to review" in client.get("/admin/").text


@pytest.mark.parametrize(("back", "followed"), [("/applications/1/?step=1", True), ("//example.org/", False)])
def test_a_review_that_began_on_a_resume_returns_to_it(client, admin, opening, back, followed):
    fact = resume_of(chef(opening, {})).facts.get(value="Pastry")
    client.force_login(admin)
    done = client.post(
        f"{QUEUE}{fact.pk}/", {"accept": 0, "version": fact.version}, query_params={"next": back}
    )
    assert (done.url == back) == followed
    assert done.url.startswith(back if followed else QUEUE)
