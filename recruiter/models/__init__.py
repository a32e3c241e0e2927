from recruiter.models.columns import Cell, Column, Finding, Findings, Override, StaleCell
from recruiter.models.connections.api import Change, Receipt, Token
from recruiter.models.connections.applying import FormPost, PrivacyNotice, Submission
from recruiter.models.connections.identities import Identity
from recruiter.models.connections.mailbox import Mail, MailFolder, MailPoll, MailRoute
from recruiter.models.connections.webhooks import Delivery, Webhook
from recruiter.models.contents.extractions import Extraction, Parse, Run
from recruiter.models.contents.facts import Decision, Fact, LostDecision
from recruiter.models.contents.index import IndexedResume
from recruiter.models.contents.masks import Mask
from recruiter.models.contents.set_aside import KeptAsResume, SetAside
from recruiter.models.jobs import Drawing, Job, Queue, Wakeup
from recruiter.models.log import Event
from recruiter.models.merges import FormerApplication, FormerShare, Merge
from recruiter.models.openings import MASKED, Application, Batch, Opening, Outcome, Stage, Upload
from recruiter.models.operations import Heartbeat, Pause
from recruiter.models.questions import (
    Credential,
    IndexJob,
    ModelAnswer,
    Passages,
    QuestionJob,
    QuestionSwitch,
)
from recruiter.models.resumes import Distinction, Person, Resume
from recruiter.models.sharing import EmailDigest, Invitation, PendingShare
from recruiter.models.skills import Skill
from recruiter.models.stability import KindCount, ModelCheck, SpotCheck, Summary
from recruiter.models.teams import Membership, Role, Share
from recruiter.models.triage import ManagerAnswer, Note, Seen, StageChange

__all__ = [
    "MASKED",
    "Application",
    "Batch",
    "Cell",
    "Change",
    "Column",
    "Credential",
    "Decision",
    "Delivery",
    "Distinction",
    "Drawing",
    "EmailDigest",
    "Event",
    "Extraction",
    "Fact",
    "Finding",
    "Findings",
    "FormPost",
    "FormerApplication",
    "FormerShare",
    "Heartbeat",
    "Identity",
    "IndexJob",
    "IndexedResume",
    "Invitation",
    "Job",
    "KeptAsResume",
    "KindCount",
    "LostDecision",
    "Mail",
    "MailFolder",
    "MailPoll",
    "MailRoute",
    "ManagerAnswer",
    "Mask",
    "Membership",
    "Merge",
    "ModelAnswer",
    "ModelCheck",
    "Note",
    "Opening",
    "Outcome",
    "Override",
    "Parse",
    "Passages",
    "Pause",
    "PendingShare",
    "Person",
    "PrivacyNotice",
    "QuestionJob",
    "QuestionSwitch",
    "Queue",
    "Receipt",
    "Resume",
    "Role",
    "Run",
    "Seen",
    "SetAside",
    "Share",
    "Skill",
    "SpotCheck",
    "Stage",
    "StageChange",
    "StaleCell",
    "Submission",
    "Summary",
    "Token",
    "Upload",
    "Wakeup",
    "Webhook",
]
