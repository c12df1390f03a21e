"""The organiser's settings and briefings."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from keyquorum.web.panel import administration, briefings
from keyquorum.web.panel.forms import BriefingForm, SettingsForm
from keyquorum.web.panel.models import Panel, Person, Role
from keyquorum.web.panel.settings import INTERFACE_LANGUAGES
from keyquorum.web.panel.transactions import writing
from keyquorum.web.panel.views.access import PARTICIPANTS, allow
from keyquorum.web.panel.views.pages import render


@allow(Role.ORGANISER)
def settings(request: HttpRequest, _organiser: Person) -> HttpResponse:
    panel = Panel.objects.get()
    form = SettingsForm(
        request.POST if request.method == "POST" else None, initial=SettingsForm.values(panel), label_suffix=""
    )
    if form.is_valid():
        administration.change_settings({name: request.POST.get(name, "") for name in form.fields})
        messages.success(request, _("Saved."))
        return redirect("settings")
    edited = [
        (role, [(lang, name, lang in panel.briefings.get(role, {})) for lang, name in INTERFACE_LANGUAGES.items()])
        for role in PARTICIPANTS
    ]
    return render(request, "panel/settings.html", {"form": form, "briefings": edited})


@allow(Role.ORGANISER, methods=("POST",))
def new_round(request: HttpRequest, _organiser: Person) -> HttpResponse:
    current = Panel.objects.get().round
    if request.POST.get("after") == str(current):
        administration.start_round(after=current)
        messages.success(request, _("A new round has started."))
    return redirect("settings")


@allow(Role.ORGANISER)
def briefing(request: HttpRequest, _organiser: Person, role: str, lang: str) -> HttpResponse:
    if role not in PARTICIPANTS or lang not in INTERFACE_LANGUAGES:
        raise Http404
    default = briefings.default(role, lang)
    text = Panel.objects.get().briefings.get(role, {}).get(lang, default)
    form = BriefingForm(request.POST if request.method == "POST" else None, initial={"text": text}, label_suffix="")
    if form.is_valid():
        with writing() as panel:
            edited = panel.briefings.setdefault(role, {})
            edited[lang] = form.cleaned_data["text"]
            if not edited[lang]:
                del edited[lang]
            panel.save(update_fields=["briefings"])
        messages.success(request, _("Saved."))
        return redirect("edit-briefing", role, lang)
    context = {"role": Role(role).label, "lang": lang, "language_name": INTERFACE_LANGUAGES[lang]}
    return render(request, "panel/edit_briefing.html", {**context, "form": form, "preview": briefings.as_html(text)})
