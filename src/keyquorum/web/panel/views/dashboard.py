"""The organiser's first page, and the export."""

import tempfile
import warnings
from pathlib import Path

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from keyquorum.errors import KeyquorumWarning
from keyquorum.web.panel import exporting
from keyquorum.web.panel import overview as figures
from keyquorum.web.panel.kappa import recent_kappa
from keyquorum.web.panel.models import Assignment, Kind, Panel, Person, Role
from keyquorum.web.panel.tasks import TASKS
from keyquorum.web.panel.views.access import allow
from keyquorum.web.panel.views.pages import render


@allow(Role.ORGANISER, methods=("GET", "HEAD"))
def overview(request: HttpRequest, _organiser: Person) -> HttpResponse:
    panel = Panel.objects.get()
    loads = figures.workloads(panel)
    possible = [task for kind in Kind if (task := figures.task_progress(panel, kind)).wanted]
    roles = {load.person.role for load in loads}
    tasks = [task for task in possible if TASKS[task.kind].role in roles] or possible
    counted = [load for load in loads if load.finished and not load.person.excluded]
    f1, compared = figures.pairwise_f1()
    kappa, rated = recent_kappa(panel)
    context = {
        "progress": [(task, max(task.documents_by_count.values())) for task in tasks],
        "annotating": any(task.kind == Kind.ANNOTATE for task in tasks),
        "f1": f1,
        "compared": compared,
        "kappa": kappa,
        "rated": rated,
        "invited": len(loads),
        "started": sum(load.last_seen is not None for load in loads),
        "doubtful": [load for load in counted if load.far or load.fast],
        "busiest": sorted(counted, key=lambda load: -load.finished)[:8],
        "flags": Assignment.objects.filter(flagged=True).count(),
        "win_rates": [(rate, rate.high - rate.low) for rate in figures.win_rates()],
        "systems": figures.system_scores(),
    }
    return render(request, "panel/dashboard.html", context)


@allow(Role.ORGANISER, methods=("GET",))
def export(request: HttpRequest, _organiser: Person) -> HttpResponseBase:
    format = request.GET.get("format", "jsonl")
    if format not in ("jsonl", "csv"):
        raise Http404
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore", KeyquorumWarning)  # The page says what CSV cannot hold.
        path = Path(scratch, f"panel.{format}")
        exporting.export(path, format, exporting.Choices())
        return FileResponse(path.open("rb"), as_attachment=True, content_type="application/octet-stream")
