"""One label typed as two rows, such as `Instruction` over `Following`."""

import re

from ingest.readers.layout import is_section_row
from ingest.tables import Cell, Table

_OPEN_END = re.compile(r"(?:\w-|[&/,]| (?:and|of|for|with))$")
# These end the name of a category, and are none by themselves.
_SECOND_HALF = re.compile(
    r"(?:&|and )\s*\w.*|following|tasks?|benchmarks?|use|usage|calling|answering|solving|comprehension|context",
    re.IGNORECASE,
)
# These are no row's whole name and no section's, as "Tasks" or "Context" may be.
_NEVER_ALONE = re.compile(r"(?:&|and )\s*\w.*|(?:following|calling|answering|solving)(?: ?\(.*\))?", re.IGNORECASE)
# "(a) Base models" and "(Open models)" are titles of sections.
_QUALIFIER = re.compile(r"\((?!.*(?:models|benchmarks|tasks))[^()]{2,}\)", re.IGNORECASE)


def runs_on(upper: str, lower: str) -> bool:
    """Whether the words alone show that the two are one label."""
    return bool(upper and lower and upper != lower and (_OPEN_END.search(upper) or _SECOND_HALF.fullmatch(lower)))


def join_broken_labels(table: Table, rules: set[int]) -> set[int]:
    """Returns `rules`, the rows under a line, as they are numbered once the rows that held half a name are gone."""
    rows, labels = table.rows, table.label_columns
    gone: set[int] = set()
    for index in range(table.header_rows + 1, len(rows)):
        upper, lower = rows[index - 1], rows[index]
        if index in rules or index - 1 in gone:
            continue
        if _ends_name(upper, lower, labels):
            column = _only_column(lower)
            upper[column] = Cell(_joined(upper[column].text, lower[column].text))
            gone.add(index)
        elif _starts_name(upper, lower, labels):
            column = _only_column(upper)
            lower[column] = Cell(_joined(upper[column].text, lower[column].text))
            gone.add(index - 1)
        elif not (is_section_row(upper) or is_section_row(lower)):
            # Only a category can take two rows that each have figures: the last label names its own row.
            for column in range(labels - 1):
                first, second = upper[column], lower[column]
                if not (first.spanned or second.spanned) and runs_on(first.text, second.text):
                    text = _joined(first.text, second.text)
                    upper[column], lower[column] = Cell(text), Cell(text, spanned=True)
    table.rows = [row for index, row in enumerate(rows) if index not in gone]
    return {rule - sum(index < rule for index in gone) for rule in rules} if gone else rules


def _ends_name(upper: list[Cell], lower: list[Cell], labels: int) -> bool:
    if not _is_label_alone(lower, labels) or is_section_row(upper):
        return False
    above, text = upper[_only_column(lower)], lower[_only_column(lower)].text
    return bool(above.text and not above.spanned and (_is_one_name(above.text, text) or _QUALIFIER.fullmatch(text)))


def _starts_name(upper: list[Cell], lower: list[Cell], labels: int) -> bool:
    if not _is_label_alone(upper, labels) or is_section_row(lower):
        return False
    text, below = upper[_only_column(upper)].text, lower[_only_column(upper)]
    return bool(below.text and not below.spanned and _is_one_name(text, below.text))


def _is_one_name(upper: str, lower: str) -> bool:
    return bool(_OPEN_END.search(upper) or _NEVER_ALONE.fullmatch(lower))


def _is_label_alone(row: list[Cell], labels: int) -> bool:
    return not any(cell.text for cell in row[labels:]) and sum(bool(cell.text) for cell in row) == 1


def _only_column(row: list[Cell]) -> int:
    return next(column for column, cell in enumerate(row) if cell.text)


def _joined(upper: str, lower: str) -> str:
    return upper + lower if upper.endswith("-") else f"{upper} {lower}"
