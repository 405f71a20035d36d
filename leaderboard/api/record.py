"""Benchmarks, measures, models, sources and observations."""

from typing import Any

import django_filters as filters
from django.db.models import Prefetch, QuerySet
from django.http import Http404
from django.utils.decorators import method_decorator
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.viewsets import ReadOnlyModelViewSet

from catalog.models import Benchmark, Measure, Model, Observation, Organisation, Source, Table
from catalog.resolving import find_measure
from evaluator.runs.private_models import public_models
from inputs.errors import BadInput
from leaderboard.api import serializers
from leaderboard.api.pagination import Pages
from leaderboard.caching import cached_for_visitors
from leaderboard.search import model_is_named, sources_named


def by_slug(records: Any, field: str) -> filters.Filter:
    """An unknown slug is a 400, not an empty list."""
    return filters.ModelChoiceFilter(field, queryset=records.all(), to_field_name="slug")


def by_benchmark(field: str) -> filters.Filter:
    """A merged benchmark's slug means its survivor."""

    def of_survivor(queryset: QuerySet, name: str, benchmark: Benchmark) -> QuerySet:
        return queryset.filter(**{name: benchmark.survivor})

    return filters.ModelChoiceFilter(field, queryset=Benchmark.objects.all(), to_field_name="slug", method=of_survivor)


@method_decorator(cached_for_visitors, "dispatch")
class RecordViewSet(ReadOnlyModelViewSet):
    pagination_class = Pages
    filter_backends = [DjangoFilterBackend]
    lookup_field = "slug"
    lookup_value_regex = "[-a-zA-Z0-9_]+"

    def get_object(self) -> Any:
        """A list's filters have no say over a single record."""
        key = self.kwargs[self.lookup_field]
        if found := self.get_queryset().filter(**{self.lookup_field: key}).first():
            return found
        raise Http404(f"There is no {self.basename} “{key}”.")


class SurvivorViewSet(RecordViewSet):
    """A merged record leaves the list, and its address answers with its survivor."""

    def filter_queryset(self, queryset: Any) -> QuerySet:
        return super().filter_queryset(queryset.filter(merged_into=None))

    def get_object(self) -> Any:
        found = super().get_object()
        return self.get_queryset().get(pk=found.survivor.pk) if found.merged_into_id else found


class BenchmarkViewSet(SurvivorViewSet):
    queryset = Benchmark.objects.prefetch_related(
        Prefetch("measures", Measure.objects.filter(merged_into=None))
    ).order_by("slug")
    serializer_class = serializers.BenchmarkSerializer
    filterset_fields = ["category"]


class MeasureFilter(filters.FilterSet):
    benchmark = by_benchmark("benchmark")

    class Meta:
        model = Measure
        fields = ["task", "metric", "subset"]


class MeasureViewSet(SurvivorViewSet):
    queryset = Measure.objects.select_related("benchmark").prefetch_related("aliases").order_by("pk")
    serializer_class = serializers.MeasureSerializer
    filterset_class = MeasureFilter
    lookup_field = "id"
    lookup_value_regex = "[0-9]{1,18}"


class ModelFilter(filters.FilterSet):
    organisation = by_slug(Organisation.objects, "organisation")
    stage = filters.ChoiceFilter(choices=Model.Stage.choices)
    q = filters.CharFilter(method="named", max_length=200, help_text="Part of a name or alias.")
    merged = filters.BooleanFilter(
        "merged_into", "isnull", exclude=True, help_text="True lists the models that were merged into others instead."
    )

    class Meta:
        model = Model
        fields: list[str] = []

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        is_asked = self.form.cleaned_data["merged"] is not None
        return super().filter_queryset(queryset if is_asked else queryset.filter(merged_into=None))

    def named(self, queryset: QuerySet, name: str, text: str) -> QuerySet:
        return queryset.filter(model_is_named(text))


class ModelViewSet(RecordViewSet):
    queryset = (
        public_models()
        .select_related("organisation", "merged_into", "derived_from")
        .prefetch_related("aliases")
        .order_by("slug")
    )
    serializer_class = serializers.ModelSerializer
    filterset_class = ModelFilter


class SourceFilter(filters.FilterSet):
    organisation = by_slug(Organisation.objects, "organisation")
    q = filters.CharFilter(method="named", max_length=200, help_text="Words of the title, authors or organisation.")

    class Meta:
        model = Source
        fields: list[str] = []

    def named(self, queryset: QuerySet, name: str, text: str) -> QuerySet:
        return queryset.filter(pk__in=sources_named(text))


class SourceViewSet(RecordViewSet):
    queryset = (
        Source.objects.select_related("organisation")
        .prefetch_related(Prefetch("tables", Table.objects.defer("grid", "spanned")))
        .order_by("slug")
    )
    serializer_class = serializers.SourceSerializer
    filterset_class = SourceFilter


class ObservationFilter(filters.FilterSet):
    model = by_slug(public_models(), "model")
    benchmark = by_benchmark("measure__benchmark")
    source = by_slug(Source.objects, "source")
    table = filters.CharFilter("table__label")
    measure = filters.CharFilter(method="of_measure", max_length=500, help_text="benchmark/measure, or an alias.")
    status = filters.ChoiceFilter(choices=Observation.Status.choices, help_text="Default: current.")

    class Meta:
        model = Observation
        fields = ["evidence", "party"]

    def filter_queryset(self, queryset: Any) -> QuerySet:
        return super().filter_queryset(queryset if self.form.cleaned_data["status"] else queryset.current())

    def of_measure(self, queryset: QuerySet, name: str, text: str) -> QuerySet:
        if measure := find_measure(text):
            return queryset.filter(measure=measure.survivor)
        raise BadInput(f"Unknown measure “{text}”: write benchmark/measure.")


class ObservationViewSet(RecordViewSet):
    queryset = Observation.objects.described().prefetch_related("cell", "recorded_in", "withdrawn_in").order_by("pk")
    serializer_class = serializers.ObservationSerializer
    filterset_class = ObservationFilter
    lookup_field = "id"
    lookup_value_regex = "[0-9]{1,18}"
