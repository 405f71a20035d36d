"""A recorded source, reopened: its tables, and the page that gives one's rows and columns other meanings."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from catalog.access import is_allowed
from catalog.models import Change, Measure, Model, Observation, Source, Table
from catalog.paging import page_of
from catalog.revisions import changing_the_record
from ingest.apps import MAY_IMPORT
from ingest.remapping import Line, Remapping, lines_of, remap, state_of
from ingest.views.correction_forms import ReasonForm
from ingest.views.remap_forms import ADD_MODELS, LineForm, Names
from inputs.errors import BadInput

_LINES_A_PAGE = 60
_CHANGED_MEANWHILE = "This table’s scores have changed since you opened it. Here it is as it stands now."


class RemapForm(ReasonForm):
    add_models = forms.BooleanField(label=ADD_MODELS, required=False)


def reopen_source(request: HttpRequest, slug: str) -> HttpResponse:
    source = get_object_or_404(Source, slug=slug)
    current = Count("observations", filter=Q(observations__status=Observation.Status.CURRENT))
    tables = source.tables.defer("grid", "spanned").annotate(current=current).order_by("pk")
    retracted = Change.objects.filter(withdrawn__source=source, withdrawn__status=Observation.Status.RETRACTED)
    context = {
        "source": source,
        "page": page_of(tables, request.GET, 100),
        "retractions": retracted.distinct().defer("edits")[:50],
        "imports": source.changes.filter(report_import__isnull=False, recorded__isnull=False)
        .distinct()
        .select_related("report_import")[:50],
    }
    return render(request, "ingest/reopen.html", context)


def remap_table(request: HttpRequest, pk: int) -> HttpResponse:
    table = get_object_or_404(Table.objects.select_related("source"), pk=pk)
    posted, state = request.POST if request.method == "POST" else None, state_of(table)
    if posted is not None and posted.get("state") != state:
        messages.warning(request, _CHANGED_MEANWHILE)
        return redirect(request.path)

    lines, names, form = lines_of(table), Names(table.source), RemapForm(posted)
    page = page_of(lines[1:], request.GET, _LINES_A_PAGE)
    may_add = is_allowed(request.user, MAY_IMPORT)
    adding = bool(form["add_models"].data) if may_add else None
    line_forms = [LineForm(line, names, posted, adds_models=adding) for line in [*lines[:1], *page]]
    form.fields["reason"].required = "record" in request.POST
    preview = None
    is_valid = all(each.is_valid() for each in line_forms)
    if posted is not None and is_valid:
        try:
            preview, is_recorded = _attempt(request, table, form, line_forms)
        except BadInput as error:
            form.add_error(None, " ".join([*(said for each in line_forms for said in each.other_names()), str(error)]))
        else:
            if is_recorded:
                messages.success(request, f"{preview.change.summary}.")
                return redirect(preview.change)
    context = {
        "table": table,
        "state": state,
        "form": form,
        "may_add": may_add,
        "has_errors": posted is not None and not is_valid,
        "preview": preview,
        "is_outdated": preview and request.POST.get("record", preview.digest) != preview.digest,
        "page": page,
        "groups": [
            (title, [each for each in line_forms if each.line.axis == axis])
            for axis, title in (("column", "Columns"), ("row", "Rows"), ("table", "The whole table"))
        ],
        "grid": _grid(table, list(page)),
        "models": Model.objects.filter(merged_into=None).values_list("name", flat=True),
        "measures": Measure.objects.filter(merged_into=None).order_by("name").values_list("name", flat=True),
    }
    return render(request, "ingest/remap.html", context)


def _attempt(request: HttpRequest, table: Table, form: RemapForm, lines: list[LineForm]) -> tuple[Remapping, bool]:
    """The remapping is kept only if it has a reason and is the one that the preview showed."""
    meanings = {each.line.key: each.meaning() for each in lines}
    reason = form.cleaned_data["reason"] if form.is_valid() else ""
    with changing_the_record():
        if state_of(table) != request.POST["state"]:
            raise BadInput("This table’s scores have just changed. Open it again.")
        outcome = remap(table, meanings, by=request.user.get_username(), reason=reason or "A preview")
        is_kept = bool(reason) and request.POST.get("record") == outcome.digest
        transaction.set_rollback(not is_kept)
    return outcome, is_kept


def _grid(table: Table, lines: list[Line]) -> list[tuple[int, list[dict[str, Any]]]]:
    """The header, and the stretch of the body that holds the page's rows."""
    rows = [line.number - 1 for line in lines if line.axis == "row"] or [table.header_rows + 10]
    is_first = any(line.axis == "column" for line in lines)
    body = range(table.header_rows if is_first else rows[0], min(rows[-1] + 4, len(table.grid)))[: 3 * _LINES_A_PAGE]
    taken = set(table.observations.current().values_list("cell__row", "cell__column"))
    spanned = {tuple(place) for place in table.spanned}

    def cell(r: int, c: int) -> dict[str, Any]:
        side = "label" if c < table.label_columns else "figures"
        kind = f"{side} head" if r < table.header_rows else side if side == "label" else "figures left-out"
        text = "" if (r, c) in spanned else table.grid[r][c][:80]
        return {"text": text, "kind": "figures taken" if (r, c) in taken else kind}

    return [(r + 1, [cell(r, c) for c in range(len(table.grid[r]))]) for r in (*range(table.header_rows), *body)]
