"""A benchmark, a part or a model's full name that stands further off than the table's own labels."""

import pytest

from catalog.identity.registry import KnownModel
from ingest.suggesting.namesakes import variants_for
from ingest.suggesting.releases import Releases
from tests.suggesting import registry_of, suggested

REGISTRY = registry_of(
    [
        KnownModel("orb-4", "Orb-4", "instruct", weights="closed"),
        KnownModel("orb-4-0324", "Orb-4-0324", "instruct", weights="closed"),
        KnownModel("zeta-1-3", "Zeta 1.3", "instruct", weights="closed"),
        KnownModel("zeta-6-7b", "Zeta-6.7B", "base"),
    ],
    Quiz=["accuracy"],
    Voices=["accuracy", *(("accuracy", "", part) for part in ("Quiz", "Riddles", "Small talk"))],
    Shops=["accuracy", ("accuracy", "", "Airline"), ("accuracy", "", "Retail")],
    BrowseComp=["accuracy"],
    Web_QA=["accuracy"],
    GAIA=["accuracy"],
    FRAMES=["accuracy"],
)


def test_labels_that_are_the_known_parts_of_one_benchmark_are_taken_for_those_and_are_unsure():
    table = "Model; Quiz; Riddles; Small talk\nOrb-4; 10.5; 20.5; 30.5"
    assert suggested(table, REGISTRY, "measure", "unsure") == [
        (f"voices/{part}-accuracy", True) for part in ("quiz", "riddles", "small-talk")
    ]


@pytest.mark.parametrize(
    ("above", "measure"),
    [
        ("# Shops: agents at work\n\n## Leaderboard", "new Shops, Easy puzzles, accuracy"),
        ("# Maze Benchmark Leaderboard", "new Maze Benchmark, Easy puzzles, score"),
        (
            "# Orb\n\n## Games\n\nWe also tried MazeBench.\n\nIt went well.\n\nSo it did.\n\nAs follows.",
            "new MazeBench, Easy puzzles, score",
        ),
        ("# Orb-4\n\n## Leaderboard", "new Easy puzzles, score"),
        ("# Orb\n\n## Games\n\nWe tried MazeBench and GridBench.", "new Easy puzzles, score"),
    ],
)
def test_a_table_that_names_no_benchmark_takes_that_of_its_section_or_of_a_benchmarks_own_page(above, measure):
    table = "Model; Easy puzzles; Cruel puzzles\nOrb-4; 10.5; 20.5"
    assert suggested(f"{above}\n\n{table}", REGISTRY, "measure", "unsure")[0] == (measure, True)


def test_a_heading_that_is_a_known_part_divides_its_table():
    page = "# Shops\n\n## Airline\n\nModel; Acc\nOrb-4; 10.5\n\n## Retail\n\nModel; Acc\nOrb-4; 20.5"
    assert suggested(page, REGISTRY, "measure") == ["shops/airline-accuracy", "shops/retail-accuracy"]


def test_words_that_stand_under_every_model_alike_divide_the_measure():
    row = "<tr><td>Quiz</td><td>1.5</td><td>2.5</td><td>3.5</td><td>4.5</td></tr>"
    head = "<tr><th rowspan=2>Benchmark</th><th colspan=2>Orb-4</th><th colspan=2>Acme-7B</th></tr>"
    table = f"<table>{head}<tr>{'<th>names</th><th>places</th>' * 2}</tr>{row}</table>"
    assert suggested(table, REGISTRY, "model", "measure")[:2] == [
        ("orb-4", "new Quiz, names, accuracy"),
        ("orb-4", "new Quiz, places, accuracy"),
    ]


@pytest.mark.parametrize(
    ("name", "fuller"),
    [
        ("Acme", ["Acme-16B-A3B", "Acme-Qwen3-4B", "Acme-Math-4B"]),
        ("Acme-16B-Instruct", ["Acme-16B-A3B-Instruct"]),
        ("Acme-Qw3-4B", ["Acme-Qwen3-4B"]),
        ("Acme-Math-4B", []),
        ("Acme-2B-Instruct", []),
        ("Acme-8B", []),
        ("Zeta", []),
    ],
)
def test_a_short_name_fits_the_released_names_that_hold_all_its_words(name, fuller):
    ids = ["Acme-16B-A3B", "Acme-16B-A3B-Instruct", "Acme-Qwen3-4B", "Acme-Math-4B", "Acme-8B-AWQ", "Zeta-v2"]
    ids += ["Acme-2B-Thinking"] * name.startswith("Acme-2B")
    assert Releases([f"acme/{each}" for each in ids], "", "Acme").fuller_than(name) == fuller


def test_the_documents_own_model_is_named_as_it_is_released():
    page = "# Acme\n\n[Weights](https://huggingface.co/acme/Acme-16B-A3B)\n\nModel; Quiz\nAcme; 10.5"
    assert suggested(page, REGISTRY, "model", "unsure") == [("new Acme-16B-A3B", True)]


@pytest.mark.parametrize(
    ("printed", "model", "scaffold", "tools"),
    [
        ("Zeta-v1.3", "zeta-1-3", None, None),
        ("zeta-1p3", "zeta-1-3", None, None),
        ("Zeta-7B", "zeta-6-7b", None, None),
        ("Orb-V1‑4", "new Orb-V1‑4", None, None),
        ("Orb-4-250324", "orb-4-0324", None, None),
        ("Zeta-8B", "new Zeta-8B", None, None),
        ("Zeta-6.7B* (6.7B)", "zeta-6-7b", None, None),
        ("SoM Orb-4", "orb-4", "SoM", None),
        ("SoM Zeta-6.7B", "new SoM Zeta-6.7B", None, None),
        ("Zeta-6.7B TIR", "zeta-6-7b", None, "with tools"),
    ],
)
def test_other_ways_to_write_a_known_model(printed, model, scaffold, tools):
    found = suggested(f"Model; Quiz\n{printed}; 10.5", REGISTRY, "model", "scaffold", "tools")
    assert found == [(model, scaffold, tools)]


def test_an_agent_beside_its_model_is_the_scaffold():
    table = "Agent; LLM(s) used; Quiz\nDigger; Orb-4; 10.5\nMiner; Zeta 1.3; 20.5"
    assert suggested(table, REGISTRY, "model", "scaffold") == [("orb-4", "Digger"), ("zeta-1-3", "Miner")]


def test_among_searches_of_the_web_a_closed_book_benchmark_is_taken_to_have_tools():
    table = "Model; BrowseComp; GAIA; FRAMES\nOrb-4; 10.5; 20.5; 30.5"
    assert suggested(table, REGISTRY, "tools", "unsure") == [(None, False), (None, False), ("with tools", True)]
    assert suggested(table.replace("GAIA", "Quiz"), REGISTRY, "tools") == [None] * 3


def test_each_model_of_a_list_has_its_own_setting():
    table = "Model; Quiz\nOrb-4; 10.5\nZeta 1.3; 20.5"
    note = "We evaluate Orb-4 with high reasoning effort, and Zeta 1.3 with low reasoning effort."
    assert suggested(f"{table}\n\n{note}", REGISTRY, "effort") == ["high", "low"]


def test_a_variant_holds_only_the_words_that_differ_where_one_line_has_no_others():
    assert variants_for([["Acme 7B"], ["Acme 7B (reproduced)"]], ["", ""]) == ["", "reproduced"]
    assert variants_for([["row 1"], ["row 2"]], ["5", "5"]) == ["row 1", "row 2"]


def test_two_whole_names_with_a_slash_each_get_their_figure_of_a_double_cell():
    table = "Model; Quiz\nAcme-1B / Acme-3B; 10.5 / 20.5\nAcme-7B / Acme-9B; 30.5 / 40.5"
    assert suggested(table, REGISTRY, "model", "variant") == [(f"new Acme-{size}B", None) for size in (1, 3, 7, 9)]


def test_one_name_in_sections_of_two_sizes_is_two_models():
    table = "Model; Quiz\n2B class;\nAcme; 10.5\nOrb-4; 15.5\n8B class;\nAcme; 20.5"
    assert suggested(table, REGISTRY, "model", "variant", "unsure") == [
        ("new Acme 2B", None, True),
        ("orb-4", None, False),
        ("new Acme 8B", None, True),
    ]


@pytest.mark.parametrize("heading", ["Web QA", "Agents"])
def test_a_heading_over_known_benchmarks_is_none_itself_and_nor_is_the_title(heading):
    head = f"<tr><th rowspan=2>Model</th><th colspan=3>{heading}</th></tr>"
    head += "<tr><th>Quiz</th><th>GAIA</th><th>Shops</th></tr>"
    page = f"# AcmeAgent\n\n<table>{head}<tr><td>Orb-4</td><td>1.5</td><td>2.5</td><td>3.5</td></tr></table>"
    assert suggested(page, REGISTRY, "measure") == ["quiz/accuracy", "gaia/accuracy", "shops/accuracy"]
