from django.contrib.admin import AdminSite

from recruiter.privacy.admin.erasures import ErasureAdmin
from recruiter.privacy.admin.events import EventAdmin
from recruiter.privacy.admin.retention import RetentionAdmin
from recruiter.privacy.models import Erasure, Event, Retention


def register(site: AdminSite) -> None:
    site.register(Erasure, ErasureAdmin)
    site.register(Event, EventAdmin)
    site.register(Retention, RetentionAdmin)
