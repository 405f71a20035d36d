"""Step 3: which model and which measure each printed name means."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.identity.registry import KnownModel
from catalog.models import Organisation
from catalog.paging import page_of
from ingest.drafts.edits import save_names
from ingest.drafts.names import LEAVE_OUT, NEW, OTHER, Name
from ingest.drafts.workbench import Workbench
from ingest.views.controls import Controls, label_of
from ingest.views.steps import autosaved, open_bench, render_step

_OF_A_NEW = {
    "model": ("name", "organisation", "stage", "parameters", "active_parameters"),
    "measure": ("benchmark", "subset", "metric", "unit", "direction"),
}


def settle_names(request: HttpRequest, pk: int) -> HttpResponse:
    bench, errors = open_bench(pk), {}
    if not bench.chosen:
        return redirect(bench.draft)
    if request.method == "POST":
        errors = save_names(bench, request.POST)
        if answer := autosaved(request, errors):
            return answer
        if not errors:
            return redirect("draft-review", pk) if "continue" in request.POST else redirect(request.get_full_path())
        bench = Workbench(bench.draft)

    names, controls = bench.names, Controls(request.POST, errors)
    # What needs a person comes first, in an order that their choices do not change.
    ordered = sorted(
        [*names.models.values(), *names.measures.values()],
        key=lambda name: (bool(name.suggested["choice"]), not name.reason, name.is_known),
    )
    page = page_of(ordered, request.GET, 200)
    sections = []
    for kind, of_kind in (("model", names.models), ("measure", names.measures)):
        rows = [name_row(name, kind, controls) for name in page if name.key in of_kind]
        sections.append(
            {
                "kind": kind,
                "open": [row for row in rows if row["name"].reason or not row["name"].is_known],
                "known": [row for row in rows if row["name"].is_known and not row["name"].reason],
                "new": sum(name.suggested["choice"] == NEW for name in of_kind.values()),
            }
        )
    return render_step(
        request,
        bench,
        "names",
        3,
        page=page,
        sections=sections,
        for_all=[
            controls.labelled("all", "organisation", {}, list="organisations"),
            controls.labelled("all", "stage", {}),
        ],
        lists=known_names(bench),
        errors=errors,
    )


def known_names(bench: Workbench) -> dict[str, Iterable[str]]:
    """What the fields of a name offer, by the id of their list."""
    vocabulary = bench.context.vocabulary
    return {
        "models": [model.name for model in vocabulary.models.values()],
        "measures": [measure.name for measure in vocabulary.measures.values()],
        "organisations": Organisation.objects.values_list("name", flat=True),
    }


def _why_sure(name: Name) -> str:
    if name.is_advised:
        return "As the adviser has it."
    if not name.is_known:
        return "The document's own new model." if name.is_own else "No known name is near it."
    stated = ", ".join(f"{label_of(fact).lower()} {value}" for fact, value in name.stated.items())
    return f"A known name, with {stated}." if stated else "A known name."


def name_row(name: Name, kind: str, controls: Controls) -> dict[str, Any]:
    options = [
        (known.slug, known.name, " · ".join(filter(None, [known.organisation, known.stage])))
        if isinstance(known, KnownModel)
        else (known.reference, known.name, "")
        for known in name.candidates
    ]
    options += [(NEW, f"New {kind}", ""), (OTHER, "Another", ""), (LEAVE_OUT, "Leave out", "")]
    lists = {"organisation": {"list": "organisations"}}
    return {
        "name": name,
        "kind": kind,
        "proposal": " · ".join(name.facts[key] for key in _OF_A_NEW[kind] if name.facts.get(key) and key != "direction")
        + " · lower is better" * (name.facts.get("direction") == "lower"),
        "why_sure": _why_sure(name),
        "options": options,
        "choice": OTHER if f"{name.key}:other" in controls.errors else name.choice,
        "fields": [controls.labelled(name.key, key, name.facts, **lists.get(key, {})) for key in _OF_A_NEW[kind]],
        "other": controls.labelled(name.key, "other", {}, list=f"{kind}s", label=f"The known {kind}"),
    }
