"""A request that arrives after its login has ended: what was not saved, and the way back to its page."""

from urllib.parse import urlencode, urlsplit, urlunsplit

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

# By the code in the login page's address.
EXPLANATIONS = {
    "upload": "Your login had ended, so the files were not stored. Log in, then send them again.",
    "note": "Your login had ended, so the note was not saved. Log in to go back to it.",
    "stage": "Your login had ended, so the stage was not changed. Log in, then set it again.",
    "logout": "Your login had ended already, so you are logged out.",
    "change": "Your login had ended, so your last change was not saved. Log in, then make it again.",
    "view": "Your login has ended. Log in to go back to the page.",
}
_CODES = {
    **dict.fromkeys(["upload", "recruiter_batch_add"], "upload"),
    **dict.fromkeys(["notes", "edit-note"], "note"),
    **dict.fromkeys(["stage", "undo-stage", "undo-last"], "stage"),
    **dict.fromkeys(["logout", "admin-logout"], "logout"),
}


def to_login(request: HttpRequest) -> HttpResponse:
    """For a form or for htmx. The address that it asked for is no page to return to."""
    route = request.resolver_match.url_name if request.resolver_match else ""
    query = {"ended": _CODES.get(route or "", "change") if request.method == "POST" else "view"}
    page = request.headers.get("HX-Current-URL") or request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(page, {request.get_host()}):
        query["next"] = urlunsplit(("", "", *urlsplit(page)[2:]))
    address = f"{reverse('login')}?{urlencode(query)}"
    if "HX-Request" in request.headers:
        # htmx would follow a redirect and put the login page inside a fragment.
        return HttpResponse(status=401, headers={"HX-Redirect": address})
    return HttpResponseRedirect(address)


def end_all(user: User) -> None:
    """Django only ignores the sessions of an inactive account, and they would work again with it."""
    own = [
        each.pk for each in Session.objects.iterator() if each.get_decoded().get(SESSION_KEY) == str(user.pk)
    ]
    Session.objects.filter(pk__in=own).delete()
