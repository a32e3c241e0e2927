from django.contrib.admin import AdminSite

from recruiter.admin.stability.audits import AuditAdmin
from recruiter.admin.stability.dashboard import DashboardAdmin
from recruiter.admin.stability.model_checks import ModelCheckAdmin
from recruiter.models import ModelCheck, Summary
from recruiter.stability.models import Audit


def register(site: AdminSite) -> None:
    site.register(Audit, AuditAdmin)
    site.register(ModelCheck, ModelCheckAdmin)
    site.register(Summary, DashboardAdmin)
