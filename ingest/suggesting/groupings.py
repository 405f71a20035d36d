"""Labels that stand over several others: a category of benchmarks, or a benchmark over its parts."""

import re
from collections import defaultdict
from collections.abc import Iterable

from catalog.identity.metrics import take_metric
from catalog.identity.setups import take_setup
from ingest.suggesting.labels import configuration_named
from ingest.suggesting.vocabulary import Vocabulary
from ingest.suggesting.words import (
    BENCHMARK_NAME,
    CATEGORY,
    GENERIC,
    SIZE,
    STAGE_WORD,
    SUBSET,
    is_name_like,
    is_no_score,
)


def is_category(label: str) -> bool:
    """`Math` is one, and `MATH` a benchmark."""
    return bool(CATEGORY.fullmatch(label)) and not label.isupper()


def is_only_qualifier(label: str) -> bool:
    """Whether the label is a metric, a setup or a subset, and so needs a benchmark beside it."""
    rest = take_metric(take_setup(label)[0])[0].strip("()% -–—")
    return not rest or bool(SUBSET.fullmatch(rest) or GENERIC.fullmatch(rest))


def without_categories(headings: dict[int, list[str]], vocabulary: Vocabulary) -> dict[int, list[str]]:
    """`Code` over `HumanEval` goes, unless it is all that tells two columns apart."""
    headings = _categories_as_parts(headings, vocabulary)
    shorter = {
        column: levels[1:] if levels[1:] and is_category(levels[0]) and not is_only_qualifier(levels[1]) else levels
        for column, levels in headings.items()
    }
    return shorter if len(set(map(tuple, shorter.values()))) == len(set(map(tuple, headings.values()))) else headings


def _categories_as_parts(headings: dict[int, list[str]], vocabulary: Vocabulary) -> dict[int, list[str]]:
    """One benchmark under both `Knowledge` and `Reasoning` is divided by them."""
    over: dict[str, set[str]] = defaultdict(set)
    for upper, lower in (levels for levels in headings.values() if len(levels) == 2):
        over[lower].add(upper)
    divided = {
        name
        for name, uppers in over.items()
        if len(uppers) > 1 and any(map(is_category, uppers)) and not (is_category(name) or is_only_qualifier(name))
        if is_name_like(name) or re.search(r"\w-[A-Z]", name)
        if all(is_category(upper) or not (is_name_like(upper) or vocabulary.names_measure(upper)) for upper in uppers)
    }
    return {c: levels[::-1] if len(levels) == 2 and levels[1] in divided else levels for c, levels in headings.items()}


def parts_under_models(headings: Iterable[list[str]], vocabulary: Vocabulary) -> set[str]:
    """Several words that stand under every model alike, and are no size, stage or configuration, divide a measure."""
    under: dict[str, set[str]] = defaultdict(set)
    for levels in headings:
        under[" ".join(levels[:-1])].update(levels[-1:])
    alike = set.intersection(*under.values()) if under else set()
    if len(under) < 2 or not all(vocabulary.looks_like_model(name) and not SIZE.fullmatch(name) for name in under):
        return set()
    parts = {
        word
        for word in alike
        if not (re.search(r"\d[BMT]\b|(?i:^o(?:n|ff)$)", word) or STAGE_WORD.search(word) or configuration_named(word))
        if not is_only_qualifier(word) and not is_no_score(word) and take_setup(word)[0] == word
    }
    return parts if len(parts) > 1 else set()


def sections_are_benchmarks(sections: Iterable[str], labels: Iterable[str], vocabulary: Vocabulary) -> bool:
    """Whether section rows name the benchmarks, of which the other labels name only parts."""
    named = any(vocabulary.benchmarks_in(text, prose=True) or BENCHMARK_NAME.fullmatch(text) for text in sections)
    return named and all(map(is_only_qualifier, labels))


def whole_in_section(section: str, label: str, vocabulary: Vocabulary) -> str:
    """The benchmark that a section row names, where the label is a known part of it and not only its own namesake."""
    named = [name for name, *_ in vocabulary.benchmarks_in(section, prose=True)] if label else []
    part = vocabulary.measure_named(f"{named[0]} / {label}") if len(named) == 1 else None
    return named[0] if part and part.subset else ""
