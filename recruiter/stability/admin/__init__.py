from django.contrib.admin import AdminSite

from recruiter.stability.admin.audits import AuditAdmin
from recruiter.stability.admin.dashboard import DashboardAdmin
from recruiter.stability.admin.model_checks import ModelCheckAdmin
from recruiter.stability.models import Audit, ModelCheck, Summary


def register(site: AdminSite) -> None:
    site.register(Audit, AuditAdmin)
    site.register(ModelCheck, ModelCheckAdmin)
    site.register(Summary, DashboardAdmin)
