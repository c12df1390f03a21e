import pytest

from keyquorum.web.panel import overview


def scores(page, given, otherwise=0):
    answers = {name: given.get(phrase.lower()) if name[0] == "p" else None for name, phrase in page.questions.items()}
    return {name: answer or {"score": otherwise} for name, answer in answers.items()}


def judgements(record):
    return {run["system"]: run["judgements"][0] for run in record["runs"]}


def test_a_shared_phrase_is_scored_once_and_redundancy_belongs_to_each_run(site):
    (judge,) = site.create(runs=True).invite(1, "--role", "judge")
    page = judge.work("judge")
    asked = sorted(phrase.lower() for name, phrase in page.questions.items() if name[0] == "p")
    assert asked == ["diesel imports", "third", "tidal turbines", "turbines"]
    assert "sysalpha" not in page.html and "sysbeta" not in page.html
    given = {"tidal turbines": {"score": 2}, "turbines": {"score": 1, "preferred": "Tidal turbines", "comment": "cut"}}
    assert judge.save(page, scores(page, given), action="finish").status_code == 200

    judged = judgements(site.export()["tide"])
    assert judged["sysalpha"]["appropriateness"] == [
        {"phrase": "tidal turbines", "score": 2, "references": ["tidal turbines"]},
        {"phrase": "turbines", "score": 1, "preferred_form": "tidal turbines", "redundant": True, "comment": "cut"},
        {"phrase": "third", "score": 0},
    ]
    poor = {"phrase": "Turbines", "score": 1, "preferred_form": "Tidal turbines", "comment": "cut"}
    assert judged["sysbeta"]["appropriateness"][0] == poor


def test_silence_goes_to_the_system_whose_set_was_shown(site):
    (judge,) = site.create(runs=True).invite(1, "--role", "judge")
    page = judge.work("judge")
    beta = int("diesel" in page.html.split("what does set B")[1])
    changes = scores(page, {}) | {f"s{beta}r0": {"score": 0, "covered": 1}, f"s{beta}r1": {"score": 2}}
    judge.save(page, changes, action="finish")
    judged = judgements(site.export()["tide"])
    assert judged["sysbeta"]["silence"] == [
        {"reference": "tidal turbines", "score": 0, "covered_by": ["Turbines"]},
        {"reference": "renewable energy", "score": 2},
    ]
    assert [entry["score"] for entry in judged["sysalpha"]["silence"]] == [0, 0]


def test_incomplete_or_impossible_answers_are_refused(site):
    (judge,) = site.create(runs=True).invite(1, "--role", "judge")
    page, pair = judge.work("judge"), judge.work("compare")
    wrong = [{"p0": {"score": 3}}, {"p0": {"score": True}}, {"p9": {}}, {"p0": 1}, {"s0r0": {"covered": 3}}]
    assert [judge.save(page, changes).status_code for changes in wrong] == [400] * 5
    assert judge.save(page, {"p0": {"score": 1}}, action="finish").status_code == 422
    assert judge.save(pair, {"c1": {"choice": 1}}).status_code == 400
    assert judge.save(pair, action="finish").status_code == 422


def test_orders_are_shuffled_between_judges_and_steady_for_each(site):
    judges = site.create("--judges", 30, "--comparisons", 30, runs=True).invite(30, "--role", "judge")
    pages = [judge.work("judge") for judge in judges]
    assert len({page.questions["p0"] for page in pages}) > 1
    assert len({"diesel" in page.html.split("what does set B")[1] for page in pages}) == 2
    assert len({"diesel" in judge.work("compare").html.split("Set B")[1] for judge in judges}) == 2
    assert judges[0].work("judge").questions == pages[0].questions


def test_a_later_run_asks_only_about_its_new_phrases_and_meets_the_earlier_systems(site):
    (judge,) = site.create(runs={"one": {"tide": ["turbines"]}}).invite(1, "--role", "judge")
    page = judge.work("judge")
    judge.save(page, scores(page, {}, 2), action="finish")
    site.command("add", *site.run_options({"two": {"tide": ["turbines", "survey"]}}))
    page = judge.work("judge")
    assert page.questions == {"p0": "survey", "s0r0": "tidal turbines", "s0r1": "renewable energy"}
    judge.save(page, scores(page, {}, 0), action="finish")
    judge.save(judge.work("compare"), {"c0": {"choice": 0}}, action="finish")
    tide = site.export()["tide"]
    assert [entry["score"] for entry in judgements(tide)["two"]["appropriateness"]] == [2, 0]
    assert sorted(tide["panel"]["comparisons"][0]["systems"]) == ["one", "two"]


def test_with_no_imported_references_the_annotators_phrases_serve(site):
    (ann,) = site.create(documents=1, runs={"one": {"d0": ["Story0"]}}).invite()
    ann.annotate("harbour")
    assert site.invite(1, "--role", "judge")[0].work("judge").questions["s0r0"] == "harbour"


def test_win_rates_count_each_document_once(site):
    runs = {name: {f"d{number}": [phrase] for number in range(10)} for name, phrase in (("a", "dull"), ("b", "apt"))}
    judges = site.create(documents=10, runs=runs).invite(2, "--role", "judge")
    for judge in judges:
        for number in range(10):
            page = judge.work("compare")
            apt = 1 + (">apt<" in page.html.split("Set B")[1])
            judge.save(page, {"c0": {"choice": apt if number < 7 else 0 if number < 9 else 3 - apt}}, action="finish")
    (rate,) = overview.win_rates()
    assert (rate.system, rate.rival, rate.wins, rate.ties, rate.losses, rate.documents) == ("b", "a", 14, 4, 2, 10)
    # Wilson's interval for 8 in 10.
    assert (rate.rate, rate.low, rate.high) == pytest.approx((0.8, 0.4902, 0.9433), abs=1e-4)
    assert "49% – 94%" in site.organiser().get("/dashboard/").text
    assert [verdict["winner"] for verdict in site.export()["d0"]["panel"]["comparisons"]] == ["b", "b"]
