import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import call_command

from keyquorum.web.panel.models import Assignment

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def database(either_database):
    return either_database


def test_a_repeated_save_is_stored_once_and_finished_work_cannot_change(site):
    (ann,) = site.create().invite()
    page = ann.work()
    for _ in range(2):
        assert ann.save(page, page.marks("harbour trust"), action="finish").json()["closed"]
    assert ann.save(page, page.marks("survey")).status_code == 409
    assert ann.save(page, action="skip").status_code == ann.save(page, comment="Late").status_code == 409
    assert site.marked("tide") == [["harbour trust"]]


def test_two_tabs_add_up_and_a_delayed_save_undoes_nothing(site):
    (ann,) = site.create(documents=1).invite()
    page = ann.work()
    ann.save(page, {"0-0": None, "1-1": True}, sequence=2)
    ann.save(page, {"0-0": True}, sequence=1)
    ann.save(page, {"3-3": True}, writer="other-tab", sequence=1)
    assert ann.work().state["answers"] == {"1-1": True, "3-3": True}


def test_any_text_and_any_key_survive(site):
    odd = {"id": "x\x00" + "long" * 2000, "text": "nul\x00 and\u2028wind farm", "z": 1, "a": {"\x00": [None]}}
    (ann,) = site.create(documents=[odd]).invite()
    page = ann.work()
    ann.save(page, comment="bad\x00 byte")
    ann.annotate("wind farm")
    exported = site.export()[odd["id"]]
    assert {key: exported[key] for key in odd} == odd
    assert exported["panel"]["flags"][0]["comment"] == "bad\ufffd byte"
    assert site.organiser().get("/dashboard/documents/", {"q": "\x00"}).status_code == 200


def test_a_backup_restores_everything_and_work_goes_on(site, request):
    link, _ = site.create(runs=True).links(2)
    ann = site.visitor(link)
    ann.annotate("seal colony")
    ann.save(ann.work(), {"0-0": True})
    before = site.export()
    site.command("backup", "--output", site.home / "copy")
    ann.annotate("valley")
    assert (site.home / "copy").stat().st_mode & 0o077 == 0

    site.folder = site.home / "restored"
    target = ["--database", request.getfixturevalue("new_postgres")()] if site.database else []
    site.command("restore", site.home / "copy", *target)
    assert site.export() == before
    ann = site.visitor(link)
    assert ann.annotate("flower strips").state["answers"] == {"0-0": True}
    assert site.invite()[0].annotate().state
    assert site.visitor().post("/login/", {"username": "organiser", "password": site.password}).status_code == 302


def test_after_a_restore_a_page_left_open_cannot_answer_other_questions(site):
    (link,) = site.create(runs={"one": {"tide": list("abcdefghij")}}).links(1, "--role", "judge")
    site.command("backup", "--output", site.home / "copy")
    old = site.visitor(link).work("judge")
    site.folder = site.home / "restored"
    site.command("restore", site.home / "copy")
    judge = site.visitor(link)
    new = judge.work("judge")
    assert new.questions != old.questions and new.state["storageKey"] != old.state["storageKey"]
    assert judge.save(old, {"p0": {"score": 2}}).status_code == 404
    assert judge.work("judge").state["answers"] == {}


def test_the_first_version_of_the_database_opens(site):
    with closing(sqlite3.connect(site.home / "old")) as old:
        old.executescript((FIXTURES / "version-1.sql").read_text(encoding="utf-8"))
    if site.database:
        site.command("restore", site.home / "old", *site.database)
    else:
        site.folder.mkdir()
        shutil.copy(site.home / "old", site.folder / "panel.sqlite3")
    tide = site.export()["tide"]
    assert tide["opinions"][1]["keyphrases"][0]["spans"][0] == {"field": "title", "start": 0, "end": 14}
    assert [entry["score"] for entry in tide["runs"][0]["judgements"][0]["appropriateness"]] == [2, 2, 2]
    assert tide["panel"]["comparisons"][0]["winner"] is None
    ann = site.visitor((FIXTURES / "version-1.link").read_text().strip())
    assert ann.annotate("valley").state["answers"] == {"0-0": True}
    assert site.marked("bees") == [["Bees", "valley"]]


def test_the_migrations_match_the_models(site):
    site.create()
    call_command("makemigrations", "panel", "--check", "--dry-run", verbosity=0)


def test_adding_is_all_or_nothing_and_can_be_repeated(site):
    site.create(documents=2)
    new = [{"id": f"n{number}", "text": "Fresh news of the harbour", "lang": "en"} for number in range(120)]
    clash = site.file("clash.jsonl", [*new, {"id": "d1", "text": "Another text"}])
    assert "--id-prefix" in site.command("add", clash, code=1).err
    assert len(site.export()) == 2
    assert "Added 120 documents" in site.command("add", site.file("new.jsonl", new)).err
    assert "Added 0 documents. Already in the panel: 120" in site.command("add", site.home / "new.jsonl").err
    site.command("add", clash, "--id-prefix", "b-")
    assert site.export()["b-d1"]["text"] == "Another text"


def test_a_save_that_fails_stores_no_part_of_itself(site, monkeypatch):
    (ann,) = site.create().invite()
    page = ann.work()
    ann.raise_request_exception = False
    monkeypatch.setattr("keyquorum.web.panel.saving.move", lambda *_: 1 / 0)
    assert ann.save(page, {"0-0": True}, action="finish").status_code == 500
    assert Assignment.objects.values_list("state", "answers").get() == ("open", {})
