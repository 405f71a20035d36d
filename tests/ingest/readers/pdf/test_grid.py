from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.readers.pdf.doubts import GROUPS_GUESSED, grid_doubts
from ingest.readers.pdf.spelling import character
from ingest.readers.pdf.words import Style, Word, _join_scripts
from ingest.tables import Cell, Table
from tests.ingest.readers.pdf.drawn import SCORES, Paper, headers, texts

NAMES = st.from_regex(r"[A-Z][a-z]{2,4}(-[1-9]B| v[12])?", fullmatch=True)
FIGURES = st.builds("{}.{}{}".format, st.integers(0, 99), st.integers(0, 9), st.sampled_from(["", "", "%", "*"]))


@st.composite
def grids(draw):
    header = [
        "Model",
        *draw(st.lists(st.sampled_from(["Sums", "Code", "Maps", "F1", "Avg."]), min_size=2, unique=True)),
    ]
    count = len(header) - 1
    cells = st.lists(st.one_of(FIGURES, FIGURES, st.sampled_from(["", "-"])), min_size=count - 1, max_size=count - 1)
    first = [draw(NAMES), *draw(st.lists(FIGURES, min_size=count, max_size=count))]
    rows = draw(st.lists(st.builds(lambda n, f, c: [n, f, *c], NAMES, FIGURES, cells), min_size=1, max_size=7))
    return [header, first, *rows]


@given(
    rows=grids(),
    look=st.sampled_from(["booktabs", "midrule", "lined", "grid", "shaded", "bare"]),
    align=st.sampled_from(["left", "centre", "right"]),
    size=st.sampled_from([8, 9, 10]),
    step=st.integers(42, 75),
)
def test_what_is_drawn_is_read_back(rows, look, align, size, step):
    paper = Paper()
    paper.text(60, 92, "Table 1: Scores.")
    paper.table(60, 100, rows, look, step=step, align=align, size=size)
    table = paper.only_table()
    assert (texts(table), table.header_rows, table.label_columns, table.doubts) == (rows, 1, 1, [])
    for number, row in enumerate(table.rows):
        assert all(99 + 14 * number < c.box.top < c.box.bottom < 115 + 14 * number for c in row if c.text)


def framed(paper, *heights, right=382):
    for y in heights:
        paper.rule(72, right, y)


@pytest.mark.parametrize("short_rules", [[], [(166, 268), (276, 378)], [(162, 272), (272, 382)]])
def test_a_header_of_two_levels(short_rules):
    paper = Paper()
    framed(paper, 100, 132, 162)
    paper.text(77, 119, "Model")
    paper.text(217, 111, "Input", align="centre")
    paper.text(327, 111, "Output", align="centre")
    for left, right in short_rules:
        paper.rule(left, right, 116)
    paper.row(72, 127, ["", "Pass@1", "Pass@5", "Pass@1", "Pass@5"])
    paper.row(72, 143, ["Alder", "36.6", "55.2", "36.4", "49.6"])
    paper.row(72, 157, ["Birch", "39.0", "58.2", "38.4", "53.2"])
    table = paper.only_table()
    assert headers(table) == [["Model"], *([task, k] for task in ("Input", "Output") for k in ("Pass@1", "Pass@5"))]
    assert [cell.spanned for cell in table.rows[0]] == [False, False, True, False, True]


def test_a_rule_across_the_table_may_part_the_levels_of_its_header():
    paper = Paper()
    framed(paper, 100, 115, 176, right=327)
    paper.text(130, 111, "Method", align="centre", style="B")
    paper.text(272, 111, "Repairs", align="centre", style="B")
    paper.row(72, 127, ["Model", "Size", "Scaffold", "Pass@1"], style="B")
    paper.row(72, 143, ["Alder", "7B", "Loop", "36.4"])
    paper.row(72, 157, ["Birch", "13B", "Tree", "38.4"])
    paper.row(72, 171, ["Cedar", "70B", "Loop", "41.0"])
    table = paper.only_table()
    assert (table.header_rows, headers(table)[-1][-1], table.row_labels(2)[0]) == (2, "Pass@1", "Alder")


def test_a_name_broken_over_two_lines_is_one_label_but_a_metric_is_a_level():
    paper = Paper()
    framed(paper, 100, 128, 158)
    paper.row(72, 111, ["", "Alder-72B", "Birch-", "Cedar", "Elm"])
    paper.row(72, 123, ["", "Base", "7B Chat", "-Instruct", "(5-shot)"])
    paper.row(72, 139, ["# Params", "72B", "7B", "8B", "1B"])
    paper.row(72, 153, ["Sums", "39.0", "58.2", "38.4", "53.2"])
    table = paper.only_table()
    assert headers(table) == [[], ["Alder-72B Base"], ["Birch-7B Chat"], ["Cedar-Instruct"], ["Elm", "(5-shot)"]]
    assert table.row_labels(table.header_rows) == ["# Params"]


@pytest.mark.parametrize("angle", [90, 45])
def test_rotated_headers(angle):
    paper = Paper()
    framed(paper, 100, 150, 196, right=252)
    paper.text(77, 145, "Model")
    for column, name in enumerate(SCORES[0][1:]):
        paper.text(180 + 30 * column - (5 if angle == 45 else 0), 145, name, angle=angle)
    for number, row in enumerate(SCORES[1:]):
        paper.row(72, 162 + 14 * number, row, step=30)
    assert texts(paper.only_table()) == SCORES


def grouped(labels, rules=(), angle=0):
    paper = Paper()
    framed(paper, 100, 115, 188, *rules)
    paper.row(72, 111, ["Family", "Size", "Sums", "Code"])
    for number in range(5):
        for name, at in labels.items():
            if int(at) == number:
                paper.text(85 if angle else 77, 126 + 14 * at + (8 if angle else 0), name, angle=angle)
        paper.row(72, 126 + 14 * number, ["", f"{number + 1}B", f"4{number}.5", f"3{number}.1"])
    table = paper.only_table()
    return [row[0] for row in texts(table)[1:]], table.doubts


@pytest.mark.parametrize(
    ("labels", "rules", "angle"),
    [
        ({"Oak": 1, "Fir": 3.5}, [], 0),
        ({"Oak": 1, "Fir": 3.5}, [158], 0),
        ({"Oak": 1, "Fir": 3.5}, [158], 90),
        ({"Oak": 0, "Fir": 3}, [], 0),
    ],
)
def test_a_label_stands_for_its_rows_whether_centred_rotated_or_on_top(labels, rules, angle):
    assert grouped(labels, rules, angle) == (["Oak"] * 3 + ["Fir"] * 2, [])


def test_a_label_that_fits_no_group_is_doubted():
    assert grouped({"Oak": 3, "Fir": 4})[1] == [GROUPS_GUESSED]


def test_section_rows_stay_in_the_body():
    paper = Paper()
    framed(paper, 100, 115, 174, right=327)
    paper.row(72, 111, SCORES[0])
    paper.text(199.5, 126, "Open models", style="I", align="centre")
    paper.row(72, 140, SCORES[1])
    paper.text(77, 154, "Closed", style="B")
    paper.row(72, 168, SCORES[3])
    assert texts(paper.only_table()) == [SCORES[0], ["Open models"] * 4, SCORES[1], ["Closed", "", "", ""], SCORES[3]]


@pytest.mark.parametrize(
    ("script", "rise", "text"),
    [
        ("2", 3.5, "80.1²"),
        ("a", 3.5, "80.1^a"),
        ("*", 3.5, "80.1*"),
        ("±0.4", -2, "80.1±0.4"),
        ("0.4", 0, "80.1 (0.4)"),
    ],
)
def test_small_text_never_becomes_more_decimals(script, rise, text):
    paper = Paper()
    framed(paper, 100, 115, 146, right=272)
    paper.row(72, 111, ["Model", "Sums", "Code"], align="left")
    paper.text(77, 127, "Alder")
    paper.text(paper.text(167, 127, "80.1"), 127 - rise, script, size=7)
    paper.text(222, 127, "33.0")
    paper.row(72, 141, ["Birch", "74.9", "38.6"], align="left")
    assert texts(paper.only_table())[1] == ["Alder", text, "33.0"]


@pytest.mark.parametrize("borders", ["ALL", "HORIZONTAL_LINES", "NONE"])
@pytest.mark.parametrize("v_align", ["T", "M"])
def test_wrapped_and_merged_cells_as_a_word_processor_sets_them(borders, v_align):
    long = "A model with a very long name"
    paper = Paper()
    paper.text(72, 92, "Table 1: Scores.")
    paper.pdf.set_y(100)
    layout = {"width": 320, "align": "L", "line_height": 12, "padding": 3, "text_align": "CENTER"}
    with paper.pdf.table(borders_layout=borders, v_align=v_align, **layout) as table:
        table.row(["Family", "Model", "Sums with worked steps", "Code"])
        row = table.row()
        row.cell("Oak", rowspan=2)
        for text in (long, "71.2", "40.5"):
            row.cell(text)
        table.row(["Small", "74.9", "38.6"])
        table.row(["Fir", "Large", "80.1", "55.4"])
    assert texts(paper.only_table()) == [
        ["Family", "Model", "Sums with worked steps", "Code"],
        ["Oak", long, "71.2", "40.5"],
        ["Oak", "Small", "74.9", "38.6"],
        ["Fir", "Large", "80.1", "55.4"],
    ]


def test_columns_as_close_as_words():
    paper = Paper()
    rows = [["Model", "Sum", "Map", "Cod"], *(row for row in SCORES[1:] if "-" not in row)]
    paper.table(72, 100, rows, step=23)
    assert texts(paper.only_table()) == rows


def test_a_table_drawn_column_by_column():
    paper = Paper()
    framed(paper, 100, 114, 156, right=327)
    for column in range(4):
        for number, row in enumerate(SCORES):
            paper.row(72, 110 + 14 * number, [text if i == column else "" for i, text in enumerate(row)])
    assert texts(paper.only_table()) == SCORES


def test_a_figure_between_two_columns_is_given_to_both_with_a_doubt():
    paper = Paper()
    paper.table(72, 100, [*SCORES, ["Dogwood", "12.5", "", ""]])
    paper.text(272, 166, "88.7", align="centre")
    table = paper.only_table()
    assert texts(table)[-1] == ["Dogwood", "12.5", "88.7", "88.7"]
    assert table.doubts == ["Some figures, such as “88.7”, stand between rows or columns and were given to each."]


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [
        (SCORES[1:], "No header was found above the first row of figures."),
        ([["Model", "Acc", "Acc", "Code"], *SCORES[1:]], "Several columns have the same header, “Acc”."),
        ([["Model", "Reading", "Sums", ""], *SCORES[1:]], "Column 4 holds figures but has no header."),
    ],
)
def test_a_header_that_does_not_name_each_column_is_doubted(rows, doubt):
    paper = Paper()
    paper.table(72, 100, rows, header=rows[0][0] == "Model")
    table = paper.only_table()
    assert (texts(table), table.doubts) == (rows, [doubt])


def test_text_that_is_printed_thrice_to_look_bold_is_read_once():
    paper = Paper()
    paper.table(70, 100)
    for shift in (0.25, 0.5):
        paper.table(70 + shift, 100, look="bare")
    assert texts(paper.only_table()) == SCORES


@pytest.mark.parametrize(
    ("left", "right", "y", "text"),
    [(180, 199, 135.5, "[struck out: 74.9]"), (180, 199, 139.5, "74.9"), (165, 215, 135.5, "74.9")],
    ids=["through", "under", "past"],
)
def test_only_a_line_through_a_figure_strikes_it_out(left, right, y, text):
    paper = Paper()
    paper.table(72, 100)
    paper.rule(left, right, y)
    assert texts(paper.only_table()) == [*SCORES[:2], ["Birch-13B", text, "-", "38.6"], SCORES[3]]


def test_a_header_line_with_hardly_any_gaps_is_parted_by_its_columns():
    paper = Paper()
    paper.text(77, 111, "Model")
    left = 160
    for name in ("Reading", "Arithmetic", "Geography"):
        right = paper.text(left, 127, name)
        for y, figure in ((145, "71.2"), (159, "40.5")):
            paper.text((left + right) / 2, y, figure, align="centre")
        left = right + 4
    paper.text(77, 145, "Alder")
    paper.text(77, 159, "Birch")
    framed(paper, 100, 132, 164, right=left)
    assert headers(paper.only_table()) == [["Model"], ["Reading"], ["Arithmetic"], ["Geography"]]


def test_two_sizes_under_a_name_are_two_levels():
    paper = Paper()
    framed(paper, 100, 143, 176, right=272)
    paper.row(72, 111, ["Task", "Alder", "Birch"], style="B")
    paper.row(72, 125, ["Active", "400M", "3B"])
    paper.row(72, 137, ["Total", "1B", "20B"])
    paper.row(72, 156, ["Sums", "36.6", "55.2"])
    paper.row(72, 170, ["Code", "39.0", "58.2"])
    assert headers(paper.only_table())[1:] == [["Alder", "400M", "1B"], ["Birch", "3B", "20B"]]


def names_typed_in_one_cell(*names):
    paper = Paper()
    framed(paper, 100, 114, 170, right=272)
    paper.row(72, 110, ["Model", "Sums", "Code"], style="B")
    paper.row(72, 124, ["Alder", "36.6", "55.2"])
    for y, name in zip((138, 152), names, strict=True):
        paper.text(77, y, name)
    paper.row(72, 138, ["", "39.0", "58.2"])
    paper.row(72, 152, ["", "41.5", "60.1"])
    paper.row(72, 166, ["Dogwood", "45.3", "63.7"])
    return paper.only_table()


def test_a_name_that_is_repeated_line_by_line_is_not_wrapped_text():
    assert [row[0] for row in texts(names_typed_in_one_cell("Birch", "Birch"))[2:4]] == ["Birch", "Birch"]


def test_names_typed_in_one_cell_go_to_their_rows():
    table = names_typed_in_one_cell("Birch", "Cedar")
    assert texts(table)[2:4] == [["Birch", "39.0", "58.2"], ["Cedar", "41.5", "60.1"]]
    assert table.doubts == ["“Birch Cedar” was read as several names, one for each of its rows."]


def test_rows_that_share_all_their_labels_are_doubted():
    assert names_typed_in_one_cell("Birch with", "Cedar").doubts == [
        "“Birch with Cedar” stands for several rows, and nothing tells them apart: it may be several names."
    ]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (["Instruction", "Following"], ["Instruction Following"] * 2),
        (["", "Visual", "Grounding", ""], ["Visual Grounding"] * 4),
        (["Maths", "Code"], ["Maths", "Code"]),
    ],
)
def test_a_category_typed_as_two_rows_is_one_label(typed, read):
    paper = Paper()
    framed(paper, 100, 114, 142, 142 + 14 * len(typed), right=327)
    paper.row(72, 110, ["Topic", "Task", "Alder", "Birch"], style="B")
    for number, topic in enumerate(["General", "", *typed]):
        paper.row(72, 124 + 14 * number, [topic, f"Quiz {'ABCDEF'[number]}", f"3{number}.5", "55.2"])
    assert [row[0] for row in texts(paper.only_table())[3:]] == read


@pytest.mark.parametrize(("first", "words"), [("Verifi", ["Verified"]), ("Veri", ["Veri", "ed"])])
def test_an_italic_ligature_does_not_end_its_word(first, words):
    # The fonts that the tests draw with have no ligatures.
    italic = Style(10, italic=True)
    runs = [Word(first, 0, 25, 100, italic), Word("ed", 26.5, 36, 100, italic)]
    assert [word.text for word in _join_scripts(runs)] == words


def test_a_ruled_row_that_ends_in_a_score_is_no_header():
    paper = Paper()
    rows = [["Alder", "Acme", "open", "dense", "83.3%"], ["Birch", "Bolt", "closed", "sparse", "73.8%"]]
    paper.table(72, 100, [["Model", "Details", "", "", "Sums"], *rows], "lined")
    table = paper.only_table()
    assert (texts(table)[1:], table.header_rows) == (rows, 1)


@pytest.mark.parametrize(("code", "tick"), [("!", "✓"), ("%", "✗")])
def test_the_ticks_of_a_symbol_font(code, tick):
    assert (character(ord(code), "bbding", False), character(ord(code), "Times", False)) == (tick, code)


def test_a_section_title_ruled_off_under_the_header_is_a_row_of_the_body():
    paper = Paper()
    framed(paper, 100, 114, 128, 156, right=327)
    paper.row(72, 110, ["Model", "Reading", "Sums", "Code"], style="B")
    paper.text(199.5, 124, "Open", style="B", align="centre")
    paper.row(72, 138, SCORES[1])
    paper.row(72, 152, SCORES[2])
    table = paper.only_table()
    assert (table.header_rows, texts(table)[:2]) == (1, [SCORES[0], ["Open"] * 4])


def test_figures_that_ran_together_are_doubted_though_their_column_is_taken_for_labels():
    rows = [["Model", "Quiz", "Mean"], ["Acme-7B", "41.5 628.1 1.0", "40.5"]]
    table = Table([list(map(Cell, row)) for row in rows], header_rows=1, label_columns=2)
    assert "“41.5 628.1 1.0”: two rows or columns may have run together" in grid_doubts(table, Mock(phrases=[]))[0]
