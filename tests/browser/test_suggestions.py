from playwright.sync_api import expect

from tests.browser.steps import assert_usable, log_in

CARD = """# Birch-2
Birch-2 is at https://huggingface.co/birch-lab/Birch-2.

## Evaluation
For GSM8K we use a temperature of 0.6. MMLU is evaluated 5-shot.

### Scores
Table 1: Birch-2 beside another model.

| Benchmark | Birch-2-8B | Elm-7B (high) |
|---|---|---|
| GSM8K | 71.5 | 81.5† |
| MMLU | 61.5 | 62.5 |
| HumanEvall | 51.5 | 52.5 |

† Taken from its maker's report.
"""


def test_a_sentence_is_refused_and_the_review_opens_on_what_is_unsure(page):
    log_in(page)
    page.goto("/staff/imports/")
    page.get_by_label("A file").set_input_files({"name": "a.md", "mimeType": "text/plain", "buffer": CARD.encode()})
    page.get_by_role("button", name="Read the tables").click()
    expect(page.get_by_label("Organisation")).to_have_value("birch-lab")
    page.get_by_role("button", name="Continue").click()

    expect(page.get_by_role("group", name="temperature 0.6")).to_contain_text("For GSM8K we use a temperature of 0.6.")
    page.get_by_label("Holds, shots 5").select_option("ignore")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("though its name is near that of HumanEval")).to_be_visible()
    page.get_by_role("button", name="Continue").click()

    expect(page.locator("#unsure")).to_contain_text("1 suggestion is unsure")
    page.set_viewport_size({"width": 390, "height": 800})
    assert_usable(page)
    loads = []
    page.on("load", lambda _: loads.append(page.url))
    name = page.get_by_role("group", name="HumanEvall")
    name.get_by_label("Another").check()
    name.get_by_label("The known measure").fill("No such thing")
    page.keyboard.press("Enter")
    expect(page.locator("[data-saved]")).to_contain_text("Not saved")
    name.get_by_label("Leave out").check()
    expect(page.get_by_role("button", name="Record 4 scores")).to_be_enabled()
    expect(page.locator("[data-saved]")).to_have_text("Saved")
    expect(page.locator("#unsure")).to_contain_text("Every unsure suggestion is settled.")
    expect(name.locator(".tag")).to_have_text("settled")
    assert loads == []
    assert_usable(page)
    name.get_by_role("radio").first.check()
    page.get_by_role("button", name="Record 6 scores").click()

    page.get_by_role("link", name="81.5").first.click()
    expect(page.get_by_text("Table 1: Birch-2 beside another model.")).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="61.5").first.click()
    expect(page.get_by_text("Table 1: Birch-2 beside another model.")).to_be_visible()
    expect(page.get_by_text("5-shot")).to_have_count(0)
