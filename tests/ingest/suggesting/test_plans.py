import pytest

from ingest.readers import read_document
from ingest.readers.stored import reading_from_json, reading_to_json
from ingest.suggesting.context import Context
from ingest.suggesting.figures import harvest
from ingest.suggesting.plans import plan_table
from ingest.tables import Cell, Passage, Table
from tests.suggesting import vocabulary_of

KNOWN = vocabulary_of(Quiz=["accuracy"], TraceBench=[("pass@1", "input prediction"), ("pass@1", "output prediction")])


def harvested(text, edits=None, context=None, header_rows=1, label_columns=1, **facts):
    rows = [[Cell(cell.strip()) for cell in line.split(";")] for line in text.strip().splitlines()]
    return harvest(plan_table(Table(rows, header_rows, label_columns, **facts), context or Context(KNOWN), edits))


def scores(text, *keys, **options):
    keys = ("model", "measure", *keys)
    return [(s.figure.printed, *map(s.facts.get, keys)) for s in harvested(text, **options).taken]


def test_models_in_columns_get_their_sizes_and_rows_that_are_no_scores_are_left_out():
    table = """
        ; # Shots; Acme; Zeta-2
        Architecture; -; Dense; MoE
        # Total Params; -; 7B; 30B
        # Activated Params; -; 7B; 3B
        General; ; ;
        Quiz; 5-shot; 60.1; 70.2
        Gain; -; +1.0; -2.0
        Tokens/s; -; 99; 120
        Average; -; 60.1; 70.2
    """
    assert scores(table, "shots", "parameters", "active_parameters", label_columns=2) == [
        ("60.1", "Acme", "Quiz", "5", "7B", "7B"),
        ("70.2", "Zeta-2", "Quiz", "5", "30B", "3B"),
    ]


def test_a_model_is_put_together_from_family_size_and_tick_columns():
    table = """
        Model; Size; CoT; Quiz; Avg.; Δ
        Acme; 7B; ✗; 10; 10; 0
        Acme; 2.4B/16B; ✓; 20; 20; 10
    """
    assert scores(table, "prompting", "active_parameters", label_columns=3) == [
        ("10", "Acme 7B", "Quiz", "direct", None),
        ("20", "Acme 16B", "Quiz", "cot", "2.4B"),
    ]


@pytest.mark.parametrize(
    "where",
    [
        {"caption": "Table 3. Results on TraceBench.", "label": "Table 3"},
        {"headings": ["TraceBench", "Results"]},
        {"context": Context(KNOWN, file_name="tracebench-leaderboard.csv")},
    ],
)
def test_the_benchmark_may_be_named_only_around_the_table(where):
    assert scores("Model; Input-CoT\nAcme-7B; 10", "prompting", **where) == [
        ("10", "Acme-7B", "TraceBench / Input", "cot")
    ]


def test_a_file_name_does_not_claim_other_benchmarks():
    context = Context(KNOWN, file_name="tracebench.csv")
    assert scores("Model; Riddles\nAcme-7B; 10", context=context) == [("10", "Acme-7B", "Riddles")]


def test_an_unknown_benchmark_comes_from_the_caption_and_the_stage_from_a_heading():
    found = scores("Model; Python\nAcme-7B; 10", "stage", caption="Scores on PolyBench.", headings=["Base Models"])
    assert found == [("10", "Acme-7B", "PolyBench / Python", "base")]


@pytest.mark.parametrize("caption", ["Scores on PBQ and MBQ.", "Scores on PolyBench Hard, MonoBench and others."])
def test_a_caption_that_names_two_benchmarks_gives_no_stump_of_the_first(caption):
    assert Context(KNOWN).benchmark(Table([], 1, 1, caption=caption), ["Python"]) == ""


@pytest.mark.parametrize(("page", "shots"), [(5, "4"), (15, None)])
def test_shots_come_from_the_prose_shortly_before(page, shots):
    context = Context(KNOWN, passages=[Passage("We run Quiz (Doe et al., 2021) (4-shot, CoT) and others.", 3)])
    assert scores("; Acme-7B\nQuiz; 10", "shots", context=context, page=page) == [("10", "Acme-7B", "Quiz", shots)]


@pytest.mark.parametrize("label_columns", [1, 3])
def test_a_long_table_of_another_tools_results_maps_itself(label_columns):
    table = """
        Model; Benchmark; Metric; Score; Standard error; Shots; Temperature; Samples; Harness; Flag; Notes
        acme/a-7b; Quiz; acc; 0.41; 0.02; 5; 0.7; 3; toolkit 1.2; partial; First 50 only.
    """
    assert [score.facts for score in harvested(table, label_columns=label_columns).taken] == [
        {
            "role": "scores",
            "model": "acme/a-7b",
            "measure": "Quiz / acc",
            "shots": "5",
            "temperature": "0.7",
            "samples": "3",
            "harness": "toolkit 1.2",
            "flag": "partial",
            "note": "First 50 only.",
            "uncertainty_column": "5",
            "uncertainty_kind": "standard error",
        }
    ]


def test_each_row_of_a_long_table_has_its_own_kind_of_uncertainty_scale_and_origin():
    table = """
        Model; Benchmark; Score; Standard error; Uncertainty; Unit; Tools; Cell
        A-7B; Quiz; 0.4; 0.02; ; proportion; ;
        B-7B; Quiz; 0.5; ; 0.1; percent; search; Table 1, row 2
    """
    assert [
        found[3:] for found in scores(table, "uncertainty_column", "uncertainty_kind", "scale", "tools", "note")
    ] == [
        ("4", "standard error", "100", None, None),
        ("5", None, "1", "search", "Cell: Table 1, row 2."),
    ]


def test_scores_that_would_share_a_row_are_told_apart_by_what_differs():
    table = "Model; Benchmark; Shots; Score\nA-7B; Quiz; 0; 10\nA-7B; Quiz; 5; 20"
    assert scores(table, "variant") == [("10", "A-7B", "Quiz", None), ("20", "A-7B", "Quiz", "5-shot")]
    table = "Benchmark; Model; Our results; Reported results\nQuiz; A-7B; 10; 11"
    assert [variant for *_, variant in scores(table, "variant")] == ["Our results", "Reported results"]
    table = "Benchmark; A-7B\nQuiz; 10\nQuiz*; 11"
    assert [variant for *_, variant in scores(table, "variant")] == ["Quiz", "Quiz*"]


def test_double_cells_take_their_names_from_the_labels():
    table = "Dataset; Model; WER↓\nSpeech clean | noisy; A-7B; 1.5 | 4.0"
    assert scores(table, "direction", label_columns=2) == [
        ("1.5", "A-7B", "Speech / WER / clean", "lower"),
        ("4.0", "A-7B", "Speech / WER / noisy", "lower"),
    ]
    assert scores("; A-7B\n; (Score | TPF)\nQuiz; 85.1 | 3.2", header_rows=2) == [("85.1", "A-7B", "Quiz")]


def test_of_an_unexplained_double_cell_only_the_first_figure_is_taken_and_that_is_said():
    found = harvested("; A-7B\nQuiz; 85.1 | 73.2")
    assert ([score.figure.printed for score in found.taken], found.unnamed_parts) == (["85.1"], 1)


def test_abbreviations_among_the_scores_stay_scores():
    found = scores("Model; BP; AP; SE\nA-7B; 30; 40; 50")
    assert [measure for *_, measure in found] == ["BP", "AP", "SE"]


def test_a_cell_that_is_no_number_is_left_out_with_its_reason():
    found = harvested("Model; Quiz\nA-7B; 10\nB-7B; l2.5")
    assert (len(found.taken), found.unread) == (1, {(2, 1): "“l2.5” is not a number."})


def test_every_suggestion_can_be_overruled():
    table = "; North; South\nEast; 1*; x2\nAverage; 3; 4"
    edits = {
        "table": {"columns_are": "models", "shots": "2"},
        "row-3": {"role": "scores", "measure": "West"},
        "cell-2-3": {"text": "2"},
        "cell-3-3": {"role": "ignore"},
        "mark-*": {"shots": "9"},
    }
    assert scores(table, "shots", edits=edits) == [
        ("1*", "North", "East", "9"),
        ("2", "South", "East", "2"),
        ("3", "North", "West", "2"),
    ]


def test_a_heading_over_several_models_is_no_part_of_their_names():
    table = "; Open-Weights Models; Base Models; Acme\n; Alder-7B; Birch-7B; 9B\nQuiz; 10; 20; 30"
    assert scores(table, "stage", header_rows=2) == [
        ("10", "Alder-7B", "Quiz", None),
        ("20", "Birch-7B", "Quiz", "base"),
        ("30", "Acme 9B", "Quiz", None),
    ]


def test_a_headings_stage_is_dropped_where_the_tables_own_names_contradict_it():
    found = scores("Model; Quiz\nAlder-7B-Instruct; 10\nBirch-V3; 20", "stage", headings=["Base Models"])
    assert [stage for *_, stage in found] == [None, None]


def test_diff_names_a_difference_only_on_its_own():
    found = scores("Model; Edits-diff; Diff Pass@2; Diff.\nA-7B; 10; 20; 10")
    assert [measure for *_, measure in found] == ["Edits-diff", "Diff Pass@2"]


def test_initials_under_a_benchmark_stand_for_it():
    found = scores("; WordGames; WordGames\n; WG; WG+\nA-7B; 10; 20", header_rows=2)
    assert [measure for *_, measure in found] == ["WordGames", "WordGames+"]


def test_languages_divide_a_benchmark_only_where_it_is_repeated():
    table = "Benchmark; Language; A-7B\nQuiz; Thai; 10\n{}; Hindi; 20\n{}; Welsh; 30"
    assert scores(table.format("Quiz", "Quiz"), label_columns=2)[0] == ("10", "A-7B", "Quiz / Thai")
    assert scores(table.format("Sums", "Maps"), label_columns=2)[0] == ("10", "A-7B", "Quiz")


def test_a_row_of_lengths_is_no_misread_row_of_scores():
    found = harvested("; A-7B; B-7B\nThinking budget; 80K; 32k\nQuiz; 10; 20")
    assert (len(found.taken), found.unread) == (2, {})


def test_a_range_of_shots_is_a_note_and_no_number():
    found = scores("Benchmark; Shots; A-7B\nQuiz; 3-5 shot; 10", "shots", "setup_notes", label_columns=2)
    assert found == [("10", "A-7B", "Quiz", None, "3-5 shot.")]


def test_ticks_for_a_models_licence_make_no_variant():
    table = "Model; Open source; Open book; Quiz\nA-7B (few-shot); ✓; ✓; 10"
    assert scores(table, "variant", "setup_notes", label_columns=3) == [
        ("10", "A-7B", "Quiz", "Open book", "few-shot.")
    ]


def test_training_on_the_base_model_names_no_stage():
    found = scores("Model; Quiz\nA-7B; 10", "stage", headings=["Reinforcement Learning on the Base Model"])
    assert found == [("10", "A-7B", "Quiz", None)]


def test_the_name_of_a_header_row_of_sizes_is_not_the_name_of_its_column():
    table = "Benchmark; Metric; Alder; Birch\nParameters; Parameters; 2B; 8B\nQuiz; 5-shot; 10; 20"
    assert scores(table, "shots", header_rows=2, label_columns=2) == [
        ("10", "Alder 2B", "Quiz", "5"),
        ("20", "Birch 8B", "Quiz", "5"),
    ]


@pytest.mark.parametrize("heading", ["", "Benchmark"])
def test_a_category_beside_the_benchmarks_is_no_part_of_their_names(heading):
    table = f"""
        Benchmark; {heading}; Acme-7B; Zeta-7B
        General; Quiz; 1.5; 2.5
        General; Maps; 3.5; -
        Long Context; Needles; 4.5; -
    """
    assert [score[2] for score in scores(table, label_columns=2)] == ["Quiz", "Quiz", "Maps", "Needles"]


@pytest.mark.parametrize(
    ("upper", "lower", "measures"),
    [
        ("Agentic Coding; Math", "Repairs; Sums", ["Repairs", "Sums"]),
        ("English; Chinese", "Quiz; Quiz", ["English / Quiz", "Chinese / Quiz"]),
        ("MATH; Code", "Algebra; Hard", ["MATH / Algebra", "Code / Hard"]),
    ],
)
def test_a_category_above_a_benchmark_goes_unless_it_is_needed(upper, lower, measures):
    table = f"Model; {upper}\nModel; {lower}\nAcme-7B; 1.5; 2.5"
    assert [score[2] for score in scores(table, header_rows=2)] == measures


def test_section_rows_name_the_benchmarks_where_the_columns_name_only_languages():
    table = """
        Model; Python; Java
        Quiz; ;
        Acme-7B; 1.5; 2.5
        Maps (3-shot); ;
        Acme-7B; 3.5; -
    """
    assert scores(table, "shots", "variant") == [
        ("1.5", "Acme-7B", "Quiz / Python", None, None),
        ("2.5", "Acme-7B", "Quiz / Java", None, None),
        ("3.5", "Acme-7B", "Maps / Python", "3", None),
    ]


def test_a_name_in_two_sizes_is_two_models_and_not_two_variants():
    table = "Model; Acme; Acme; Zeta\n# Params; 0.6B; 8B; 1B\nQuiz; 1.5; 2.5; 3.5"
    assert [score[1::2] for score in scores(table, "variant")] == [
        ("Acme 0.6B", None),
        ("Acme 8B", None),
        ("Zeta 1B", None),
    ]


def test_a_row_of_sizes_in_the_header_leaves_the_benchmarks_their_column():
    table = "; Acme 32B; Zeta\nModel Size; 32.8B; 14B\nQuiz; 1.5; 2.5"
    assert scores(table, "parameters", header_rows=2) == [
        ("1.5", "Acme 32B", "Quiz", "32.8B"),
        ("2.5", "Zeta 14B", "Quiz", "14B"),
    ]


@pytest.mark.parametrize(
    ("around", "measure"),
    [
        ({"caption": "Perplexity by domain."}, "News / perplexity"),
        ({"caption": "Perplexity and accuracy by domain."}, "News"),
        ({"headings": ["Results", "PressBench"]}, "PressBench / News"),
        ({"headings": ["Leaderboard on PressQuiz (test)"]}, "PressQuiz / News"),
        ({"caption": "Results on PressQA Tasks."}, "PressQA / News"),
        ({"caption": "Results on TraceBench and PressQA."}, "News"),
    ],
)
def test_what_the_surroundings_add_to_an_unknown_label(around, measure):
    assert scores("Model; News\nAcme-7B; 12.5", **around) == [("12.5", "Acme-7B", measure)]


def test_dates_and_differences_are_no_scores_and_shots_survive_a_mixed_heading():
    table = """
        Model; Setting/Length; Quiz base version; Released; ∆1; TFLOPS
        Acme-7B; 3-shot; 41.5; 45366; 0.5; 99.5
        Decrease; 3-shot; -1.5; -; -; -
    """
    assert scores(table, "shots", label_columns=2) == [("41.5", "Acme-7B", "Quiz base version", "3")]


@pytest.mark.parametrize(("label", "temperature"), [("Quiz pass@1", "0"), ("Quiz pass@10", None)])
def test_a_captions_greedy_decoding_holds_unless_some_score_needs_samples(label, temperature):
    (score,) = scores(f"Model; {label}\nAcme-7B; 12.5", "temperature", caption="Results (greedy mode).")
    assert score[-1] == temperature


def test_the_shots_of_base_models_are_not_given_to_instruct_models():
    text = (
        "# Base models\nWe run QUIZ (5-shot).\n\n|Model|Quiz|\n|-|-|\n|A-7B|10|\n\n"
        "# Results after tuning\n|Model|Quiz|\n|-|-|\n|A-7B-Instruct|20|\n"
    )
    reading = reading_from_json(reading_to_json(read_document(text.encode(), "a.md")))
    context = Context(KNOWN, passages=reading.passages)
    taken = [harvest(plan_table(table, context)).taken[0] for table in reading.tables]
    assert [score.facts.get("shots") for score in taken] == ["5", None]


@pytest.mark.parametrize(("second", "name"), [("Zeta-7B", "Acme-7B"), ("Acme-7B", "Acme-7B first")])
def test_a_checkpoint_column_joins_the_name_only_where_it_tells_rows_apart(second, name):
    table = f"Model; Checkpoint; Quiz\nAcme-7B; first; 1.5\n{second}; last; 2.5"
    assert scores(table, label_columns=2)[0] == ("1.5", name, "Quiz")


def test_a_benchmark_above_the_models_is_no_part_of_their_names():
    table = "; Quiz; Quiz\nLanguage; Acme-7B; Zeta-7B\nThai; 1.5; 2.5"
    assert [score[1] for score in scores(table, header_rows=2)] == ["Acme-7B", "Zeta-7B"]


def test_math_among_other_categories_is_not_the_benchmark_of_that_name():
    known = vocabulary_of(MATH=["accuracy"])
    table = "Model; Knowledge; Coding; Math\nAcme-7B; 1.5; 2.5; 3.5"
    assert scores(table, context=Context(known))[-1] == ("3.5", "Acme-7B", "Math tasks")


def test_a_row_that_only_names_an_addition_continues_the_model_above():
    table = "Model; Quiz\nAcme-7B; 1.5\n+ CoT; 2.5\nw/o tools; 3.5\nZeta-7B; 4.5\n+ tuning; 5.5"
    assert [(score[1], *score[3:]) for score in scores(table, "prompting", "tools")] == [
        ("Acme-7B", None, None),
        ("Acme-7B", "cot", None),
        ("Acme-7B", None, "no tools"),
        ("Zeta-7B", None, None),
        ("Zeta-7B + tuning", None, None),
    ]
