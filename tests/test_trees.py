import numpy as np
import pytest
import xgboost

from keyquorum.trees import Forest


@pytest.fixture(scope="module", params=[1, 3, 5])
def fitted(request):
    random = np.random.default_rng(request.param)
    table = random.integers(0, 9, (6, 2000)).astype(np.float32)
    target = table[0] * (table[3] > 4) + random.random(2000)
    booster = xgboost.train(
        {"max_depth": request.param, "base_score": 0, "nthread": 1}, xgboost.DMatrix(table.T, target), 25
    )
    return table, booster, Forest.from_xgboost(booster)


def test_predictions_are_those_of_xgboost(fitted):
    table, booster, forest = fitted
    assert forest.predict(table) == pytest.approx(booster.inplace_predict(table.T), abs=1e-4)


def test_contributions_add_up_and_find_the_features_that_matter(fitted):
    table, _, forest = fitted
    contributions = forest.contributions(table[:, :50])
    assert contributions.sum(axis=0) + forest.value[:, 0].sum() == pytest.approx(
        forest.predict(table[:, :50]), abs=1e-4
    )
    assert set(np.argsort(np.abs(contributions).sum(axis=1))[-2:]) == {0, 3}


def test_steps():
    forest = Forest.of_steps(0, [1, 3], [0.5, 2])
    assert forest.predict(np.array([[0, 1, 2, 3]], dtype=np.float32)).tolist() == [0, 0.5, 0.5, 2.5]
