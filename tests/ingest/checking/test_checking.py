import io
import json
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.corrections import correct
from ingest.checking.figures import Number
from tests.checking import DRAFT, check, make_record, statuses, unmatched
from tests.factories import make_measure, make_model, make_observation, make_source
from tests.importing import review, start
from tests.pages import main_text


@pytest.fixture
def record(db):
    return make_record()


def number(text):
    return Number.of(Decimal(text))


@pytest.mark.parametrize(
    ("printed", "exact", "rounds", "transposes"),
    [
        ("71.2", "71.24", True, False),
        ("71.2", "71.25", True, False),
        ("71.3", "71.25", True, False),
        ("71.2", "71.26", False, False),
        ("71.20", "71.2", True, False),
        ("71.42", "71.24", False, True),
        ("17.2", "71.24", False, True),
        ("72.1", "71.2", False, True),
        ("21.7", "71.2", False, False),
        ("5.3", "50.3", False, True),
    ],
)
def test_rounding_and_transposition(printed, exact, rounds, transposes):
    assert number(printed).rounds_from(number(exact)) == rounds
    assert number(printed).transposes(number(exact)) == transposes


def test_a_match_cites_the_earliest_source_first_with_its_setup(record):
    first = record["71.24"]
    cited = [
        make_observation(first.model, "71.2", measure=first.measure, source=make_source(published=day))
        for day in ("", "2025-01", "2023-11")
    ]
    assert check(DRAFT.replace("71.24", "71.2"))["71.2"].observations == [cited[2], first, cited[1], cited[0]]
    assert check(DRAFT)["71.24"].reason == (
        "The Acme Report (2024, Table 1) gives 71.24% for Acme-7B-Instruct on QuizBench accuracy (5-shot)."
    )
    # The coarser sources cannot vouch for digits that the finer one contradicts.
    assert unmatched(DRAFT.replace("71.24", "71.22")) == {"71.22": "differs"}


@pytest.mark.parametrize(
    "text",
    [
        "Model,QuizBench,SumEval\nAcme-7B-Instruct,0.712,0.558\nBolt-9B-Instruct,0.786,0.611",
        "Benchmark;Acme 7B Instruct;Bolt 9B Instruct\nQuizBench (5-shot);71,2 %;78,6 %\nSumEval;56;61",
        r"""\begin{tabular}{lcc}\toprule Model & QuizBench~\cite{quiz} & SumEval$^\dagger$ \\ \midrule
        Acme-7B-Instruct~\citep{acme}$^{a}$ & 71.2$^{*}$ & \underline{55.8}\textsuperscript{2} \\
        \textsc{Bolt-9B-Instruct} & \textbf{78.6} & $\mathbf{61.1}_{\pm 0.4}$ \\ \bottomrule\end{tabular}""",
    ],
)
def test_tables_as_papers_write_them(record, text):
    assert list(statuses(text, "").values()) == ["matches"] * 4


@pytest.mark.parametrize(
    ("right", "wrong", "owner"),
    [("55.81", "47.66", "Acme-7B-Base on SumEval"), ("40.37", "30.15", "Acme-7B-Instruct on Cup 2025")],
)
def test_a_siblings_figure_and_another_editions_are_misplaced(record, right, wrong, owner):
    draft = DRAFT.replace(right, wrong)
    assert unmatched(draft) == {wrong: "misplaced"}
    assert owner in check(draft)[wrong].reason
    assert check(draft)[wrong].observations == [record[wrong]]


def test_swapped_lines_are_misplaced(record):
    assert (
        list(statuses(DRAFT.replace("Acme-7B", "X").replace("Bolt-9B", "Acme-7B").replace("X", "Bolt-9B")).values())
        == ["misplaced"] * 6
    )
    cells = check(DRAFT.replace("71.24,55.81", "55.81,71.24"))
    assert cells["55.81"].status == cells["71.24"].status == "misplaced"
    assert "swapped" in cells["55.81"].reason


def test_another_modes_figure_is_misplaced_only_where_the_label_names_a_mode(record):
    model = make_model("Cog-8B", stage="instruct", mode="hybrid")
    for mode, figure in (("thinking", "88.31"), ("non-thinking", "69.47")):
        make_observation(model, figure, measure=record["71.24"].measure, configuration={"mode": mode})
    assert unmatched(DRAFT + "Cog-8B (thinking),69.47,,") == {"69.47": "misplaced"}
    assert unmatched(DRAFT + "Cog-8B,69.47,,") == {}
    caption = "Table 1: Models without thinking.\n\n| Model | QuizBench |\n|---|---|\n| Cog-8B | 69.47 |\n"
    assert statuses(caption, "draft.md") == {"69.47": "matches"}


def test_a_variant_in_a_name_is_known_only_for_a_model_that_is_recorded_with_it(record):
    plain = record["71.24"]
    make_observation(plain.model, "83.6", measure=plain.measure, configuration={"variant": "context management"})
    rows = "Acme-7B-Instruct (context management),83.6,,\nBolt-9B-Instruct (context management),85.2,,\n"
    assert unmatched(DRAFT + rows) == {"85.2": "unknown"}


def test_a_nickname_is_recognised_by_its_figures_and_a_swap_of_two_still_shows(record):
    table = "Model,QuizBench,SumEval,Cup 2024,Cup 2025\n{},71.24,55.81,40.37,31.05\n{},78.59,61.13,44.72,35.06\n"
    assert unmatched(table.format("Big Acme", "New Bolt")) == {"31.05": "differs"}
    assert "“Big Acme” is read as Acme-7B-Instruct" in check(table.format("Big Acme", "New Bolt"))["71.24"].reason
    assert all(status.is_flagged for status in statuses(table.format("New Bolt", "Big Acme")).values())
    assert set(statuses(table.format("Ours", "Theirs")).values()) == {"unknown"}


def test_a_nickname_that_is_swapped_with_a_known_name_shows(record):
    table = "Model,QuizBench,SumEval,Cup 2024\nNew Bolt,71.24,55.81,40.37\nAcme-7B-Instruct,78.59,61.13,44.72\n"
    assert set(statuses(table).values()) == {"misplaced"}


def test_one_equal_and_one_transposed_figure_settle_an_unclear_measure(record):
    table = "Model,SumEval_macro\nAcme-7B-Instruct,55.81\nBolt-9B-Instruct,{}\n"
    assert statuses(table.format("16.13")) == {"55.81": "matches", "16.13": "differs"}
    assert set(statuses(table.format("58.02")).values()) == {"unknown"}


def test_a_split_that_one_side_leaves_unstated_is_no_misplacement(record):
    plain = record["71.24"]
    split = make_measure("QuizBench", slug="val", name="QuizBench val accuracy", subset="val")
    make_observation(record["78.59"].model, "80.13", measure=split)
    assert unmatched(DRAFT.replace("QuizBench", "QuizBench (val)")) == {}
    assert unmatched(DRAFT.replace("78.59", "80.13")) == {}
    assert check(DRAFT.replace("QuizBench", "QuizBench (val)"))["71.24"].observations == [plain]


def test_on_a_measure_full_of_ties_an_equal_figure_is_no_evidence(record):
    rows = "".join(
        f"Own run {letter},{figure},,\n" for letter, figure in zip("ABCDEF", ["64.02", "70.5"] * 3, strict=True)
    )
    draft = DRAFT.replace("78.59", "71.24")
    assert check(draft)["71.24"].status == "misplaced"
    assert check(draft + rows)["71.24"].status == "differs"


def test_a_swap_with_a_measure_of_another_scale_is_misplaced(record):
    rating = make_measure("ContestRank", "rating", unit="", maximum=None)
    for figure, points in (("71.24", "1759"), ("78.59", "2031")):
        make_observation(record[figure].model, points, measure=rating)
    draft = "Model,QuizBench,ContestRank\nAcme-7B-Instruct,1759,71.24\nBolt-9B-Instruct,2031,78.59\n"
    assert list(statuses(draft).values()) == ["misplaced"] * 4


def test_a_second_line_of_one_measure_is_not_taken_for_another_benchmarks(record):
    other = make_measure("QuizBench ZH")
    for figure, aided in (("71.24", "83.6"), ("78.59", "88.2")):
        plain = record[figure]
        make_observation(plain.model, "40.1", measure=other)
        make_observation(plain.model, aided, measure=plain.measure, configuration={"variant": "long notes"})
    draft = "Model,QuizBench,QuizBench (long notes)\nAcme-7B-Instruct,71.24,83.6\nBolt-9B-Instruct,78.59,88.2\n"
    assert unmatched(draft) == {}


def test_an_equal_figure_among_the_authors_own_runs_is_not_called_misplaced(record):
    make_observation(make_model("Cog-8B"), "72.0", measure=record["71.24"].measure)
    draft = "Model,QuizBench,SumEval,Cup 2024\nAcme-7B-Instruct,72.0,56.3,41.9\nCog-8B,73.4,,\n"
    assert set(statuses(draft).values()) == {"differs"}


def test_a_bare_name_is_the_sibling_whose_figures_it_has_unless_the_caption_says_otherwise(record):
    table = "| Model | QuizBench | SumEval | Cup 2024 |\n|---|---|---|---|\n| Acme-7B | {} | {} | {} |\n"
    assert unmatched(table.format(71.24, 55.81, 40.37), "draft.md") == {}
    assert unmatched(table.format(64.02, 47.66, 21.93), "draft.md") == {}
    assert unmatched(table.format(64.02, 55.81, 21.93), "draft.md") == {"55.81": "misplaced"}
    captioned = "Table 1: Results of base models.\n\n" + table.format(71.24, 55.81, 40.37)
    assert set(statuses(captioned, "draft.md").values()) == {"misplaced"}


def test_what_differs_shows_the_record_and_the_likely_slip(record):
    correct(record["61.13"], number=Decimal("62.9"), by="an editor", reason="The report has an erratum.")
    cells = check(DRAFT.replace("71.24", "72.14"))
    assert (cells["72.14"].status, cells["61.13"].status) == ("differs", "differs")
    assert "71.24% (5-shot) in The Acme Report" in cells["72.14"].reason
    assert "two digits transposed" in cells["72.14"].reason
    assert "has since been corrected: The report has an erratum." in cells["61.13"].reason


def test_every_figure_gets_a_status(record):
    make_measure("RiddleBench")
    draft = "Model,QuizBench,RiddleBench,NovelEval,Average\nAcme-7B-Instruct,71.24,11.1,22.2,33.3\nOurs,80.5,-,,\n"
    assert unmatched(draft) == {"11.1": "unsourced", "22.2": "unknown", "33.3": "unknown", "80.5": "unknown"}


def test_a_longer_table_costs_no_more_queries(record):
    check(DRAFT)
    counts = []
    for text in ("Model,QuizBench\nAcme-7B-Instruct,71.24", DRAFT + "Acme-7B-Base,46.02,55.81,1.5"):
        with CaptureQueriesContext(connection) as queries:
            check(text)
        counts.append(len(queries))
        # PostgreSQL reads a long result through a cursor that it declares.
        assert all(query["sql"].startswith(("SELECT", "DECLARE")) for query in queries)
    assert counts[0] == counts[1]


def test_the_command(record, tmp_path, monkeypatch):
    monkeypatch.setattr("catalog.commands.SiteCommand.needs_database", False)
    path, out = tmp_path / "draft.csv", io.StringIO()
    path.write_text(DRAFT)
    call_command("check_table", path, "--strict", stdout=out)
    assert out.getvalue() == "6 figures: 0 misplaced, 0 differs, 0 unsourced, 6 matches, 0 unknown.\n"

    path.write_text(DRAFT.replace("71.24", "64.02"))
    out = io.StringIO()
    with pytest.raises(CommandError, match="1 of 6 figures"):
        call_command("check_table", path, "--strict", "--json", stdout=out)
    cell = json.loads(out.getvalue())["cells"][0]
    assert "Acme-7B-Base" in cell.pop("reason")
    assert cell == {
        "table": "Table 1",
        "row": ["Acme-7B-Instruct"],
        "column": ["QuizBench"],
        "text": "64.02",
        "status": "misplaced",
        "observations": [record["64.02"].pk],
    }


def test_the_import_review_lists_the_same_slips(record, admin_client):
    address = start(admin_client, DRAFT.replace("55.81", "47.66").replace("78.59", "75.89").replace("44.72", "45.1"))
    summary = review(admin_client, address)
    assert [(s.row, s.column, s.status) for s in summary.suspects] == [(2, 3, "misplaced"), (3, 2, "differs")]
    assert summary.statuses == {"misplaced": 1, "differs": 2, "unsourced": 0, "matches": 3, "unknown": 0}
    assert "This is the figure of Acme-7B-Base" in main_text(admin_client.get(f"{address}review/"))


@pytest.mark.parametrize("heading", ["Remarks", "Note", "Status"])
def test_a_row_is_named_by_its_model_and_not_by_a_remark_before_it(record, heading):
    cells = check(f"{heading},Model,QuizBench\nrerun in March,Acme-7B-Instruct,71.24\n,Bolt-9B-Instruct,78.59\n")
    assert [cell.place for cell in cells.values()] == ["Acme-7B-Instruct, QuizBench", "Bolt-9B-Instruct, QuizBench"]
