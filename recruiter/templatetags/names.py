from django.template import Library

from recruiter.applicants.names import display_name, read_name

register = Library()
register.filter(display_name)
register.filter(read_name)
