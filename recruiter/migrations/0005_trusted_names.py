from django.db import migrations

# `Person.name` is a copy of a name fact, and an unstable one no longer counts. The facts stay as they are.
NAMES = """
    UPDATE recruiter_person AS person SET name = coalesce((
        SELECT value FROM recruiter_fact JOIN recruiter_resume AS resume ON resume.id = resume_id
        WHERE person_id = person.id AND kind = 'name' AND state IN ('verified', 'confirmed')
        ORDER BY resume_id, start LIMIT 1
    ), '') WHERE id IN (
        SELECT person_id FROM recruiter_fact JOIN recruiter_resume AS resume ON resume.id = resume_id
        WHERE kind = 'name' AND state = 'unstable'
    )"""


class Migration(migrations.Migration):
    dependencies = [("recruiter", "0004_undoable_merges")]
    operations = [migrations.RunSQL(NAMES, migrations.RunSQL.noop)]
