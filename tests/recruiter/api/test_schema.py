"""Schemathesis makes requests from the schema, right and wrong ones, and checks each answer against it."""

import os
from collections import defaultdict

import pytest
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, seed, settings

from recruiter.accounts import tokens
from recruiter.models import Column
from tests.recruiter.test_no_verdicts import verdicts
from tests.support.api import Caller
from tests.support.applicants import apply_with
from tests.support.files import resume_pdf

# Of each kind, for each route. Raise it, or change the seed, for a longer search.
EXAMPLES = int(os.environ.get("API_EXAMPLES", 5))
SEED = int(os.environ.get("API_SEED", 1))


@pytest.fixture
def one_connection():
    """As with Django's own test client, or each request would end the test's transaction."""
    for each in (signals.request_started, signals.request_finished):
        each.disconnect(close_old_connections)
    yield
    for each in (signals.request_started, signals.request_finished):
        each.connect(close_old_connections)


def test_the_schema_needs_no_token_and_has_no_place_for_a_verdict(db):
    schema = Caller().get("/openapi.json")
    assert {"/api/v1/openings/{opening_id}/applications", "/api/v1/search"} <= schema["paths"].keys()
    shapes = schema["components"]["schemas"]
    names = [*shapes, *(name for each in shapes.values() for name in each.get("properties", ()))]
    assert ("finding" in names, verdicts(" ".join(names))) == (True, [])
    assert Caller(token="wrong").refusal("GET", "/openapi.json").startswith("401 wrong-token")


def test_every_answer_is_as_the_schema_says(one_connection, opening, recruiter):
    import schemathesis  # slow to load, so not for every run that collects this file
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi import checks

    application = apply_with(opening, resume_pdf(hidden="Kubernetes"), "cv.pdf")
    opening.columns.create(kind=Column.Kind.SKILL, text="SQL")
    upload, note = application.uploads.get(), application.notes.create(text="Call", written_by=recruiter)
    real = {"opening_id": opening.pk, "application_id": application.pk, "note_id": note.pk}
    real |= {"upload_id": upload.pk, "batch_id": upload.batch_id}
    headers = {"Authorization": f"Bearer {tokens.make(recruiter)}"}
    wanted = [
        not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
        checks.negative_data_rejection,
    ]
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    statuses = defaultdict(set)

    def try_out(operation, mode):
        # Made-up ids would get no further than a 404.
        ids = {name: pk for name, pk in real.items() if f"{{{name}}}" in operation.path}

        @seed(SEED)
        @settings(
            max_examples=EXAMPLES,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(mode, path_parameters=ids or None))
        def run(case):
            with transaction.atomic():
                response = case.call_and_validate(headers=headers, checks=wanted)
                transaction.set_rollback(True)
            statuses[operation.label].add(response.status_code)

        run()

    for operation in (each.ok() for each in schema.get_all_operations()):
        try_out(operation, schemathesis.GenerationMode.POSITIVE)
        if len(operation.body) or len(operation.query):
            try_out(operation, schemathesis.GenerationMode.NEGATIVE)
    assert {label for label, seen in statuses.items() if min(seen) >= 400} <= {
        "PATCH /api/v1/notes/{note_id}"
    }
