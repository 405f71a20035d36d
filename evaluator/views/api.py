"""Runs in the API. Anyone reads the published ones; the rest takes a staff token."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpResponseBase
from django.utils.choices import flatten_choices
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.viewsets import ViewSet

from catalog.access import is_allowed, staff_permission
from catalog.paging import page_of
from evaluator.runs import access
from evaluator.runs.discarding import discard_run
from evaluator.runs.exports import RunSerializer
from evaluator.runs.forms import UploadForm
from evaluator.runs.publishing import publish_run
from evaluator.views.answers import answers_response, run_with_answers
from evaluator.views.runs import FILTERS, filtered_runs, run_at
from inputs.errors import BadInput
from jobs import control
from jobs.models import Job

_NEEDED = {
    "create": access.START,
    "cancel": access.START,
    "retry": access.START,
    "publish": access.PUBLISH,
    "destroy": access.DISCARD,
}
_FIELD_TYPES: dict[type, Any] = {
    forms.BooleanField: serializers.BooleanField,
    forms.FileField: serializers.FileField,
    forms.FloatField: serializers.FloatField,
    forms.IntegerField: serializers.IntegerField,
}


def _documented(field: forms.Field) -> serializers.Field:
    choices = ", ".join(f"`{value}`" for value, _ in flatten_choices(getattr(field, "choices", [])) if value)
    said = " ".join(filter(None, [f"{field.label}." if field.label else "", str(field.help_text), choices]))
    return _FIELD_TYPES.get(type(field), serializers.CharField)(required=field.required, help_text=said or None)


# The form does the checking. These only describe it, and the list, in the schema.
_UPLOAD = inline_serializer("RunUpload", {name: _documented(field) for name, field in UploadForm.base_fields.items()})
_PAGE = inline_serializer(
    "RunPage",
    {
        "count": serializers.IntegerField(),
        "next": serializers.URLField(allow_null=True),
        "previous": serializers.URLField(allow_null=True),
        "results": RunSerializer(many=True),
    },
)
_LIST_PARAMETERS = [
    *map(OpenApiParameter, [*FILTERS, "q"]),
    *(OpenApiParameter(name, int) for name in ("page", "page_size")),
]
_ID = [OpenApiParameter("id", int, "path")]


class RunViews(ViewSet):
    parser_classes = [MultiPartParser]

    def get_permissions(self) -> list[Any]:
        return [staff_permission(_NEEDED[self.action])()] if self.action in _NEEDED else []

    @extend_schema(operation_id="runs_list", parameters=_LIST_PARAMETERS, responses=_PAGE)
    def page(self, request: Request) -> Response:
        """Published runs, newest first. With a staff token, all runs."""
        runs = filtered_runs(request.user, request.query_params).prefetch_related("observations", "checks")
        page = page_of(runs, request.query_params)

        def link(number: int) -> str | None:
            exists = number in page.paginator.page_range
            return replace_query_param(request.build_absolute_uri(), "page", number) if exists else None

        links = {"next": link(page.number + 1), "previous": link(page.number - 1)}
        return Response({"count": page.paginator.count, **links, "results": RunSerializer(page, many=True).data})

    @extend_schema(request=_UPLOAD, responses={202: RunSerializer})
    def create(self, request: Request) -> Response:
        """Stores the answers and queues their scoring. Poll the run until it is neither `queued` nor `running`.

        An archive starts a run for each of its files. The reply is the first, and a `Link` header names the others.
        """
        form = UploadForm(request.POST, request.FILES, way_to_add="send `new_model=true`")
        if not form.is_valid():
            raise ValidationError({name: list(map(str, said)) for name, said in form.errors.items()})
        if form.cleaned_data["publish"] and not is_allowed(request.user, access.PUBLISH):
            self.permission_denied(request, f"Publishing needs {access.PUBLISH}.")
        run, *others = form.start(by=request.user.get_username())
        headers = {"Location": f"/api/v1/runs/{run.pk}/"}
        if others:
            headers["Link"] = ", ".join(f'</api/v1/runs/{other.pk}/>; rel="related"' for other in others)
        return Response(RunSerializer(run).data, status=202, headers=headers)

    @extend_schema(parameters=_ID, responses=RunSerializer)
    def retrieve(self, request: Request, pk: int) -> Response:
        """A run's specification, hashes, progress and scores."""
        return Response(RunSerializer(run_at(request.user, pk)).data)

    @extend_schema(parameters=_ID, responses={204: None})
    def destroy(self, request: Request, pk: int) -> Response:
        """Discards a run that was never published."""
        discard_run(run_at(request.user, pk))
        return Response(status=204)

    @extend_schema(parameters=_ID, responses=OpenApiTypes.OBJECT)
    def answers(self, request: Request, pk: int) -> HttpResponseBase:
        """The answers, in a file that `score` reads. For staff, unless the release's answers are opened."""
        run = run_with_answers(request.user, pk)
        if not access.may_see_answers(request.user, run):
            self.permission_denied(request)
        return answers_response(run)

    @extend_schema(parameters=[*_ID, OpenApiParameter("anyway", bool)], request=None, responses=RunSerializer)
    def publish(self, request: Request, pk: int) -> Response:
        """Puts a complete run on its board. One that looks like a mistake needs `anyway=true`."""
        anyway = request.query_params.get("anyway", "").lower() in ("true", "1")
        publish_run(run_at(request.user, pk), by=request.user.get_username(), anyway=anyway)
        return self.retrieve(request, pk)

    @extend_schema(parameters=_ID, request=None, responses=RunSerializer)
    def cancel(self, request: Request, pk: int) -> Response:
        """Stops a queued or running run."""
        return self._change_job(request, pk, control.cancel)

    @extend_schema(parameters=_ID, request=None, responses=RunSerializer)
    def retry(self, request: Request, pk: int) -> Response:
        """Resumes a failed or cancelled run."""
        return self._change_job(request, pk, control.retry)

    def _change_job(self, request: Request, pk: int, change: Callable[[Job], None]) -> Response:
        job = run_at(request.user, pk).job
        if job is None:
            raise BadInput("This run has finished.")
        change(job)
        return self.retrieve(request, pk)
