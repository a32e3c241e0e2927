from django.template import Library

from recruiter.applicants.names import display_name

register = Library()
register.filter(display_name)
