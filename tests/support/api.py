"""The API as a program calls it: with a token, and no cookie."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from recruiter.accounts import tokens


class Caller:
    def __init__(self, user=None, *, read_only=False, token=None):
        self.token = tokens.make(user, read_only=read_only) if user else token
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def send(self, method, path, body=None):
        """A GET's body is its query."""
        address = path if path.startswith("http") else f"/api/v1{path}"
        if method == "GET":
            return self.client.get(address, body)
        return getattr(self.client, method.lower())(address, body or "", "application/json")

    def call(self, method, path, body=None, status=200):
        response = self.send(method, path, body)
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    def get(self, path, **query):
        return self.call("GET", path, query)

    def refusal(self, method, path, body=None):
        """Such as "422 invalid limit: Input should be…"."""
        response = self.send(method, path, body)
        return f"{response.status_code} {response.json()['code']} {response.json()['message']}"

    def upload(self, opening_id, files, key=None):
        sent = [SimpleUploadedFile(name, data) for name, data in files.items()]
        headers = {"Idempotency-Key": key} if key else {}
        return self.client.post(f"/api/v1/openings/{opening_id}/uploads", {"files": sent}, headers=headers)


def ids(items):
    return [each["id"] for each in items]
