import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from recruiter.applicants import merging, people, replies, separating
from recruiter.intake import set_aside
from recruiter.models import Application, Note, Role, Share, StageChange
from tests.support.applicants import listed, page, texts
from tests.support.built_facts import person
from tests.support.masking import mask
from tests.support.sharing import answer, client_of, invite, marks, post, share, shared_page
from tests.support.snapshots import applicants_now
from tests.support.steps import merge

NAMES = ["Ines Lind", "Tomas Berg", "Cai Ito"]


@pytest.fixture
def three(opening):
    return [person(opening, name) for name in NAMES]


def test_an_answer_reaches_the_recruiter_and_moves_nobody(recruiter, manager, opening, three):
    ines, tomas, _ = three
    share(recruiter, [ines, tomas])
    assert marks(recruiter, opening) == [["Shared with milo"], ["Shared with milo"], []]

    answer(manager, tomas, "pass")
    for _ in range(2):  # a double tap
        assert "You answered Interview" in answer(manager, tomas, "interview", "<b>Ran</b> a depot")

    assert Note.objects.count() == 2
    assert marks(recruiter, opening) == [["Shared with milo"], ["milo: Interview", "Unread"], []]
    assert marks(manager, opening) == [[], ["You: Interview"]]
    assert set(Application.objects.values_list("stage", flat=True)) == {"new"}
    assert not StageChange.objects.exists()
    filtered = {each: listed(client_of(recruiter), opening, team=each) for each in replies.Team.values}
    assert filtered == {
        "shared": NAMES[:2],
        "waiting": NAMES[:1],
        "answered": NAMES[1:2],
        "unread": NAMES[1:2],
    }
    assert texts(shared_page(recruiter, opening, team="unread"), ".reply .written") == ["<b>Ran</b> a depot"]
    assert marks(recruiter, opening)[1] == ["milo: Interview"]


def test_only_who_has_the_applicant_answers_and_only_in_the_three_ways(recruiter, manager, three):
    ines, tomas, _ = three
    share(recruiter, [ines])
    assert "Only a hiring manager" in answer(recruiter, ines, "pass")
    assert "Choose Interview, Pass or Discuss" in answer(manager, ines, "hire")
    assert "Shorten it to 10000" in answer(manager, ines, "pass", "x" * 10_001)
    assert "null character" in answer(manager, ines, "pass", "a\0b")
    assert client_of(manager).post(reverse("manager-answer", args=[tomas.pk])).status_code == 404
    assert not Note.objects.exists()


def test_each_person_has_their_own_unread_notes(recruiter, manager, admin, opening, three):
    ines, tomas, cai = three
    share(recruiter, [ines, tomas])
    post(admin, "notes", ines.pk, text="Wants 60k")
    post(admin, "notes", tomas.pk, text="Free on Friday", for_managers="on")
    assert marks(manager, opening) == [[], ["Unread"]]
    assert "60k" not in shared_page(manager, opening).text_content()
    assert [replies.unread(each).count() for each in (manager, recruiter, admin)] == [0, 2, 0]

    shown = page(client_of(recruiter), reverse("notes", args=[ines.pk])).xpath("//input[@name='note']/@value")
    post(admin, "notes", ines.pk, text="Written meanwhile")
    client_of(recruiter).post(reverse("read-notes", args=[ines.pk]), {"note": shown})
    assert {each.text for each in replies.unread(recruiter)} == {"Free on Friday", "Written meanwhile"}

    post(admin, "notes", cai.pk, text="An invoice")
    set_aside.put_aside(admin, cai.uploads.get())
    shared_page(recruiter, opening, team="unread")
    assert replies.unread_by_opening(recruiter) == {}


@pytest.mark.parametrize("masked", [False, True])
def test_the_grid_makes_no_query_for_each_row(recruiter, manager, opening, three, masked):
    second = opening.memberships.create(user=User.objects.create(username="mona"), role=Role.MANAGER).user
    if masked:
        mask(opening)

    def queries(applications):
        share(recruiter, applications, manager=[manager.pk, second.pk], message="Please look")
        invite(recruiter, opening, applications)
        for each in applications:
            answer(second, each, "discuss", "Why?")
        counts = []
        for client in map(client_of, (recruiter, manager)):
            client.get(opening.get_absolute_url())
            with CaptureQueriesContext(connection) as captured:
                assert client.get(opening.get_absolute_url()).text.count("mona: Discuss") == len(applications)
            counts.append(len(captured))
        return counts

    assert queries(three[:1]) == queries(three)


def test_undoing_a_merge_gives_back_each_message_and_answer(recruiter, manager, opening, three):
    ines, tomas, _ = three
    for application, choice in ((ines, "interview"), (tomas, "pass")):
        share(recruiter, [application], message=f"About {application.pk}")
        answer(manager, application, choice, "Because")
    shared_page(recruiter, opening)
    before, files = applicants_now(), merging.files_of(tomas)

    merge(recruiter, ines.person_id, tomas.person_id)
    assert marks(recruiter, opening) == [["milo: Pass"], []]
    assert "was merged" in answer(manager, tomas, "discuss")
    separating.separate(recruiter, files)

    assert applicants_now() == before


def test_a_message_or_an_answer_from_after_a_merge_is_asked_about(recruiter, manager, opening, three):
    ines, tomas, _ = three
    share(recruiter, [ines, tomas], message="Before")
    files = merging.files_of(tomas)
    merge(recruiter, ines.person_id, tomas.person_id)
    share(recruiter, [ines], message="After")
    answer(manager, ines, "discuss")

    with pytest.raises(people.Unanswered) as raised:
        separating.separate(recruiter, files)
    answered, shared = raised.value.questions
    assert "milo answered Discuss" in answered.text
    separating.separate(recruiter, files, {answered.name: "leaving", shared.name: "both"})

    assert marks(manager, opening) == [[], ["You: Discuss"]]
    assert list(Share.objects.values_list("message", flat=True)) == ["After", "After"]
