"""The part of the registry that an adviser is shown."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process, utils

from catalog.identity.registry import KnownMeasure, KnownModel
from catalog.values import write_parameters
from ingest.drafts.names import Name
from ingest.suggesting.vocabulary import Vocabulary

_ALIKE_MODELS, _ALIKE_BENCHMARKS = 6, 2
_MOST_MODELS, _MOST_BENCHMARKS, _MOST_MEASURES, _MOST_NAMES = 500, 150, 60, 2_000


def known_models(names: Sequence[Name], vocabulary: Vocabulary) -> list[str]:
    choices = {slug: model.name for slug, model in vocabulary.models.items()}
    slugs = [model.slug for name in names for model in name.candidates if isinstance(model, KnownModel)]
    slugs += [slug for name in names for slug in _alike(name.printed, choices, _ALIKE_MODELS)]
    return [_model(vocabulary.models[slug]) for slug in sorted(list(dict.fromkeys(slugs))[:_MOST_MODELS])]


def known_measures(names: Sequence[Name], prose: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """The measures of the benchmarks that may be meant, and only the names of all others."""
    benchmarks = {slug: each for slug, each in vocabulary.registry.benchmarks.items() if not each.merged_into}
    choices = {slug: benchmark.name for slug, benchmark in benchmarks.items()}
    slugs = [measure.benchmark for name in names for measure in name.candidates if isinstance(measure, KnownMeasure)]
    families = {benchmarks[slug].family for slug in slugs if slug in benchmarks} - {""}
    slugs += [slug for slug, benchmark in benchmarks.items() if benchmark.family in families]
    in_prose = {name for text in prose for name, *_ in vocabulary.benchmarks_in(text, prose=True)}
    slugs += [slug for slug, name in choices.items() if name in in_prose]
    slugs += [slug for name in names for slug in _alike(name.facts["benchmark"], choices, _ALIKE_BENCHMARKS)]
    near = [slug for slug in dict.fromkeys(slugs) if slug in benchmarks][:_MOST_BENCHMARKS]
    lines = [f"- {choices[slug]}: {_measures(slug, vocabulary)}" for slug in sorted(near)]
    others = sorted(name for slug, name in choices.items() if slug not in near)[:_MOST_NAMES]
    return ["\n".join(lines), f"Others, which a new measure may name as its benchmark: {'; '.join(others)}"]


def _alike(name: str, choices: dict[str, str], most: int) -> list[str]:
    found = process.extract(
        name, choices, scorer=fuzz.QRatio, processor=utils.default_process, limit=most, score_cutoff=55
    )
    return [slug for *_, slug in found]


def _model(model: KnownModel) -> str:
    size = write_parameters(model.parameters) if model.parameters else ""
    mode = model.mode and f"mode {model.mode}"
    return f"- {model.slug}: " + ", ".join(filter(None, [model.name, model.stage, mode, size, model.published[:7]]))


def _measures(benchmark: str, vocabulary: Vocabulary) -> str:
    measures = [measure for measure in vocabulary.registry.measures_of.get(benchmark, ()) if not measure.merged_into]
    return ", ".join(measure.reference for measure in measures[:_MOST_MEASURES])
