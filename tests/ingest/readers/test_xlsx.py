import io
from datetime import date

import pytest
from hypothesis import given, settings
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from ingest.readers.number_formats import shown_number
from inputs.errors import BadInput, OverLimit
from tests.ingest.readers.grid_checks import grids, only_table, read, scores, texts


def sheet_of(rows):
    sheet = Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def saved(sheet):
    file = io.BytesIO()
    sheet.parent.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.863, "0.0%", "86.3%"),
        (0.1 + 0.2, "General", "0.3"),
        (79, "0.00", "79.00"),
        (2.675, "0.00", "2.68"),
        (71.2, "0.##", "71.2"),
        (1234.5, "#,##0.0_);[Red](#,##0.0)", "1234.5"),
        (-1.5, "#,##0.0_);[Red](#,##0.0)", "-1.5"),
        (-1.5, "0.0", "-1.5"),
        (1.5, "+0.0;-0.0", "+1.5"),
        (86.3, '0.0"%"', "86.3%"),
        (86.3, "0.0\\%", "86.3%"),
        (7, '0"B"', "7B"),
        (0.00012, "0.00E+00", "0.00012"),
        (0.5, "@", "0.5"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(value, number_format, text):
    assert shown_number(value, number_format) == text


def test_a_sheet_as_people_lay_it_out():
    noted = CellRichText("80.1", TextBlock(InlineFont(vertAlign="superscript"), "2"))
    sheet = sheet_of(
        [[], [None, "Our results"], [], [None, "Model", "CRUX"], [None, None, "I", "O"], [None, "A", 0.863, noted]]
    )
    sheet.title = "Base"
    for area in ("B2:D2", "B4:B5", "C4:D4"):
        sheet.merge_cells(area)
    sheet["C6"].number_format = sheet["Z1000000"].number_format = "0.0%"
    table = only_table(saved(sheet), "misnamed.csv")
    assert scores(table) == {("A", "CRUX / I"): "86.3%", ("A", "CRUX / O"): "80.1²"}
    assert (table.label, table.notes, table.doubts) == ("Base", ["Our results"], [])


def test_what_the_spreadsheet_may_hide_is_doubted():
    sheet = sheet_of([["Model", "Acc"], ["A", 1.5], ["B", date(2025, 3, 30)], ["Mean", "=AVERAGE(B2:B3)"]])
    sheet.row_dimensions[2].hidden = True
    table = only_table(saved(sheet))
    assert [row[1] for row in texts(table)] == ["Acc", "1.5", "2025-03-30", "=AVERAGE(B2:B3)"]
    assert [(doubt.split()[0], doubt.split()[-1]) for doubt in table.doubts] == [
        ("Formulas", "B4."),
        ("Dates", "B3."),
        ("Hidden", "2."),
    ]
    assert table.doubts[-1].endswith(": row 2.")


def test_refusals():
    sheet = sheet_of([["Model", "Acc"], ["A", 1.5]])
    with pytest.raises(BadInput, match="damaged or incomplete"):
        read(saved(sheet)[:-30], "a.xlsx")
    sheet.merged_cells.add("A5:XFD1048576")
    with pytest.raises(OverLimit, match="500,000 table cells"):
        read(saved(sheet), "a.xlsx")


@settings(max_examples=15)
@given(grids())
def test_any_grid_is_read_back(grid):
    assert texts(only_table(saved(sheet_of(grid)))) == grid


def test_struck_figures_are_no_scores():
    corrected = CellRichText(TextBlock(InlineFont(strike=True), "2.5"), " 3.5")
    sheet = sheet_of([["Model", "Acc"], ["A", 1.5], ["B", corrected]])
    sheet["B2"].font = Font(strike=True)
    table = only_table(saved(sheet))
    assert scores(table) == {("A", "Acc"): "[struck out: 1.5]", ("B", "Acc"): "[struck out: 2.5] 3.5"}
    assert table.doubts == ["Figures that are struck out are left out of the scores, in 2 cells."]
