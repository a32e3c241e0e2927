"""An account's own address, and how often it gets a digest."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from recruiter.accounts import addresses, permissions
from recruiter.applicants import digests
from recruiter.models import EmailDigest
from recruiter.views.selection import Refused
from recruiter.views.sharing.forms import AddressForm, DigestForm, valid


def email(request: HttpRequest) -> HttpResponse:
    user, token = permissions.user_of(request), request.GET.get("confirm", "")
    offered = problem = ""
    try:
        if request.method == "POST" and settings.SENDS_EMAIL:
            messages.success(request, _change(request, user, token))
            return redirect("email")
        if token and not user.email:
            offered = addresses.offered(user, token)
    except (Refused, addresses.AddressError) as error:
        problem = str(error)
    context = {
        "digest": EmailDigest.objects.filter(user=user).first() or EmailDigest(),
        "frequencies": list(EmailDigest.Frequency),
        "offered": offered,
        "problem": problem,
    }
    return render(request, "sharing/email.html", context)


def _change(request: HttpRequest, user: User, token: str) -> str:
    if token:
        addresses.confirm(user, token)
        return "Your address was confirmed."
    if not user.email:
        address = valid(AddressForm(request.POST))["email"]
        addresses.ask_to_confirm(user, address)
        return f"A link was sent to {address}. Open it within a day."
    digests.choose(user, EmailDigest.Frequency(valid(DigestForm(request.POST))["frequency"]))
    return "Your choice was saved."
