import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.db.models import F

from keyquorum.web.panel.models import Assignment, Job, Person


@pytest.fixture
def database(either_database):
    return either_database


def an_hour_passes():
    Assignment.objects.update(touched=F("touched") - timedelta(minutes=61))


def story(page):
    return page.tokens[0] if page.state else re.search(r'id="(\w+)" data-reload', page.html)[1]


def test_each_document_is_filled_before_the_next_and_nobody_gets_one_twice(site):
    ann, bob, cy = site.create("--overlap", 2, documents=3).invite(3)
    order = [story(person.annotate()) for person in (ann, ann, bob, cy, cy, bob)]
    assert order == ["Story0", "Story1", "Story0", "Story1", "Story2", "Story2"]
    assert story(ann.work()) == "finished"


def test_the_document_nearest_its_target_comes_first(site):
    ann, bob = site.create("--overlap", 3, documents=2).invite(2)
    ann.save(ann.work(), action="skip")
    assert story(ann.annotate()) == story(bob.work()) == "Story1"


def test_nothing_free_differs_from_finished(site):
    ann, bob = site.create("--overlap", 1, documents=1).invite(2)
    ann.work()
    assert "Nothing free just now" in bob.work().html
    ann.annotate()
    assert "You have finished" in bob.work().html
    assert "completion code" in ann.work().html
    assert "completion code" not in bob.work().html


def test_abandoned_work_goes_to_someone_else_and_a_late_finish_is_kept_as_surplus(site):
    ann, bob = site.create("--overlap", 1, documents=1).invite(2)
    page = ann.work()
    an_hour_passes()
    bob.annotate("harbour")
    assert ann.save(page, page.marks("Story0"), action="finish").status_code == 200
    assert "1 of 1 done" in ann.work().html
    assert site.marked("d0") == [["harbour"]]
    assert "Left out 1 opinion: finished after the document was full" in site.report
    assert site.marked("d0", "--surplus") == [["Story0"], ["harbour"]]


def test_surplus_work_takes_a_place_that_comes_free(site):
    ann, bob = site.create("--overlap", 1, documents=1).invite(2)
    late = ann.work()
    an_hour_passes()
    held = bob.work()
    ann.save(late, late.marks("harbour"), action="finish")
    bob.save(held, action="skip")
    assert site.marked("d0") == [["harbour"]]


def test_who_returns_to_a_place_taken_is_told(site):
    ann, bob = site.create("--overlap", 1, documents=3).invite(2)
    ann.save(ann.work(), {"0-0": True})
    an_hour_passes()
    bob.work()
    assert "went to someone else" in ann.annotate().html
    assert "went to someone else" not in ann.work().html


def test_who_returns_to_a_place_still_free_gets_their_draft_back(site):
    (ann,) = site.create("--overlap", 1, documents=2).invite()
    page = ann.work()
    ann.save(page, page.marks("harbour"))
    an_hour_passes()
    assert ann.work().state == {**page.state, "answers": {"3-3": True}}
    assert list(Job.objects.order_by("pk").values_list("taken", flat=True)) == [1, 0]


def test_quotas_rounds_and_milestones(site):
    (ann,) = site.create("--round-quota", 2, "--quota", 3, "--milestones", "1,2", documents=9).invite()
    assert "Next milestone: 1" in ann.work().html
    ann.annotate()
    milestone = re.search(r"Code for milestone 1: <code>(.*?)<", ann.annotate().html)[1]
    assert story(ann.work()) == "round_done"
    site.command("settings", "--new-round")
    assert "0 of 1 done" in ann.annotate().html
    end = ann.work()
    assert story(end) == "finished"
    completion = re.search(r'class="code">(.*?)<', end.html)[1]
    known = site.organiser().get("/dashboard/people.csv").text
    assert milestone != completion and milestone in known and completion in known


def test_a_personal_quota_a_pause_and_a_withdrawn_document(site):
    (ann,) = site.create(documents=4).invite(1, "--quota", 1)
    site.command("settings", "--pause")
    assert story(ann.work()) == "paused"
    site.command("settings", "--resume")
    assert story(ann.work()) == "Story0"
    site.organiser().post("/dashboard/documents/1/", {"action": "withdraw"})
    assert story(ann.annotate()) == "Story1"
    assert story(ann.work()) == "finished"


def test_lowering_the_target_puts_no_more_opinions_over_it(site):
    ann, bob = site.create("--overlap", 2, documents=1).invite(2)
    ann.work(), bob.work()
    site.command("settings", "--overlap", 1)
    ann.annotate(), bob.annotate()
    assert len(site.marked("d0")) == 1


def test_the_last_place_goes_to_one_of_many_who_ask_at_once(site):
    crowd = site.create("--overlap", 1, documents=1).invite(8)
    together = Barrier(len(crowd))

    def ask(person):
        together.wait()
        try:
            return story(person.work())
        finally:
            connection.close()

    with ThreadPoolExecutor(len(crowd)) as pool:
        assert sorted(pool.map(ask, crowd)) == ["Story0"] + ["waiting"] * 7


def test_excluding_frees_places_and_including_never_overfills(site):
    ann, bob = site.create("--overlap", 1, documents=2).invite(2)
    ann.annotate("harbour"), ann.annotate("harbour")
    page = f"/dashboard/people/{Person.objects.get(name='annotator1').pk}/"
    site.organiser().post(page, {"action": "exclude"})
    assert site.marked("d1") == []
    assert "Left out 2 opinions: by someone who is excluded" in site.report
    bob.annotate("Story0")
    site.organiser().post(page, {"action": "include"})
    assert (site.marked("d0"), site.marked("d1")) == ([["Story0"]], [["harbour"]])


def test_a_judge_who_comes_before_the_runs_has_not_finished(site):
    (judge,) = site.create().invite(1, "--role", "judge")
    early = judge.work("judge").html
    assert "has not added work" in early and "live.js" in early
    assert "You have finished" not in early and "0 of 0" not in early
    site.command("add", *site.run_options({"r": {"tide": ["turbines"]}}))
    assert judge.work("judge").questions
