import io
import json
import zipfile

import pytest
from django.urls import reverse

from recruiter.accounts import teams
from recruiter.applicants import separating
from recruiter.models import Application, Event, Mask, Stage, log
from recruiter.privacy import erasing
from recruiter.privacy.models import Retention
from tests.support import traces
from tests.support.applicants import (
    add_column,
    apply,
    apply_with,
    findings,
    listed,
    page,
    resume_text,
    searched,
    shown_cells,
    texts,
)
from tests.support.masking import has_photo, has_print, mask, telling_pdf
from tests.support.steps import HTMX, answer_columns, merge, send

NAME = "Zenobia Quillfeather"


@pytest.fixture
def client(client, recruiter, settings):
    settings.ENCODER_DIR = settings.MEDIA_ROOT / "no encoder"
    client.force_login(recruiter)
    return client


def switch(client, opening, until):
    return client.post(reverse("masking", args=[opening.pk]), {"until": until}, follow=True)


def set_stage(client, application, stage):
    return client.post(reverse("stage"), {"application": application.pk, "stage": stage}, headers=HTMX).text


def reveals():
    events = Event.objects.filter(action=log.Action.REVEALED).order_by("pk")
    return [(each.user.username, each.applications, each.details["cause"]) for each in events]


def number(application):
    return f"Applicant {application.pk}"


def test_the_switch_masks_those_who_applied_before_and_after_and_is_logged(client, opening, manager):
    before, interviewed = apply(opening, NAME), apply(opening, "Tomas Lind")
    set_stage(client, interviewed, Stage.INTERVIEW)
    assert "Choose Off or a stage" in switch(client, opening, "declined").text
    assert "masked until Interview" in switch(client, opening, "interview").text
    after = apply(opening, "Milo Nair")
    answer_columns()
    everyone = [number(before), number(after), "Tomas Lind"]
    assert listed(client, opening, order="name") == everyone
    assert searched(client, "Harlow") == sorted(everyone)

    switch(client, opening, "")
    assert listed(client, opening, order="name") == ["Milo Nair", "Tomas Lind", NAME]
    assert reveals() == [("rosa", [interviewed.pk], "stage"), ("rosa", [before.pk, after.pk], "switch")]
    switches = Event.objects.filter(action=log.Action.SWITCHED_MASKING).order_by("pk")
    assert [each.details.get("until") for each in switches] == ["interview", None]

    client.force_login(manager)
    assert switch(client, opening, "offer").status_code == 403


def test_the_chosen_stage_or_a_later_one_reveals_for_good(client, opening):
    mask(opening, Stage.INTERVIEW)
    application = apply(opening, NAME)
    for stage in (Stage.SHORTLISTED, Stage.ON_HOLD, Stage.DECLINED):
        assert f"Moved {number(application)} to" in set_stage(client, application, stage)
    assert reveals() == []
    assert f"Moved {NAME} to Offer. That revealed {number(application)}." in set_stage(
        client, application, Stage.OFFER
    )
    client.post(reverse("undo-last"))
    switch(client, opening, "hired")
    assert Application.objects.get().stage == Stage.DECLINED
    assert listed(client, opening, stage="declined") == [NAME]
    assert reveals() == [("rosa", [application.pk], "stage")]


def test_pictures_are_covered_and_the_original_is_kept_back_until_a_recruiter_reveals(
    client, opening, recruiter, manager
):
    mask(opening)
    application = apply_with(opening, telling_pdf(), "cv.pdf")
    teams.share(recruiter, [application], teams.managers(opening))
    upload = application.uploads.get()
    facts = upload.resume.facts.filter(kind__in=["name", "email", "phone", "job.title"])
    original, reveal = reverse("original", args=[upload.pk]), reverse("reveal", args=[application.pk])
    address = reverse("picture", args=[upload.resume_id, 1])

    def printed(picture):
        return {each.kind for each in facts if has_print(picture, each.evidence.boxes[0])}

    response = client.get(address)
    covered = response.getvalue()
    assert (printed(covered), has_photo(covered)) == ({"job.title"}, False)
    (shown,) = page(client, application.get_absolute_url()).cssselect(".paper img")
    assert client.get(shown.get("src")).getvalue() == covered
    client.force_login(manager)
    assert (client.get(original).status_code, client.post(reveal).status_code) == (403, 403)

    client.force_login(recruiter)
    assert client.get(original).status_code == 403
    for _ in range(2):
        client.post(reveal)
    assert reveals() == [("rosa", [application.pk], "request")]
    client.force_login(manager)
    whole = client.get(address, headers={"If-None-Match": response["ETag"]}).getvalue()
    assert (printed(whole), has_photo(whole)) == ({"name", "email", "phone", "job.title"}, True)
    assert client.get(original).getvalue() == telling_pdf()


def test_no_search_or_column_tells_a_right_guess_from_a_wrong_one(client, opening):
    application = apply_with(opening, telling_pdf(), "Marmalade.pdf")
    add_column(client, opening, "search", "Quillfeather")
    add_column(client, opening, "location", "Leeds")
    add_column(client, opening, "question", "Date of birth February", warned="yes")
    answer_columns()
    columns = list(opening.columns.all())
    assert [findings(client, each) != ["absent"] for each in columns] == [True] * 3
    guesses = ["Quillfeather", "Quill*", "name:Zenobia", f'"{NAME}"', "employer:Quillfeather"]
    guesses += ["zq@postbox.example", "7946", "location:Leeds", "1988"]
    assert [each for each in guesses if not searched(client, each)] == []

    switch(client, opening, "interview")
    assert "Quillfeather" not in shown_cells(client, columns[0])[0][1]
    answer_columns()
    for guess in guesses:
        assert searched(client, guess) == listed(client, opening, q=guess) == [], guess
        assert searched(client, f"SQL NOT {guess}") == [number(application)], guess
    assert [findings(client, each) for each in columns] == [["absent"], ["unread"], ["absent"]]

    client.post(reverse("reveal", args=[application.pk]))
    assert (searched(client, "Quillfeather"), findings(client, columns[0])) == ([NAME], ["found"])


def test_a_file_that_is_masked_in_one_opening_is_not_linked_to_its_name_in_another(
    client, opening, recruiter
):
    elsewhere = teams.create_opening(recruiter, "Night porter")
    named = apply(elsewhere, NAME)
    mask(opening)
    masked = send(opening, {"cv.txt": resume_text(NAME)}).uploads.get().application
    assert searched(client, "Harlow") == [number(masked), NAME]
    assert searched(client, "Quillfeather") == [NAME]
    for one, other in ((named, masked), (masked, named)):
        assert other.get_absolute_url() not in client.get(one.get_absolute_url()).text
    assert "quillfeather" not in client.get(masked.get_absolute_url()).text.lower()


def test_a_merge_covers_each_name_in_the_other_file_and_erasure_leaves_no_mask(client, opening, recruiter):
    mask(opening)
    first = apply(opening, NAME)
    second = apply(opening, "Zed Lind", duty="Planned routes as Quillfeather, until a change of name.")
    assert searched(client, "Quillfeather") == [number(second)]
    other = second.uploads.get().resume_id
    merge(recruiter, first.person_id, second.person_id)
    assert searched(client, "Quillfeather") == []

    separating.separate(recruiter, [other], {})
    assert searched(client, "Quillfeather") == [number(second)]
    assert "recruiter_mask" in traces.tables_with("zenobia")
    erasing.erase(recruiter, [first.person_id])
    assert traces.tables_with("zenobia") == set()


def test_retention_needs_no_reveal_and_takes_the_mask(opening, settings):
    settings.PRIVATE_DATABASE = False  # or a scrub would start, and wait for the test's transaction
    mask(opening)
    apply(opening, NAME)
    Retention.objects.create(opening=opening, days=30)
    traces.let_days_pass(opening, 31)
    assert Mask.objects.count() == 1
    traces.sweep_until_idle()
    assert (traces.tables_with("harlow"), reveals()) == (set(), [])


def test_an_access_request_needs_a_reveal_and_lists_it(client, opening):
    mask(opening)
    application = apply(opening, NAME)
    address, bundle = (reverse(name, args=[application.pk]) for name in ("personal-data", "bundle"))
    assert client.get(bundle).status_code == 403
    client.post(address, {"sure": "on", "resume": application.uploads.get().resume_id})
    assert texts(page(client, address), "h1") == ["Reveal first"]

    assert NAME in client.post(address, {"reveal": "yes"}, follow=True).text
    data = json.loads(zipfile.ZipFile(io.BytesIO(client.get(bundle).getvalue())).read("data.json"))
    assert NAME in data["files"][0]["text"]
    assert ("rosa", "Revealed masked applicants") in [(each["by"], each["action"]) for each in data["log"]]
