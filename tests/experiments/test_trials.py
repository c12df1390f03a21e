from dataclasses import replace

import pytest

import keyquorum as kq
from keyquorum.api.training import train_by_recipe
from keyquorum.experiments.jobs import ONE, ONE_UNLABELLED, POOLED, VOTES, Training, Workbench
from keyquorum.experiments.pieces import cut_into_pieces
from keyquorum.experiments.rows import plan_rows
from keyquorum.experiments.sample import draw_sample
from keyquorum.experiments.trials import Trials, Variant
from keyquorum.training.examples import Corpus
from keyquorum.training.tuning import Trainer

pytestmark = [pytest.mark.usefixtures("few_trees"), pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")]
ROWS = ["xgboost+tfidf+lda", "svm+tfidf+lda", "kea", "trained"]


@pytest.fixture(scope="module")
def sample(collection):
    return draw_sample(collection(15), opinions=None, test_size=None, seed=0)


def trials_on(sample):
    background = kq.background(sample.documents, topics=3)
    rows = {row.key: row for row in plan_rows(background, None, pattern="sterckx", depth=8, seed=0)}
    return Trials(sample, Workbench(cut_into_pieces(sample, "en"), rows), 8, 1, lambda results, *_: results)


def assert_same(found, expected):
    assert [phrase.text for phrase in found] == [phrase.text for phrase in expected]
    assert [phrase.score for phrase in found] == pytest.approx([phrase.score for phrase in expected], abs=1e-5)


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("labels", [POOLED, VOTES, ONE_UNLABELLED])
def test_shared_features_give_the_model_that_train_gives(sample, row, labels):
    bench, last = trials_on(sample).bench, sample.rounds[-1]
    documents = [sample.documents[number] for number in last.training]
    if labels.one_opinion:
        documents = [replace(document, opinions=document.opinions[:1]) for document in documents]
    recipe = replace(
        bench.rows[row].recipe,
        pattern="noun-phrases",
        labels=labels.weighting,
        positive_unlabelled=labels.positive_unlabelled,
    )
    trained = train_by_recipe(documents, recipe, "en")
    fits = Trainer(Corpus.of(documents, "en").examples("noun-phrases"), recipe).fit_on_all()
    setting = [fit.setting for fit in fits].index(trained.report.setting)

    job = Training(row, "noun-phrases", last.training, last.test, 8, setting, labels)
    for number, phrases in bench.rankings(job, bench.train(job), job.unseen).items():
        assert_same(phrases, trained.extract(sample.documents[number], top=8))


def test_a_round_knows_nothing_of_its_test_labels(sample):
    tested = sample.rounds[0].test
    relabelled = [
        replace(document, opinions=[kq.Opinion("other", [document.text.split()[-1].strip(".")])])
        if number in tested
        else document
        for number, document in enumerate(sample.documents)
    ]
    variants = [Variant(row, POOLED) for row in ROWS] + [Variant("trained", ONE, 5), Variant("trained", VOTES)]
    outcomes = []
    for trials in (trials_on(sample), trials_on(replace(sample, documents=relabelled))):
        tunings = trials.tune(ROWS)
        outcomes.append((tunings, trials.test(tunings, variants)))
    (tunings, rankings), (other_tunings, other_rankings) = outcomes

    for row in ROWS:
        assert tunings[row][0] == other_tunings[row][0]
        assert set(tunings[row][0].development) == set(sample.rounds[0].training)
    for variant in variants:
        assert [rankings[variant][at] for at in tested] == [other_rankings[variant][at] for at in tested]
        # The other rounds train on those documents, so they must notice.
        assert rankings[variant] != other_rankings[variant]
