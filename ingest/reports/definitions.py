"""Creates the models and benchmarks that a report defines. What exists is added to, never changed."""

from dataclasses import dataclass, field

from catalog.merging_benchmarks import follow_benchmark
from catalog.models import (
    Benchmark,
    BenchmarkAlias,
    ExplainerSection,
    Measure,
    MeasureAlias,
    Model,
    ModelAlias,
    Organisation,
    Source,
)
from catalog.names import make_slug, name_key
from catalog.namesakes import namesake_of
from catalog.resolving import site_registry
from catalog.values import parse_parameters
from ingest.reports.faults import Place, fault
from ingest.reports.schema import CITED_FACTS, PLAIN_MODEL_FACTS, BenchmarkEntry, MeasureEntry, ModelEntry, Report


@dataclass
class Definitions:
    source: Source | None
    # The report's models by slug and by name, so that its own names need no look-up.
    models: dict[str, Model] = field(default_factory=dict)
    created: list[Model | Benchmark | Measure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _known_models: list[tuple[Model, ModelEntry]] = field(default_factory=list)
    _known_measures: list[tuple[Measure, MeasureEntry]] = field(default_factory=list)
    # Of all models, so that a new one costs no query but its insertion.
    _slugs: set[str] = field(default_factory=set)
    _keys: set[str] = field(default_factory=set)
    # Of the report's models.
    _own_slugs: set[str] = field(default_factory=set)

    def define(self, report: Report) -> None:
        benchmarks = [self._benchmark(entry, ("benchmarks", i)) for i, entry in enumerate(report.benchmarks)]
        for i, (benchmark, entry) in enumerate(zip(benchmarks, report.benchmarks, strict=True)):
            if entry.related and benchmark in self.created:
                related = list(Benchmark.objects.filter(slug__in=entry.related))
                if unknown := set(entry.related) - {found.slug for found in related}:
                    raise fault(("benchmarks", i, "related"), f"no benchmark has the slug “{min(unknown)}”.")
                benchmark.related.add(*related)
        if report.models:
            for slug, key in Model.objects.values_list("slug", "key"):
                self._slugs.add(slug)
                self._keys.add(key)
        for i, model_entry in enumerate(report.models):
            self._model(model_entry, ("models", i))

    def define_aliases(self, report: Report) -> None:
        for name, slug in report.aliases.items():
            if not (model := self.models.get(slug) or Model.objects.filter(slug=slug).first()):
                raise fault(("aliases", name), f"no model has the slug “{slug}”.")
            self.models[name] = model
            self._known_models.append((model, ModelEntry(name=model.name, source_aliases=[name])))

    def enrich(self) -> None:
        """Adds aliases and missing facts to what existed. A repeat must not, or it would undo an admin's removals."""
        for model, entry in self._known_models:
            if entry.parameters and not model.total_parameters:
                self._set_parameters(model, entry)
                model.save()
            self._add_model_aliases(model, entry)
        for measure, measure_entry in self._known_measures:
            self._add_measure_aliases(measure, measure_entry)

    def _model(self, entry: ModelEntry, place: Place) -> None:
        slug = entry.slug or make_slug(entry.name)
        if not slug:
            raise fault(place, f"“{entry.name}” needs a slug of letters and digits.")
        model = Model.objects.get(slug=slug) if slug in self._slugs else None
        if model and not entry.slug and model.key != name_key(entry.name):
            advice = f"Write `slug: {slug}` if that is the same model, or another slug if it is not."
            raise fault(place, f"“{entry.name}” would get the slug of {model}. {advice}")
        if not model and not entry.slug:
            model = self._namesake_of(entry.name)
        if model:
            self._known_models.append((model, entry))
        else:
            facts = entry.model_dump(include=set(PLAIN_MODEL_FACTS))
            if self.source:
                facts["read_from"] = {fact: self.source.slug for fact in CITED_FACTS if getattr(entry, fact, None)}
            model = Model(slug=slug, organisation=obtain_organisation(entry.organisation), **facts)
            self._tell_apart(model, place)
            self._set_parameters(model, entry)
            model.save()
            self._slugs.add(model.slug)
            self._keys.add(model.key)
            self._add_model_aliases(model, entry)
            self.created.append(model)
        # A name must not take the place of another entry's slug.
        names = (name for name in (entry.name, *entry.source_aliases) if name not in self._own_slugs)
        self.models |= dict.fromkeys([*names, slug], model)
        self._own_slugs.add(slug)

    def _namesake_of(self, name: str) -> Model | None:
        return namesake_of(name) if name_key(name) in self._keys else None

    def _tell_apart(self, model: Model, place: Place) -> None:
        """A new model whose name another shows already is named after its source too."""
        if not (other := self._namesake_of(model.name)):
            return
        taken = f"another model ({other.slug}) is called “{other.name}”"
        longer = f"{model.name} ({self.source.slug})" if self.source else model.name
        if len(longer) > 200 or namesake_of(longer):
            raise fault(place, f"{taken}. Write `slug: {other.slug}` if this is the same, or another name if not.")
        self.warnings.append(f"Since {taken}, the new one is shown as “{longer}”.")
        model.name = longer

    def _set_parameters(self, model: Model, entry: ModelEntry) -> None:
        if entry.parameters:
            model.total_parameters, model.parameters_source = parse_parameters(entry.parameters), self.source
        if entry.active_parameters:
            model.active_parameters = parse_parameters(entry.active_parameters)

    def _add_model_aliases(self, model: Model, entry: ModelEntry) -> None:
        scoped = [(name, self.source) for name in entry.source_aliases if self.source]
        for name, source in [*((name, None) for name in entry.aliases), *scoped]:
            key = name_key(name)
            alias = ModelAlias.objects.filter(key=key, source=source).first()
            # An alias that holds everywhere must not take another model's own name.
            holder = alias.model if alias else None if source else Model.objects.filter(key=key).first()
            if holder and holder.survivor != model.survivor:
                self.warnings.append(f"“{name}” already means {holder}, so it did not become an alias of {model}.")
            elif key and not alias and name != model.name:
                ModelAlias.objects.create(model=model, name=name, source=source)

    def _benchmark(self, entry: BenchmarkEntry, place: Place) -> Benchmark:
        benchmark = Benchmark.objects.filter(slug=entry.slug).first()
        if not benchmark:
            if not entry.name:
                raise fault(place, f"the benchmark “{entry.slug}” is new, so it needs a name.")
            facts = entry.model_dump(exclude={"related", "explainer", "measures", "aliases"})
            benchmark = Benchmark.objects.create(**facts)
            for name in filter(name_key, entry.aliases):
                BenchmarkAlias.objects.get_or_create(
                    key=name_key(name), defaults={"benchmark": benchmark, "name": name}
                )
            for position, section in enumerate(entry.explainer):
                ExplainerSection.objects.create(benchmark=benchmark, position=position, **section.model_dump())
            self.created.append(benchmark)
        for i, measure in enumerate(entry.measures):
            self._measure(benchmark, measure, (*place, "measures", i))
        return benchmark

    def _measure(self, benchmark: Benchmark, entry: MeasureEntry, place: Place) -> None:
        if measure := benchmark.measures.filter(slug=entry.slug).first():
            self._known_measures.append((measure, entry))
            return
        if not entry.metric:
            raise fault(place, f"the measure “{benchmark.slug}/{entry.slug}” is new, so it needs a metric.")
        if entry.slug in Measure.RESERVED_SLUGS:
            raise fault(place, f"“{entry.slug}” is the address of another page: choose another slug.")
        facts = {"slug": entry.slug, **entry.fields_in(benchmark.name)}
        measure = Measure.objects.create(benchmark=benchmark, position=benchmark.measures.count(), **facts)
        follow_benchmark(measure)
        self._add_measure_aliases(measure, entry)
        self.created.append(measure)

    def _add_measure_aliases(self, measure: Measure, entry: MeasureEntry) -> None:
        for name in filter(name_key, entry.aliases):
            alias, _ = MeasureAlias.objects.get_or_create(
                key=name_key(name), defaults={"measure": measure, "name": name}
            )
            if alias.measure_id != measure.pk:
                self.warnings.append(f"“{name}” already means {alias.measure}, so it is no alias of {measure}.")


def obtain_organisation(name: str) -> Organisation | None:
    if not name:
        return None
    slug = make_slug(name) or name.encode().hex()[:100]
    known = Organisation.objects.filter(name=name).first()
    if not known and (usual := site_registry().organisation_by_key.get(name_key(name))):
        known = Organisation.objects.filter(name=usual).first()
    return known or Organisation.objects.get_or_create(slug=slug, defaults={"name": name})[0]
