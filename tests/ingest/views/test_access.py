"""Every write, as a visitor, as a user without the permission, and as staff who hold just that permission."""

import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client

from catalog.corrections import retract
from catalog.models import Change, Distinction
from ingest import urls
from ingest.documents import store_document
from ingest.drafts.names import _key
from ingest.models import Conflict, Draft, Following, Import
from ingest.readers import read_document
from ingest.readers.stored import reading_to_json
from tests.factories import make_measure, make_model, make_observation
from tests.importing import TABLE

pytestmark = pytest.mark.django_db

DRAFT = "/staff/imports/drafts/{draft}/"
WRITES = {
    "imports": ("/staff/imports/", {"text": "Model,Toy\nA-1B,5"}, "add_import"),
    "draft": (DRAFT, {"citation:title": "Other"}, "add_import"),
    "draft-table": (DRAFT + "tables/1/", {"table:shots": "1"}, "add_import"),
    "draft-details": (DRAFT + "tables/1/details/", {"table:harness": "own"}, "add_import"),
    "draft-names": (DRAFT + "names/", {_key("model", "Beta-3B") + ":stage": "base"}, "add_import"),
    "draft-advice": (DRAFT + "advice/", {"forget": ""}, "add_import"),
    "draft-review": (DRAFT + "review/", {"record": "0"}, "add_import"),
    "draft-discard": (DRAFT + "discard/", {}, "add_import"),
    "retract-import": ("/staff/imports/{import}/retract/", {"reason": "x"}, "change_observation"),
    "withdraw-table": ("/staff/tables/{table}/withdraw/", {"reason": "x"}, "change_observation"),
    "undo-retraction": ("/staff/changes/{retraction}/undo/", {"reason": "x"}, "change_observation"),
    "correct-observation": (
        "/staff/observations/{score}/correct/",
        {"retract": "", "retraction-reason": "x"},
        "change_observation",
    ),
    "merge-model": ("/staff/models/alpha/merge/", {"into": "Beta", "reason": "x"}, "change_model"),
    "merge-benchmark": ("/staff/benchmarks/toy/merge/", {"into": "Other", "reason": "x"}, "change_benchmark"),
    "merge-measure": ("/staff/benchmarks/toy/accuracy/merge/", {"into": "toy/em", "reason": "x"}, "change_measure"),
    "duplicates": (
        "/staff/duplicates/",
        {"kind": "measure", "first": "toy/accuracy", "second": "toy/em"},
        "change_measure",
    ),
    "follow-source": ("/staff/sources/{source}/follow/", {"address": "https://docs.test/", "hours": 1}, "add_import"),
    "conflicts": ("/staff/conflicts/", {"seen": "1"}, "change_observation"),
}
READS = {"draft-original": DRAFT + "tables/1/original.png", "draft-report": DRAFT + "report.yaml"}
# A remapping takes two requests, and test_remapping.py makes them.
READS |= {"reopen-source": "/staff/sources/any/", "remap-table": "/staff/tables/1/remap/"}
READS |= {"followed-sources": "/staff/following/"}


def client_of(name, permission, is_staff):
    user, client = User.objects.create_user(name, is_staff=is_staff), Client()
    user.user_permissions.add(Permission.objects.get(codename=permission))
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def state():
    answered = Following.objects.count(), Distinction.objects.count(), Conflict.objects.filter(seen_by="").count()
    return list(Draft.objects.values_list("pk", "choices")), Change.objects.count(), answered


def test_every_staff_route_is_listed_here():
    assert {route.name for route in urls.urlpatterns if str(route.pattern).startswith("staff/")} == {*WRITES, *READS}


@pytest.mark.parametrize("name", WRITES)
def test_only_staff_with_the_permission_can_write(name, client, unprivileged_client):
    score, _ = make_observation(), make_model("Beta")
    make_measure("Other"), make_measure(metric="EM"), Conflict.objects.create(pk=1)
    draft = Draft.objects.create(
        document=store_document(TABLE.encode(), "a.csv", by="a test"),
        reading=reading_to_json(read_document(TABLE.encode(), "a.csv")),
        choices={"citation": {"title": "A report"}},
    )
    route, data, permission = WRITES[name]
    past = Import.objects.create(change=score.recorded_in)
    retraction = retract(make_observation("Gamma").table.observations.all(), by="a test", reason="x")
    ids = {"draft": draft.pk, "score": score.pk, "import": past.pk, "table": score.table_id}
    url, before = route.format_map(ids | {"retraction": retraction.pk, "source": score.source.slug}), state()

    assert client.post(url, data).url.startswith("/login/")
    assert unprivileged_client.post(url, data).status_code == 403
    assert client_of("outsider", permission, is_staff=False).post(url, data).status_code == 403
    assert state() == before
    assert client_of("editor", permission, is_staff=True).post(url, data).status_code == 302
    assert state() != before


@pytest.mark.parametrize("route", READS.values())
def test_a_staff_page_is_not_public(route, client, unprivileged_client):
    assert [who.get(route.format(draft=1)).status_code for who in (client, unprivileged_client)] == [302, 403]


def test_after_five_wrong_passwords_even_the_right_one_is_refused(client):
    User.objects.create_user("editor", password="the right password", is_staff=True)
    attempts = ["wrong"] * 5 + ["the right password"]
    answers = [client.post("/login/", {"username": "editor", "password": password}) for password in attempts]
    assert [answer.status_code for answer in answers] == [200] * 4 + [429] * 2
    assert client.get("/staff/").status_code == 302
