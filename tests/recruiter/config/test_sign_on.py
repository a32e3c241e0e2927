import pytest
from django.core.exceptions import ImproperlyConfigured

from recruiter.config import sign_on

NEEDED = {"ISSUER": "https://id.example.com/", "CLIENT_ID": "verbatim", "CLIENT_SECRET": "a secret"}


def configured(monkeypatch, **changes):
    for name, value in (NEEDED | changes).items():
        monkeypatch.setenv(f"VERBATIM_OIDC_{name}", value)
    return sign_on.configured()


def test_the_variables_as_people_paste_them(monkeypatch):
    assert sign_on.configured() is None
    issuer = "https://id.example.com/.well-known/openid-configuration"
    provider = configured(monkeypatch, ISSUER=issuer, SIGNUP_DOMAINS="@Example.com, example.org")
    assert provider.issuer == "https://id.example.com"
    assert [provider.signs_up(each) for each in ("a@EXAMPLE.com", "a@example.net", "")] == [
        True,
        False,
        False,
    ]
    assert "a secret" not in repr(provider)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CLIENT_SECRET", ""),
        ("ISSUER", "id.example.com"),
        ("ISSUER", "http://id.example.com"),
        ("SIGNUP_DOMAINS", "@"),
        ("SIGNUP_DOMAINS", "example.com example.org"),
    ],
)
def test_a_malformed_variable_is_named(monkeypatch, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"VERBATIM_OIDC_{name}"):
        configured(monkeypatch, **{name: value})
