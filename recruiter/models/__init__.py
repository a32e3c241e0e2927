from recruiter.models.columns import Column
from recruiter.models.extractions import Extraction, Parse, Run
from recruiter.models.facts import Decision, Fact
from recruiter.models.index import IndexedResume
from recruiter.models.jobs import Drawing, Job, Queue, Wakeup
from recruiter.models.log import Event
from recruiter.models.openings import Application, Batch, Opening, Outcome, Stage, Upload
from recruiter.models.operations import Heartbeat, Pause
from recruiter.models.resumes import Distinction, Person, Resume
from recruiter.models.skills import Skill
from recruiter.models.stability import KindCount, ModelCheck, SpotCheck, Summary
from recruiter.models.teams import Membership, Role, Share
from recruiter.models.triage import Note, Seen, StageChange

__all__ = [
    "Application",
    "Batch",
    "Column",
    "Decision",
    "Distinction",
    "Drawing",
    "Event",
    "Extraction",
    "Fact",
    "Heartbeat",
    "IndexedResume",
    "Job",
    "KindCount",
    "Membership",
    "ModelCheck",
    "Note",
    "Opening",
    "Outcome",
    "Parse",
    "Pause",
    "Person",
    "Queue",
    "Resume",
    "Role",
    "Run",
    "Seen",
    "Share",
    "Skill",
    "SpotCheck",
    "Stage",
    "StageChange",
    "Summary",
    "Upload",
    "Wakeup",
]
