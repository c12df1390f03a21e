"""End to end, in Chromium."""

import csv
import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

AWKWARD = {
    "id": "odd",
    "title": " 🎉 Wind  farm",
    "text": "  👩‍🚀 The  wind\r\nfarm near the cafe\u0301 (old harbour) grows.\r\n\r\n𝒜 WIND FARM pays.",
    "lang": "en",
}


def word(page, text, nth=0):
    return page.locator("#passage").get_by_text(text, exact=True).nth(nth)


def drag(page, first, last, start=0.5, end=0.5):
    """The two fractions say where across each word the button goes down and comes up."""
    one, other = first.bounding_box(), last.bounding_box()
    page.mouse.move(one["x"] + one["width"] * start, one["y"] + one["height"] / 2)
    page.mouse.down()
    page.mouse.move(other["x"] + other["width"] * end, other["y"] + other["height"] / 2, steps=3)
    page.mouse.up()


def listed(page):
    return page.locator("#phrases .phrase")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def follow(page, name, role="button"):
    """Words show before the new page's script has run, so this waits for the whole load."""
    with page.expect_event("load"):
        page.get_by_role(role, name=name).click()


def done(page):
    follow(page, "Done")


def test_dragging_snaps_to_words_and_offsets_hold_in_awkward_text(site, browse):
    page = browse(site.create(documents=[AWKWARD]).links()[0])
    drag(page, word(page, "wind"), word(page, "farm", 1))
    expect(page.locator("mark")).to_have_text(["Wind farm", "wind farm", "WIND FARM"])
    drag(page, word(page, "near"), word(page, "farm", 1))
    drag(page, word(page, "cafe\u0301"), word(page, "cafe\u0301"), -0.05, 0.7)
    drag(page, word(page, "("), word(page, ")"))
    drag(page, word(page, "FARM"), word(page, "WIND"))
    word(page, "pays").dblclick()
    expect(listed(page)).to_have_text(["wind farm", "farm near", "cafe\u0301", "old harbour", "pays"])
    page.get_by_role("button", name="Remove farm near").dblclick()
    expect(page.locator("#status")).to_have_text("Saved")
    page.reload()
    expect(listed(page)).to_have_count(4)
    with page.expect_event("load"):
        page.get_by_role("button", name="Done").dblclick()
    expect(page.get_by_text("Your completion code")).to_be_visible()
    (opinion,) = site.export()["odd"]["opinions"]
    quoted = [AWKWARD[s["field"]][s["start"] : s["end"]] for phrase in opinion["keyphrases"] for s in phrase["spans"]]
    assert quoted == ["Wind  farm", "wind\r\nfarm", "WIND FARM", "cafe\u0301", "old harbour", "pays"]


def test_the_keyboard_alone(site, browse):
    page = browse(site.create().links()[0])
    press(page, "Tab Tab Tab Tab Shift+ArrowRight Enter ArrowRight Enter Delete End Space Tab")
    page.keyboard.type("ISLAND’S electricity\n")
    page.keyboard.type("volcano\n")
    expect(page.get_by_text("does not have that phrase")).to_be_visible()
    press(page, "Control+a Delete Tab Tab Tab Enter")
    expect(listed(page)).to_have_text(["Tidal turbines", "island's electricity"])
    with page.expect_event("load"):
        press(page, "Tab Enter")
    assert site.marked("tide") == [["Tidal turbines", "island's electricity"]]


def test_touch_on_a_phone_and_flagging(site, browse):
    page = browse(site.create().links()[0], phone=True)
    word(page, "harbour").tap()
    word(page, "trust").tap()
    word(page, "island").tap()
    expect(page.locator(".selected")).to_have_text("island")
    page.get_by_role("button", name="Add “island”").tap()
    expect(listed(page)).to_have_text(["harbour trust", "island"])
    page.get_by_role("button", name="Flag or skip").tap()
    page.get_by_label("Comment for the organiser").fill("Two stories in one")
    page.get_by_role("button", name="Skip this document").tap()
    expect(word(page, "Bees")).to_be_visible()
    assert site.export()["tide"]["panel"]["flags"][0]["comment"] == "Two stories in one"


def test_sliding_a_finger_marks_a_phrase(site, browse):
    page = browse(site.create().links()[0], phone=True)
    touch = page.context.new_cdp_session(page)
    boxes = [word(page, text).bounding_box() for text in ("Four", "tidal")]
    for kind, box in zip(("touchStart", "touchMove"), boxes, strict=True):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": box["x"] + 9, "y": box["y"] + 9}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(listed(page)).to_have_text(["Four tidal"])


def test_a_failed_save_is_never_shown_as_saved_and_the_work_outlives_it(site, browse):
    page = browse(site.create().links()[0])
    page.route("**/save/**", lambda route: route.fulfill(status=200, body="<h1>Log in to this network</h1>"))
    word(page, "survey").dblclick()
    expect(page.locator("#status")).to_have_text("Not saved yet")
    page.reload()
    expect(listed(page)).to_have_text(["survey"])
    page.context.set_offline(True)
    page.unroute("**/save/**")
    word(page, "diesel").dblclick()
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_text("Your work is kept on this device")).to_be_visible()
    expect(listed(page)).to_have_text(["survey", "diesel"])
    with page.expect_event("load"):
        page.context.set_offline(False)

    word(page, "valley").dblclick()
    expect(page.locator("#status")).to_have_text("Saved")
    page.route("**/save/**", lambda route: route.fetch() and route.abort(), times=1)
    done(page)
    assert (site.marked("tide"), site.marked("bees")) == ([["survey", "diesel"]], [["valley"]])


def flag(page, comment):
    page.get_by_role("button", name="Flag or skip").click()
    page.get_by_label("Comment for the organiser").fill(comment)
    page.get_by_role("button", name="Flag it and carry on").click()


def test_a_flag_outlives_a_dropped_connection_a_reload_and_done(site, browse):
    page = browse(site.create().links()[0])
    page.route("**/save/**", lambda route: route.abort())
    flag(page, "Check the figures")
    page.reload()
    word(page, "survey").dblclick()
    page.get_by_role("button", name="Done").click()
    with page.expect_event("load"):
        page.unroute("**/save/**")
    assert site.export()["tide"]["panel"]["flags"][0]["comment"] == "Check the figures"
    assert site.marked("tide") == [["survey"]]
    flag(page, "Old news")
    expect(page.get_by_text("Your comment has gone to the organiser")).to_be_visible()


def test_a_mark_made_while_done_is_on_its_way_is_not_dropped_in_silence(site, browse):
    page = browse(site.create().links()[0])
    word(page, "survey").dblclick()
    expect(page.locator("#status")).to_have_text("Saved")
    page.evaluate("""() => {
        document.getElementById("finish").click();
        document.getElementById("typed").value = "diesel";
        document.getElementById("typing").requestSubmit();
    }""")
    expect(page.get_by_text("already handed in")).to_be_visible()
    follow(page, "Go to the next document", "link")
    expect(word(page, "Bees")).to_be_visible()


def test_a_long_document_is_marked_across_its_sheets(site, browse):
    paragraphs = [f"Opening{n} {'the tram runs again, ' * 20}closing{n}" for n in range(40)]
    page = browse(site.create(documents=[{"id": "a", "lang": "en", "text": "\n\n".join(paragraphs)}]).links()[0])
    last = word(page, "closing39")
    assert not last.evaluate("token => token.checkVisibility({contentVisibilityAuto: true})")
    before, after = word(page, "closing23"), word(page, "Opening24")
    assert page.locator(".sheet").nth(4).locator(".word").first.text_content() == "Opening24"
    for _ in range(2):  # The sheets that come near take their true height.
        after.evaluate("token => token.scrollIntoView({block: 'center'})")
        page.evaluate("new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    drag(page, before, after, end=1.03)
    expect(page.locator("mark")).to_have_text(["closing23", "Opening24"])
    page.locator("#passage").press("End")
    expect(last).to_be_in_viewport()
    press(page, "Enter Shift+ArrowLeft Enter")
    expect(page.locator("mark")).to_have_text(["closing23", "Opening24", "again, closing39"])
    page.get_by_role("button", name="Remove again, closing39").click()
    expect(page.locator("mark")).to_have_text(["closing23", "Opening24", "closing39"])
    done(page)
    assert site.marked("a") == [["closing23 Opening24", "closing39"]]


def test_a_double_click_or_a_reload_invites_nobody_twice(site, browse):
    page = browse(site.create().organiser_link, start=False)
    page.goto("/dashboard/people/")
    click_twice = """button => {
        let sent = 0;
        addEventListener("submit", event => sent += !event.defaultPrevented);
        button.click();
        button.click();
        return sent;
    }"""
    with page.expect_event("load"):
        assert page.get_by_role("button", name="Make personal links").evaluate(click_twice) == 1
    expect(page.locator(".entries strong")).to_have_text(["annotator1"])
    page.reload()
    follow(page, "annotator1", "link")
    page.once("dialog", lambda question: question.accept())
    follow(page, "New link and password")
    link = page.locator(".entries code").first.inner_text()
    page.reload()
    assert site.visitor(link).work().tokens
    assert len(site.command("people").out.splitlines()) == 2


def test_the_organiser_invites_by_name_and_is_asked_before_a_new_round(site, browse):
    page = browse(site.create().organiser_link, start=False)
    page.goto("/dashboard/people/")
    page.get_by_label("Names").fill("Zoé\n\nzoé")
    follow(page, "Make personal links")
    expect(page.get_by_text("Each name must differ")).to_be_visible()
    page.get_by_label("Names").fill("Zoé\n\nWim")
    follow(page, "Make personal links")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["Zoé", "Wim"]
    assert "Wim" in site.visitor(rows[1]["link"]).work().html

    page.goto("/dashboard/settings/")
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("button", name="Start a new round").click()
    page.reload()
    expect(page.get_by_role("heading", name="Round 1")).to_be_visible()
    page.once("dialog", lambda question: question.accept())
    follow(page, "Start a new round")
    expect(page.get_by_role("heading", name="Round 2")).to_be_visible()


def test_on_a_phone_the_set_stays_in_view_while_its_silence_is_judged(site, browse):
    story = {"id": "a", "text": "The tram", "opinions": [{"annotator": "x", "keyphrases": list("abcdefghijklmno")}]}
    site.create(documents=[story], runs={"one": {"a": ["night tram"]}})
    page = browse(site.links(1, "--role", "judge")[0], phone=True)
    press(page, "2 Enter" + " 1" * 14)
    expect(page.locator("#s0r14")).to_be_in_viewport()
    expect(page.locator(".chips li")).to_be_in_viewport()


def test_a_double_click_turns_one_step_and_a_tie_is_in_view(site, browse):
    runs = {name: {"tide": [f"{name} {n}" for n in range(12)]} for name in ("one", "two")}
    page = browse(site.create(runs=runs).links(1, "--role", "judge")[0])
    page.keyboard.type("2" * 24)
    page.locator("#finish").click()
    press(page, "0 0 Enter 0 0")
    page.locator("#back").click()
    page.locator("#finish").dblclick()
    expect(page.locator("#status")).to_have_text("Saved")
    page.reload()
    expect(page.locator("#step-count")).to_have_text("3 / 3")

    page.goto("/work/compare/")
    tie, tray = (page.locator(part).bounding_box() for part in (".tie", ".tray"))
    assert tie["y"] + tie["height"] <= tray["y"]


def test_annotate_judge_compare_export_evaluate(site, browse, cli):
    for link, more in zip(site.create(runs=True).links(2), ("survey", "diesel"), strict=True):
        page = browse(link)
        drag(page, word(page, "Tidal"), word(page, "turbines"))
        word(page, more).dblclick()
        done(page)

    (link,) = site.links(1, "--role", "judge")
    for kind in ("judge", "compare"):
        site.visitor(link).work(kind)  # Shuffled here, with the seed.
    page = browse(link, start=False)
    for phrase in page.locator(".question:visible .phrase").all_inner_texts():
        page.keyboard.type(
            {"tidal turbines": "2", "turbines": "1tidal turbines\n", "third": "0"}.get(phrase.lower(), "1")
        )
    press(page, "Enter" if phrase != "diesel imports" else "Enter Enter")
    expect(page.get_by_role("heading", name="set A miss")).to_be_visible()
    press(page, "0")
    page.get_by_role("button", name="Next step").click()
    expect(page.get_by_text("no answer yet")).to_be_visible()
    press(page, "2")
    expect(page.locator("#status")).to_have_text("Saved")
    page.reload()
    expect(page.get_by_role("heading", name="set B miss")).to_be_visible()
    page.get_by_role("radiogroup", name="tidal turbines").get_by_label("Nothing").check()
    page.get_by_role("radiogroup", name="renewable energy").get_by_label("Important").check()
    done(page)
    follow(page, "Compare side by side", "link")
    press(page, "1 0")
    expect(page.get_by_label("equally good")).to_be_checked()
    page.locator(".set", has_text="tidal turbines").get_by_label("is better").check()
    done(page)

    assert site.export("--panel-only")["tide"]["panel"]["comparisons"][0]["winner"] == "sysalpha"
    export = site.home / "export.jsonl"

    def result(*arguments):
        outcome = cli(*arguments, "--format", "json")
        assert outcome.code == 0, outcome.err
        return json.loads(outcome.out)

    groups = {group["system"]: group for group in result("judgements", export)["groups"]}
    assert groups["sysalpha"]["appropriateness"] == pytest.approx(
        {"2": 1 / 3, "1": 0, "1_redundant": 1 / 3, "0": 1 / 3}
    )
    assert groups["sysbeta"]["appropriateness"]["1"] == 1
    assert groups["sysbeta"]["silence"] == {"2": 0.5, "1": 0, "0": 0.5}
    assert result("agreement", export)["pairwise_f1"] == pytest.approx(0.5)
    (system,) = result("evaluate", export, site.home / "sysalpha.jsonl", "--metric", "p@1")["systems"]
    assert system["pooled"]["p@1"] == 1


@pytest.mark.parametrize("phone", [False, True])
def test_every_page_is_accessible_and_fits_the_screen(site, browse, phone):
    link, other = site.create(runs=True).links(2)
    (judge_link,) = site.links(1, "--role", "judge")
    ann, judge = site.visitor(other), site.visitor(judge_link)
    ann.save(ann.work(), comment="Check the figures")
    for _ in range(3):
        ann.annotate()
    judge.save(judge.work("compare"), {"c0": {"choice": 1}}, action="finish")
    judged = judge.work("judge")
    judge.save(judged, {name: {"score": 1} for name in judged.questions}, action="finish")

    def check(page, path=None):
        if path:
            page.goto(path)
        violations = Axe().run(page).response["violations"]
        assert not [(each["id"], each["nodes"][0]["html"]) for each in violations], page.url
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url

    page = browse(link, phone=phone, start=False)
    # The dashboard must not refresh itself in the middle of a check.
    page.route("**/live.js", lambda route: route.fulfill(content_type="text/javascript", body=""))
    check(page)
    follow(page, "Start")
    word(page, "island").dblclick()
    word(page, "supply").click()
    check(page)
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Flag or skip").click()
    check(page)
    check(page, re.sub(".*/join", "/join", other))
    check(page, re.sub(".*/join", "/join", judge_link))
    press(page, "1 0 2")
    check(page)
    page.get_by_role("button", name="Next step").click()
    check(page)
    for path in (
        "/work/compare/",
        "/account/",
        "/login/",
        "/logout/",
        re.sub(".*/join", "/join", site.organiser_link),
    ):
        check(page, path)
    for path in ("people/", "people/3/", "documents/", "documents/1/", "flags/", "settings/", "briefing/judge/fr/"):
        check(page, "/dashboard/" + path)
