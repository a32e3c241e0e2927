from recruiter.models import Application, Note, Override, Person, Resume, Seen, Share, StageChange, Upload


def applicants_now():
    """All that a merge could disturb, ids included."""
    whole = (Person, Application, Upload, Note, StageChange, Override)
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in whole} | {
        "Resume": set(Resume.objects.values_list("pk", "person")),
        "Share": set(
            Share.objects.values_list("application", "manager", "shared_by", "shared_at", "message")
        ),
        "Seen": set(Seen.objects.values_list("application", "user")),
    }
