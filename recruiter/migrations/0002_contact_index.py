from django.db import migrations

# For merge suggestions. The expression is that of `recruiter.people.contacts`.
INDEX = r"""
    CREATE INDEX fact_contact ON recruiter_fact USING hash ((
        CASE WHEN kind = 'phone' THEN right(regexp_replace(value, '\D', '', 'g'), 9) ELSE lower(value) END
    )) WHERE kind IN ('email', 'phone')"""


class Migration(migrations.Migration):
    dependencies = [("recruiter", "0001_initial")]
    operations = [migrations.RunSQL(INDEX, reverse_sql="DROP INDEX fact_contact")]
