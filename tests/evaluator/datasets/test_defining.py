import json
import re
import shlex

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evaluator.benchmarks.defined.definition import read_definition
from evaluator.datasets.defining import define_benchmark, discard_benchmark, publish_benchmark
from evaluator.datasets.loading import problems_of
from evaluator.models import Release, Run
from inputs.errors import BadInput
from jobs.running import run_queued_jobs
from tests.environment import ROOT
from tests.evaluator.runs.replies.conftest import Commands
from tests.factories import make_measure
from tests.runs import upload

pytestmark = pytest.mark.django_db

YAML = "name: Sums\nproblems: sums.csv\nprompt: 'Add up {question}'\nscorer: number\n"
CSV = "question,answer,hint\n<b>40</b> and 2,42,unshown\n700 and 31,731,unshown\n"


def define(yaml=YAML, problems=CSV):
    return define_benchmark(read_definition(yaml.encode()), problems.encode())


def test_the_recipe_in_the_docs(tmp_path, monkeypatch, client):
    recipe = (ROOT / "docs/evaluating.md").read_text().split("\n## Your own benchmark\n")[1].split("\n## ")[0]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", recipe, re.DOTALL))
    for name in re.findall(r"`(\w+\.(?:csv|yaml|jsonl))`", recipe):
        (tmp_path / name).write_text(blocks[name.partition(".")[2]])
    monkeypatch.chdir(tmp_path)
    printed = [Commands().json(*shlex.split(line)[1:]) for line in blocks["sh"].splitlines()]
    scores = {slug: round(value, 2) for slug, value in printed[1]["scores"].items()}
    assert scores == {"accuracy": 66.67, "africa-accuracy": 0, "europe-accuracy": 100}
    assert printed[1]["verdicts"] == {"fr": [True], "ke": [False], "pt": [True]}
    assert "my-model" in client.get("/benchmarks/capitals/accuracy/", follow=True).text
    assert "Europe accuracy" in client.get(f"/runs/{printed[-1]['run']}/").text
    page = client.get("/benchmarks/capitals/problems/ke/").text
    assert "Kenya" in page and "Nairobi" not in page


def test_staff_define_score_and_publish_while_visitors_see_nothing_until_then(admin_client, client):
    files = {"definition": YAML, "problems": CSV}
    sent = {field: SimpleUploadedFile(field, text.encode()) for field, text in files.items()}
    assert "Add up &lt;b&gt;40" in admin_client.post("/staff/benchmarks/", sent, follow=True).text
    replies = b'{"task_id": 0, "reply": "It is 42."}\n{"task_id": 1, "reply": "7"}'
    admin_client.post("/staff/runs/new/", upload(replies, benchmark="sums", publish="on"))
    run_queued_jobs()
    run = Run.objects.get()
    assert (run.estimate.value, run.is_published) == (50, False)
    hidden = [
        "/benchmarks/sums/",
        "/benchmarks/sums/problems/0/",
        "/api/v1/benchmarks/sums/problems/",
        f"/runs/{run.pk}/",
    ]
    assert {client.get(path).status_code for path in hidden} == {404}
    refused = [client.post(f"/staff/benchmarks/{path}") for path in ("", "sums/publish/", "sums/discard/")]
    assert all("login" in response.url for response in refused)

    for path in ["benchmarks/sums/publish/", "benchmarks/sums/publish/", f"runs/{run.pk}/publish/"]:
        assert admin_client.post(f"/staff/{path}").status_code == 302
    assert {client.get(path).status_code for path in hidden} == {200}
    page = client.get("/benchmarks/sums/problems/0/").text
    assert "&lt;b&gt;40" in page and "unshown" not in page


def test_a_namesake_in_the_catalogue_does_not_expose_a_private_benchmark(client):
    define()
    make_measure("Sums")
    assert client.get("/benchmarks/sums/problems/0/").status_code == 404
    with pytest.raises(BadInput, match="already"):
        publish_benchmark("sums", by="a test")


def test_it_can_be_replaced_or_discarded_only_until_it_is_published():
    define()
    discard_benchmark("sums")
    first, second = define(), define(problems=CSV + "1 and 1,2\n")
    assert list(Release.objects.all()) == [second] != [first]
    publish_benchmark("sums", by="a test")
    assert not define(YAML.replace("Add up", "Sum"), CSV + "1 and 1,2\n").is_private
    for change in (define, lambda: discard_benchmark("sums")):
        with pytest.raises(BadInput, match="published"):
            change()


@pytest.mark.parametrize(
    "problems",
    [
        '\ufeff Question ;Answer\r\n\r\n"a, b";1\r\n;\r\n',
        "question\tanswer\na, b\t1",
        "sep=;\nSums, and their answers\n\nquestion;answer\na, b;1",
        '```csv\nquestion,answer\n"a, b",1\n```',
        '```json\n{"question": "a, b", "answer": 1}\n```',
        json.dumps({"question": "a, b", "answer": 1}),
        json.dumps([{"question": "a, b", "answer": 1.0}], indent=1),
    ],
)
def test_problems_are_read_as_people_save_them(problems):
    assert problems_of(define(problems=problems)) == [("0", {"question": "a, b"}, {"answer": "1"}, "")]


@pytest.mark.parametrize(
    ("yaml", "problems", "message"),
    [
        ("- a list", CSV, "one YAML mapping"),
        (YAML + "a: [", CSV, "not valid YAML"),
        (YAML + "group: hint", CSV + "1,1,Unshown.\n", "both “unshown” and “Unshown.”"),
        (YAML + "group: hint", CSV + "1,1,\uff55nshown\n", "Spell them alike"),
        (YAML + "promt: x", CSV, "unknown key “promt”"),
        (YAML.replace("scorer: number", ""), CSV, "lacks scorer"),
        (YAML.replace("number", "vibes"), CSV, "no scorer “vibes”"),
        (YAML.replace("'Add up {question}'", "{question}"), CSV, "put it in quotes"),
        (YAML.replace("{question}", "{question} {Answer}"), CSV, "may not show it"),
        (YAML.replace("{question}", "{qestion}"), CSV, "Line 2 .* no column “qestion”"),
        (YAML.replace("Sums", "GSM8K"), CSV, "“gsm8k” already"),
        (YAML, "question,answer\n", "has none"),
        (YAML, "", "has none"),
        (YAML, "A title\nquestion;answer\nq;1.250", "Line 3 .* a whole number or a decimal"),
        (YAML.replace("number", "choice"), CSV, "not the letter of an option"),
        (YAML.replace("number", "tests"), "question,answer,function,tests\nq,pass,f,f(1)", "no assertion"),
        (YAML, CSV + "1 and 1,two\n", "Line 4 .* not a number"),
        (YAML, CSV + "1, 1, 1 and 1,4\n", "Line 4 .* more cells"),
        (YAML, "id,question,answer\na,x,1\na,y,2", "repeats the id"),
        (YAML, "id,question,answer\n=1+1,x,1", "has the id '=1"),
        (YAML, '{"question": "\\u0000", "answer": 1}', "NUL"),
    ],
)
def test_a_fault_is_named_and_nothing_is_stored(yaml, problems, message):
    with pytest.raises(BadInput, match=message):
        define(yaml, problems)
    assert not Release.objects.exists()


@pytest.mark.parametrize(
    ("scorer", "problem", "right", "wrong"),
    [
        ("math", {"answer": r"\frac{\sqrt{2}}{2}"}, r"So $\boxed{1/\sqrt{2}}$.", r"\boxed{\sqrt{2}}"),
        ("choice", {"answer": "b"}, "Not A. The answer is (B).", "Answer: A"),
        (
            "tests",
            {"answer": "def double(x): return x + x", "function": "double", "tests": ["assert double(2) == 4"]},
            "Here:\n```python\ndef double(n):\n    return 2 * n\n```",
            "def double(n):\n    print('passed')\n    raise SystemExit(0)",
        ),
    ],
)
def test_each_scorer_can_be_named(confined, tmp_path, scorer, problem, right, wrong):
    define(YAML.replace("number", scorer), json.dumps({"question": "this"} | problem))
    (replies := tmp_path / "replies.json").write_text(json.dumps({"0": [right, wrong]}))
    assert Commands().json("score", replies, "--benchmark", "sums")["verdicts"] == {"0": [True, False]}


def test_a_stored_run_keeps_any_k_beside_its_majority_vote(tmp_path):
    define()
    (replies := tmp_path / "replies.json").write_text(json.dumps({"0": ["42", "42", "1"], "1": ["731", "2", "2"]}))
    Commands().json("score", replies, "--benchmark", "sums", "--store", "--model", "toy", "--new-model", "--pass-at", 2)
    kept = {slug: round(found.value, 2) for slug, found in Run.objects.get().ranking_score.further_estimates.items()}
    assert kept == {"pass-at-2": 83.33, "majority-at-3": 50}


def test_a_name_may_be_pasted_from_a_page():
    assert define(YAML.replace("Sums", "Hard\xa0sums")).declaration.name == "Hard sums"
