import json
import pickle
import re
from dataclasses import replace

import pytest

import keyquorum as kq
from keyquorum.experiments.jobs import Workbench
from keyquorum.experiments.pieces import cut_into_pieces
from keyquorum.experiments.rows import plan_rows
from keyquorum.experiments.sample import draw_sample
from keyquorum.reports import study as study_report
from keyquorum.training.learners import boosting

pytestmark = pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")
FULL_GRID = boosting._GRID


def first_nouns(document):
    assert not document.opinions
    return list(dict.fromkeys(re.findall(r"The (\w+)", document.text)))


@pytest.fixture(scope="module")
def result(collection, few_trees):
    general = kq.background(collection(60)[30:], topics=4)
    systems = {"<b>mine</b>": first_nouns, "again": kq.Extractor("positionrank")}
    return kq.study(collection(20), systems, general_background=general)


def test_every_row_has_scores_and_trained_ones_development_scores(result):
    trained = {"xgboost", "xgboost+tfidf", "xgboost+tfidf+lda", "svm+tfidf+lda", "general/xgboost+tfidf+lda", "kea"}
    assert len(result.systems) == 19
    for system in result.systems:
        for score in [*system.pooled.values(), *system.per_annotator.values()]:
            assert score.interval[0] <= score.value <= score.interval[1]
            assert (score.development is not None) == (system.key in {*trained, "trained"})
    assert result["xgboost"].pooled["precision@5"].value > 0.55


@pytest.mark.parametrize(("key", "method"), [("default", "default"), ("again", "positionrank")])
def test_untrained_rows_score_as_evaluate_scores_them(result, collection, key, method):
    (expected,) = kq.evaluate(collection(20), kq.Extractor(method), preset="sterckx").systems
    for metric in ("precision@5", "f1@5"):
        assert result[key].pooled[metric].value == pytest.approx(expected.pooled[metric])
        assert result[key].per_annotator[metric].value == pytest.approx(expected.per_annotator[metric])


def test_a_users_system_is_treated_as_ours_are(result):
    assert result["again"].pooled == result["positionrank"].pooled
    assert result["<b>mine</b>"].thresholds["pooled"] == [-3] * 5
    assert any("the number of phrases is tuned" in note for note in result.warnings)


def test_curves_stop_where_the_documents_run_out(result):
    points = [each for each in result.variants if (each.system, each.labels) == ("trained", "pooled")]
    assert [point.documents for point in points] == [5, 10, 16]
    assert points[-1].pooled.value == result["trained"].pooled["f1@5"].value
    assert "25-documents" not in {finding.key for finding in result.findings}
    assert [band.documents for band in result.lengths] == [10, 10]


def test_a_finding_is_the_difference_of_its_rows(result):
    finding = next(finding for finding in result.findings if finding.key == "trees")
    trees, svm = (result[key].per_annotator["f1@5"].value for key in ("xgboost+tfidf+lda", "svm+tfidf+lda"))
    assert finding.difference["per_annotator"] == pytest.approx(trees - svm)
    mine = next(finding for finding in result.findings if finding.key == "yours/<b>mine</b>")
    assert mine.verdict == "holds"


def test_the_page_is_complete_and_stands_alone(result):
    page = result.render("html")
    for title in ("Table 4", "Table 5", "Table 6", "Figure 9a", "Figure 9b", "Figure 10", "Figure 11"):
        assert f"<figcaption>{title}. " in page
    assert f"({100 * result['kea'].pooled['precision@5'].development:.1f})" in page
    assert "&lt;b&gt;mine" in page
    assert not re.search("<b>|<script|src=|https?:", page)


def test_a_failed_write_leaves_the_earlier_report(result, tmp_path, monkeypatch):
    (tmp_path / "report.html").write_text("earlier")
    write = study_report.atomic_write

    def full_at_json(path):
        if path.suffix == ".json":
            raise OSError("No space left on device")
        return write(path)

    monkeypatch.setattr(study_report, "atomic_write", full_at_json)
    with pytest.raises(OSError, match="No space"):
        result.save_folder(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"report.html": "earlier"}


@pytest.mark.usefixtures("few_trees")
def test_the_command_with_no_background_and_one_opinion(cli, collection, tmp_path):
    documents = collection(14, opinions=1)
    kq.write([*documents, kq.Document("The rocket is near the harbour.", id="bare", lang="en")], tmp_path / "c.jsonl")
    kq.write_run(kq.Extractor("topicrank").run(tmp_path / "c.jsonl"), tmp_path / "mine.jsonl")
    folder = tmp_path / "new" / "out"
    outcome = cli("study", tmp_path / "c.jsonl", "-o", folder, "--test-size", 6, "--run", tmp_path / "mine.jsonl")
    assert outcome.code == 0
    for note in ("With one opinion", "collection's 15 texts", "general word frequencies", "only 6 test", "Tuning: "):
        assert note in outcome.err
    assert "unknown id" not in outcome.err
    assert "Supervised beats unsupervised" in outcome.out
    report = json.loads((folder / "report.json").read_text())
    rows = {system["key"]: system for system in report["systems"]}
    assert [key for key, row in rows.items() if row["missing"]] == [
        "general/topical-pagerank",
        "general/xgboost+tfidf+lda",
    ]
    assert {"general/xgboost+tfidf", "yours/mine"} <= rows.keys()
    assert (report["version"], report["collection"]["training_documents"]) == (1, 8)
    assert "general: needs a background with topics" in (folder / "report.html").read_text()


@pytest.mark.usefixtures("few_trees")
def test_a_collection_with_next_to_nothing_to_learn(collection):
    documents = collection(5)
    documents[2:] = [replace(document, text="." * size) for size, document in enumerate(documents[2:])]
    result = kq.study(documents, background=kq.background(collection(9)))
    assert result["trained"].missing == "too little to learn from"
    assert result["topical-pagerank"].missing == "needs a background with topics"
    assert result["tfidf"].pooled["f1@5"].value > 0
    assert "too little to learn from" in result.render("html")


def test_workers_started_after_a_training_give_the_result_of_one_process(collection, monkeypatch):
    # Only a forked worker would inherit `few_trees`.
    monkeypatch.setattr(boosting, "_GRID", FULL_GRID)
    one, two = (kq.study(collection(8, 1), test_size=4, seed=3, workers=workers).render("json") for workers in (1, 2))
    assert one == two


def test_the_workbench_reaches_workers_that_are_not_forked(collection):
    sample = draw_sample(collection(6), opinions=None, test_size=None, seed=0)
    rows = plan_rows(kq.background(sample.documents, topics=2), None, pattern="sterckx", depth=5, seed=0)
    bench = Workbench(cut_into_pieces(sample, "en"), {row.key: row for row in rows})
    bench.pieces[0].prepared("wide", bench.rows["trained"].recipe)
    assert pickle.loads(pickle.dumps(bench)).extract("default") == bench.extract("default")


def test_bad_input_gets_a_message_and_writes_nothing(cli, collection, tmp_path):
    documents, folder = collection(6), tmp_path / "out"
    french = kq.Document("Le port est près de la ville.", id="fr", lang="fr", opinions=documents[0].opinions)
    files = {
        "good": documents,
        "tiny": documents[:3],
        "mixed": [*documents, french],
        "absent": [replace(document, opinions=[kq.Opinion("p", ["zebra"])]) for document in documents],
    }
    for name, content in files.items():
        kq.write(content, tmp_path / f"{name}.jsonl")
    kq.background([french.text, "La ville a un port."], lang="fr").save(tmp_path / "fr.background")
    for name, options, code, message in [
        ("tiny", [], 1, "at least 5 different documents"),
        ("mixed", [], 1, "A study is for one language"),
        ("absent", [], 1, "None of the 6 keyphrases occurs"),
        (
            "good",
            ["--general-background", tmp_path / "fr.background"],
            1,
            "--general-background was made from texts in",
        ),
        ("good", ["--output", tmp_path / "good.jsonl" / "out"], 1, "is not a folder"),
        ("good", ["--candidates", "nouns"], 2, "Unknown candidates"),
        ("good", ["--average", "mean"], 2, "no average 'mean'"),
        ("good", ["--match", "near"], 2, "'near'"),
    ]:
        outcome = cli("study", tmp_path / f"{name}.jsonl", "--output", folder, *options)
        assert (outcome.code, message in outcome.err) == (code, True), outcome.err
        assert not folder.exists()
