import csv
import io

import pytest

from recruiter.export.json_resume import resume_and_evidence
from tests.support.applicants import page, texts
from tests.support.built_facts import Said, applicant, person, resume_of


@pytest.mark.parametrize("query", [{"seen": "no"}, {"stage": "new"}])
def test_an_export_has_the_rows_that_its_page_shows(client, recruiter, opening, query):
    *shown, earlier = (person(opening, name) for name in ("Ines Lind", "Tomas Berg", "Cai Ito"))
    client.force_login(recruiter)

    def deal_with(application):
        client.get(f"/applications/{application.pk}/evidence/")
        client.post("/stage/", {"application": application.pk, "stage": "offer"})

    deal_with(earlier)
    grid = page(client, opening.get_absolute_url(), **query)
    deal_with(shown[0])
    assert texts(grid, "#export p")[0].startswith("2 applicants")
    sheet = client.get(grid.cssselect("#export a[href*=csv]")[0].get("href")).getvalue().decode("utf-8-sig")
    assert [row["Applicant"] for row in csv.DictReader(io.StringIO(sheet))] == ["Ines Lind", "Tomas Berg"]


def test_a_job_with_one_date_is_not_written_as_a_current_one(opening):
    facts = [
        Said("job.start", "2021", "job-1"),
        Said("job.end", "Present", "job-1"),
        Said("job.start", "2017", "job-2"),
    ]
    entries = {"job-1": ("Chef", "Present"), "job-2": ("Porter", "2017")}
    resume = resume_of(applicant(opening, "Chef, 2021 - Present\nPorter, 2017", facts, entries))
    assert resume_and_evidence(resume.facts.all())[0]["work"] == [
        {"startDate": "2021"},
        {"startDate": "2017", "endDate": "2017"},
    ]
