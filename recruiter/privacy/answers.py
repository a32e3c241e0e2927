"""The part of a person's data that columns made: cells, recruiters' answers, model answers and vectors."""

from base64 import b64encode

from extraction.output import Json
from recruiter.accounts.names import name_of
from recruiter.answering.cells import CellQuote
from recruiter.models import Application, Passages, Resume


def of_application(application: Application) -> Json:
    cells = application.cells.select_related("column").order_by("column__position", "column")
    overrides = application.overrides.select_related("column", "decided_by").order_by("pk")
    return {
        "columns": [
            {
                "column": each.column.text,
                "finding": each.get_finding_display(),
                "remark": "" if each.remark.lower() == each.get_finding_display() else each.remark,
                "quotes": [CellQuote._make(record).text for record in each.quote_records],
            }
            for each in cells
        ],
        "recruiters_answers": [
            {
                "at": each.decided_at,
                "by": name_of(each.decided_by),
                "column": each.column.text,
                "stated": each.stated,
                "undoes": each.undoes_id is not None,
                "passage": each.anchor["quote"] if each.anchor else None,
            }
            for each in overrides
        ],
    }


def of_resume(resume: Resume) -> Json:
    vectors = Passages.objects.filter(resume=resume).values_list("vectors", flat=True).first()
    return {
        "model_answers": [
            {
                "at": each.finished_at,
                "server": each.server,
                "model": each.model,
                "question": each.question,
                "failure": each.failure,
                "spans": each.record["spans"],
            }
            for each in resume.model_answers.order_by("pk")
        ],
        "vectors": b64encode(vectors).decode() if vectors else None,
    }
