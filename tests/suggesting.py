"""Registries and suggestions that need no database."""

from catalog.identity.registry import KnownBenchmark, KnownMeasure, Registry
from catalog.names import make_slug
from ingest.drafts.copies import no_record
from ingest.drafts.names import NEW
from ingest.drafts.unaided import unaided_bench
from ingest.importing import NamedFile
from ingest.readers import read_document
from ingest.suggesting.vocabulary import Vocabulary


def registry_of(models=(), organisations=None, **benchmarks):
    """Each benchmark's measures are a metric, or a metric with its task and subset. `_` in a name is a space."""
    known, measures = [], []
    for key, entries in benchmarks.items():
        name = key.replace("_", " ")
        known.append(KnownBenchmark(make_slug(name), name, family=name.split()[0]))
        for entry in entries:
            metric, task, subset = [*([entry] if isinstance(entry, str) else entry), "", ""][:3]
            own = " ".join(filter(None, [task, subset, metric]))
            reference = f"{make_slug(name)}/{make_slug(own)}"
            measures.append(KnownMeasure(reference, f"{name} {own}", metric, task, subset, minimum=0, maximum=100))
    return Registry(models, known, measures, organisations)


def vocabulary_of(models=(), **benchmarks):
    return Vocabulary(registry_of(models, **benchmarks))


def bench_of(text, registry, name="card.md", record=no_record):
    """A table's rows may be written `a; b; c`."""
    lines, in_table = [], False
    for line in map(str.strip, text.strip().splitlines()):
        is_row = line.startswith(";") or (line.count(";") > 0 and not line.endswith("."))
        lines.append(f"|{line.replace(';', '|')}|" if is_row else line)
        if is_row and not in_table:
            lines.append("|-" * (line.count(";") + 1) + "|")
        in_table = is_row
    file = NamedFile(name, "\n".join(lines).encode())
    return unaided_bench(file, read_document(file.data, name), registry=registry, record=record)


def suggested(text, registry, *keys, record=no_record):
    return facts_in(bench_of(text, registry, record=record), *keys)


def facts_in(bench, *keys):
    """For each score, the values of these facts. A new model or measure begins with `new`."""
    found = []
    for meant in (meant for number in bench.chosen for meant in bench.meanings(number)):
        facts = meant.facts | {
            "model": _chosen(meant.model, "name"),
            "measure": _chosen(meant.measure, "benchmark", "subset", "metric"),
            "unsure": meant.is_unsure,
            "maker": meant.model.facts["organisation"],
            "direction": meant.measure.facts["direction"],
        }
        found.append(tuple(map(facts.get, keys)) if keys[1:] else facts.get(keys[0]))
    return found


def _chosen(name, *fields):
    return "new " + ", ".join(filter(None, map(name.facts.get, fields))) if name.choice == NEW else name.choice
