"""The API's two pages: a user's tokens, and the reference."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions, tokens
from recruiter.views.selection import posted_ids


def own_tokens(request: HttpRequest) -> HttpResponse:
    """A new token is in the answer to the form itself, since a redirect would have to store it."""
    user, secret = permissions.user_of(request), ""
    form = tokens.TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            secret = tokens.make(user, **form.cleaned_data, by=user)
            form = tokens.TokenForm()
        except tokens.NameTaken as error:
            form.add_error("name", str(error))
    return render(request, "api/tokens.html", {"form": form, "secret": secret, "tokens": user.tokens.all()})


@require_POST
def revoke(request: HttpRequest) -> HttpResponse:
    user = permissions.user_of(request)
    if tokens.revoke(user.tokens.filter(pk__in=posted_ids(request, "token")), by=user):
        messages.success(request, "The token was revoked.")
    else:
        messages.info(request, "You have no such token. It may be revoked already.")
    return redirect("tokens")


def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")
