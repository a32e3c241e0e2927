"""Importing this starts nothing and writes nothing: `extract` runs with no database and no data folder."""

import os
from datetime import timedelta
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.functional import SimpleLazyObject

from extraction.llm.endpoint import Endpoint
from recruiter.config import environment, mailbox, sign_on
from recruiter.config.data_folder import DataFolder

BASE_DIR = Path(__file__).resolve().parent.parent
# A wheel carries the templates and static files inside the package, where Django looks by itself.
IN_CHECKOUT = not (BASE_DIR / "recruiter" / "templates").exists()
DATA_FOLDER = DataFolder(environment.data_folder(BASE_DIR if IN_CHECKOUT else None))

ENDPOINT: Endpoint | None = environment.endpoint()
ENCODER_DIR = environment.folder("VERBATIM_ENCODER_DIR")
MODEL_CONCURRENCY = environment.whole_number("VERBATIM_MODEL_CONCURRENCY", 4, most=128)
CANARY_HOURS = environment.whole_number("VERBATIM_CANARY_HOURS", 24, least=0, most=24 * 366)
SPOT_CHECK_EVERY = environment.whole_number("VERBATIM_SPOT_CHECK_EVERY", 20, least=0, most=100_000)
READ_TIMEOUT = environment.whole_number("VERBATIM_READ_TIMEOUT", 120, most=3600)
SCRUB_HOUR = environment.whole_number("VERBATIM_SCRUB_HOUR", 3, least=0, most=23)
WORKERS = environment.whole_number("VERBATIM_WORKERS", min(os.cpu_count() or 1, 8), most=64)

SECRET_KEY = environment.text("VERBATIM_SECRET_KEY") or SimpleLazyObject(DATA_FOLDER.secret_key)

PUBLIC_URL = environment.web_address("VERBATIM_URL", example="https://verbatim.example.com")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    ALLOWED_HOSTS.append(str(_public.hostname))
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
    if _public.scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_SSL_HOST = _public.netloc
        # The proxy ends TLS and says so. A client that forges this only spares itself the redirect.
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SECURE_REDIRECT_EXEMPT = [r"^healthz$"]  # `serve` and health checks ask over plain HTTP
        SECURE_HSTS_SECONDS = 365 * 24 * 3600
        SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

_mail = environment.mail_server()
SENDS_EMAIL = _mail is not None
if _mail:
    _scheme, EMAIL_HOST, EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD, DEFAULT_FROM_EMAIL = _mail
    EMAIL_USE_TLS, EMAIL_USE_SSL, EMAIL_TIMEOUT = _scheme == "smtp", _scheme == "smtps", 10

MAILBOX: mailbox.Mailbox | None = mailbox.configured()
MAILBOX_SECONDS = environment.whole_number("VERBATIM_MAILBOX_SECONDS", 60, most=24 * 3600)
MAILBOX_DAYS = environment.whole_number("VERBATIM_MAILBOX_DAYS", 0, least=0, most=36_500)

SINGLE_SIGN_ON: sign_on.Provider | None = sign_on.configured()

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
    "recruiter.privacy",
    # The admin's modules load with the URLs, so that commands with no pages start without Celery.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "recruiter.middleware.protect_response",
    "recruiter.middleware.in_viewers_zone",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "recruiter.middleware.Authentication",
    "recruiter.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "recruiter.middleware.warn_of_model_trouble",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "recruiter.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"] if IN_CHECKOUT else [],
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

CSRF_FAILURE_VIEW = "recruiter.views.accounts.stale_page"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_RESET_TIMEOUT = 24 * 3600
AUTHENTICATION_BACKENDS = ["recruiter.accounts.throttling.Backend"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_USERNAME_FORM_FIELD = "username"
AXES_USERNAME_CALLABLE = "recruiter.accounts.throttling.counted_as"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_CALLABLE = "recruiter.views.accounts.locked_out"
# Kept out of its table: `next` can hold a search for a name.
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "next", "csrfmiddlewaretoken"]
AXES_DISABLE_ACCESS_LOG = True  # Verbatim's own log has the logins
# Messages can quote a resume, so they stay out of cookies.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"] if IN_CHECKOUT else []
# Swagger UI. As an installed app, ninja would be imported by every command and worker.
STATICFILES_DIRS.append(Path(str(distribution("django-ninja").locate_file("ninja/static"))))
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_FOLDER.files
_bucket = environment.bucket()
STORAGES = {
    "default": {
        "BACKEND": f"recruiter.storage.{'bucket.BucketStorage' if _bucket else 'folder.FolderStorage'}",
        "OPTIONS": _bucket,
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
DATA_UPLOAD_MAX_NUMBER_FILES = 2000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # an erasure has a tick for each mention, and a ZIP 10,000 files

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"lines": {"()": "recruiter.config.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "recruiter": {"level": environment.one_of("VERBATIM_LOG_LEVEL", "warning", "info", "error").upper()},
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},
        # Its warnings about odd files quote their content, and logs hold ids only.
        "pdfminer": {"level": "CRITICAL"},
    },
}
