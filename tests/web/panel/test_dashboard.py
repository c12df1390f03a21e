import pytest

import keyquorum as kq
from keyquorum.web.panel import overview
from keyquorum.web.panel.kappa import recent_kappa
from keyquorum.web.panel.models import Assignment, Panel, Text


@pytest.fixture
def database(either_database):
    return either_database


def test_the_figures(site):
    ann, bob, cy = site.create("--overlap", 3).invite(3)
    for person, tide, bees in (
        (ann, ["tidal turbines", "seal colony"], ["flower strips"]),
        (bob, ["Tidal turbines"], ["flower strips"]),
        (cy, ["says"], ["next"]),
    ):
        person.annotate(*tide), person.annotate(*bees)
    ann.work()
    Assignment.objects.exclude(person__name="annotator2").update(seconds=40)
    Assignment.objects.filter(person__name="annotator2").update(seconds=1)
    panel = Panel.objects.get()

    progress = overview.task_progress(panel, "annotate")
    assert (progress.done, progress.wanted, progress.complete, progress.in_progress) == (6, 9, 2, 1)
    assert progress.documents_by_count == {0: 1, 1: 0, 2: 0, 3: 2}
    assert overview.pairwise_f1() == (pytest.approx((2 / 9 + 1 / 3) / 2), 2)
    site.export("--panel-only")
    measured = kq.agreement([each for each in kq.read(site.home / "export.jsonl") if each.opinions], resamples=0)
    assert overview.pairwise_f1()[0] == pytest.approx(measured.pairwise_f1)
    assert recent_kappa(panel) == (pytest.approx(measured.fleiss_kappa.mean), 2)
    loads = overview.workloads(panel)
    assert [(load.finished, load.far, load.fast) for load in loads] == [
        (2, False, False),
        (2, False, True),
        (2, True, False),
    ]
    assert overview.votes(Text.objects.first()).by_phrase == [("tidal turbines", 2), ("seal colony", 1), ("says", 1)]
    organiser = site.organiser()
    assert '<mark class="shade-4" title="2 / 3">Tidal turbines</mark>' in organiser.get("/dashboard/documents/1/").text
    html = organiser.get("/dashboard/").text
    assert "far from the rest" in html and "implausibly fast" in html


def test_excluded_people_set_no_standard_and_top_no_list(site):
    crowd = site.create("--overlap", 5, documents=2).invite(5)
    for person, phrase in zip(crowd, ["harbour"] * 3 + ["of", "the"], strict=True):
        person.annotate(phrase), person.annotate(phrase)
    assert [load.far for load in overview.workloads(Panel.objects.get())] == [False] * 3 + [True] * 2
    organiser = site.organiser()
    for person_id in (2, 3, 4):
        organiser.post(f"/dashboard/people/{person_id}/", {"action": "exclude"})
    assert not any(load.far for load in overview.workloads(Panel.objects.get()))
    html = organiser.get("/dashboard/").text
    assert "annotator4" in html and "annotator1" not in html


def test_the_organiser_edits_the_briefing_and_the_settings_and_invites(site):
    (ann,) = site.create().invite()
    organiser = site.organiser()
    assert "gare désaffectée" in ann.get("/briefing/", HTTP_ACCEPT_LANGUAGE="fr-BE").text
    organiser.post("/dashboard/briefing/annotator/nl/", {"text": "Let op:\r\n\r\n- alleen namen"})
    assert "<li>alleen namen</li>" in ann.get("/briefing/", HTTP_ACCEPT_LANGUAGE="fr").text
    organiser.post("/dashboard/briefing/annotator/nl/", {"text": ""})
    assert "Elmbridge" in ann.get("/briefing/").text

    values = {"name": "Desk", "annotate_target": 4, "judge_target": 1, "compare_target": 0, "hold_minutes": 5}
    assert "whole numbers" in organiser.post("/dashboard/settings/", {**values, "milestones": "few"}).text
    organiser.post("/dashboard/settings/", {**values, "milestones": "20; 10"})
    for _ in range(2):
        organiser.post("/dashboard/round/", {"after": 1})
    panel = Panel.objects.get()
    assert (panel.annotate_target, panel.milestones, panel.round_quota, panel.round) == (4, [10, 20], None, 2)

    links = organiser.post("/dashboard/people/", {"count": 1, "role": "annotator"}).text
    assert site.visitor(links.split("<code>")[1].partition("<")[0]).work().state
