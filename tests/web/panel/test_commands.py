import json
import re
import sqlite3
from contextlib import closing

import pytest

import keyquorum as kq


def test_create_prints_the_login_and_invite_only_links(site):
    made = site.command("create", site.file("one.jsonl", [{"text": "The night tram returns to the city."}]))
    assert re.search(r"Username: organiser\nPassword: \S+\n", made.out)
    links = site.links(3)
    assert len(set(links)) == 3 and all(re.fullmatch(r"http://127\.0\.0\.1:8000/join/\w+", link) for link in links)
    landing = site.visitor().get(links[0].removeprefix("http://127.0.0.1:8000"), follow=True)
    assert landing.redirect_chain[-1][0] == "/briefing/"
    assert site.command("people").out.splitlines()[1].split("\t")[::2] == ["annotator1", "annotator", "active"]


def test_the_next_steps_carry_the_public_address(site):
    source = site.file("one.jsonl", [{"text": "The night tram returns to the city."}])
    steps = site.command("create", source, "--base-url", "https://panel.example.org/").err.split("Next:")[1]
    assert steps.count("--base-url https://panel.example.org") == 2


def test_settings_are_printed_as_they_are_given(site):
    lines = site.create().command("settings", "--title", "Caf\udce9", "--pause", "--round-quota", 0).out.splitlines()
    assert {"title: Caf\ufffd", "milestones: 60,100,140", "round-quota: no limit", "paused: yes"} <= set(lines)


def test_the_export_keeps_what_came_in_hides_names_and_says_what_it_left_out(site):
    ann, bob, cy = site.create().invite(3, "--name", "Ann Real")
    ann.annotate("seal colony")
    bob.save(bob.work(), {"0-0": True})
    cy.save(cy.work(), action="skip", comment="Two stories")
    tide = site.export()["tide"]
    assert tide["desk"] == {"name": "energy"}
    imported, ours = tide["opinions"]
    assert imported == {"annotator": "indexer", "keyphrases": ["tidal turbines", "renewable energy"]}
    assert ours["annotator"].startswith("panel-") and ours["source"] == "panel"
    assert not re.search("Ann Real|annotator[0-9]", json.dumps(tide))
    assert "Left out 1 opinion: unfinished, still in progress." in site.report
    assert "Left out 1 opinion: skipped." in site.report
    assert site.export("--panel-only")["tide"]["opinions"] == [ours]
    assert site.marked("tide", "--exclude", "ann real") == []

    site.command("export", "--output", site.home / "out.csv")
    assert [phrase.text for phrase in kq.read(site.home / "out.csv")[0].opinions[1].keyphrases] == ["seal colony"]


def test_an_export_can_seed_another_panel_and_a_users_own_panel_key_survives(site):
    documents = [{"id": "a", "text": "The night tram returns", "panel": "left"}]
    for folder in ("first", "second"):
        site.folder = site.home / folder
        (ann,) = site.create(documents=documents).invite()
        ann.save(ann.work(), comment=folder)
        ann.annotate("tram")
        documents = list(site.export().values())
    assert documents[0]["panel"] == "left" and len(documents[0]["opinions"]) == 2
    assert [flag["comment"] for flag in documents[0]["panel_"]["flags"]] == ["first", "second"]


@pytest.mark.parametrize(
    ("content", "options", "code", "message"),
    [
        ('{"text": "fine"}\n{broken', [], 1, "line 2"),
        ('{"text": "…"}', [], 1, "no document with any words"),
        ('{"text": "fine"}', ["--milestones", "a few"], 2, "whole numbers"),
        ('{"text": "fine"}', ["--lang", "englsh"], 2, "not a language code"),
        ('{"text": "fine"}', ["--overlap", "9999"], 2, "Opinions per document"),
        ('{"text": "fine"}', ["--database", "mysql://x/y"], 2, "postgresql://"),
        ('{"text": "fine"}', ["--base-url", "example.org"], 2, "https://panel.example.org"),
    ],
)
def test_a_failed_create_leaves_nothing(site, content, options, code, message):
    (site.home / "input.jsonl").write_text(content, encoding="utf-8")
    assert message in site.command("create", site.home / "input.jsonl", *options, code=code).err
    assert not site.folder.exists()


def test_mistakes_get_a_message_and_harm_nothing(site, cli):
    before = site.create(runs=True).export()
    assert "already a panel" in site.command("create", site.home / "documents.jsonl", code=2).err
    assert "no panel in" in cli("panel", "invite", site.home).err
    assert "would be lost" in site.command("backup", "--output", site.folder / "panel.sqlite3", code=2).err
    assert "Give documents" in site.command("add", code=2).err
    assert "other documents" in site.command("add", *site.run_options({"far": {"x": ["a"]}}), code=1).err
    assert "rename" in site.command("add", *site.run_options({"sysalpha": {"tide": ["a"]}}), code=1).err
    assert "Nobody" in site.command("export", "--exclude", "nobody", code=2).err
    assert "already someone" in site.command("invite", "--name", "Organiser", code=2).err
    assert "at most 1,000,000" in site.command("invite", "--quota", 10**30, code=2).err
    assert "not an address" in site.command("invite", "--base-url", "https://a\x1b.example", code=2).err
    assert "--role judge" in site.command("invite").err
    assert site.export() == before
    assert cli("panel", "restore", site.home / "new", site.home / "documents.jsonl").code == 1
    assert "only part of it" in cli("panel", "restore", site.home / "new", site.folder / "panel.sqlite3").err
    assert not (site.home / "new").exists()


def test_half_an_emoji_breaks_no_page(site):
    (ann,) = site.create(documents=[{"id": "a", "text": "cut \ud83d off"}], runs={"r": {"a": ["\ud83d"]}}).invite()
    assert ann.save(ann.work(), {"0-2": True}, action="finish").json()["closed"]
    assert site.invite(1, "--role", "judge")[0].work("judge").questions
    assert site.organiser().get("/dashboard/documents/1/").status_code == 200
    assert len(site.marked("a")) == 1


@pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")
def test_tei_goes_in_and_comes_out_with_the_judgements(site):
    site.create(runs=True).command("export", "--output", site.home / "in", "--format", "tei")
    site.folder = site.home / "second"
    site.command("create", site.home / "in")
    (judge,) = site.invite(1, "--role", "judge")
    page = judge.work("judge")
    judge.save(page, {name: {"score": 1} for name in page.questions}, action="finish")
    site.command("export", "--output", site.home / "out.xml")
    (judgement,) = kq.read(site.home / "out.xml")[0].runs[0].judgements
    assert [(entry.phrase, entry.score) for entry in judgement.appropriateness] == [("wild bees", 1), ("spring", 1)]
    assert [(entry.reference, entry.score) for entry in judgement.silence] == [("wild bees", 1), ("pollination", 1)]


def test_a_run_is_cut_to_top_and_its_unknown_ids_are_reported(site):
    outcome = site.create().command("add", *site.run_options({"r": {"tide": ["a", "b"], "x": ["c"]}}), "--top", 1)
    assert "Left out 1 line of the run 'r'" in outcome.err
    assert site.export()["tide"]["runs"] == [{"system": "r", "keyphrases": ["a"]}]


def test_a_panel_from_a_later_version_is_refused(site, cli):
    site.create()
    with closing(sqlite3.connect(site.folder / "panel.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('panel', '9999', '2030-01-01')")
    assert "later version" in cli("panel", "people", site.folder).err


def test_a_database_holds_one_panel(site, new_postgres):
    site.database = ["--database", new_postgres()]
    site.create()
    site.folder = site.home / "second"
    assert "already holds" in site.command("create", site.home / "documents.jsonl", *site.database, code=2).err


def test_a_run_from_another_spreadsheet_is_not_put_on_the_same_row_numbers(site, cli):
    old, new, run = (site.home / name for name in ("1.csv", "1.tsv", "run.jsonl"))
    old.write_text("text\nThe night tram returns in May after a petition by hospital workers.\n")
    new.write_text("text\nWild bees are back in the valley after farmers sowed flower strips.\n")
    assert cli("extract", new, "--method", "tfidf", "--lang", "en", "--output", run).code == 0
    assert "made from other texts" in site.command("create", old, "--run", run, code=1).err
    site.command("create", old)
    assert "made from other texts" in site.command("add", "--run", run, code=1).err
    site.command("add", new, "--run", run, "--id-prefix", "new-")
    assert {id: "runs" in record for id, record in site.export().items()} == {"1": False, "new-1": True}


@pytest.mark.parametrize(("text", "start", "end"), [("public transport", 4, 14), ("night tram", 6, 16)])
def test_a_label_or_a_shifted_phrase_still_belongs_to_its_document(site, text, start, end):
    phrase = {"text": text, "spans": [{"field": "text", "start": start, "end": end}]}
    assert site.create(runs={"r": {"tram": [phrase]}}).export()["tram"]["runs"]


def test_any_language_code_is_taken(site):
    assert site.create("--lang", "sv-SE").export()["tram"]["lang"] == "sv"
