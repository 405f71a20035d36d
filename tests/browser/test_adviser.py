import json

import pytest
from playwright.sync_api import expect

from tests.browser.steps import assert_usable, log_in
from tests.model_server import error, model_server

CARD = "# Birch-2\nGS is GSM8K.\n\n| Benchmark | Birch-2-8B |\n|---|---|\n| GS | 71.5 |\n| MMLU | 61.5 |\n"
CHANGES = [
    {"rows": [2], "measure": {"benchmark": "GSM8K"}, "why": "“GS is GSM8K.”"},
    {"rows": [3], "facts": {"tools": "search"}, "why": "A guess."},
]


@pytest.fixture(scope="module")
def server():
    with model_server(lambda _: error(401)) as server:
        yield server


@pytest.fixture(scope="module")
def served(site, server):
    site.environment |= {"SCORETRACE_ENDPOINTS": f"local={server.url}", "SCORETRACE_ADVISER": "local/reader"}
    with site.serving():
        yield site


def test_the_adviser_fails_and_is_asked_again_and_one_of_its_changes_is_refused(page, server):
    page.set_viewport_size({"width": 390, "height": 800})
    log_in(page)
    page.goto("/staff/imports/")
    page.get_by_label("A file").set_input_files({"name": "a.md", "mimeType": "text/plain", "buffer": CARD.encode()})
    page.get_by_role("button", name="Read the tables").click()
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("link", name="Have the adviser check them first").click()
    page.get_by_role("button", name="Ask the adviser").click()
    expect(page.get_by_role("alert")).to_contain_text("did not accept the API key")

    server.respond = lambda _: json.dumps({"tables": [{"table": 1, "changes": CHANGES}]})
    page.get_by_role("button", name="Retry").click()
    page.get_by_role("group", name="MMLU").get_by_label("Do not follow this").check()
    expect(page.locator("[data-saved]")).to_have_text("Saved")
    assert_usable(page)
    page.get_by_role("link", name="Go to the review").click()
    expect(page.locator("#unsure")).to_contain_text("The adviser says: GSM8K")
    expect(page.locator("#unsure")).not_to_contain_text("A guess.")
    page.get_by_role("button", name="Record 2 scores").click()
    page.get_by_role("link", name="71.5").first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("GSM8K")
