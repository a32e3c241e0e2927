from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from recruiter import first_admin
from recruiter.forms import FirstAdminForm

log_in = LoginView.as_view(
    template_name="accounts/login.html", extra_context={"needs_first_admin": first_admin.is_needed}
)


@login_not_required
@transaction.atomic
def create_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST" and first_admin.accepts(token):
        # Of two simultaneous posts, the second waits here and then finds the link used.
        with connection.cursor() as cursor:
            cursor.execute("LOCK TABLE auth_user IN SHARE ROW EXCLUSIVE MODE")
    if not first_admin.accepts(token):
        message = "It was used already, or it was not copied whole."
        return render(
            request, "error.html", {"title": "This link does not work", "message": message}, status=404
        )
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        form.instance.is_staff = form.instance.is_superuser = True
        login(request, form.save())
        return redirect("home")
    return render(request, "accounts/first_admin.html", {"form": form})
