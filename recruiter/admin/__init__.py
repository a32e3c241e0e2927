from django.contrib.auth.models import User

from recruiter.admin import privacy, stability
from recruiter.admin.accounts import AccountAdmin
from recruiter.admin.batches import BatchAdmin
from recruiter.admin.decisions import DecisionAdmin
from recruiter.admin.extractions import ExtractionAdmin
from recruiter.admin.home import Site
from recruiter.admin.mailbox import MailboxAdmin
from recruiter.admin.openings import OpeningAdmin
from recruiter.admin.questions import CredentialAdmin, QuestionsAdmin
from recruiter.admin.resumes import ResumeAdmin
from recruiter.admin.review_queue import ReviewQueueAdmin
from recruiter.admin.skills import SkillAdmin
from recruiter.admin.status import StatusAdmin
from recruiter.admin.webhooks import DeliveryAdmin, WebhookAdmin
from recruiter.models import (
    Batch,
    Credential,
    Decision,
    Delivery,
    Extraction,
    Fact,
    Heartbeat,
    Mail,
    Opening,
    QuestionSwitch,
    Resume,
    Skill,
    Webhook,
)

site = Site()

site.register(Batch, BatchAdmin)
site.register(Credential, CredentialAdmin)
site.register(QuestionSwitch, QuestionsAdmin)
site.register(Decision, DecisionAdmin)
site.register(Extraction, ExtractionAdmin)
site.register(Fact, ReviewQueueAdmin)
site.register(Heartbeat, StatusAdmin)
site.register(Mail, MailboxAdmin)
site.register(Opening, OpeningAdmin)
site.register(Resume, ResumeAdmin)
site.register(Skill, SkillAdmin)
site.register(User, AccountAdmin)
site.register(Webhook, WebhookAdmin)
site.register(Delivery, DeliveryAdmin)
privacy.register(site)
stability.register(site)
