"""The page, in Chromium."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000


@pytest.fixture
def page():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        yield page


def find(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Find keyphrases").click()


def test_marks_fall_on_the_phrases_and_markup_stays_text(server, page):
    text = "🚲🚲 Café owners want bike lanes. <b>The</b> council says that 𝒜 bike lanes help the café owners."
    page.goto(server.url)
    page.get_by_label("Title").fill("🚲 <i>Why</i> we want bike lanes")
    find(page, text)
    page.locator("#phrases .wording").get_by_text("bike lanes", exact=True).click()
    assert "".join(page.locator("mark.lit").all_text_contents()) == "bike lanes" * 3
    assert page.locator("#marked-text").text_content() == text
    assert page.locator("#result b, #result i").count() == 0


def test_the_example_works_within_the_policy_and_on_a_phone(server, page):
    complaints, requested = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requested.append(request.url))
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(server.url)
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator("#phrases li")).to_have_count(10)
    expect(page.locator("#phrases li").nth(4)).to_be_in_viewport()
    page.get_by_label("Method").select_option("topicrank")
    expect(page.locator("#summary")).to_have_text("10 found · English · topicrank")
    page.locator("#top").select_option("5")
    expect(page.locator("#summary")).to_have_text("5 found · English · topicrank")
    assert complaints == []
    assert all(url.startswith(server.url) for url in requested)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#result")).to_have_css("opacity", "1")
    findings = Axe().run(page)
    assert findings.violations_count == 0, findings.generate_report()


def test_the_key_and_errors(own_server, page):
    page.goto(own_server.url)
    page.get_by_label("API key").fill("wrong")
    find(page, "The tidal turbines are in the harbour.")
    expect(page.get_by_role("alert")).to_have_text("That API key is wrong.")
    page.get_by_label("API key").fill(own_server.key)
    find(page, "The tidal turbines are in the harbour.")
    expect(page.locator("#phrases .wording").first).to_have_text("Tidal turbine")
    find(page, "La fusée a placé deux satellites en orbite, et le lancement a eu lieu dans la nuit à Kourou.")
    expect(page.get_by_role("alert")).to_contain_text("is in 'fr'")
    expect(page.locator("#result")).to_be_hidden()
