"""A reader's way through a board, wide and on a phone."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_usable

# Every model and figure is made up.
REPORT = """
format: scoretrace-report/1
source: {slug: made-up, title: A made-up report, authors: [Ada Example], published: 2099-01}
models:
  - {name: Closed-One, weights: closed, parameters: 20B}
  - {name: Giant-Open, weights: open, parameters: 400B}
  - {name: Unsized-Open, weights: open}
  - {name: Middle-Open, weights: open, parameters: 32B, mode: hybrid}
  - {name: Small-Open, weights: open, parameters: 8B}
benchmarks:
  - slug: gpqa-diamond
    name: GPQA Diamond
    category: Maths and science
    featured: true
    measures: [{slug: accuracy, metric: accuracy, problem_count: 198}]
tables:
  - label: Table 2
    grid: |
      |              | Score |
      | Closed-One   | 90.15 ± 12.25 |
      | Giant-Open   | 85.2  |
      | Unsized-Open | 80.3  |
      | Thinking     | 70.40 |
      | Not thinking | 60.5  |
      | Small-Open   | 50.6  |
    columns:
      Score: {measure: gpqa-diamond/accuracy}
    rows:
      Closed-One: {model: closed-one}
      Giant-Open: {model: giant-open}
      Unsized-Open: {model: unsized-open}
      Thinking: {model: middle-open, mode: thinking}
      Not thinking: {model: middle-open, mode: non-thinking}
      Small-Open: {model: small-open}
"""
CRUXEVAL = "/benchmarks/cruxeval/output-pass-at-1/"


@pytest.fixture(scope="module", autouse=True)
def _report(site, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "made-up.yaml"
    path.write_text(REPORT)
    site.run("import_report", path)


@pytest.fixture(params=[1280, 390])
def page(page, request):
    page.set_viewport_size({"width": request.param, "height": 850})
    return page


def test_the_best_open_model_under_35b_and_its_cell_are_three_steps_from_home(page):
    page.goto("/")
    page.locator(".featured").get_by_role("link", name="GPQA Diamond").click()
    rows = page.locator(".board tbody tr")
    expect(rows).to_have_count(5)
    expect(rows.first).to_be_in_viewport()

    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Size up to").fill("35B")
    page.get_by_label("open", exact=True).check()
    assert_usable(page)
    page.get_by_role("button", name="Apply").click()
    expect(rows.locator("a.model")).to_have_text(["Middle-Open", "Small-Open"])
    expect(rows.first.locator(".tag")).to_have_text("thinking")
    expect(page.get_by_text("1 row is left out because a fact is unknown: size.")).to_be_visible()

    rows.first.get_by_role("link", name="70.4%").click()
    expect(page.locator(".traced")).to_have_text("70.40")
    expect(page.get_by_text("Ada Example")).to_be_visible()


def test_a_comparison_shows_the_scores_that_were_ticked(page):
    page.goto(CRUXEVAL + "?source=qwen3-report")
    for score in ("79%", "76.6%"):
        row = page.get_by_role("row").filter(has=page.get_by_role("link", name=score, exact=True))
        row.get_by_role("checkbox").check()
    page.get_by_role("button", name="Compare the ticked rows").click()
    scores = page.locator(".side-by-side tbody tr").first.locator("a.score")
    expect(scores).to_have_text(["79%", "76.6%"])
    expect(page.get_by_role("listitem").filter(has_text="minus")).to_contain_text("within the noise")
    box = scores.last.bounding_box()
    assert box["x"] + box["width"] <= page.viewport_size["width"]
    assert_usable(page)


def test_the_controls_take_one_line_and_unfold_without_scripts(page):
    page.goto("/benchmarks/gpqa-diamond/accuracy/")
    assert_usable(page)
    plain = page.context.browser.new_context(java_script_enabled=False, viewport=page.viewport_size).new_page()
    plain.goto(page.url.partition("/benchmarks/")[0] + CRUXEVAL)
    assert plain.locator(".controls").bounding_box()["height"] < 45
    assert plain.locator(".board tbody tr").first.bounding_box()["y"] < page.viewport_size["height"] / 2
    if page.viewport_size["width"] == 390:
        plain.get_by_text("More", exact=True).click()
    plain.get_by_role("link", name="Unbundled").click()
    expect(plain.get_by_role("link", name="Unbundled")).to_have_attribute("aria-current", "true")
    plain.context.close()


def test_a_permalink_and_its_download_hold_what_the_board_showed(page):
    page.goto(CRUXEVAL + "?source=cruxeval-paper&name=codellama&intervals=shown&view=models")
    row = page.locator(".board tbody tr").filter(has=page.locator(".beside a")).first
    reproduced = row.locator(".beside a").text_content().split()[-1]
    interval = row.locator(".interval").text_content().partition("could")[0]
    page.get_by_role("link", name="Freeze and cite").click()
    page.get_by_role("button", name="Create the permalink").click()
    expect(row).to_contain_text(reproduced)
    expect(row).to_contain_text(interval)
    expect(page.locator(".lede")).to_contain_text("source: CRUXEval")

    page.get_by_text("Download", exact=True).click()
    assert_usable(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    lines = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    line = next(line for line in lines if line["beside_score"])
    assert float(line["beside_score"]) == pytest.approx(float(reproduced.rstrip("%")), abs=0.006)
    assert float(line["interval_low"]) == pytest.approx(float(interval.split()[1]), abs=0.06)
    assert "source: CRUXEval" in line["filters"]
    assert page.url in page.request.get(page.url + "download.bib").text()


def test_a_reader_keeps_their_row_their_ticks_and_their_filters(page):
    page.goto("/models/qwen2-5-0-5b-base/")
    page.locator(f"a[href^='{CRUXEVAL}'][href$='#here']:visible").first.click()
    here = page.locator("#here")
    expect(here).to_contain_text("Qwen2.5-0.5B Base")
    expect(here).to_be_in_viewport()
    here.get_by_role("checkbox").check()
    page.get_by_role("link", name="Previous").click()
    expect(page.get_by_label("Qwen2.5-0.5B Base")).to_be_checked()
    page.locator(".board").get_by_role("checkbox").first.check()
    page.get_by_role("button", name="Compare the ticked rows").click()
    expect(page.locator(".chosen li")).to_have_count(2)
    page.go_back()
    expect(page.locator(".picking input:checked")).to_have_count(2)

    page.goto(CRUXEVAL + "?view=models&source=qwen3-report")
    page.get_by_role("link", name="where the sources disagree").click()
    expect(page.get_by_role("link", name="Copies")).to_be_in_viewport(ratio=1)
    assert_usable(page)
    page.get_by_role("link", name="Board", exact=True).click()
    expect(page).to_have_url(re.compile(re.escape(CRUXEVAL + "?view=models&source=qwen3-report") + "$"))
