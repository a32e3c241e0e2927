"""Stops ESCO's rival products from counting as aliases in the skills that were imported already."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db import migrations, models

from extraction.skill_files import is_same_skill


def imports(Skill: Any) -> Iterator[list[Any]]:
    """The rows of one import were saved within moments of each other."""
    rows: list[Any] = []
    for row in Skill.objects.filter(origin="imported").order_by("changed_at"):
        if rows and row.changed_at - rows[-1].changed_at > timedelta(seconds=5):
            yield rows
            rows = []
        rows.append(row)
    yield rows


def mark_related(apps: Any, schema_editor: Any) -> None:
    for rows in imports(apps.get_model("recruiter", "Skill")):
        # Which file an import came from was not recorded, and the aliases in one's own list are meant.
        if len(rows) < 300 and 3 * sum(row.name.islower() for row in rows) < len(rows):
            continue
        for row in rows:
            labels = {line: line.removeprefix("!") for line in row.aliases.splitlines()}
            aliases = "\n".join(
                line if is_same_skill(row.name, label) else f"~{label}" for line, label in labels.items()
            )
            if aliases != row.aliases:
                row.aliases = aliases
                row.save()


class Migration(migrations.Migration):
    dependencies = [("recruiter", "0005_trusted_names")]

    operations = [
        migrations.AlterField(
            model_name="skill",
            name="aliases",
            field=models.TextField(
                blank=True,
                help_text="One on each line. Put ! before one that is also an ordinary word. "
                "One after ~ may mean something else, and is not used.",
            ),
        ),
        migrations.RunPython(mark_related, migrations.RunPython.noop),
    ]
