"""The registry, with the questions that suggesting asks of it."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from catalog.identity.keys import benchmark_words
from catalog.identity.measure_names import MeasureMeaning, resolve_measure
from catalog.identity.metrics import take_metric
from catalog.identity.model_names import ModelMeaning, resolve_model
from catalog.identity.registry import KnownBenchmark, KnownMeasure, KnownModel, Registry
from catalog.identity.subsets import subset_key
from ingest.suggesting.words import FAMILIES, SIZE, STAGE_WORD, family_of

WORD = re.compile(r"[^\W_]+(?:\.\d+)*|[+#]")
_LONGEST_NAME = 6


class Vocabulary:
    """It answers with what survives of a merge. `aliases` are the names that hold in this source only."""

    def __init__(self, registry: Registry, aliases: Mapping[str, KnownModel] | None = None) -> None:
        self.registry, self.aliases = registry, aliases or {}
        self.models = {slug: model for slug, model in registry.models.items() if not model.merged_into}
        self.measures = {name: measure for name, measure in registry.measures.items() if not measure.merged_into}
        self._models: dict[tuple[str, str], ModelMeaning] = {}
        self._measures: dict[str, MeasureMeaning] = {}

    def model_meaning(self, printed: str, stage: str = "") -> ModelMeaning:
        if (printed, stage) not in self._models:
            found = resolve_model(printed, self.registry, stage=stage, aliases=self.aliases)
            model = found.model and self.registry.surviving_model(found.model)
            self._models[printed, stage] = ModelMeaning(model, found.name, found.facts)
        return self._models[printed, stage]

    def measure_meaning(self, printed: str) -> MeasureMeaning:
        if printed not in self._measures:
            self._measures[printed] = resolve_measure(printed, self.registry)
        return self._measures[printed]

    def model_named(self, name: str, stage: str = "") -> KnownModel | None:
        return self.model_meaning(name, stage).model

    def measure_named(self, name: str) -> KnownMeasure | None:
        measure = self.measure_meaning(name).measure
        return measure and self.registry.surviving_measure(measure)

    def names_measure(self, name: str) -> bool:
        return bool(self.measure_meaning(name).benchmark)

    def benchmark_named(self, name: str) -> KnownBenchmark | None:
        benchmark = self.registry.benchmark_named(benchmark_words(name)) or self._stems.get(name.casefold())
        return benchmark and self.registry.surviving_benchmark(benchmark)

    def benchmark_of(self, measure: KnownMeasure) -> KnownBenchmark:
        return self.registry.benchmarks[measure.benchmark]

    def measures_of(self, name: str) -> list[KnownMeasure]:
        """Of the benchmark with this name, the main one first."""
        benchmark = self.benchmark_named(name)
        return [m for m in self.registry.measures_of.get(benchmark.slug, ()) if not m.merged_into] if benchmark else []

    def named_more_fully(self, name: str) -> list[tuple[KnownBenchmark, set[str]]]:
        """The benchmarks whose names begin with its first word and hold all its others, with the added words."""
        said = benchmark_words(name)
        alike = self._by_first_word.get(said[0], ()) if said else ()
        return [(benchmark, words - set(said)) for benchmark, words in alike if set(said) < words]

    def having_a_part(self, label: str) -> set[str]:
        """The names of the benchmarks that have a subset of this name."""
        return self._by_part.get(subset_key(benchmark_words(take_metric(label)[0])), set())

    @cached_property
    def _by_part(self) -> dict[tuple[str, ...], set[str]]:
        found = defaultdict(set)
        for measure in (measure for measure in self.measures.values() if measure.subset):
            found[subset_key(benchmark_words(measure.subset))].add(self.benchmark_of(measure).name)
        return found

    @cached_property
    def _by_first_word(self) -> dict[str, list[tuple[KnownBenchmark, set[str]]]]:
        found = defaultdict(list)
        for benchmark in self.registry.benchmarks.values():
            if not benchmark.merged_into and (words := benchmark_words(benchmark.name)):
                found[words[0]].append((benchmark, set(words)))
        return found

    @cached_property
    def makers(self) -> dict[str, str]:
        """By the first word of a model's name: who made most of the models that begin so."""
        made: dict[str, list[str]] = defaultdict(list)
        for model in self.models.values():
            if model.organisation:
                made[family_of(model.name)].append(model.organisation)
        return FAMILIES | {family: max(sorted(set(names)), key=names.count) for family, names in made.items()}

    @cached_property
    def words_of_makers(self) -> dict[str, set[str]]:
        words: dict[str, set[str]] = defaultdict(set)
        for model in self.models.values():
            words[model.organisation].update(re.findall(r"[^\W\d_]+", model.name.casefold()))
        return words

    @cached_property
    def initials(self) -> set[tuple[str, str]]:
        """`DS` with DeepSeek, for each family whose name is two words in one."""
        families = (re.match(r"([A-Z])[a-z]+([A-Z])[a-z]+", model.name) for model in self.models.values())
        return {(family[1] + family[2], family[0]) for family in families if family}

    @cached_property
    def _stems(self) -> dict[str, KnownBenchmark]:
        """`Trace`, where its output prediction is known as `Trace-O`."""
        return {
            alias[:-2].casefold(): self.benchmark_of(measure)
            for measure in self.measures.values()
            for alias in measure.aliases
            if measure.task and alias.casefold().endswith(f"-{measure.task[0].casefold()}")
        }

    @cached_property
    def _first_words(self) -> set[str]:
        names = (name for b in self.registry.benchmarks.values() for name in (b.name, *b.aliases))
        return {words[0][:2] for words in map(benchmark_words, names) if words}

    def benchmarks_in(self, text: str, *, prose: bool = False) -> list[tuple[str, int, int]]:
        """The name of each benchmark that the text names, and where. In prose, "drop" and "Math" are only words."""
        words, found, start = list(WORD.finditer(text[:2000])), [], 0
        while start < len(words):
            begins = "".join(benchmark_words(words[start][0])[:1])[:2]
            longest = _LONGEST_NAME if begins in self._first_words or len(begins) < 2 else 0
            for end in range(min(len(words), start + longest), start, -1):
                left, right = words[start].start(), words[end - 1].end()
                written = text[left:right]
                known = self.benchmark_named(written)
                is_word = written.isalpha() and (written.islower() or written.istitle())
                if known and not (prose and is_word and written != known.name):
                    found.append((known.name, left, right))
                    start = end - 1
                    break
            start += 1
        return found

    def looks_like_model(self, text: str) -> bool:
        if self.names_measure(text):
            return False
        marked = SIZE.search(text) or (STAGE_WORD.search(text) and re.search(r"\d", text))
        return bool(marked or family_of(text) in self.makers or self.model_named(text))

    def looks_like_measure(self, text: str) -> bool:
        return bool(self.names_measure(text) or take_metric(text)[1] or self.benchmarks_in(text))
