"""Settling the unsure suggestions on the review, without scripts."""

import pytest

from tests.factories import make_measure
from tests.importing import current_scores, key_of, record, review, start
from tests.pages import main_text

pytestmark = pytest.mark.django_db

MISSPELT = "Model,QuizBenchh\nAlpha-7B,41.5\nBeta-3B,30.25\n"


def unsure(client, address):
    return client.get(f"{address}review/").context["unsure"]


@pytest.fixture
def address(admin_client):
    make_measure("QuizBench")
    return start(admin_client, MISSPELT)


def test_a_name_is_given_its_meaning_there(admin_client, address):
    key = key_of(admin_client, address, "QuizBenchh")
    assert [row["name"].key for row in unsure(admin_client, address)["names"]] == [key]
    admin_client.post(f"{address}review/", {f"{key}:choice": "quizbench/accuracy"})
    after = unsure(admin_client, address)
    assert (after["count"], after["names"], [row["name"].key for row in after["settled"]]) == (0, [], [key])
    record(admin_client, address)
    assert [measure for _, measure, _ in current_scores()] == ["QuizBench accuracy"] * 2


def test_a_refused_name_stays_in_its_field(admin_client, address):
    key = key_of(admin_client, address, "QuizBenchh")
    page = admin_client.post(f"{address}review/", {f"{key}:choice": ":other", f"{key}:other": "Nothing"})
    assert (list(page.context["errors"]), 'value="Nothing"' in page.text) == ([f"{key}:other"], True)


def test_a_name_that_was_left_out_can_be_taken_back_though_nothing_is_left_to_record(admin_client, address):
    key = key_of(admin_client, address, "QuizBenchh")
    admin_client.post(f"{address}review/", {f"{key}:choice": ":leave-out"})
    assert "gives no score" in review(admin_client, address)
    assert [row["name"].key for row in unsure(admin_client, address)["settled"]] == [key]


def test_a_doubt_about_a_table_links_to_its_row_and_is_ticked_and_unticked(admin_client):
    make_measure()
    rows = "".join(f"Alpha-{size}B,41.5\n" for size in range(1, 121))
    address = start(admin_client, f"Model,Toy\n{rows}Beta-3B,30.5 / 60.5\n")
    [row] = unsure(admin_client, address)["of_tables"]
    assert row["url"] == f"{address}tables/1/?page=2#row-122"
    assert 'id="row-122"' in admin_client.get(row["url"].partition("#")[0]).text

    before = unsure(admin_client, address)["count"]
    for ticked, count in (("on", before - 1), ("", before)):
        admin_client.post(f"{address}review/", {row["doubt"].key: ticked})
        assert unsure(admin_client, address)["count"] == count
        assert (row["doubt"].reason in main_text(admin_client.get(f"{address}tables/1/"))) == (not ticked)


def test_a_benchmark_that_is_taken_from_the_title_is_doubted_on_the_tables_page_until_one_is_named(admin_client):
    page = "# Maze Benchmark\n\n|Model|Easy puzzles|Cruel puzzles|\n|-|-|-|\n|Alpha-7B|41.5|30.5|\n"
    table, doubt = f"{start(admin_client, page, 'maze.md')}tables/1/", "is taken for Maze Benchmark"
    assert doubt in main_text(admin_client.get(table))
    admin_client.post(table, {"table:measure": "Maze"})
    assert doubt not in main_text(admin_client.get(table))
