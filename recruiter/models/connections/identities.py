from django.conf import settings
from django.db import models


class Identity(models.Model):
    """Who an account is at a single sign-on provider. Unlike an email, a subject is never reused."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        verbose_name = verbose_name_plural = "single sign-on"
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_an_identity"),
            models.UniqueConstraint(fields=["issuer", "user"], name="one_identity_an_issuer"),
        ]

    def __str__(self) -> str:
        return f"Identity {self.pk}"
