"""Django OAuth Toolkit as an OpenID Connect provider. Run it with a port, in a folder of its own.

It shares no code with Authlib, and checks the client's secret, the way back and PKCE. What it says of a
person is in claims.json, where "userinfo" holds what it leaves out of the ID token.
"""

import json
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.urls import include, path
from jwcrypto.jwk import JWK

APPS = ["django.contrib.auth", "django.contrib.contenttypes", "oauth2_provider"]
LOGIN_PAGE = '<form method="post">{% csrf_token %}{{ form }}<button>Go on</button></form>'
PAGES = [("django.template.loaders.locmem.Loader", {"registration/login.html": LOGIN_PAGE})]

settings.configure(
    SECRET_KEY="for tests",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=APPS,
    MIGRATION_MODULES={app.rpartition(".")[2]: None for app in APPS},
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": "provider.db",
            "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
        }
    },
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "OPTIONS": {"loaders": PAGES}}],
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    SESSION_ENGINE="django.contrib.sessions.backends.signed_cookies",
    OAUTH2_PROVIDER={
        "OIDC_ENABLED": True,
        "ALLOW_LOCALHOST_LOOPBACK": True,  # with any port
        "OIDC_RSA_PRIVATE_KEY": JWK.generate(kty="RSA", size=2048).export_to_pem(True, None).decode(),
        "OAUTH2_VALIDATOR_CLASS": f"{__name__}.Claims",
        "SCOPES": dict.fromkeys(["openid", "email", "profile"], ""),
    },
)
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.contrib.auth.views import LoginView  # noqa: E402
from oauth2_provider.models import Application  # noqa: E402
from oauth2_provider.oauth2_validators import OAuth2Validator  # noqa: E402


class Claims(OAuth2Validator):
    oidc_claim_scope = None

    def get_additional_claims(self, request):
        return json.loads(Path("claims.json").read_text())

    def get_userinfo_claims(self, request):
        claims = super().get_userinfo_claims(request)
        return claims | claims.pop("userinfo", {})


urlpatterns = [path("accounts/login/", LoginView.as_view()), path("", include("oauth2_provider.urls"))]

call_command("migrate", run_syncdb=True, verbosity=0)
User.objects.create_user("person", password="their password")
Application.objects.create(
    client_id="verbatim",
    client_secret="a secret",
    client_type="confidential",
    authorization_grant_type="authorization-code",
    algorithm="RS256",
    skip_authorization=True,
    redirect_uris="http://testserver/sign-on/callback/ http://localhost/sign-on/callback/",
)
run("127.0.0.1", int(sys.argv[1]), get_wsgi_application(), threading=True)
