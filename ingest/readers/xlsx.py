"""Excel workbooks, with each cell as the spreadsheet shows it."""

import io
import re
import warnings
from datetime import date, datetime, time, timedelta
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries

from ingest.readers.number_formats import shown_number
from ingest.readers.printed_text import LINE_BREAK, lowered, raised, struck, tidy, typed_lines
from ingest.readers.sheets import sheet_tables
from ingest.readers.spans import BLANK
from ingest.tables import Cell, Reading, Table
from inputs.archives import iter_members
from inputs.errors import BadInput
from inputs.limits import check_cell_count, check_grid_size

_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is)[ >]")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})""")
_NAMED_CELLS = 5


def read_xlsx(data: bytes, encoding: str | None = None) -> Reading:
    has_formulas = _check_limits(data)
    workbook = _load(data, data_only=True)
    formulas = _load(data, data_only=False) if has_formulas else None
    tables = [
        table for sheet in workbook.worksheets for table in _sheet_tables(sheet, formulas and formulas[sheet.title])
    ]
    return Reading(tables, title=tidy(workbook.properties.title or ""))


def _check_limits(data: bytes) -> bool:
    """Refuses a workbook that is too large before openpyxl builds it. Returns whether it has formulas."""
    cells = 0
    has_formulas = False
    for path, content in iter_members(data):
        if "worksheets/" in path:
            cells += sum(1 for _ in _VALUE.finditer(content))
            merged = [range_boundaries(cells.decode()) for cells in _MERGED.findall(content)]
            check_cell_count(
                max(cells, sum((right - left + 1) * (bottom - top + 1) for left, top, right, bottom in merged))
            )
            has_formulas |= _FORMULA.search(content) is not None
    return has_formulas


def _load(data: bytes, data_only: bool) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return load_workbook(io.BytesIO(data), data_only=data_only, rich_text=True, keep_links=False)
    except MemoryError:
        raise
    except Exception as error:
        # openpyxl raises a dozen kinds of error for a damaged file.
        raise BadInput(f"The workbook is damaged ({error}). Save it again, or export it as CSV.") from error


def _stored_cells(sheet: Any) -> list[Any]:
    # The public iterators would create every cell up to one that was only formatted, a million rows down.
    return [cell for cell in sheet._cells.values() if cell.value is not None]


def _sheet_tables(sheet: Any, formulas: Any) -> list[Table]:
    stored = _stored_cells(sheet)
    cells = {(cell.row, cell.column): shown for cell in stored if (shown := _cell(cell)).text}
    unsaved = []
    for cell in _stored_cells(formulas) if formulas else ():
        result = sheet.cell(cell.row, cell.column)
        # A formula that gave an empty text is stored with the type "str".
        if cell.data_type == "f" and result.value is None and result.data_type == "n":
            cells[cell.row, cell.column] = Cell(tidy(str(getattr(cell.value, "text", cell.value))))
            unsaved.append(cell.coordinate)
    for area in sheet.merged_cells.ranges:
        if first := cells.get((area.min_row, area.min_col)):
            cells |= dict.fromkeys(area.cells, Cell(first.text, spanned=True)) | {(area.min_row, area.min_col): first}
    tables = sheet_tables(_grid(cells), can_span=bool(sheet.merged_cells.ranges))
    doubts = _doubts(sheet, stored, unsaved)
    for table in tables:
        table.headings = [tidy(sheet.title)]
        table.label = table.label or tidy(sheet.title)
        table.doubts += doubts
    return tables


def _grid(cells: dict[tuple[int, int], Cell]) -> list[list[Cell]]:
    """With each run of empty rows or columns cut down to one."""

    def kept(used: set[int]) -> list[int]:
        return sorted(used | {index + 1 for index in used})[:-1]

    rows, columns = {row for row, _ in cells}, kept({column for _, column in cells})
    check_grid_size(len(rows), len(columns))
    return [[cells.get((row, column), BLANK) for column in columns] if row in rows else [] for row in kept(rows)]


def _doubts(sheet: Any, stored: list[Any], unsaved: list[str]) -> list[str]:
    figure_columns = {cell.column for cell in stored if isinstance(cell.value, int | float)}
    dates = [cell.coordinate for cell in stored if isinstance(cell.value, date) and cell.column in figure_columns]
    hidden = [
        f"{kind} {key}"
        for kind, lines in (("row", sheet.row_dimensions), ("column", sheet.column_dimensions))
        for key, line in lines.items()
        if line.hidden
    ]
    found = (
        (unsaved, "Formulas have no saved result. Open the workbook in a spreadsheet program and save it again"),
        (dates, "Dates stand among the figures. The spreadsheet may have turned a score such as 3/30 into one"),
        (hidden, "Hidden rows or columns were read too"),
        ([sheet.title] if sheet.sheet_state != "visible" else [], "The sheet is hidden in the workbook"),
    )
    return [
        f"{doubt}: {', '.join(at[:_NAMED_CELLS])}{' and more' if at[_NAMED_CELLS:] else ''}."
        for at, doubt in found
        if at
    ]


def _cell(stored: Any) -> Cell:
    text = _text(stored.value, stored.number_format)
    # Each run of rich text has a font of its own.
    if stored.font.strike and not isinstance(stored.value, CellRichText):
        text = struck(text)
    return Cell(tidy(text.replace(LINE_BREAK, " ")), lines=typed_lines(text))


def _text(value: Any, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return shown_number(value, number_format)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date() | time() | timedelta():
            return str(value)
        case CellRichText():
            text = ""
            for run in value:
                font, part = getattr(run, "font", None), str(run).replace("\n", LINE_BREAK)
                part = struck(part) if font and font.strike else part
                shifted = {"superscript": raised(part), "subscript": lowered(part, text)}
                text += shifted.get(font.vertAlign, part) if font else part
            return text
    return str(value).replace("_x000D_", " ").replace("\n", LINE_BREAK)
