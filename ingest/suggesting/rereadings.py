"""Other ways to read a label that names no known measure as it stands. Each is shown to a person as unsure."""

import re
from collections.abc import Iterator

from catalog.identity.keys import benchmark_words
from catalog.identity.measure_names import MeasureMeaning
from catalog.identity.subsets import LANGUAGES, spell_subset
from ingest.suggesting.abbreviations import is_short_for
from ingest.suggesting.context import Context
from ingest.suggesting.vocabulary import Vocabulary
from ingest.suggesting.words import is_name_like

# After a benchmark's name these say how it was scored, and select none of its problems.
_HOW_SCORED = re.compile(r"(?i)[-_ /(]+(?:relaxed|m[ai]cro|judge|execution|summary|overall|tasks)\b\)?")
_ENGLISH = re.compile(r"(?i)[-_ /(]+(?:en|eng|english)\)?$")
_DAY = re.compile(r"[-_ (]+([01]\d)-?([0-3]\d)\)?$")
# Fewer letters begin the words of some benchmark by chance.
_LEAST_LETTERS = 4


def known_otherwise(meaning: MeasureMeaning, context: Context) -> MeasureMeaning | None:
    """The first reading that is a known measure."""
    known = context.vocabulary
    for name in _readings(meaning, context):
        found = known.measure_meaning(" ".join(filter(None, [name, meaning.window, meaning.metric])))
        if name != meaning.name and found.measure:
            return found
    return None


def with_benchmark_in_full(meaning: MeasureMeaning, context: Context) -> str:
    """`MME-Real / Reasoning` with the one known benchmark that its beginning is short for."""
    short, rest = [*re.split(r"(?= / | ?\()", meaning.name, maxsplit=1), ""][:2]
    known = context.vocabulary
    if known.measure_meaning(short).benchmark or not context.may_guess:
        return ""
    fitting = [b.name for b in known.registry.benchmarks.values() if not b.merged_into and is_short_for(short, b.name)]
    fitting = fitting or _ending_in(short, known)
    mentioned = [name for name in fitting if context.editions.mentions(name)]
    # A name that the prose uses too, or that has room for "Bench", is whole.
    is_telling = len(short) >= _LEAST_LETTERS and not (context.editions.spells_out(short) or "bench" in short.lower())
    fitting = mentioned or fitting * is_telling
    return f"{fitting[0]}{rest}" if len(fitting) == 1 else ""


def _ending_in(short: str, known: Vocabulary) -> list[str]:
    """`AnswerBench` is IMO-AnswerBench."""
    names = (benchmark.name for benchmark in known.registry.benchmarks.values() if not benchmark.merged_into)
    return [name for name in names if is_name_like(short) and re.split("[- ]", name, maxsplit=1)[1:] == [short]]


def _readings(meaning: MeasureMeaning, context: Context) -> Iterator[str]:
    name, within, known = meaning.name, meaning.within, context.vocabulary
    if not (within and context.may_guess):
        return
    yield _HOW_SCORED.sub("", name)
    parts = [measure.subset for measure in known.measures_of(within.name)]
    if "English" not in " ".join(parts) and len(set(" ".join(parts).split()) & LANGUAGES) < 2:
        yield _ENGLISH.sub("", name)
    if day := _DAY.search(name):
        dated = (benchmark.name for benchmark, _ in known.named_more_fully(within.name))
        yield from (edition for edition in dated if edition.endswith(f"-{day[1]}-{day[2]}"))
    _, _, part = name.partition(" / ")
    # A mean of several benchmarks may head those benchmarks.
    if part and {measure.metric for measure in known.measures_of(within.name)} == {"mean score"}:
        yield part
    if spell_subset(part) in LANGUAGES or len(part) == 1:
        yield from (f"{twin} / {part}" for twin in _named_after(within.name, known)[:2])


def _named_after(name: str, known: Vocabulary) -> list[str]:
    """`Quiz / Java` may be Multilingual Quiz in Java. Those with most parts come first."""
    words = set(benchmark_words(name))
    twins = [
        b for b in known.registry.benchmarks.values() if not b.merged_into and words < set(benchmark_words(b.name))
    ]
    return [b.name for b in sorted(twins, key=lambda b: -len(known.registry.measures_of.get(b.slug, ())))]
