"""The signs that a grid may be misread, each as a sentence for the person who checks it."""

import re
from collections.abc import Sequence

from ingest.readers.pdf.geometry import height
from ingest.readers.pdf.phrases import is_number, is_value, usual_size
from ingest.readers.pdf.sheet import Area
from ingest.readers.pdf.spelling import UNKNOWN
from ingest.tables import Table

GROUPS_GUESSED = "It is not clear which rows some labels stand for."
NO_FRAME = "This table has neither rules nor a caption, so it was found by the alignment of its text alone."

_MOST_LISTED = 8
_SCORE = re.compile(r"[1-9]\d\.\d+(?![\dBMK])")
_TWO_FIGURES = re.compile(r"[-+−]?\d+[.,]\d+[%*]?( [-+−]?\d+[.,]\d+[%*]?)+")


def grid_doubts(table: Table, area: Area) -> list[str]:
    body = table.rows[table.header_rows :]
    values = [cell for row in body for cell in row[table.label_columns :]]
    doubts = []
    # Columns of such cells read as no figures, and so may have been taken for labels.
    if merged := next((cell.text for row in body for cell in row[1:] if _TWO_FIGURES.fullmatch(cell.text)), None):
        doubts.append(
            f"Some cells hold several figures, such as “{merged}”: two rows or columns may have run together."
        )
    if shared := next((cell.text for cell in values if cell.spanned and is_number(cell.text)), None):
        doubts.append(f"Some figures, such as “{shared}”, stand between rows or columns and were given to each.")
    if label := _wrapped_over_rows(table, area):
        doubts.append(f"“{label}” stands for several rows, and nothing tells them apart: it may be several names.")
    if any(UNKNOWN in cell.text for row in table.rows for cell in row):
        doubts.append(f"The PDF does not say what some of its glyphs mean. They are shown as {UNKNOWN}.")
    if any(phrase.style.hidden for phrase in area.phrases):
        doubts.append("The text comes from character recognition of a scan, which can mistake digits.")
    return doubts


def _wrapped_over_rows(table: Table, area: Area) -> str:
    """A label of several lines that is the last word on several rows of figures."""
    for row in table.rows[table.header_rows :]:
        labels = [cell for cell in row[: table.label_columns] if cell.text]
        own = [cell.text for cell in row if cell.text and not cell.spanned]
        if labels and all(cell.spanned for cell in labels) and all(map(is_value, own)) and any(map(is_number, own)):
            box = labels[-1].box
            if box and height(box) > 1.6 * usual_size(area.phrases):
                return labels[-1].text
    return ""


def header_doubts(table: Table) -> list[str]:
    if not table.header_rows:
        return ["No header was found above the first row of figures."]
    for row in table.rows[: table.header_rows]:
        if sum(bool(_SCORE.match(cell.text)) and not cell.spanned for cell in row) > 1:
            return ["The header holds figures that look like scores: it may have taken in a row of the body."]
    body = table.rows[table.header_rows :]
    scored = [i for i in range(table.label_columns, len(body[0])) if any(is_number(row[i].text) for row in body)]
    labels = [" / ".join(table.column_labels(column)) for column in scored]
    if "" in labels:
        return [f"Column {scored[labels.index('')] + 1} holds figures but has no header."]
    if repeated := next((label for label in labels if labels.count(label) > 1), None):
        return [f"Several columns have the same header, “{repeated}”."]
    return []


def listed(items: Sequence[object]) -> str:
    named = ", ".join(map(str, items[:_MOST_LISTED]))
    return named if len(items) <= _MOST_LISTED else f"{named} and {len(items) - _MOST_LISTED} more"
