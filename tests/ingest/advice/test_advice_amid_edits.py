"""Advice that comes and goes while a person works on the draft."""

import json

import pytest

from ingest.advice import drafts
from ingest.models import Draft
from jobs.control import cancel, retry
from jobs.models import Job
from jobs.running import run_queued_jobs
from tests.factories import make_measure, make_model
from tests.importing import current_scores, key_of, record, review, start
from tests.model_server import model_server
from tests.pages import main_text

pytestmark = pytest.mark.django_db

TABLE = "Model,Quiz,Riddles\nAlpha,41.5,60.5\n"
OF_ONE_CELL = {"rows": [2], "columns": [3], "model": {"name": "Alpha-Chat"}}


@pytest.fixture
def server(settings):
    make_measure("Quiz"), make_measure("Riddles"), make_model("Orb-4")
    with model_server(lambda _: json.dumps({"tables": [{"table": 1, "changes": server.changes}]})) as server:
        settings.ENDPOINTS, settings.ADVISER, server.changes = f"local={server.url}", "local/reader", []
        yield server


@pytest.fixture
def address(admin_client, server):
    return start(admin_client, TABLE)


@pytest.fixture
def ask(admin_client, server, address):
    def ask(*changes):
        server.changes = changes
        admin_client.post(f"{address}advice/", {"ask": ""})
        run_queued_jobs()

    return ask


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something between a reply's arrival and its being stored."""

    def arrange(action):
        def interrupted(*arguments, advice_on=drafts.advice_on):
            advice = advice_on(*arguments)
            action()
            return advice

        monkeypatch.setattr(drafts, "advice_on", interrupted)

    return arrange


def names_of(client, address):
    return [name for name in client.get(f"{address}names/").context["page"] if name.printed == "Alpha"]


def recorded_models(client, address):
    record(client, address)
    return [model for model, *_ in current_scores()]


@pytest.mark.parametrize("change", [OF_ONE_CELL, {"model": "orb-4"}])
@pytest.mark.parametrize(("field", "typed", "name"), [("name", "Alpha-1", "Alpha-1"), ("checked", "on", "Alpha")])
def test_a_name_that_a_person_has_settled_stays_so(admin_client, address, ask, change, field, typed, name):
    admin_client.post(f"{address}names/", {f"{key_of(admin_client, address, 'Alpha')}:{field}": typed})
    ask(change)
    assert "You had decided on this name" in main_text(admin_client.get(f"{address}advice/"))
    assert recorded_models(admin_client, address) == [name, name]


def test_a_names_other_edits_stay_when_advice_splits_it_and_when_that_is_forgotten(admin_client, address, ask):
    admin_client.post(f"{address}names/", {f"{key_of(admin_client, address, 'Alpha')}:organisation": "Acme"})
    ask(OF_ONE_CELL)
    parts = names_of(admin_client, address)
    assert [name.facts["organisation"] for name in parts] == ["Acme", "Acme"]
    admin_client.post(f"{address}names/", {f"{name.key}:name": "Alpha-1" for name in parts})
    admin_client.post(f"{address}advice/", {"forget": ""})
    assert [name.edits for name in names_of(admin_client, address)] == [{"organisation": "Acme", "name": "Alpha-1"}]


def test_a_name_whose_parts_were_settled_differently_is_asked_about_when_they_join(admin_client, address, ask):
    ask(OF_ONE_CELL)
    admin_client.post(f"{address}names/", {f"{names_of(admin_client, address)[0].key}:name": "Alpha-1"})
    admin_client.post(f"{address}advice/", {"advice-1-0": "on"})
    assert review(admin_client, address) == "Choose what “Alpha” means."


def test_a_refusal_holds_when_it_is_sent_with_the_role_that_the_page_showed(admin_client, address, ask):
    ask({"columns": [3], "scores": False})
    admin_client.post(f"{address}tables/1/", {"advice-1-0": "on", "column-3:role": "ignore"})
    assert recorded_models(admin_client, address) == ["Alpha", "Alpha"]


def test_asking_again_and_retrying_are_one_job(admin_client, server, address):
    admin_client.post(f"{address}advice/", {"ask": ""})
    cancel(first := Job.objects.get())
    admin_client.post(f"{address}advice/", {"ask": ""})
    retry(first)
    run_queued_jobs()
    assert (Job.objects.get().is_done, len(server.asked)) == (True, 1)


def test_advice_on_an_earlier_reading_is_not_used(admin_client, server, meanwhile):
    address = start(admin_client, "Model,Quiz\nAlphé,41.5\n")
    meanwhile(lambda: admin_client.post(address, {"reread": "", "encoding": "windows-1252"}))
    admin_client.post(f"{address}advice/", {"ask": ""})
    run_queued_jobs()
    assert ("advice" in Draft.objects.get().choices, "was read again" in Job.objects.get().error) == (False, True)


@pytest.mark.parametrize(("page", "status"), [("review/", "done"), ("discard/", "cancelled"), ("advice/", "cancelled")])
def test_recording_discarding_or_forgetting_ends_the_job_quietly(admin_client, address, ask, meanwhile, page, status):
    meanwhile(lambda: admin_client.post(address + page, {"record": Draft.objects.get().revision, "forget": ""}))
    ask({"model": "orb-4"})
    assert Job.objects.values_list("status", "error").get() == (status, "")
    assert not any(draft.choices["advice"] for draft in Draft.objects.all())
    assert {model for model, *_ in current_scores()} <= {"Alpha"}


def test_a_printed_name_that_is_another_models_slug_does_not_take_its_scores(admin_client, server):
    address, server.changes = start(admin_client, TABLE.replace("Alpha", "alpha")), [OF_ONE_CELL]
    admin_client.post(f"{address}advice/", {"ask": ""})
    run_queued_jobs()
    assert recorded_models(admin_client, address) == ["alpha", "Alpha-Chat"]
