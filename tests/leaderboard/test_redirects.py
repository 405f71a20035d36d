"""What readers and scripts find at the addresses of a merged benchmark or model."""

import pytest

from catalog.merging import merge_models
from catalog.merging_benchmarks import merge_benchmarks
from community.models import Post, Thread
from tests.factories import make_measure, make_model, make_observation
from tests.pages import main_text


@pytest.fixture
def score(client, db):
    score = make_observation(measure=make_measure("Former", "pass@1"))
    score.frozen = client.post("/benchmarks/former/pass-at-1/freeze/").url
    for about in (score, None):
        thread = Thread.objects.create(benchmark=score.measure.benchmark, observation=about)
        Post.objects.create(thread=thread, body="Said before.")
    merge_benchmarks(score.measure.benchmark, make_measure().benchmark, by="a test", reason="The same.")
    return score


def test_pages_redirect_and_keep_the_query(client, score):
    moves = {
        "former/": "toy/",
        "former/pass-at-1/?name=a+b&view=unbundled": "toy/accuracy/?name=a+b&view=unbundled",
        "former/charts/dates/?measure=pass-at-1": "toy/charts/dates/?measure=accuracy",
        "former/disagreements/": "toy/disagreements/",
    }
    assert {old: client.get(f"/benchmarks/{old}").url.removeprefix("/benchmarks/") for old in moves} == moves
    assert "Also recorded as Former." in main_text(client.get("/benchmarks/toy/"))


def test_downloads_badges_and_the_api_answer_with_the_survivor(client, score):
    assert b"Alpha" in client.get("/benchmarks/former/pass-at-1/download.csv").getvalue()
    assert "50%" in client.get("/badges/alpha/former/pass-at-1.svg").text
    assert "Alpha" in client.get("/api/v1/boards/former/pass-at-1/").text
    assert client.get("/api/v1/benchmarks/former/").json()["slug"] == "toy"
    assert client.get(f"/api/v1/measures/{score.measure_id}/").json()["reference"] == "toy/accuracy"
    for query in ("benchmark=former", "measure=former/pass-at-1"):
        assert [found["id"] for found in client.get(f"/api/v1/observations/?{query}").json()["results"]] == [score.pk]


def test_it_leaves_the_lists(client, score):
    for url in ("/", "/api/v1/benchmarks/", "/api/v1/measures/"):
        assert "former" not in client.get(url).text


def test_a_merged_model_leaves_the_list_of_the_api_and_keeps_its_route(client, db):
    merge_models(make_model("Former"), make_model("Alpha"), by="a test", reason="The same.")

    def listed(query):
        return [model["slug"] for model in client.get(f"/api/v1/models/?{query}").json()["results"]]

    assert client.get("/api/v1/models/").json()["count"] == client.get("/").context["totals"]["models"] == 1
    assert [listed(query) for query in ("", "q=former", "merged=false")] == [["alpha"]] * 3
    assert listed("merged=true") == ["former"]
    assert client.get("/api/v1/models/former/").json()["merged_into"] == "alpha"


def test_permalinks_and_discussions_hold(client, score):
    assert "Former pass@1" in main_text(client.get(score.frozen))
    assert "Toy accuracy" in main_text(client.get(score.get_absolute_url()))
    for url in (f"{score.get_absolute_url()}discussion/", "/benchmarks/former/discussion/"):
        assert "Said before." in main_text(client.get(url))
    assert "/benchmarks/former/discussion/" in client.get("/benchmarks/toy/discussion/").text
