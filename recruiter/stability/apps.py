from django.apps import AppConfig


class StabilityConfig(AppConfig):
    name = "recruiter.stability"
