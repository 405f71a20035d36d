"""What an adviser is asked, and what its reply does to the suggestions."""

import json

import pytest

from catalog.identity.registry import KnownBenchmark, KnownMeasure, KnownModel, Registry
from ingest.advice.asking import advised, unadvised
from ingest.advice.prompts import MOST_CELLS, prompt_for
from inputs.errors import BadInput
from tests.suggesting import bench_of, facts_in, registry_of

REGISTRY = registry_of(
    [
        KnownModel("zeta-7b-base", "Zeta-7B Base", "base"),
        KnownModel("zeta-7b-instruct", "Zeta-7B Instruct", "instruct"),
        KnownModel("orb-4", "Orb-4", "instruct"),
    ],
    Quiz=["accuracy", ("accuracy", "", "val")],
    Riddles=["accuracy"],
)
CARD = """
    # Acme

    We score the held-out part of Quiz.

    Model; Quiz; QZH; Average
    Zeta-7B; 10.5; 20.5; 15.5
    Acme-3B; 30.5; 40.5; 35.5
"""


def after(*changes, card=CARD, edits=None):
    bench = bench_of(card, REGISTRY)
    bench.draft.choices["tables"]["1"] |= edits or {}
    return advised(bench, lambda _: json.dumps({"tables": [{"table": 1, "changes": changes}]}))


def test_the_prompt_has_the_prose_the_grid_the_suggestions_and_the_names_that_may_be_meant():
    prompt = prompt_for(bench_of(CARD, REGISTRY), [1]).partition("# The document")[2]
    for said in (
        "We score the held-out part of Quiz.",
        "row 2: [1] Zeta-7B | [2] 10.5 | [3] 20.5 | [4] 15.5",
        '- column 2: {"measure": "quiz/accuracy"}',
        "- zeta-7b-instruct: Zeta-7B Instruct",
        "quiz/val-accuracy",
        "as its benchmark: Riddles",
    ):
        assert said in prompt
    assert "orb-4" not in prompt


def test_of_a_long_document_the_paragraphs_on_evaluation_are_kept():
    filler = "\n\n".join(f"Paragraph {n} is about the weather. " + "It rained. " * 100 for n in range(200))
    prompt = prompt_for(bench_of(f"{filler}\n\n{CARD}", REGISTRY), [1])
    assert ("We score the held-out part of Quiz." in prompt, len(prompt) < 70_000) == (True, True)


def test_tables_are_sent_together_up_to_a_limit_and_a_larger_one_is_not_sent():
    def table(rows):
        return "\n".join(["Model; Quiz", *(f"Zeta-{n}B; 10.5" for n in range(1, rows))])

    sizes = (MOST_CELLS // 4, 10, MOST_CELLS // 4, MOST_CELLS)
    assert unadvised(bench_of("\n\nAnd.\n\n".join(map(table, sizes)), REGISTRY)) == [[1, 2], [3]]


def test_changes_give_known_and_new_names_and_facts_to_their_cells_alone():
    bench = after(
        {"rows": [2], "model": "zeta-7b-instruct"},
        {"rows": [3], "model": {"name": "Acme-3B-Chat", "stage": "instruct"}},
        {"columns": [2], "measure": "quiz/val-accuracy", "facts": {"shots": 5}},
        {"columns": [3], "measure": {"benchmark": "Quiz", "subset": "hard", "metric": "accuracy"}},
        {"rows": [3], "columns": [3], "facts": {"tools": "w/ Python"}},
    )
    assert facts_in(bench, "model", "measure", "shots", "tools") == [
        ("zeta-7b-instruct", "quiz/val-accuracy", "5", None),
        ("zeta-7b-instruct", "new Quiz, hard, accuracy", None, None),
        ("new Acme-3B-Chat", "quiz/val-accuracy", "5", None),
        ("new Acme-3B-Chat", "new Quiz, hard, accuracy", None, "python"),
    ]


def test_what_is_called_new_but_is_known_is_the_known_one():
    bench = after(
        {"model": {"name": "Zeta 7B", "stage": "instruct"}, "rows": [2]},
        {"measure": {"benchmark": "Riddles"}, "columns": [3]},
    )
    assert facts_in(bench, "model", "measure")[1] == ("zeta-7b-instruct", "riddles/accuracy")


def test_a_known_measure_in_another_unit_is_not_made_twice_and_its_figures_are_converted():
    points = KnownMeasure("scans/score", "Scans score", "score", unit="", minimum=0, maximum=1000)
    bench = bench_of("Model; SC\nOrb-4; 82.5", Registry([], [KnownBenchmark("scans", "Scans")], [points]))
    reply = json.dumps({"tables": [{"table": 1, "changes": [{"measure": {"benchmark": "Scans", "unit": "%"}}]}]})
    assert facts_in(advised(bench, lambda _: reply), "measure", "scale") == [("scans/score", "10")]


def test_lines_and_cells_are_taken_in_and_left_out():
    bench = after(
        {"columns": [4], "scores": True, "measure": "riddles/accuracy"},
        {"columns": [3], "scores": False},
        {"rows": [2], "columns": [2], "scores": False},
    )
    assert [meant.score.figure.printed for meant in bench.meanings(1)] == ["15.5", "30.5", "35.5"]


def test_a_table_that_names_no_measure_and_the_second_figure_of_a_cell_get_theirs():
    card = "Model; Score\nOrb-4; 10.5 / 20.5"
    bench = after({"measure": "quiz/accuracy"}, {"figure": 2, "measure": "quiz/val-accuracy"}, card=card)
    assert facts_in(bench, "measure") == ["quiz/accuracy", "quiz/val-accuracy"]


def test_a_blank_takes_back_a_fact_of_a_label():
    card = "Model; Quiz\nOrb-4 (high); 10.5"
    assert [facts_in(after(*said, card=card), "effort") for said in ([], [{"facts": {"effort": ""}}])] == [
        ["high"],
        [None],
    ]


def test_a_persons_edit_wins_over_advice():
    edits = {"column-2": {"measure": "Riddles", "shots": "3"}}
    bench = after({"columns": [2], "measure": "quiz/val-accuracy", "facts": {"shots": 5, "samples": 4}}, edits=edits)
    assert facts_in(bench, "measure", "shots", "samples")[0] == ("riddles/accuracy", "3", "4")


def test_its_doubts_replace_those_of_the_rules():
    assert facts_in(bench_of(CARD, REGISTRY), "unsure") == [True, True, False, True]
    bench = after({"rows": [3], "columns": [2], "unsure": True, "why": "Which part?"})
    assert [meant.doubts for meant in bench.meanings(1)] == [(), (), ("Which part?",), ()]
    assert facts_in(bench, "unsure") == [False, False, True, False]


def test_a_meaning_that_it_changes_is_unsure_and_a_setup_is_not():
    bench = after({"rows": [2], "model": "orb-4", "why": "So it says."}, {"rows": [3], "facts": {"shots": 5}})
    assert [meant.doubts for meant in bench.meanings(1)] == [("The adviser says: Orb-4. So it says.",)] * 2 + [()] * 2


def test_it_cannot_settle_that_two_cells_would_share_a_row():
    assert all("got variants" in meant.doubts[-1] for meant in after({"measure": "quiz/accuracy"}).meanings(1))


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"model": "nobody-1b"}, "No model is known as “nobody-1b”."),
        ({"measure": "quiz/nothing"}, "No measure is known as “quiz/nothing”."),
        ({"facts": {"shots": "many"}}, "“many” is no valid shots."),
        ({"facts": {"text": "99.9"}}, "It has no valid “facts”."),
        ({"value": 99.9}, "It has no valid “value”."),
        ({"model": {"name": "A\0B"}}, "It has no valid “model”."),
    ],
)
def test_a_change_that_cannot_be_used_changes_nothing_and_makes_its_cells_unsure(change, fault):
    bench = after({"rows": [2], "why": "So.", **change})
    said = f"A change by the adviser was not used. {fault} So."
    assert [meant.doubts for meant in bench.meanings(1)] == [(said,), (said,), (), ()]
    assert facts_in(bench, "model", "measure", "shots") == facts_in(
        bench_of(CARD, REGISTRY), "model", "measure", "shots"
    )


def test_a_change_outside_the_grid_makes_the_whole_table_unsure():
    assert facts_in(after({"rows": [9], "model": "orb-4"}), "unsure") == [True] * 4


@pytest.mark.parametrize(
    "reply", ["", "OK.", "{", '{"tables": 1}', '{"tables": [{"table": 7, "changes": []}]}', '{"a":' * 9999]
)
def test_a_reply_that_is_no_advice_is_refused(reply):
    with pytest.raises(BadInput, match="The adviser's reply"):
        advised(bench_of(CARD, REGISTRY), lambda _: reply)


def test_a_fence_and_words_around_the_reply_do_no_harm_and_a_table_that_it_skips_keeps_its_doubts():
    reply = 'Here it is:\n```json\n{"tables": [{"table": 1, "changes": []}]}\n```\nDone {really}.'
    bench = advised(bench_of(f"{CARD}\nAnd.\n\nModel; QZX\nOrb-4; 1.5", REGISTRY), lambda _: reply)
    assert (facts_in(bench, "unsure"), unadvised(bench)) == ([False] * 4 + [True], [[2]])
