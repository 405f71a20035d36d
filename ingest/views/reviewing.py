"""Step 4: what the draft would record, and recording it."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from catalog.models import Source
from ingest.drafts.compiling import compile_draft, record_draft, review_draft
from ingest.drafts.doubts import save_checked
from ingest.drafts.edits import Errors, save_names
from ingest.drafts.saving import editing
from ingest.drafts.workbench import Workbench
from ingest.reports.summaries import retractions_of, summarise
from ingest.reports.writing import write_report
from ingest.views.advised_changes import changes_of
from ingest.views.controls import Controls
from ingest.views.evidence import report_download
from ingest.views.steps import autosaved, open_bench, render_step
from ingest.views.unsure import unsure_of
from inputs.errors import BadInput


def review(request: HttpRequest, pk: int) -> HttpResponse:
    bench = open_bench(pk)
    draft = bench.draft
    if not (draft.reading or draft.is_report_file):
        return redirect(draft)
    errors: Errors = {}
    if request.method == "POST":
        try:
            if "record" in request.POST:
                return _record(request, bench)
            errors = _change(request, bench)
        except BadInput as error:
            if answer := autosaved(request, {"relation": str(error)}):
                return answer
            messages.error(request, str(error))
        if answer := autosaved(request, errors):
            return answer
        if not errors:
            return redirect(request.path)
        bench = Workbench(draft)

    found: dict[str, Any] = {}
    try:
        outcome = review_draft(bench)
        found = {"summary": summarise(outcome, dry_run=True), "source": outcome.source}
    except BadInput as error:
        found = {"obstacle": str(error), "obstacle_step": getattr(error, "step", None)}
    kind, related = bench.relation
    return render_step(
        request,
        bench,
        "review",
        4,
        relation=f"{kind}:{related.slug}" if related else "new",
        sources=Source.objects.filter(replaced_by=None).values_list("slug", "title"),
        unread=[(n, bench.labels[n - 1], count) for n in bench.chosen if (count := len(bench.harvest(n).unread))],
        unsure=unsure_of(bench, Controls(request.POST, errors)) if bench.chosen else None,
        advised_away=[
            row["where"] for number in bench.chosen for row in changes_of(bench, number) if row["change"].leaves_out
        ],
        errors=errors,
        **found,
    )


def _record(request: HttpRequest, bench: Workbench) -> HttpResponse:
    revision = request.POST["record"][:18]
    outcome = record_draft(bench.draft, int(revision) if revision.isdecimal() else -1, by=request.user.get_username())
    if outcome.change:
        messages.success(request, f"{outcome.change.summary}.")
    elif not outcome.retracted:
        messages.info(request, "All of it was recorded already, so nothing was added.")
    for retracted in retractions_of(outcome):
        undo = format_html('{} <a href="{}">Undo the retraction</a>', retracted.message, retracted.undo_url)
        messages.warning(request, undo)
    for warning in outcome.warnings[:3]:
        messages.warning(request, warning)
    return redirect(outcome.source or "imports")


def _change(request: HttpRequest, bench: Workbench) -> Errors:
    save_checked(bench, request.POST)
    errors = save_names(bench, request.POST) if bench.chosen else {}
    outside = review_draft(bench).out_of_bounds if "leave-out" in request.POST and bench.chosen else []
    numbers = (
        dict(zip((table.label for table in compile_draft(bench).tables), bench.chosen, strict=True)) if outside else {}
    )
    with editing(bench.draft) as choices:
        kind, _, slug = request.POST.get("relation", "").replace("\0", "").partition(":")
        if kind == "new" or (kind in ("more", "replaces") and Source.objects.filter(slug=slug).exists()):
            choices["relation"] = "new" if kind == "new" else f"{kind}:{slug}"
        elif kind:
            raise BadInput("That source is recorded no more. Reload the page.")
        for score in outside:
            edits = choices.setdefault("tables", {}).setdefault(str(numbers[score.table]), {})
            edits.setdefault(f"cell-{score.row}-{score.column}", {})["role"] = "ignore"
    return errors


def draft_report(request: HttpRequest, pk: int) -> HttpResponse:
    report = compile_draft(open_bench(pk))
    return report_download(write_report(report), report.source.slug if report.source else "report")
