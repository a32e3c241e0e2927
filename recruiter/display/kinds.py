"""What each kind of fact is called on screen, and which colour it has."""

from extraction.claims import Kind

LABELS = {
    Kind.NAME: "Name",
    Kind.EMAIL: "Email",
    Kind.PHONE: "Phone",
    Kind.LOCATION: "Location",
    Kind.LINK: "Link",
    Kind.JOB_EMPLOYER: "Employer",
    Kind.JOB_TITLE: "Job title",
    Kind.JOB_START: "Job start",
    Kind.JOB_END: "Job end",
    Kind.EDUCATION_INSTITUTION: "Institution",
    Kind.EDUCATION_DEGREE: "Degree",
    Kind.EDUCATION_START: "Education start",
    Kind.EDUCATION_END: "Education end",
    Kind.SKILL: "Skill",
    Kind.SKILL_MENTION: "Skill mentioned",
    Kind.LANGUAGE: "Language",
    Kind.CERTIFICATION: "Certification",
    Kind.AWARD: "Award",
    Kind.PROJECT: "Project",
    Kind.PUBLICATION: "Publication",
}
CONTACT = (Kind.NAME, Kind.EMAIL, Kind.PHONE, Kind.LOCATION, Kind.LINK)


def family(kind: Kind) -> str:
    """Kinds of one family share a colour."""
    if kind in CONTACT:
        return "contact"
    if kind in (Kind.SKILL, Kind.SKILL_MENTION):
        return "skill"
    return kind.entry_type or "other"
