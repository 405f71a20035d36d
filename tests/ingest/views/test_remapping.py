import pytest
from lxml import html

from catalog.models import Change, Configuration, MeasureAlias, Model, Observation, Setup, Table
from ingest.reports.parsing import parse_report
from ingest.reports.recording import record_report_file
from tests.factories import make_measure, make_model
from tests.importing import current_scores
from tests.pages import main_text

REPORT = """\
format: scoretrace-report/1
source: {slug: paper, title: A paper, organisation: Lab}
benchmarks:
  - {slug: toy, name: Toy, measures: [{slug: accuracy, metric: accuracy}]}
  - {slug: quiz, name: Quiz, measures: [{slug: f1, metric: F1}, {slug: recall, metric: recall}]}
models: [{name: Alpha, organisation: Lab}, {name: Beta, organisation: Rival}]
tables:
  - label: Table 1
    grid: |
      |       | Toy      | Quiz  |
      | Alpha | 0.79±0.1 | 1 / 2 |
      | Beta  | 0.615    | 3 / 4 |
    columns:
      Toy: {measure: toy/accuracy, shots: 2, scale: 1, setup_notes: "One.\\nTwo."}
      Quiz: {parts: [{measure: quiz/f1}, {measure: quiz/recall}], prompting: cot}
    rows_are: models
"""


@pytest.fixture
def url(db):
    """A source as the bundled ones are: a grid and scores, and no document."""
    record_report_file(parse_report(REPORT.encode(), "paper.yaml"), by="a test")
    return f"/staff/tables/{Table.objects.get().pk}/remap/"


def fields(page):
    """As a browser would send them."""
    form = html.fromstring(page.text).xpath("//main//form")[0]
    sent = dict.fromkeys(form.xpath(".//input[@type='text']/@name"), "") | dict(form.form_values())
    return {name: value.lstrip("\n").replace("\n", "\r\n") for name, value in sent.items()}


def preview(client, url, changes):
    return client.post(url, fields(client.get(url)) | changes)


def confirm(client, url, page, **changes):
    sent = {"record": page.context["preview"].digest, "reason": "Misread."}
    return client.post(url, fields(page) | sent | changes, follow=True)


def remap(client, url, changes):
    return confirm(client, url, preview(client, url, changes))


def counts():
    return [kind.objects.count() for kind in (Observation, Change, Model, Configuration, Setup)]


def test_a_preview_says_what_changes_and_stores_nothing_until_it_is_recorded_once(admin_client, url):
    make_measure("Exam")
    before = counts()
    page = preview(admin_client, url, {"column-2-0-measure": "Exam accuracy", "column-2-0-shots": "5"})
    edits = [tuple(edit.values()) for edit in page.context["preview"].edits]
    assert (len(edits), counts()) == (4, before)
    assert edits[:2] == [
        ("Alpha on Toy accuracy", "measure", "Toy accuracy", "Exam accuracy"),
        ("Alpha on Toy accuracy", "shots", "2-shot", "5-shot"),
    ]
    for _ in range(2):
        confirm(admin_client, url, page)
    change = Change.objects.get(kind="correction")
    assert change.summary == "Remapped column 2 of Table 1 of A paper: 2 scores corrected"
    assert (change.reason, change.edits) == ("Misread.", page.context["preview"].edits)
    new = change.recorded.earliest("pk")
    assert (str(new), new.supersedes.get().cell, len(current_scores())) == (
        "Alpha on Exam accuracy: 0.79%",
        new.cell,
        6,
    )
    for score in (new, new.supersedes.get()):
        assert "Measure: Toy accuracy → Exam accuracy." in main_text(admin_client.get(score.get_absolute_url()))


def test_two_rows_swap_their_models_and_the_party_follows(admin_client, url):
    remap(admin_client, url, {"row-2-1-model": "Beta", "row-3-1-model": "Alpha"})
    toy = Observation.objects.current().filter(measure__slug="accuracy").order_by("cell__row")
    assert [(score.model.name, score.party) for score in toy] == [("Beta", "third"), ("Alpha", "first")]


def test_a_column_is_rescaled_and_one_figure_of_a_double_cell_left_out(admin_client, url):
    remap(admin_client, url, {"column-2-0-scale": "100", "column-3-2-leave_out": "on"})
    assert [score for *_, score in current_scores()] == ["1%", "3%", "79%", "61.5%"]
    assert Observation.objects.current().get(uncertainty__isnull=False).stated_uncertainty == "±10"


def test_a_fact_that_varies_is_cleared_only_when_asked(admin_client, url):
    remap(admin_client, url, {"table-0-0-harness": "own"})
    assert {str(score.setup) for score in Observation.objects.current()} == {"2-shot, own", "own"}
    remap(admin_client, url, {"table-0-0-shots": "unstated", "table-0-0-prompting": "unstated"})
    assert {(str(score.setup), score.configuration.label) for score in Observation.objects.current()} == {("own", "")}


def test_a_models_only_mode_goes_without_saying(admin_client, url):
    make_model("Gamma", mode="thinking")
    remap(admin_client, url, {"table-0-0-mode": "thinking", "row-2-1-model": "Gamma"})
    toy = Observation.objects.current().filter(measure__slug="accuracy")
    assert {score.model.name: score.configuration.mode for score in toy} == {"Gamma": "", "Beta": "thinking"}


def test_a_model_is_created_when_asked_for(admin_client, url):
    remap(admin_client, url, {"row-2-1-model": "Gamma", "add_models": "on"})
    assert len(current_scores(model__slug="gamma")) == 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "Nothing differs from the record"),
        ({"row-2-1-model": "Beta"}, "has another score of Beta"),
        ({"row-2-1-model": "Nobody"}, "“Nobody”. Pick one from the list, or tick “Create a model for a name that"),
        ({"row-2-1-model": "alpha"}, "“alpha” is another name of Alpha. Nothing differs"),
        ({"row-2-1-model": "Alpha (thinking)", "add_models": "on"}, "says more than a name"),
        ({"row-2-1-model": ""}, "A score needs a model"),
        ({"column-2-0-measure": "Nothing"}, "No one measure is known"),
        ({"column-2-0-scale": "1000"}, "outside the bounds"),
        ({"column-2-0-shots": "many"}, "Enter a whole number"),
    ],
)
def test_a_bad_remapping_is_refused_and_stays_in_the_form(admin_client, url, changes, message):
    before = counts()
    page = preview(admin_client, url, changes)
    assert (message in page.text, changes.items() <= fields(page).items(), counts()) == (True, True, before)


@pytest.mark.parametrize(
    ("changes", "message"), [({"column-2-0-shots": "9"}, "since the last preview"), ({"reason": ""}, "is required")]
)
def test_only_what_was_previewed_is_recorded_and_only_with_a_reason(admin_client, url, changes, message):
    before = counts()
    page = confirm(admin_client, url, preview(admin_client, url, {"column-2-0-shots": "5"}), **changes)
    assert (message in page.text, counts()) == (True, before)


def test_a_page_that_is_out_of_date_undoes_nobodys_remapping(admin_client, url):
    stale = preview(admin_client, url, {"table-0-0-harness": "own"})
    remap(admin_client, url, {"column-2-0-shots": "5"})
    assert "have changed since you opened it" in confirm(admin_client, url, stale).text
    assert Change.objects.filter(kind="correction").count() == 1


def test_the_preview_names_an_alias_that_would_repeat_the_mistake(admin_client, url):
    MeasureAlias.objects.create(name="Toy", measure=make_measure("Toy"))
    page = preview(admin_client, url, {"column-2-0-measure": make_measure("Exam").name})
    assert "Later imports will still take “Toy” for Toy accuracy" in main_text(page)
