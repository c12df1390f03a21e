import csv
import io
import re

import pytest
from django.urls import reverse

from keyquorum.web.panel.models import Assignment, Panel, Person
from keyquorum.web.panel.urls import urlpatterns

PUBLIC = {"join", "login", "logout", "language"}
FOR_EVERYONE = {"home", "account"}
FOR_PARTICIPANTS = {"briefing", "work", "save"}
ARGUMENTS = {"token": "x", "kind": "annotate", "assignment_id": 1, "person_id": 2, "text_id": 1}
ARGUMENTS |= {"ticket": "x", "role": "judge", "lang": "en"}
ROUTES = {
    route.name: reverse(route.name, kwargs={name: ARGUMENTS[name] for name in route.pattern.converters})
    for route in urlpatterns
}
SCRIPT = "=1+1<script>alert(1)</script>"


def test_every_route_checks_the_role(site):
    """A new route counts as the organiser's until it is listed above."""
    (ann,), (judge,) = site.create(runs=True).invite(), site.invite(1, "--role", "judge")
    stranger, organiser = site.visitor(), site.organiser()
    for name, url in ROUTES.items():
        for method in ("get", "post") if name not in PUBLIC else ():
            assert getattr(stranger, method)(url)["Location"] == "/login/", name
            barred = [] if name in FOR_EVERYONE else [organiser] if name in FOR_PARTICIPANTS else [ann, judge]
            assert all(getattr(person, method)(url).status_code == 403 for person in barred), name
    assert ann.get("/work/judge/").status_code == ann.get("/work/compare/").status_code == 403
    assert judge.get("/work/annotate/").status_code == 403


def test_a_wrong_method_gets_a_page_that_says_so(site):
    (ann,), organiser = site.create().invite(), site.organiser()
    asked = [ann.get(ROUTES[name]) for name in ("logout", "language", "save")]
    asked += [organiser.get(ROUTES["round"]), organiser.post(ROUTES["dashboard"]), ann.post(ROUTES["join"])]
    for response in asked:
        assert response.status_code == 405 and response["Allow"]
        assert "cannot be opened in that way" in response.text and 'href="/"' in response.text
    assert ann.work().state


def test_work_belongs_to_its_owner_who_sees_nobody_elses(site):
    ann, bob = site.create(runs=True).invite(2)
    page = ann.work()
    assert bob.save(page, {"0-0": True}).status_code == 404
    assert site.visitor().save(page, {"0-0": True}).status_code == 401
    ann.annotate("seal colony")
    seen = bob.work()
    assert seen.tokens == page.tokens and seen.state["answers"] == {}
    assert not any(secret in seen.html for secret in ("seal colony", "renewable", "diesel imports", "sysalpha"))


def test_every_post_needs_the_csrf_token(site):
    organiser = site.create().visitor(site.organiser_link, enforce_csrf_checks=True)
    for url in ROUTES.values():
        response = organiser.post(url)
        assert response.status_code == 403 and "out of date" in response.text


def test_logins_are_throttled_by_name_and_by_address(site):
    site.create()

    def log_in(name, password, address="127.0.0.1"):
        return site.visitor().post("/login/", {"username": name, "password": password}, REMOTE_ADDR=address).status_code

    assert log_in(" Organiser", site.password) == 302
    assert [log_in("organiser", "wrong") for _ in range(6)] == [200] * 5 + [429]
    assert log_in("ORGANISER", site.password, "127.0.0.2") == 429
    assert [log_in(f"nobody{number}", "wrong") for number in range(26)] == [200] * 25 + [429]
    assert site.organiser().get("/dashboard/").status_code == 200


def test_links_and_passwords_are_stored_as_hashes_and_each_panel_has_its_secret(site):
    link, name, password = site.create().links(1, "--passwords", "--name", "Zoé")[0].split("\t")
    assert site.visitor().post("/login/", {"username": name, "password": password})["Location"] == "/"
    stored = b"".join(path.read_bytes() for path in site.folder.iterdir())
    assert not any(each.encode() in stored for each in (link.rpartition("/")[2], password, site.password))
    assert all(path.stat().st_mode & 0o077 == 0 for path in site.folder.iterdir())
    first = Panel.objects.get()
    site.folder = site.home / "second"
    site.create()
    assert first.secret != Panel.objects.get().secret and first.tag != Panel.objects.get().tag


def test_someone_with_a_link_can_choose_a_password(site):
    (ann,) = site.create().invite()
    assert ann.post("/account/", {"new_password1": "short", "new_password2": "short"}).status_code == 200
    ann.post("/account/", {"new_password1": "tidal seal tram", "new_password2": "tidal seal tram"})
    assert ann.work().state
    assert site.visitor().post("/login/", {"username": "annotator1", "password": "tidal seal tram"}).status_code == 302


def test_revoking_and_resetting_end_sessions_and_links(site):
    (link,) = site.create().links()
    ann = site.visitor(link)
    ann.annotate("survey")
    page = ann.work()
    site.command("revoke", "annotator1")
    assert ann.save(page, {"0-0": True}).status_code == 401
    assert site.visitor().get("/join/" + link.rpartition("/")[2]).status_code == 404
    assert Assignment.objects.last().state == "lapsed"
    again = site.visitor(site.command("reset", "annotator1").out.split()[-1])
    assert "1 of 3 done" in again.work().html

    organiser = site.organiser()
    password = re.search(r"Password: (\S+)", site.command("reset").out)[1]
    assert organiser.get("/dashboard/").status_code == 302
    assert site.visitor().post("/login/", {"username": "organiser", "password": password}).status_code == 302


@pytest.mark.parametrize(
    "changes",
    [{"0-999": True}, {"3-1": True}, {"5-6": True}, {"0-0": 1}, {"-1-0": True}, {"00-0": True}, {"18-18": True}, []],
)
def test_marks_that_are_not_phrases_are_refused(site, changes):
    (ann,) = site.create().invite()
    page = ann.work()
    assert ann.save(page, changes or [1]).status_code == 400
    assert ann.work().state["answers"] == {}


def test_malformed_and_oversized_saves_are_refused(site):
    (ann,) = site.create().invite()
    page = ann.work()
    for body in ("{", "[]", b"\xff", "[" * 9999, '{"writer": "%s"}' % ("w" * 1_100_000)):
        assert ann.post(page.state["url"], body, content_type="application/json").status_code == 400
    assert ann.save(page, action="finish").status_code == 422
    assert ann.save(page, comment="long" * 501).status_code == 400


def test_users_text_stays_text_in_every_page_and_table(site):
    opinions = [{"annotator": SCRIPT, "keyphrases": [SCRIPT]}]
    runs = [{"system": SCRIPT + name, "keyphrases": [SCRIPT]} for name in "ab"]
    document = {
        "id": SCRIPT,
        "title": SCRIPT,
        "text": SCRIPT,
        "lang": '"><script>a',
        "opinions": opinions,
        "runs": runs,
    }
    (ann,) = site.create("--title", SCRIPT, documents=[document]).invite(1, "--name", SCRIPT)
    (judge,), organiser = site.invite(1, "--role", "judge"), site.organiser()
    organiser.post("/dashboard/briefing/judge/en/", {"text": f"# {SCRIPT}\n[[{SCRIPT}]]"})
    ann.save(ann.work(), comment=SCRIPT)
    pages = [ann.work().html, judge.work("judge").html, judge.work("compare").html, judge.get("/briefing/").text]
    ann.save(ann.work(), {"0-10": True}, action="finish")
    judge.save(judge.work("compare"), {"c0": {"choice": 1}}, action="finish")
    for name in ("dashboard", "people", "person", "documents", "document", "flags", "settings", "edit-briefing"):
        response = organiser.get(ROUTES[name], {"q": SCRIPT})
        policy = response["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        pages.append(response.text)
    assert all("&lt;script&gt;" in html and "<script>a" not in html for html in pages)
    for url in (ROUTES["people-csv"], ROUTES["flags-csv"], ROUTES["export"] + "?format=csv"):
        cells = [cell for row in csv.reader(io.StringIO(organiser.get(url).getvalue().decode())) for cell in row]
        assert "'" + SCRIPT in cells and not any(cell.startswith("=") for cell in cells)
    assert Person.objects.filter(name=SCRIPT).exists()
