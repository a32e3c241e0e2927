import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

# For each table: what a changed row is noted as (kind, key, within; see `Change`), and the columns that the
# API does not show.
WATCHED = {
    'auth_user': (["'account', {row}.id, 0"], 'last_login,password,email'),
    'recruiter_opening': (["'opening', {row}.id, 0"], 'apply_token'),
    'recruiter_column': (["'opening', {row}.opening_id, 0"], 'basis,model_use'),
    'recruiter_membership': (["'membership', {row}.opening_id, {row}.user_id"], ''),
    'recruiter_application': (["'application', {row}.id, {row}.opening_id"], ''),
    'recruiter_cell': (["'detail', {row}.application_id, 0"], ''),
    'recruiter_override': (["'detail', {row}.application_id, 0"], ''),
    'recruiter_share': (["'share', {row}.application_id, {row}.manager_id"], ''),
    'recruiter_person': (["'person', {row}.id, 0"], ''),
    'recruiter_resume': (["'resume', {row}.id, 0"], ''),
    'recruiter_setaside': (["'resume', {row}.resume_id, 0"], ''),
    'recruiter_batch': (["'batch', {row}.id, {row}.opening_id"], 'storing_at'),
    'recruiter_upload': (["'upload', {row}.id, {row}.batch_id", "'detail', {row}.application_id, 0"], ''),
    'recruiter_note': (
        [
            "'note', {row}.id, {row}.application_id",
            "'managers-note', CASE WHEN {row}.for_managers THEN {row}.id END, {row}.application_id",
        ],
        'read_by',
    ),
}

# An earlier note of the same thing goes, unless another transaction is removing it. The table can grow much
# faster than its statistics, so the setting and the "+ 0" keep the planner on the index of kind and key.
TRIGGER = """
CREATE FUNCTION {table}_note_change() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    noted record;
    own bigint := pg_current_xact_id()::text::bigint;
BEGIN
    IF TG_OP = 'UPDATE' THEN
        IF to_jsonb(OLD) - '{{{ignored}}}'::text[] = to_jsonb(NEW) - '{{{ignored}}}'::text[] THEN
            RETURN NULL;
        END IF;
    END IF;
    FOR noted IN SELECT * FROM (VALUES {values}) AS v (kind, key, within) WHERE key IS NOT NULL LOOP
        CONTINUE WHEN EXISTS (
            SELECT FROM recruiter_change AS c
            WHERE (c.kind, c.key, c.within) = (noted.kind, noted.key, noted.within) AND c.transaction + 0 = own);
        DELETE FROM recruiter_change WHERE id = ANY(ARRAY(
            SELECT id FROM recruiter_change AS c
            WHERE (c.kind, c.key, c.within) = (noted.kind, noted.key, noted.within) FOR UPDATE SKIP LOCKED));
        INSERT INTO recruiter_change (kind, key, within, transaction)
        VALUES (noted.kind, noted.key, noted.within, own);
    END LOOP;
    RETURN NULL;
END $$;

CREATE TRIGGER note_change AFTER {events} ON {table} FOR EACH ROW EXECUTE FUNCTION {table}_note_change();
"""
TRIGGERS = [
    TRIGGER.format(
        table=table,
        ignored=ignored,
        values=', '.join(f'({each.format(row=row)})' for each in notes for row in ('OLD', 'NEW')),
        # Nothing names an account yet when it is made.
        events='UPDATE' if table == 'auth_user' else 'INSERT OR UPDATE OR DELETE',
    )
    for table, (notes, ignored) in WATCHED.items()
]
NO_TRIGGERS = [f'DROP FUNCTION {table}_note_change CASCADE' for table in WATCHED]


class Migration(migrations.Migration):

    dependencies = [
        ('recruiter', '0008_managers_loop'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Receipt',
            fields=[
                ('batch', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='receipt', serialize=False, to='recruiter.batch')),
                ('key', models.CharField(blank=True, db_index=True, max_length=64)),
                ('content', models.CharField(blank=True, db_index=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('account', 'Account'), ('opening', 'Opening'), ('membership', 'Membership'), ('application', 'Application'), ('detail', 'Detail'), ('share', 'Share'), ('person', 'Person'), ('resume', 'Resume'), ('batch', 'Batch'), ('upload', 'Upload'), ('note', 'Note'), ('managers-note', 'Managers Note')], max_length=20)),
                ('key', models.BigIntegerField()),
                ('within', models.BigIntegerField()),
                ('transaction', models.BigIntegerField(db_index=True)),
            ],
            options={
                'indexes': [models.Index(fields=['kind', 'key'], name='change_of')],
            },
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('sha256', models.CharField(max_length=64, unique=True)),
                ('read_only', models.BooleanField(default=False)),
                ('made_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('used_on', models.DateField(null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.RunSQL([*TRIGGERS], [*NO_TRIGGERS]),
    ]
