"""The adviser through the pages and the command, with a server on loopback."""

import json

import pytest
from django.core.management import CommandError, call_command

from catalog.models import ModelAlias
from ingest.management.commands.suggest_mapping import Command
from jobs.models import Job
from jobs.running import run_queued_jobs
from tests.factories import make_measure
from tests.importing import current_scores, record, start
from tests.model_server import completion, error, model_server
from tests.pages import main_text

pytestmark = pytest.mark.django_db

TABLE = "Model,QB\nAlpha,41.5\n"
CHANGES = [
    {"columns": [2], "measure": "quizbench/accuracy", "why": "<b>QB</b> is QuizBench."},
    {"rows": [2], "model": {"name": "Alpha-7B"}, "why": "Its released name."},
]
REPLY = json.dumps({"tables": [{"table": 1, "changes": CHANGES}]})


@pytest.fixture
def server(settings):
    make_measure("QuizBench")
    with model_server(lambda _: f"<think>{{Hm.}}</think>{REPLY}") as server:
        settings.ENDPOINTS, settings.ADVISER = f"local={server.url}", "local/acme/reader"
        yield server


@pytest.fixture
def address(admin_client, server):
    return start(admin_client, TABLE)


def ask(client, address):
    client.post(f"{address}advice/", {"ask": ""})
    run_queued_jobs()
    return client.get(f"{address}advice/")


def test_nothing_is_sent_until_a_person_asks_and_a_double_click_asks_once(admin_client, server, address):
    assert "Have the adviser check them first" in main_text(admin_client.get(f"{address}review/"))
    assert "sends the document’s text to local/acme/reader" in main_text(admin_client.get(f"{address}advice/"))
    assert server.asked == []
    admin_client.post(f"{address}advice/", {"ask": ""})
    ask(admin_client, address)
    ask(admin_client, address)
    assert [(asked.fields["model"], asked.fields["max_tokens"]) for asked in server.asked] == [("acme/reader", 16_000)]


def test_advice_is_shown_as_text_and_is_recorded_with_no_alias_for_other_sources(admin_client, address):
    assert "&lt;b&gt;QB&lt;/b&gt; is QuizBench." in ask(admin_client, address).text
    assert "A new model, Alpha-7B" in main_text(admin_client.get(f"{address}tables/1/"))
    assert "The adviser says: QuizBench accuracy." in main_text(admin_client.get(f"{address}review/"))
    record(admin_client, address)
    assert current_scores() == [("Alpha-7B", "QuizBench accuracy", "41.5%")]
    assert not ModelAlias.objects.filter(source=None).exists()


@pytest.mark.parametrize("page", ["advice/", "tables/1/"])
def test_a_refused_change_brings_back_the_rules_doubt_and_can_be_followed_again(admin_client, address, page):
    ask(admin_client, address)
    admin_client.post(address + page, {"advice-1-0": "on", "advice-1-9": "on", "advice-7-0": "on"})
    assert "QB" in [row["name"].printed for row in admin_client.get(f"{address}review/").context["unsure"]["names"]]
    admin_client.post(address + page, {"advice-1-0": ""})
    assert admin_client.get(f"{address}review/").context["unsure"]["names"] == []


def test_the_review_says_what_the_adviser_leaves_out(admin_client, server):
    address = start(admin_client, "Model,QuizBench,Extra\nAlpha,41.5,7.5\n")
    server.respond = lambda _: json.dumps({"tables": [{"table": 1, "changes": [{"columns": [3], "scores": False}]}]})
    ask(admin_client, address)
    assert "though they give none: Extra." in main_text(admin_client.get(f"{address}review/"))


def test_all_advice_can_be_forgotten(admin_client, address):
    ask(admin_client, address)
    admin_client.post(f"{address}advice/", {"forget": ""})
    record(admin_client, address)
    assert current_scores() == [("Alpha", "QB score", "41.5%")]


@pytest.mark.parametrize(
    ("respond", "said"),
    [
        (lambda _: "I would rather not.", "is not the JSON that was asked for"),
        (lambda asked: completion(asked, REPLY[:20], "length"), "gave no whole reply (length)"),
        (lambda _: error(401), "did not accept the API key"),
    ],
)
def test_a_failure_is_said_and_loses_nothing_and_can_be_retried(admin_client, server, address, respond, said):
    server.respond = respond
    assert said in main_text(ask(admin_client, address))
    assert admin_client.get(address).context["previews"][0]["scores"] == 1
    server.respond = lambda _: REPLY
    assert "Its released name." in ask(admin_client, address).text


def test_a_site_without_an_adviser_offers_none(admin_client, address, settings):
    settings.ADVISER = ""
    assert "adviser" not in main_text(admin_client.get(f"{address}review/"))
    assert "This site has no adviser" in main_text(ask(admin_client, address))
    assert not Job.objects.exists()


def test_the_command_follows_the_adviser_only_if_asked_to(server, tmp_path, capsys, settings):
    (file := tmp_path / "scores.csv").write_text(TABLE)
    command = Command()
    command.needs_database = False
    call_command(command, file)
    assert ("quizbench/accuracy" in capsys.readouterr().out, server.asked) == (False, [])
    call_command(command, file, "--advise")
    assert "quizbench/accuracy" in capsys.readouterr().out
    settings.ADVISER = "elsewhere/reader"
    with pytest.raises(CommandError, match="an endpoint that SCORETRACE_ENDPOINTS names"):
        call_command(command, file, "--advise")
