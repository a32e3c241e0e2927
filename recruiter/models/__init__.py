from recruiter.models.extractions import Extraction, Parse, Run
from recruiter.models.facts import Decision, Fact
from recruiter.models.jobs import Job, Queue, Wakeup
from recruiter.models.openings import Application, Batch, Opening, Outcome, Upload
from recruiter.models.resumes import Person, Resume
from recruiter.models.skills import Skill

__all__ = [
    "Application",
    "Batch",
    "Decision",
    "Extraction",
    "Fact",
    "Job",
    "Opening",
    "Outcome",
    "Parse",
    "Person",
    "Queue",
    "Resume",
    "Run",
    "Skill",
    "Upload",
    "Wakeup",
]
