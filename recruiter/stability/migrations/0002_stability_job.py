from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("stability", "0001_initial")]

    operations = [
        migrations.RenameModel("Errand", "StabilityJob"),
        migrations.AlterField(
            "stabilityjob",
            "audit",
            models.OneToOneField("stability.audit", models.CASCADE, null=True, related_name="job"),
        ),
        migrations.AlterField(
            "stabilityjob",
            "model_check",
            models.OneToOneField("stability.modelcheck", models.CASCADE, null=True, related_name="job"),
        ),
    ]
