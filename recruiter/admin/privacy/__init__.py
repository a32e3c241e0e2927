from django.contrib.admin import AdminSite

from recruiter.admin.privacy.erasures import ErasureAdmin
from recruiter.admin.privacy.events import EventAdmin
from recruiter.admin.privacy.retention import RetentionAdmin
from recruiter.models import Event
from recruiter.privacy.models import Erasure, Retention


def register(site: AdminSite) -> None:
    site.register(Erasure, ErasureAdmin)
    site.register(Event, EventAdmin)
    site.register(Retention, RetentionAdmin)
