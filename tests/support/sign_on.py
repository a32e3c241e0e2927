"""An OpenID Connect provider on loopback, and a person who logs in there."""

import json
import sys
from pathlib import Path
from urllib.parse import urljoin

import requests

from recruiter.config.sign_on import Provider
from tests.support.servers import Server, free_ports

LOGIN = {"username": "person", "password": "their password"}


class SignOnServer(Server):
    def __init__(self, folder):
        (port,) = free_ports(1)
        # -P, or the modules beside it would stand in for libraries of the same name.
        site = Path(__file__).with_name("sign_on_site.py")
        super().__init__(folder, [sys.executable, "-P", site, str(port)], port)
        self.url = f"http://127.0.0.1:{port}"
        self.provider = Provider(self.url, "verbatim", "a secret", name="Kestrel ID")

    def says(self, **claims):
        """Of whoever logs in next."""
        (self.folder / "claims.json").write_text(json.dumps(claims))

    def log_in(self, address):
        """Does what a browser does that is sent there. Returns the address to which it is sent back."""
        with requests.Session() as browser:
            page = browser.get(address)
            assert page.ok, page.text
            form = LOGIN | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
            onward = browser.post(page.url, form, allow_redirects=False).headers["Location"]
            return browser.get(urljoin(self.url, onward), allow_redirects=False).headers["Location"]
