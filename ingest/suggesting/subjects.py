"""What a whole table is about, where its labels leave that out: one benchmark, a language or a subset."""

import re
from collections.abc import Sequence

from catalog.identity.metrics import take_metric
from catalog.identity.registry import KnownBenchmark
from catalog.identity.subsets import SPOKEN_LANGUAGES
from catalog.names import name_key
from ingest.suggesting.context import Context
from ingest.suggesting.groupings import is_category, is_only_qualifier
from ingest.suggesting.lookalikes import without_endings
from ingest.suggesting.words import BENCHMARK_NAME, SUBSET, is_name_like
from ingest.tables import Table

_LANGUAGE = re.compile(rf"\b(?:{'|'.join(SPOKEN_LANGUAGES)})\b")
# Chinese and Korean put no space between a name and their own words.
_LETTER = r"[^\W\u2e80-\ud7af]"
_NAME = re.compile(rf"(?!_){_LETTER}(?:{_LETTER}|[+.-])*(?:{_LETTER}|\+)(?: (?:Pro|Hard|Lite|Plus|[vV]?\d[\d.]*)\b)?")
_NAMED_BENCHMARK = re.compile(r"\b(?:on|in|using) (?:the )?(\S+(?: [A-Z]\S*)?) (?:\(.*?\) )?(?:[Bb]enchmark|dataset)\b")
_OVER_MODELS = re.compile(r"(?i)\b(?:model|method|system|agent|name|metric|task|benchmark|dataset|\w*lm|api)s?\b")
_LONGEST_TITLE_LINE = 8
UNNAMED = "Unnamed benchmark of"


def title_lines(table: Table) -> list[str]:
    """The short texts that head the table, the nearest first."""
    caption = re.sub(r"^(?i:table) ?\S+[ |:.]*", "", table.caption).partition(". ")[0]
    notes = [note for note in table.notes[1::-1] if len(note.split()) <= _LONGEST_TITLE_LINE]
    # In a paper, a table floats away from its heading.
    return [text for text in (caption, *notes, *table.headings[-1:] * (not table.page)) if text]


def benchmark_of_parts(table: Table, labels: Sequence[str], context: Context) -> str:
    """The one benchmark that a title line names, where most labels name none: they are then its parts."""
    known = context.vocabulary
    own = [label for label in labels if known.measure_meaning(label).benchmark and not is_category(label)]
    if 2 * len(own) > len(labels):
        return ""
    printed = name_key(" ".join(labels))
    if whole := _divided_into(labels, table, context) or _in_corner(table, labels, context):
        return whole
    for text in title_lines(table):
        names = {name for name, *_ in known.benchmarks_in(text, prose=True)}
        if names and re.search(r"[A-Z]\S* (?:and|&) [A-Z]\w*[A-Z]", text):
            return ""
        names = names or _unknown_names(text, context)
        if names:
            is_in_labels = any(
                name_key(name) in printed or known.benchmark_named(name) in _named(labels, context) for name in names
            )
            return min(names) if len(names) == 1 and not is_in_labels else ""
    return _named_in_prose(table, labels, context)


def _divided_into(labels: Sequence[str], table: Table, context: Context) -> str:
    """The benchmark in the table's corner or notes, of which most labels are known parts."""
    known, beside = context.vocabulary, ". ".join([*table.column_labels(0), *table.notes])
    names = {
        name
        for name, *_ in known.benchmarks_in(beside, prose=True)
        if len({known.measure_named(f"{name} / {label}") for label in labels} - {None}) > max(1, len(labels) / 2)
    }
    return min(names) if len(names) == 1 else ""


def _in_corner(table: Table, labels: Sequence[str], context: Context) -> str:
    """A name that stands over the models, where no label is one."""
    corner, known = " ".join(table.column_labels(0)), context.vocabulary
    if len(labels) < 2 or any(is_name_like(label) and not is_only_qualifier(label) for label in labels):
        return ""
    is_name = is_name_like(corner) and re.fullmatch(r"[\w.+-]+(?: [\w.+-]+){0,2}", corner)
    return corner if is_name and not (_OVER_MODELS.search(corner) or known.looks_like_model(corner)) else ""


def with_part_in_title(benchmark: str, table: Table, context: Context) -> str:
    """Under the heading `Quiz-Olympiad`, the labels are parts of that known part."""
    found = re.search(rf"{re.escape(benchmark)}-\w+", " ".join(title_lines(table))) if benchmark else None
    measure = found and context.vocabulary.measure_named(found[0])
    return found[0] if found and measure and measure.subset else benchmark


def part_in_title(benchmark: str, table: Table, labels: Sequence[str], context: Context) -> str:
    """The heading `Airline`, or the caption "Accuracy on the testmini subset", where the benchmark has that part."""
    known = context.vocabulary
    lines = title_lines(table)
    said = [*lines, *re.findall(r"\b(\w+) (?:subset|split|set)\b", " ".join(lines))]
    parts = {text for text in said if benchmark and benchmark in known.having_a_part(text)}
    is_divided = any(benchmark in known.having_a_part(label) for label in labels)
    return min(parts) if len(set(map(str.lower, parts))) == 1 and not is_divided else ""


def _named_in_prose(table: Table, labels: Sequence[str], context: Context) -> str:
    """Where no label can be a benchmark: the only one that the table's notes name, or else the whole document."""
    known = context.vocabulary
    if len(labels) < 3 or any(map(known.benchmarks_in, labels)) or 3 * sum(map(is_name_like, labels)) > len(labels):
        return ""
    notes = " ".join([table.caption, *table.notes])
    names = {name for name, *_ in known.benchmarks_in(notes, prose=True)} or set(BENCHMARK_NAME.findall(notes))
    names = names or set(BENCHMARK_NAME.findall(context.editions.text))
    is_in_labels = any(without_endings(name) in name_key(label) for name in names for label in labels)
    return min(names) if len(names) == 1 and not is_in_labels else ""


def unnamed_benchmark(table: Table, labels: Sequence[str], context: Context) -> str:
    """`Overall`, `Cards` and `Receipts` are parts of one benchmark, and not three benchmarks."""
    known, source = context.vocabulary, (context.title or context.cited_title).partition(": ")[0] or context.file_name
    names = [label for label in labels if not (is_only_qualifier(label) or is_category(label))]
    has_a_name = any(known.benchmarks_in(name) or is_name_like(take_metric(name)[0]) for name in names)
    if len(labels) < 3 or has_a_name or not source or not any(map(is_only_qualifier, labels)):
        return ""
    said = " ".join(re.findall(r"[\w.-]+", " ".join(dict.fromkeys([source[:60], table.label[:60]]))))
    return f"{UNNAMED} {said}"


def _named(labels: Sequence[str], context: Context) -> set[KnownBenchmark]:
    meanings = map(context.vocabulary.measure_meaning, labels)
    return {benchmark for meaning in meanings if (benchmark := meaning.benchmark or meaning.within)}


def _unknown_names(text: str, context: Context) -> set[str]:
    if found := _NAMED_BENCHMARK.search(text):
        names = [found[1]]
    else:
        names = _NAME.findall(text) if len(text.split()) <= _LONGEST_TITLE_LINE else []
    return {
        name
        for name in names
        if is_name_like(name)
        and not (name.isupper() and len(name) < 5 and name != text)
        and ("bench" in name.lower() or not (context.is_own(name) or context.vocabulary.looks_like_model(name)))
        and not (is_only_qualifier(name) or take_metric(name)[1])
    }


def language_in(text: str) -> str:
    """Where it names one only."""
    named = set(_LANGUAGE.findall(text))
    return min(named) if len(named) == 1 else ""


def subset_in_title(table: Table, context: Context) -> str:
    """The language or subset by which its title differs from that of another table with the same header."""
    header = _header(table)
    twins = [other for other in context.tables[:200] if _header(other) == header and other.rows is not table.rows]
    for depth, own in enumerate(map(_subsets_in, _titles(table))):
        others = [_subsets_in(_titles(twin)[depth]) for twin in twins]
        if len(told := {word for other in others if other for word in own - other}) == 1:
            return min(told)
    return ""


def _titles(table: Table) -> list[str]:
    return [" ".join(title_lines(table)), " ".join(table.headings[-2:-1])]


def _subsets_in(text: str) -> set[str]:
    words = re.findall(r"[\w+#]+", text)
    return {
        word for word in words if len(word) > 2 and SUBSET.fullmatch(word) and word.lower() not in ("all", "overall")
    }


def _header(table: Table) -> list[str]:
    return [cell.text for cell in table.rows[max(0, table.header_rows - 1)]]
