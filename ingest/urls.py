from pkgutil import resolve_name
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path, re_path

from catalog.access import View, staff_only
from ingest.api import ImportsView
from ingest.apps import MAY_IMPORT

MAY_CORRECT, MAY_MERGE = "catalog.change_observation", "catalog.change_model"
MAY_MERGE_BENCHMARKS = "catalog.change_benchmark"
BOARD = "staff/benchmarks/<slug:benchmark>/<slug:slug>/"
DRAFT = "staff/imports/drafts/<id:pk>/"


def _view(name: str) -> View:
    """Imported at its first request, which keeps the readers and pydantic off the site's start-up."""

    def view(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        return resolve_name(f"ingest.views.{name}")(request, **arguments)

    return view


def _staff(route: str, view: str, name: str, permission: str = MAY_IMPORT) -> URLPattern:
    return path(route, staff_only(permission)(_view(view)), name=name)


urlpatterns = [
    _staff("staff/imports/", "starting:imports", "imports"),
    _staff(DRAFT, "choosing:choose_tables", "draft"),
    _staff(f"{DRAFT}tables/<id:number>/", "mapping:map_table", "draft-table"),
    _staff(f"{DRAFT}tables/<id:number>/details/", "details:edit_details", "draft-details"),
    _staff(f"{DRAFT}tables/<id:number>/original.png", "originals:table_picture", "draft-original"),
    _staff(f"{DRAFT}names/", "naming:settle_names", "draft-names"),
    _staff(f"{DRAFT}advice/", "advising:advice", "draft-advice"),
    _staff(f"{DRAFT}review/", "reviewing:review", "draft-review"),
    _staff(f"{DRAFT}report.yaml", "reviewing:draft_report", "draft-report"),
    _staff(f"{DRAFT}discard/", "starting:discard_draft", "draft-discard"),
    _staff("staff/imports/<id:pk>/retract/", "correcting:retract_import", "retract-import", MAY_CORRECT),
    _staff("staff/sources/<slug:slug>/", "remapping:reopen_source", "reopen-source", MAY_CORRECT),
    _staff("staff/tables/<id:pk>/remap/", "remapping:remap_table", "remap-table", MAY_CORRECT),
    _staff("staff/tables/<id:pk>/withdraw/", "correcting:withdraw_table", "withdraw-table", MAY_CORRECT),
    _staff("staff/changes/<id:pk>/undo/", "correcting:undo_retraction", "undo-retraction", MAY_CORRECT),
    _staff("staff/observations/<id:pk>/correct/", "correcting:correct_observation", "correct-observation", MAY_CORRECT),
    _staff("staff/models/<slug:slug>/merge/", "merging:merge_model", "merge-model", MAY_MERGE),
    _staff("staff/benchmarks/<slug:slug>/merge/", "merging:merge_benchmark", "merge-benchmark", MAY_MERGE_BENCHMARKS),
    _staff(f"{BOARD}merge/", "merging:merge_measure", "merge-measure", "catalog.change_measure"),
    # Any staff may look. Each answer needs the permission to change that kind of record.
    path("staff/duplicates/", staff_only()(_view("upkeep:duplicates")), name="duplicates"),
    _staff("staff/conflicts/", "upkeep:conflicts", "conflicts", MAY_CORRECT),
    _staff("staff/following/", "following:followed_sources", "followed-sources"),
    _staff("staff/sources/<slug:slug>/follow/", "following:follow_source", "follow-source"),
    path("observations/<id:pk>/crop.png", _view("evidence:crop"), name="observation-crop"),
    path("sources/<slug:slug>/report.yaml", _view("evidence:source_report"), name="source-report"),
    re_path(r"^documents/(?P<sha256>[0-9a-f]{64})/$", _view("evidence:download"), name="document"),
    path("api/v1/imports/", ImportsView.as_view(), name="api-imports"),
]
