import html
import re

import pytest

from recruiter.accounts import teams
from recruiter.applicants import triage
from recruiter.models import Application, Note, Stage
from tests.support.steps import HTMX, apply, send


@pytest.fixture
def three(opening, client, recruiter):
    client.force_login(recruiter)
    return [apply(opening, name) for name in ("Tomas Lind", "Maren Okafor", "Priya Nair")]


def move(client, stage, *applications):
    """Returns the address that undoes it."""
    answer = client.post(
        "/stage/", {"stage": stage, "application": [each.pk for each in applications]}, headers=HTMX
    )
    return re.search(r'hx-post="(.+?)"', answer.text)[1]


def stages():
    return list(Application.objects.order_by("pk").values_list("stage", flat=True))


def follow(client, page, key):
    return client.get(html.unescape(re.search(rf'href="([^"]+)" data-key="{key}"', page)[1])).text


def heading(page):
    return re.search(r"<h1[^>]*>(\w+)", page)[1], re.search(r">(\d+ of \d+)<", page)[1]


def test_one_undo_takes_back_a_move_of_several_and_the_history_keeps_both(client, three):
    move(client, "on_hold", three[0])
    undo = move(client, "declined", three[0], three[1])
    assert stages() == ["declined", "declined", "new"]

    assert "Moved 2 applicants back from Declined." in client.post(undo, headers=HTMX).text
    assert "undone already" in client.post(undo, headers=HTMX).text
    assert stages() == ["on_hold", "new", "new"]
    history = re.findall(r"<b>rosa</b> (.+)", client.get(three[0].get_absolute_url()).text)
    assert history == [
        "undid Declined, back to On hold",
        "moved from On hold to Declined",
        "moved from New to On hold",
    ]


def test_an_undo_never_overwrites_a_later_move(client, admin, three):
    undo = move(client, "declined", three[0], three[1])
    triage.set_stage(admin, Application.objects.filter(pk=three[0].pk), Stage.INTERVIEW)
    assert "Not undone for Tomas Lind" in client.post(undo, headers=HTMX).text
    assert stages() == ["interview", "new", "new"]


def test_an_undo_from_one_history_leaves_the_rest_of_the_move(client, three):
    client.post(move(client, "declined", *three), {"application": three[1].pk}, headers=HTMX)
    assert stages() == ["declined", "new", "declined"]


def test_a_bad_request_for_a_stage_changes_nothing_and_says_why(client, outsider, three):
    theirs = apply(outsider.memberships.get().opening, "Otto Berg")
    assert "Select at least one" in client.post("/stage/", {"stage": "offer"}, headers=HTMX).text
    assert (
        "Choose a stage"
        in client.post("/stage/", {"stage": "top", "application": three[0].pk}, headers=HTMX).text
    )
    for other in (theirs.pk, "x", "9" * 30):
        assert (
            client.post("/stage/", {"stage": "offer", "application": [three[0].pk, other]}).status_code == 404
        )
    assert stages() == ["new"] * 4


def test_seen_is_each_persons_own_and_can_be_taken_back(client, recruiter, admin, opening, three):
    waiting = send(opening, {"later.txt": b"Not read yet"}).uploads.get().application
    for application in (three[0], three[1], waiting):
        client.get(application.get_absolute_url())
    client.post(f"/applications/{three[0].pk}/unseen/")
    assert list(Application.objects.filter(triage.seen_by(recruiter))) == [three[1]]
    assert not Application.objects.filter(triage.seen_by(admin))


def test_next_and_previous_keep_to_the_filter_as_it_was_on_entry(client, three):
    tomas, maren, priya = three
    move(client, "declined", priya)
    page = client.get(maren.get_absolute_url(), {"stage": "new", "seen": "no", "order": "name"}).text
    assert heading(page) == ("Maren", "1 of 2")

    move(client, "shortlisted", maren)
    page = follow(client, page, "j")
    assert heading(page) == ("Tomas", "2 of 2")
    assert 'data-key="j"' not in page
    assert heading(follow(client, page, "k")) == ("Maren", "1 of 2")
    assert f'href="{tomas.opening.get_absolute_url()}?stage=new&amp;seen=no&amp;order=name"' in page


def test_a_manager_reads_only_the_notes_meant_for_them_and_can_answer(client, recruiter, manager, three):
    teams.share(recruiter, three[:1], manager.memberships.all())
    notes = f"/applications/{three[0].pk}/notes/"
    client.post(notes, {"text": "Asks for 60k"})
    client.post(notes, {"text": "Free on <b>Friday</b>", "for_managers": "on"})

    client.force_login(manager)
    client.post(notes, {"text": "Invite him"})
    for page in (client.get(notes).text, client.get(three[0].get_absolute_url()).text):
        assert re.findall(r'class="note"[^>]*>(.+?)</p>', page) == [
            "Invite him",
            "Free on &lt;b&gt;Friday&lt;/b&gt;",
        ]
    client.force_login(recruiter)
    assert "Invite him" in client.get(notes).text


def test_only_its_writer_deletes_a_note(client, recruiter, admin, three):
    own, other = (three[0].notes.create(text="Call back", written_by=user) for user in (recruiter, admin))
    assert client.post(f"/notes/{other.pk}/delete/").status_code == 404
    client.post(f"/notes/{own.pk}/delete/")
    assert list(Note.objects.all()) == [other]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" ", "is empty"), ("x" * 10_001, "Shorten it"), ("a\0", "Null")],
    ids=["empty", "long", "nul"],
)
def test_a_note_that_cannot_be_saved_stays_in_its_box(client, recruiter, resume, text, cause):
    client.force_login(recruiter)
    answer = client.post(f"/applications/{Application.objects.get().pk}/notes/", {"text": text}, headers=HTMX)
    assert cause in answer.text
    assert "note-saved" not in answer.get("HX-Trigger", "")  # which is what clears the box
    assert not Note.objects.exists()
