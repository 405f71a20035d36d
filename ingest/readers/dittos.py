"""Blank labels that mean "the same as the one before"."""

import re
from collections.abc import Collection

from ingest.cell_values import looks_numeric
from ingest.readers.layout import is_section_row
from ingest.tables import Cell, Table

_DITTO_MARKS = ('"', "〃", "''", "”")
_TICK = re.compile(r"[✓✔✅☑√✗✘❌×•●]\ufe0f?|[xX]")
_REMARKS = re.compile(r"notes?|comments?|remarks?|备注", re.IGNORECASE)


def fill_header_gaps(table: Table) -> None:
    """A merged header cell, saved in a format without spans, leaves blanks to its right."""
    for level in range(table.header_rows - 1):
        row = table.rows[level]
        for column in range(table.label_columns + 1, len(row)):
            new_group = any(above[column].text and not above[column].spanned for above in table.rows[:level])
            if not row[column].text and row[column - 1].text and not new_group:
                row[column] = Cell(row[column - 1].text, spanned=True)


def fill_label_gaps(table: Table, rules: Collection[int]) -> None:
    """Fill a row's leading blank labels from its group. A rule or a section row ends a group."""
    blocks: list[list[list[Cell]]] = [[]]
    for index in range(table.header_rows, len(table.rows)):
        row = table.rows[index]
        section = is_section_row(row) and bool(row[0].text)
        if section or index in rules:
            blocks.append([])
        if not section:
            blocks[-1].append(row)
    blocks = [block for block in blocks if block]
    ruled = len(blocks) > 1 and bool(rules)
    for column in range(table.label_columns):
        # A remark is said of its own row, and a blank below it says nothing.
        if any(map(_REMARKS.fullmatch, table.column_labels(column))):
            continue
        unsure = [_fill_column(block, column, table.label_columns, ruled) for block in blocks]
        if name := next(filter(None, unsure), None):
            table.doubts.append(
                f"Blank labels were filled from above, but “{name}” may stand in the middle of its rows. Check them."
            )


def _fill_column(block: list[list[Cell]], column: int, label_columns: int, ruled: bool) -> str:
    """Returns a label that may be centred on its rows, if filling from above could be wrong."""
    named = [row for row in block if row[column].text]
    own = [row[column].text for row in named if not row[column].spanned]
    if not own or all(_TICK.fullmatch(text) for text in own):
        return ""
    # One label between two rules holds for all their rows, wherever it stands.
    above = own[0] if ruled and len(own) == 1 and column == 0 else ""
    orphans = False
    for row in block:
        text = row[column].text
        continued = all(cell.spanned or not cell.text for cell in row[:column])
        gap = not text and continued and any(cell.text for cell in row[column + 1 : label_columns])
        if above and (gap or text in _DITTO_MARKS):
            row[column] = Cell(above, spanned=True)
        else:
            orphans |= gap and any(looks_numeric(cell.text) for cell in row[label_columns:])
            above = text
    return own[0] if orphans and any(row[column].spanned for row in block) else ""
