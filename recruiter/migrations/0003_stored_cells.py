import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

TRIGGERS = """
CREATE FUNCTION recruiter_upload_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO recruiter_stalecell (application_id, attempts, leased, problem)
    SELECT DISTINCT id, 0, false, '' FROM unnest(ARRAY[OLD.application_id, NEW.application_id]) AS id
    WHERE id IS NOT NULL;
    RETURN NULL;
END $$;

CREATE TRIGGER cells_go_stale AFTER INSERT OR UPDATE OR DELETE ON recruiter_upload
FOR EACH ROW EXECUTE FUNCTION recruiter_upload_changed();

CREATE FUNCTION recruiter_resume_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO recruiter_stalecell (application_id, attempts, leased, problem)
    SELECT DISTINCT application_id, 0, false, '' FROM recruiter_upload
    WHERE resume_id = NEW.id AND application_id IS NOT NULL;
    RETURN NULL;
END $$;

CREATE TRIGGER cells_go_stale AFTER UPDATE ON recruiter_resume
FOR EACH ROW EXECUTE FUNCTION recruiter_resume_changed();
"""
NO_TRIGGERS = "DROP FUNCTION recruiter_upload_changed, recruiter_resume_changed CASCADE"


class Migration(migrations.Migration):
    dependencies = [
        ("recruiter", "0002_contact_index"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Credential",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "aliases",
                    models.TextField(
                        blank=True,
                        help_text="One on each line. Put ? before one that counts only where a degree or "
                        "certificate is expected, as MA does.",
                    ),
                ),
                (
                    "families",
                    models.TextField(
                        blank=True,
                        help_text="One on each line. A column that asks for a family, such as "
                        "“food safety certificate”, finds every credential in it.",
                    ),
                ),
                ("in_use", models.BooleanField(default=True)),
                ("built_in", models.TextField(blank=True, editable=False)),
                ("changed_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Findings",
            fields=[
                (
                    "application",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="findings",
                        serialize=False,
                        to="recruiter.application",
                    ),
                ),
                (
                    "codes",
                    django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Passages",
            fields=[
                (
                    "resume",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="passages",
                        serialize=False,
                        to="recruiter.resume",
                    ),
                ),
                ("version", models.CharField(max_length=60)),
                ("revision", models.PositiveIntegerField()),
                ("record", models.TextField()),
                ("vectors", models.BinaryField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="QuestionSwitch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "verbose_name_plural": "questions",
            },
        ),
        migrations.AddField(
            model_name="column",
            name="basis",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="column",
            name="for_managers",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="column",
            name="label",
            field=models.CharField(blank=True, default="", max_length=60),
        ),
        migrations.AddField(
            model_name="column",
            name="model_use",
            field=models.CharField(
                choices=[("nobody", "Nobody"), ("preview", "Preview"), ("everyone", "Everyone")],
                default="nobody",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="indexedresume",
            name="version",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="opening",
            name="advert",
            field=models.TextField(blank=True, default="", editable=False),
        ),
        migrations.AlterField(
            model_name="column",
            name="kind",
            field=models.CharField(
                choices=[
                    ("question", "Question"),
                    ("time", "Time"),
                    ("credential", "Credential"),
                    ("skill", "Skill"),
                    ("certification", "Certification or licence"),
                    ("language", "Language"),
                    ("degree", "Degree"),
                    ("title", "Job title"),
                    ("employer", "Employer"),
                    ("location", "Location"),
                    ("search", "Search"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="Override",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stated", models.BooleanField()),
                ("anchor", models.JSONField(null=True)),
                ("decided_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overrides",
                        to="recruiter.application",
                    ),
                ),
                (
                    "column",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overrides",
                        to="recruiter.column",
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "resume",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="recruiter.resume",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="undone_by",
                        to="recruiter.override",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StaleCell",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("leased", models.BooleanField(default=False)),
                ("sent_at", models.DateTimeField(null=True)),
                ("problem", models.TextField(blank=True)),
                (
                    "application",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="recruiter.application",
                    ),
                ),
                (
                    "column",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="recruiter.column",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Cell",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "finding",
                    models.CharField(
                        choices=[
                            ("found", "found"),
                            ("look", "needs a look"),
                            ("absent", "not found in the resume"),
                            ("unread", "not read yet or unreadable"),
                        ],
                        max_length=10,
                    ),
                ),
                ("remark", models.TextField(blank=True)),
                ("quote_records", models.JSONField()),
                (
                    "application",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cells",
                        to="recruiter.application",
                    ),
                ),
                (
                    "column",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cells",
                        to="recruiter.column",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("application", "column"), name="one_cell_a_column")
                ],
            },
        ),
        migrations.CreateModel(
            name="IndexJob",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("leased", models.BooleanField(default=False)),
                ("sent_at", models.DateTimeField(null=True)),
                ("problem", models.TextField(blank=True)),
                ("wanted", models.BooleanField(default=False)),
                (
                    "resume",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="recruiter.resume"
                    ),
                ),
            ],
            options={
                "ordering": ["-wanted", "id"],
                "indexes": [models.Index(fields=["-wanted", "id"], name="index_job_order")],
            },
        ),
        migrations.CreateModel(
            name="ModelAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("question", models.TextField()),
                ("server", models.TextField()),
                ("model", models.TextField()),
                ("failure", models.TextField(blank=True)),
                ("record", models.JSONField()),
                ("finished_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "resume",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_answers",
                        to="recruiter.resume",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("resume", "key"), name="one_model_answer")],
            },
        ),
        migrations.CreateModel(
            name="QuestionJob",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("leased", models.BooleanField(default=False)),
                ("sent_at", models.DateTimeField(null=True)),
                ("problem", models.TextField(blank=True)),
                ("run", models.PositiveSmallIntegerField()),
                (
                    "opening",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="recruiter.opening"
                    ),
                ),
                (
                    "resume",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="recruiter.resume",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("resume", "opening", "run"), name="one_question_job")
                ],
            },
        ),
        migrations.RunSQL([TRIGGERS], NO_TRIGGERS),
    ]
