import json

import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client
from rest_framework.authtoken.models import Token

from catalog.models import Model
from evaluator.models import Release, Run
from evaluator.runs import forms
from jobs.control import cancel
from jobs.running import run_queued_jobs
from tests.factories import make_observation
from tests.pages import main_text, table_rows
from tests.runs import make_run, outputs, queue_run, upload

pytestmark = pytest.mark.usefixtures("boards")


def api_client(*permissions, is_staff=True):
    user = User.objects.create_user(f"user{User.objects.count()}", is_staff=is_staff)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    return Client(headers={"Authorization": f"Token {Token.objects.create(user=user).key}"})


def statuses():
    return [run.status for run in Run.objects.all()]


def test_uploading_on_the_page(client, unprivileged_client, admin_client):
    assert client.post("/staff/runs/new/", upload(outputs())).url.startswith("/login/")
    assert unprivileged_client.post("/staff/runs/new/", upload(outputs())).status_code == 403
    assert statuses() == []
    page = admin_client.post("/staff/runs/new/", upload(outputs(4), prompting="cot", shots=0)).url
    assert "Waiting for a worker" in main_text(admin_client.get(page))
    run_queued_jobs()
    text = main_text(admin_client.get(page))
    assert "40% Alpha on Practice set output prediction chain of thought" in text
    assert "The answers were made elsewhere, and scored here." in text
    assert "0-shot, n=1" in text


@pytest.mark.parametrize(
    ("answers", "fields", "cause"),
    [
        (b'{"practice_0": "2", "practice_0": "3"}', {}, "duplicate keys: practice_0"),
        (outputs(sample_3=["1"]), {}, "unknown problems: sample_3"),
        (b"[" * 1001, {}, "larger than the limit"),
        (outputs(), {"task": ""}, "Say which task"),
        (outputs(), {"new_model": ""}, "The catalogue has no model"),
        (outputs(), {"answers_url": "javascript:alert(1)"}, "Enter a valid URL"),
        (outputs(), {"variant": "a\0b"}, "Null characters"),
        (outputs(), {"checks": 999_999}, "There is no observation 999999"),
    ],
)
def test_a_refused_upload_keeps_the_form_and_stores_nothing(admin_client, monkeypatch, answers, fields, cause):
    monkeypatch.setattr(forms, "MAX_LOG_BYTES", 1000)
    page = admin_client.post("/staff/runs/new/", upload(answers, harness="my harness", **fields))
    assert (page.status_code, cause in page.text, 'value="my harness"' in page.text) == (400, True, True)
    reply = api_client("add_run").post("/api/v1/runs/", upload(answers, **fields))
    assert (reply.status_code, cause in reply.text) == (400, True)
    assert (Run.objects.count(), Model.objects.count()) == (0, 0)


def test_an_unknown_model_is_refused_with_the_way_to_add_it(admin_client):
    page = admin_client.post("/staff/runs/new/", upload(outputs(), new_model=""))
    assert f"If it is new, tick “{page.context['form']['new_model'].label}”." in page.text
    reply = api_client("add_run").post("/api/v1/runs/", upload(outputs(), new_model=""))
    assert reply.json()["model"][0].endswith("If it is new, send `new_model=true`.")


@pytest.mark.parametrize(("action", "after"), [("publish", ["published"]), ("discard", [])])
def test_publishing_and_discarding_on_the_page(client, unprivileged_client, admin_client, action, after):
    url = f"/staff/runs/{make_run(outputs()).pk}/{action}/"
    assert client.post(url).url.startswith("/login/")
    assert (unprivileged_client.post(url).status_code, admin_client.get(url).status_code) == (403, 405)
    assert statuses() == ["finished"]
    assert (admin_client.post(url).status_code, statuses()) == (302, after)


def test_neither_a_published_nor_a_queued_run_can_be_discarded(admin_client):
    for run in (make_run(outputs(), publish=True), queue_run(outputs())):
        assert admin_client.post(f"/staff/runs/{run.pk}/discard/").status_code == 400
    assert statuses() == ["queued", "published"]


def test_uploading_through_the_api(client):
    starter, publisher = api_client("add_run"), api_client("add_run", "publish_run")
    refused = [client, api_client(), api_client("add_run", is_staff=False)]
    assert [c.post("/api/v1/runs/", upload(outputs())).status_code for c in refused] == [401, 403, 403]
    assert starter.post("/api/v1/runs/", upload(outputs(), publish="true")).status_code == 403
    assert statuses() == []
    reply = publisher.post("/api/v1/runs/", upload(outputs(4), publish="true", temperature="0.2"))
    assert (reply.status_code, reply.json()["status"]) == (202, "queued")
    run_queued_jobs()
    run = client.get(reply["Location"]).json()
    assert (run["status"], run["setup"]) == ("published", {"temperature": 0.2, "samples": 1})
    assert run["scores"][0]["pass_at_1"]["value"] == 40
    assert client.get("/api/v1/runs/?model=alpha").json() == {
        "count": 1,
        "next": None,
        "previous": None,
        "results": [run],
    }


def test_publishing_at_upload_needs_its_own_permission(unprivileged_client):
    User.objects.get().user_permissions.add(Permission.objects.get(codename="add_run"))
    assert unprivileged_client.post("/staff/runs/new/", upload(outputs(), publish="on")).status_code == 403


@pytest.mark.parametrize(
    ("method", "action", "permission", "before", "after"),
    [
        ("post", "cancel/", "add_run", "queued", ["cancelled"]),
        ("post", "retry/", "add_run", "cancelled", ["queued"]),
        ("post", "publish/", "publish_run", "finished", ["published"]),
        ("delete", "", "delete_run", "finished", []),
    ],
)
def test_changes_through_the_api(client, method, action, permission, before, after):
    run = (make_run if before == "finished" else queue_run)(outputs())
    if before == "cancelled":
        cancel(run.job)
    url = f"/api/v1/runs/{run.pk}/{action}"
    assert [getattr(c, method)(url).status_code for c in (client, api_client())] == [401, 403]
    assert statuses() == [before]
    assert getattr(api_client(permission), method)(url).status_code in (200, 204)
    assert statuses() == after


def test_an_unpublished_run_is_for_staff(client, unprivileged_client):
    pk = make_run(outputs()).pk
    urls = [f"/runs/{pk}/{rest}" for rest in ("", "run.json", "counts.csv", "answers/", "answers.json")]
    assert {client.get(url).status_code for url in [*urls, f"/api/v1/runs/{pk}/"]} == {404}
    assert {unprivileged_client.get(url).status_code for url in urls} == {200}
    assert (table_rows(client.get("/runs/")), client.get("/api/v1/runs/").json()["count"]) == ([], 0)
    assert table_rows(unprivileged_client.get("/runs/"))[0][0] == "Alpha unpublished"


def test_answers_are_not_public_until_an_admin_opens_them(client, admin_client):
    pk = make_run(outputs(practice_0=["'<b>canary'", "\ud800"]), publish=True).pk
    for url in ["/runs/", "/api/v1/runs/", f"/api/v1/runs/{pk}/", f"/runs/{pk}/", f"/runs/{pk}/run.json"]:
        reply = client.get(url)
        assert (reply.status_code, "canary" in reply.text) == (200, False)
    private = [f"/runs/{pk}/answers/", f"/runs/{pk}/answers.json", f"/api/v1/runs/{pk}/answers/"]
    assert [client.get(url).status_code for url in private] == [302, 302, 401]
    assert api_client(is_staff=False).get(private[2]).status_code == 403
    assert table_rows(admin_client.get(f"{private[0]}?reason=wrong-value")) == [
        ["practice_0 output 2"],
        ["'<b>canary'", "1", "wrong value gives '<b>canary'", "wrong value", "wrong value"],
    ]
    Release.objects.update(answers_opened=True)
    assert [client.get(url).status_code for url in private] == [200, 200, 200]


def test_the_downloads_hold_the_counts_and_score_reads_the_answers(client, admin_client, command, tmp_path):
    run = make_run(outputs(4, 2), publish=True)
    public = client.get(f"/runs/{run.pk}/run.json").json()
    assert public["counts"]["strict"] == {"right": [2] * 4 + [0] * 6, "counted": [2] * 10, "left_out": [0] * 10}
    assert client.get(f"/runs/{run.pk}/counts.csv").text.split()[:2] == [
        "problem,rules,right,counted,left_out",
        "practice_0,strict,2,2,0",
    ]
    (tmp_path / "output.json").write_bytes(admin_client.get(f"/runs/{run.pk}/answers.json").getvalue())
    assert json.loads(command("score", tmp_path / "output.json", "--practice", "--json").out)["pass_at_1"] == 40


def test_the_list_costs_a_fixed_number_of_queries(client, boards, django_assert_max_num_queries):
    for right in range(4):
        make_run(outputs(right), checks=make_observation(measure=boards["output-pass-at-1"]), publish=True)
    with django_assert_max_num_queries(10):
        rows = table_rows(client.get("/runs/"))
    assert [row[2:4] for row in rows] == [[f"{right}%", "50%"] for right in (30, 20, 10, 0)]
    with django_assert_max_num_queries(6):
        client.get("/api/v1/runs/")
