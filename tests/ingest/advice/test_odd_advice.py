"""Replies that are plausible and do not fit the table or the registry."""

import json

import pytest

from catalog.identity.registry import KnownBenchmark, KnownMeasure, Registry
from ingest.advice.asking import advised
from ingest.drafts.copies import no_record
from ingest.drafts.workbench import Workbench
from tests.ingest.advice.test_following_advice import CARD, REGISTRY, after
from tests.suggesting import bench_of, facts_in, registry_of

UNADVISED = facts_in(bench_of(CARD, REGISTRY), "model", "measure")


@pytest.mark.parametrize("place", [{"columns": [1]}, {"rows": [1]}])
def test_labels_and_headings_do_not_become_scores(place):
    bench = after({"scores": True, **place})
    (change,) = bench.advice(1)
    assert facts_in(bench, "model", "measure") == UNADVISED
    assert ("cannot hold scores" in change.why, change.leaves_out) == (True, True)


def test_columns_that_describe_the_scores_go_on_doing_so_when_they_are_called_no_scores():
    bench = after({"columns": [1, 2], "scores": False}, card="Model; Shots; Quiz\nOrb-4; 5; 10.5")
    assert facts_in(bench, "model", "shots") == [("orb-4", "5")]


def test_a_later_change_takes_a_column_back_in():
    bench = after({"columns": [2], "scores": False}, {"columns": [2], "scores": True})
    assert facts_in(bench, "model", "measure") == UNADVISED


def test_a_column_that_is_left_out_does_not_pass_its_margin_on():
    card = "Model; Quiz; Riddles; Stderr\nOrb-4; 10.5; 20.5; 0.5"
    assert facts_in(after(card=card), "uncertainty_column") == [None, "4"]
    assert facts_in(after({"columns": [3], "scores": False}, card=card), "uncertainty_column") == [None]


@pytest.mark.parametrize(
    ("card", "change"),
    [
        ("Model; Quiz; Riddles\nOrb-4; 1,234; 20,5", {"columns": [3], "scores": False}),
        ("Model; Quiz; Average\nOrb-4; 1,234; 20,5", {"columns": [3], "scores": True}),
    ],
)
def test_the_decimal_mark_does_not_follow_advice(card, change):
    plain, changed = after(card=card).harvest(1), after(change, card=card).harvest(1)
    assert len(plain.taken) != len(changed.taken)
    before, now = ([score.figure for score in found.taken if score.column == 1] for found in (plain, changed))
    assert (changed.decimal_mark, now) == (plain.decimal_mark, before)


def test_what_is_said_of_a_label_or_a_heading_holds_for_its_scores():
    bench = after(
        {"rows": [2], "columns": [1], "model": "orb-4"}, {"rows": [1], "columns": [3], "measure": "riddles/accuracy"}
    )
    assert facts_in(bench, "model", "measure")[:2] == [("orb-4", "quiz/accuracy"), ("orb-4", "riddles/accuracy")]


@pytest.mark.parametrize(
    "change",
    [
        {"columns": [4], "unsure": True},
        {"columns": [4], "rows": [2], "scores": True},
        {"columns": [4], "scores": True, "measure": "quiz/nothing"},
        {"rows": [1], "model": "orb-4"},
        {"figure": 2, "model": "orb-4"},
    ],
)
def test_a_doubt_that_reaches_no_score_is_listed_with_what_is_left_out(change):
    assert [each.leaves_out for each in after(change, {"rows": [2], "unsure": True}).advice(1)] == [True, False]


@pytest.mark.parametrize("change", [{"unsure": True}, {"measure": "quiz/nothing"}])
def test_a_mere_doubt_takes_no_second_figure_in(change):
    assert len(after({"figure": 2, **change}, card="Model; Quiz\nOrb-4; 10.5 / 20.5").meanings(1)) == 1


@pytest.mark.parametrize("name", ["", " ", "?", "—", "\u200b", "A\u202eB", "A\ufffe", "A\ud800", "A\0"])
def test_a_name_that_cannot_be_shown_is_not_used_or_stored(name):
    bench = after({"model": {"name": name}}, {"measure": {"benchmark": name}}, {name: 1, "why": name})
    assert facts_in(bench, "model", "measure") == UNADVISED
    assert all(change.why.isprintable() and change.unsure for change in bench.advice(1))


def test_a_base_model_and_its_tuned_namesake_stay_two():
    bench = after(
        {"rows": [2], "model": {"name": "Nova", "stage": "base"}},
        {"rows": [3], "model": {"name": "Nova", "stage": "instruct"}},
    )
    assert facts_in(bench, "model", "variant")[1:3] == [("new Nova Base", None), ("new Nova", None)]


def test_a_new_measure_that_runs_against_its_known_namesake_is_not_used():
    bench = after({"columns": [3], "measure": {"benchmark": "Quiz", "metric": "accuracy", "lower_is_better": True}})
    assert facts_in(bench, "model", "measure") == UNADVISED
    assert "Quiz accuracy is known, and higher is better there." in bench.meanings(1)[1].doubts[0]


def test_a_new_measure_with_a_known_ones_slug_is_shown_as_that_one():
    known = KnownMeasure("scans/hard-f1", "Scans tough F1", "F1", subset="tough")
    bench = bench_of("Model; SC\nOrb-4; 82.5", Registry([], [KnownBenchmark("scans", "Scans")], [known]))
    change = {"measure": {"benchmark": "Scans", "subset": "hard", "metric": "F1"}}
    reply = json.dumps({"tables": [{"table": 1, "changes": [change]}]})
    assert facts_in(advised(bench, lambda _: reply), "measure") == ["scans/hard-f1"]


def test_a_name_that_has_gone_since_the_advice_is_unsure():
    draft = after({"rows": [2], "model": "orb-4"}, {"columns": [2], "measure": "riddles/accuracy"}).draft
    first = Workbench(draft, registry_of(Quiz=["accuracy"]), record=no_record).meanings(1)[0]
    assert (first.model.doubt, first.measure.doubt) == (
        "The adviser took it for “orb-4”, which is known no more.",
        "The adviser took it for “riddles/accuracy”, which is known no more.",
    )


def test_nulls_line_breaks_and_braces_before_the_reply_do_no_harm():
    change = {"model": {"name": "Nova\xa07B", "stage": None}, "facts": {"shots": None}, "why": "One.\nTwo."}
    reply = "I kept to {rows, columns}: " + json.dumps({"tables": [{"table": 1, "changes": [change]}]}, indent=1)
    (read,) = advised(bench_of(CARD, REGISTRY), lambda _: reply).advice(1)
    assert read.doubt == "The adviser says: a new model, Nova 7B. One. Two."


def test_a_persons_stage_and_mark_win_over_advice():
    edits = {"row-2": {"stage": "base"}, "mark-*": {"shots": "3"}}
    bench = after({"model": "zeta-7b-instruct", "facts": {"shots": 5}}, card="Model; Quiz\nZeta-7B; 10.5*", edits=edits)
    assert facts_in(bench, "model", "shots") == [("zeta-7b-base", "3")]


def test_advice_does_not_bring_back_a_sentence_that_a_person_has_refused():
    card = "We evaluate Quiz with 5-shot prompts.\n\nModel; Quiz\nOrb-4; 10.5"
    (covering,) = after(card=card).plan(1).coverage.coverings
    edits = {covering.statement.target: {"role": "ignore"}}
    assert facts_in(after({"facts": {"shots": 5}}, card=card, edits=edits), "shots") == [None]
