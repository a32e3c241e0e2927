import io
import json
import zipfile
from base64 import b64decode

import pytest

from extraction.document import Span
from recruiter.grid import columns, overrides, spending
from recruiter.models import Findings, ModelAnswer, Passages
from recruiter.privacy import bundle, erasing
from recruiter.search.files import files_of
from tests.support.applicants import apply
from tests.support.pointing import points
from tests.support.steps import answer_columns
from tests.support.traces import tables_with

QUESTION, DUTY = "Has run payroll", "Ran the payroll of the Quillfeather depot."


@pytest.fixture
def answered(opening, recruiter, request):
    """An applicant with vectors, a model's answers and a recruiter's."""
    application = apply(opening, "Ana Silva", duty=DUTY)
    request.getfixturevalue("model").script = points({QUESTION: "Ran the payroll"})
    (column,) = columns.add(opening, [columns.typed("question", QUESTION)])
    spending.ask(opening, "everyone")
    answer_columns()
    (file,) = files_of([application.pk])[application.pk]
    start = file.text.index(DUTY)
    overrides.decide(
        recruiter, application, column, stated=True, passage=(file, Span(start, start + len(DUTY)))
    )
    return application


def test_an_access_request_has_the_answers_and_erasure_takes_them(answered, recruiter):
    output = io.BytesIO()
    bundle.write(recruiter, answered.person, output)
    archive = zipfile.ZipFile(output)
    data = json.loads(archive.read("data.json"))
    (application,), (file,) = data["applications"], data["files"]
    assert [(each["column"], each["quotes"]) for each in application["columns"]] == [(QUESTION, [DUTY])]
    assert [(each["by"], each["passage"]) for each in application["recruiters_answers"]] == [("rosa", DUTY)]
    assert [each["question"] for each in file["model_answers"]] == [QUESTION] * 3
    assert b64decode(file["vectors"]) == bytes(Passages.objects.get().vectors)
    assert f"rosa said that the resume states “{QUESTION}”" in archive.read("index.html").decode()

    assert tables_with("quillfeather") >= {"recruiter_cell", "recruiter_override", "recruiter_passages"}
    erasing.erase(recruiter, [answered.person_id])
    answer_columns()
    assert tables_with("quillfeather") == set()
    assert not any(model.objects.exists() for model in (Passages, ModelAnswer, Findings))
