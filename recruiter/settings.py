"""Importing this starts nothing and writes nothing: `extract` runs with no database and no data folder."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.functional import SimpleLazyObject

from extraction.llm.endpoint import Endpoint
from recruiter import environment
from recruiter.data_folder import DataFolder

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_FOLDER = DataFolder(
    Path(environment.text("VERBATIM_DATA_DIR") or BASE_DIR / "data").expanduser().resolve()
)

ENDPOINT: Endpoint | None = environment.endpoint()
MODEL_CONCURRENCY = environment.whole_number("VERBATIM_MODEL_CONCURRENCY", 4, most=64)
CANARY_HOURS = environment.whole_number("VERBATIM_CANARY_HOURS", 24, least=0, most=24 * 366)
SPOT_CHECK_EVERY = environment.whole_number("VERBATIM_SPOT_CHECK_EVERY", 20, least=0, most=100_000)
WORKERS = environment.whole_number("VERBATIM_WORKERS", min(os.cpu_count() or 1, 8), most=64)

SECRET_KEY = environment.text("VERBATIM_SECRET_KEY") or SimpleLazyObject(DATA_FOLDER.secret_key)

PUBLIC_URL = environment.web_address("VERBATIM_URL", example="https://verbatim.example.com")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    ALLOWED_HOSTS.append(str(_public.hostname))
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"

_outside_database = environment.outside_database()
PRIVATE_DATABASE = _outside_database is None
DATABASES = {
    "default": {
        **(
            _outside_database
            or {
                "ENGINE": "django.db.backends.postgresql",
                "HOST": str(DATA_FOLDER.socket_folder),
                "PORT": 5432,
                "NAME": "verbatim",
                "USER": "verbatim",
            }
        ),
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BROKER_URL = environment.outside_broker()

INSTALLED_APPS = [
    "recruiter",
    "recruiter.stability",
    # The admin's modules load with the URLs, so that commands with no pages start without Celery.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "recruiter.middleware.protect_response",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "recruiter.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "recruiter.stability.middleware.warn_of_drift",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "recruiter.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
# Messages can quote a resume, so they stay out of cookies.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_FOLDER.files
STORAGES = {
    # Names are content hashes, so a second write of a name repairs a first one that died halfway.
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"allow_overwrite": True},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_NUMBER_FILES = 2000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # Its warnings about odd files quote their content, and logs hold ids only.
        "pdfminer": {"level": "CRITICAL"},
    },
}
