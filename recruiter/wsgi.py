import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recruiter.settings")
application = get_wsgi_application()

# Load every view now, and keep the collector from walking all that code again in the middle of a request.
get_resolver().url_patterns  # noqa: B018
gc.freeze()
gc.set_threshold(50_000)  # a page of the grid makes about that many objects, and few cycles
