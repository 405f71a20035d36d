import pytest

from ingest.readers.grids import build_tables
from ingest.readers.layout import guess_layout
from ingest.tables import Cell
from tests.ingest.readers.grid_checks import scores, texts


def cells(*lines):
    return [[Cell(text) for text in line.split(",")] for line in lines]


@pytest.mark.parametrize(
    ("lines", "layout"),
    [
        (["Model,# Shots,Size (B),CoT,MMLU (5-shot)", "A,5,7,✓,71.2", "B,0,1.5,✗,65.0"], (1, 4)),
        (["Pos,Model,Elo", "1,A,1300", "2,B,1250"], (1, 2)),
        (["Model,Solved,Licence,Acc", "A,13,MIT,71.2"], (1, 1)),
        (["Model,MBPP,MMLU", "A,-,71.2", "B,-,65.0"], (1, 1)),
        (["Model,4096,8192", "A,71.2,65.0"], (1, 1)),
        (["Task,A,B", "Architecture,MoE,Dense", "Params,21B,72B", "MMLU,71.2,65.0"], (1, 1)),
        ([",A,B", "Model Size,32B,7B", "MMLU,71.2,65.0"], (1, 1)),
        ([",A,A", "Size,32B,7B", "MMLU,71.2,65.0"], (2, 1)),
        (["Model,Size [V/L] (B),Acc", "A,0.3/7,71.2"], (1, 2)),
        (["Task,A,B", ",Base,Base", "Code,,", "MBPP,71.2,65.0"], (2, 1)),
        (["Model,pass@k,", ",1,5", "A,71.2,80.0"], (2, 1)),
        (["A,71.2,65.0", "B,1.5,2.5"], (0, 1)),
        (["Model,Link", "A,here"], (1, 1)),
    ],
)
def test_layout(lines, layout):
    assert guess_layout(cells(*lines)) == layout


def test_leading_blanks_are_ditto_marks_until_a_section_row():
    [table] = build_tables(cells("Set,Model,Metric,Acc", "S,A,em,1.5", ",,f1,2.5", ",B,,3.5", "Other,,,", ",C,em,4.5"))
    assert list(scores(table)) == [(row, "Acc") for row in ("S / A / em", "S / A / f1", "S / B", "C / em")]


def test_a_label_that_may_be_centred_is_doubted():
    [table] = build_tables(cells("Family,Size,Acc", ",1B,1.5", "Net,7B,2.5", ",70B,3.5"))
    assert table.doubts == [
        "Blank labels were filled from above, but “Net” may stand in the middle of its rows. Check them."
    ]


def test_a_second_header_starts_a_second_table():
    tables = build_tables(cells("Model,MMLU,BBH", "A,1.5,2.5", "Model,MBPP,", "A,3.5,"))
    assert [texts(table) for table in tables] == [
        [["Model", "MMLU", "BBH"], ["A", "1.5", "2.5"]],
        [["Model", "MBPP"], ["A", "3.5"]],
    ]


def test_a_spread_in_its_own_columns_joins_its_value():
    [table] = build_tables(cells("Task,Value,,Stderr", "a,0.37,±,0.01", "b,0.55,±,N/A"))
    assert scores(table) == {("a", "Value"): "0.37 ± 0.01", ("b", "Value"): "0.55"}


def test_a_remark_is_not_repeated_in_the_blank_below_it():
    [table] = build_tables(cells("Remarks,Model,Acc", "our run,A,1.5", ",B,2.5"))
    assert [row for row, _ in scores(table)] == ["our run / A", "B"]


def test_a_header_broken_at_a_hyphen_is_joined():
    [table] = build_tables(cells("Task,Net-,Web", ",7B Base,Base", "a,1.5,2.5"))
    assert scores(table) == {("a", "Net-7B Base"): "1.5", ("a", "Web / Base"): "2.5"}


def test_a_second_header_may_have_another_corner():
    tables = build_tables(cells("Small,Net-1B,Web-2B", "MMLU,1.5,2.5", "Large,Net-70B,Web Pro", "MMLU,3.5,4.5"))
    assert [scores(table) for table in tables] == [
        {("MMLU", "Net-1B"): "1.5", ("MMLU", "Web-2B"): "2.5"},
        {("MMLU", "Net-70B"): "3.5", ("MMLU", "Web Pro"): "4.5"},
    ]


@pytest.mark.parametrize("row", ["Params,7B,70B", "Format,BF16,FP8", "Base model,Oak-2,Elm-3", "Kind,MoE,Dense"])
def test_a_row_that_describes_the_models_is_no_header(row):
    assert len(build_tables(cells("Task,Net-1B,Web-2B", "MMLU,1.5,2.5", row, "BBH,3.5,4.5"))) == 1


@pytest.mark.parametrize(
    ("lines", "labels"),
    [
        (["Instruction,A,1.5", "Following,B,2.5", ",C,3.5"], [f"Instruction Following / {task}" for task in "ABC"]),
        (["Maths &,A,1.5", "Logic,B,2.5"], ["Maths & Logic / A", "Maths & Logic / B"]),
        (["Maths,A,1.5", "Logic,B,2.5"], ["Maths / A", "Logic / B"]),
        (["Code,Live-,1.5", ",Bench,", ",B,2.5"], ["Code / Live-Bench", "Code / B"]),
        (["Code,A,1.5", ",Live-,", ",Bench,2.5"], ["Code / A", "Code / Live-Bench"]),
        (["Code,A,1.5", ",(pass@1),", ",B,2.5"], ["Code / A (pass@1)", "Code / B"]),
        (["Chat,A,1.5", ",Instruction,", ",Following,2.5"], ["Chat / A", "Chat / Instruction Following"]),
        (["Chat,Function,1.5", ",Calling,", ",B,2.5"], ["Chat / Function Calling", "Chat / B"]),
        (["Chat,A,1.5", "Tasks,,", "Maths,B,2.5"], ["Chat / A", "Maths / B"]),
        (["Code,A,1.5", "(Other tasks),,", "Maths,B,2.5"], ["Code / A", "Maths / B"]),
    ],
)
def test_a_label_typed_as_two_rows_is_joined(lines, labels):
    [table] = build_tables(cells("Topic,Task,Net", *lines))
    assert [row for row, _ in scores(table)] == labels


@pytest.mark.parametrize(
    ("lines", "labels"),
    [
        (["Acc,Model", "1.5,A", "2.5,B"], ["A", "B"]),
        (["Acc,Model", "1.5,A", "2.5,B", "3.5,C", "4.5,D", "5.5,360"], ["A", "B", "C", "D", "360"]),
        (["Provider,Acc,Model name", "X,1.5,A", "Y,2.5,B"], ["X / A", "Y / B"]),
        (["Track,Acc,System", "Open,1.5,A", "Open,2.5,B"], ["Open / A", "Open / B"]),
        (["Entry,Acc,Model", "Fast,1.5,A", "Slow,2.5,A"], ["Fast", "Slow"]),
    ],
)
def test_names_to_the_right_of_the_scores_become_labels(lines, labels):
    [table] = build_tables(cells(*lines))
    assert [row for row, column in scores(table) if column == "Acc"] == labels
