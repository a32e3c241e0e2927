from django.contrib.admin import AdminSite

from recruiter.privacy.admin.events import EventAdmin
from recruiter.privacy.models import Event


def register(site: AdminSite) -> None:
    site.register(Event, EventAdmin)
