"""The benchmark of a table whose labels and title name none, from further off. Each is shown to a person as unsure."""

import re
from collections import Counter
from collections.abc import Sequence

from catalog.identity.metrics import take_metric
from catalog.names import name_key
from ingest.suggesting.context import Context
from ingest.suggesting.groupings import is_category, is_only_qualifier
from ingest.suggesting.words import BENCHMARK_NAME, is_name_like
from ingest.tables import Table

_BOARD = re.compile(r"(?i)\b(?:leaderboard|benchmark)\b")
_OF_A_BOARD = re.compile(r"(?i)^\W+|(?:\s+(?:leaderboard|results))+$")
_FEWEST_PARTS, _MOST_WORDS_OF_A_TITLE, _LONGEST_INITIALS = 3, 6, 4


def whole_of(table: Table, labels: Sequence[str], models: Sequence[str], context: Context) -> tuple[str, str]:
    """With the reason, or two blanks."""
    if not context.may_guess:
        return "", ""
    if name := _with_these_parts(labels, context):
        return name, f"The labels are taken for the parts of {name}, which has parts of those names."
    named = [label for label in labels if any(_may_be_a_benchmark(piece, context) for piece in label.split(" / "))]
    if 3 * len(named) > len(labels):
        return "", ""
    is_plainly_a_part = len(labels) > 1 or all(map(is_only_qualifier, labels))
    if is_plainly_a_part and (name := _of_its_section(table, labels, context)):
        return name, f"The table names no benchmark, and is taken for {name}, which its section names."
    if name := _of_the_document(table, labels, models, context):
        return name, f"The table names no benchmark, and is taken for {name}, which the document is about."
    return "", ""


def _may_be_a_benchmark(label: str, context: Context) -> bool:
    """A few capitals are as often a part's initials."""
    name = take_metric(label)[0]
    if is_category(name) or is_only_qualifier(name):
        return False
    meaning = context.vocabulary.measure_meaning(name)
    return bool(meaning.benchmark or meaning.within) or (is_name_like(name) and len(name) > _LONGEST_INITIALS)


def _with_these_parts(labels: Sequence[str], context: Context) -> str:
    """Languages and levels divide many benchmarks, so they count only for one that the prose names."""
    known = context.vocabulary
    if all(map(known.names_measure, labels)):
        return ""
    parts = Counter(name for label in labels for name in known.having_a_part(label))
    fitting = [name for name, count in parts.items() if count >= _FEWEST_PARTS and 3 * count >= 2 * len(labels)]
    if named := [name for name in fitting if context.editions.mentions(name)]:
        return named[0] if len(named) == 1 else ""
    is_telling = 2 * sum(is_only_qualifier(label) or is_category(label) for label in labels) < len(labels)
    return fitting[0] if len(fitting) == 1 and is_telling else ""


def _of_its_section(table: Table, labels: Sequence[str], context: Context) -> str:
    """A paper's table floats away from its section."""
    own = [p.text for p in context.passages if table.headings and list(p.headings) == table.headings and not table.page]
    for text in (table.label, " ".join([table.caption, *table.notes]), " ".join(own)):
        names = {name for name, *_ in context.vocabulary.benchmarks_in(text, prose=True)}
        if names := names or set(BENCHMARK_NAME.findall(text)):
            return min(names) if len(names) == 1 and name_key(min(names)) not in name_key(" ".join(labels)) else ""
    return ""


def _of_the_document(table: Table, labels: Sequence[str], models: Sequence[str], context: Context) -> str:
    """A benchmark's own page is entitled with its name. A model's is too, and then has that model in the table."""
    title = _OF_A_BOARD.sub("", (context.title or context.cited_title).partition(": ")[0])
    is_of_a_model = context.vocabulary.looks_like_model(title) or any(map(context.is_own, models))
    name = _BOARD.sub("", title).strip()
    if is_of_a_model or len(title.split()) > _MOST_WORDS_OF_A_TITLE or name_key(name) in name_key(" ".join(labels)):
        return ""
    if known := context.vocabulary.benchmark_named(name):
        return known.name
    is_board = _BOARD.search(context.title) or "leaderboard" in " ".join(table.headings).lower()
    is_a_name = is_name_like(title) and " " not in title
    return title if context.title and (is_board or (is_a_name and labels)) else ""
