"""What the pages of a draft share: finding it, the list of steps, and the answer to a saved edit."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from ingest.drafts.edits import Errors
from ingest.drafts.refusals import discard_if_refused
from ingest.drafts.saving import GONE
from ingest.drafts.workbench import Workbench
from ingest.models import Draft
from inputs.errors import BadInput


def open_bench(pk: int, number: int | None = None) -> Workbench:
    draft = Draft.objects.select_related("document", "job").filter(pk=pk).first()
    if draft is None:
        raise Http404(GONE)
    bench = Workbench(draft)
    if number is not None and not 1 <= number <= len(bench.reading.tables):
        raise Http404(f"This document has no table {number}.")
    return bench


def report_late_refusal(request: HttpRequest, draft: Draft) -> bool:
    """What a job refused waits only until it has been said, unless it holds a citation that a paste could take over."""
    if draft.is_report_file or draft.choices.get("citation") or (draft.job and draft.job.is_active):
        return False
    try:
        discard_if_refused(draft)
    except BadInput as error:
        messages.error(request, f"{draft}: {error}")
        return True
    return False


def autosaved(request: HttpRequest, errors: Errors) -> HttpResponse | None:
    """The page's script sends each edit as it is made, and wants no page back."""
    return JsonResponse({"errors": errors}) if request.headers.get("X-Autosave") else None


def render_step(request: HttpRequest, bench: Workbench, template: str, step: int, **context: Any) -> HttpResponse:
    base = bench.draft.get_absolute_url()
    first = f"{base}tables/{bench.chosen[0]}/" if bench.chosen else ""
    steps = [
        ("Tables", base),
        ("Meanings", first),
        ("Names", first and f"{base}names/"),
        ("Review", first and f"{base}review/"),
    ]
    shared = {"draft": bench.draft, "bench": bench, "step": step, "steps": [] if bench.draft.is_report_file else steps}
    shared |= {"adviser": settings.ADVISER, "is_advised": any(bench.draft.choices.get("advice", {}))}
    return render(request, f"ingest/{template}.html", shared | context)
