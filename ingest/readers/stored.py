"""A Reading as JSON, for drafts and for the way back from the reading process."""

from typing import Any

from ingest.tables import Box, Cell, Passage, Reading, Table
from inputs.errors import BadInput

VERSION = 1


def reading_to_json(reading: Reading) -> dict[str, Any]:
    """Plain lists and dicts, for `json.dumps` or a JSONField."""
    return {
        "version": VERSION,
        "title": reading.title,
        "doubts": list(reading.doubts),
        "byline": list(reading.byline),
        "hub_ids": list(reading.hub_ids),
        "passages": [[passage.text, passage.page, *passage.headings] for passage in reading.passages],
        "tables": [table_to_json(table) for table in reading.tables],
    }


def reading_from_json(stored: dict[str, Any]) -> Reading:
    if stored.get("version") != VERSION:
        raise BadInput(
            f"These tables are stored in version {stored.get('version')} of the format, and this release reads "
            f"version {VERSION}. Read the document again."
        )
    passages = [Passage(text, page, tuple(headings)) for text, page, *headings in stored["passages"]]
    tables = list(map(table_from_json, stored["tables"]))
    byline, hub_ids = (list(stored.get(key, ())) for key in ("byline", "hub_ids"))
    return Reading(tables, passages, stored["title"], list(stored["doubts"]), byline, hub_ids)


def table_to_json(table: Table) -> dict[str, Any]:
    return {
        **vars(table),
        "rows": [[_cell_to_json(cell) for cell in row] for row in table.rows],
        "box": table.box and list(table.box),
    }


def table_from_json(stored: dict[str, Any]) -> Table:
    rows = [[_cell_from_json(cell) for cell in row] for row in stored["rows"]]
    return Table(**{**stored, "rows": rows, "box": stored["box"] and Box(*stored["box"])})


def _cell_to_json(cell: Cell) -> str | list[Any]:
    """Most cells are text alone, which keeps a large table small."""
    if cell.box is None and not cell.spanned:
        return cell.text
    return [cell.text, cell.box and list(cell.box), cell.spanned]


def _cell_from_json(stored: str | list[Any]) -> Cell:
    if isinstance(stored, str):
        return Cell(stored)
    text, box, spanned = stored
    return Cell(text, box and Box(*box), spanned)
