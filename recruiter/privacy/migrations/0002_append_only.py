from django.db import migrations

# Django empties its test database with TRUNCATE. pg_restore drops and fills the table, which no trigger sees.
APPEND_ONLY = r"""
CREATE FUNCTION privacy_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' AND current_database() LIKE 'test\_%' THEN
        RETURN NULL;
    END IF;
    RAISE EXCEPTION 'The log is append-only.' USING ERRCODE = 'integrity_constraint_violation';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON privacy_event
FOR EACH STATEMENT EXECUTE FUNCTION privacy_refuse_change();
"""


class Migration(migrations.Migration):
    dependencies = [("privacy", "0001_initial")]
    operations = [migrations.RunSQL([APPEND_ONLY], "DROP FUNCTION privacy_refuse_change CASCADE")]
