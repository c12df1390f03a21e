"""A support vector machine with a linear kernel."""

import numpy as np

from keyquorum.training.learners.problem import Fit, Problem, standardise
from keyquorum.trees import Forest

_COSTS = (0.001, 0.01, 0.1, 1.0)
# Turns the margin into rough log-odds, so that scores spread over 0 to 1.
_SLOPE = 2.0


def fit_svm(problem: Problem) -> list[Fit]:
    from sklearn.svm import LinearSVC

    scaled, mean, deviation = standardise(np.vstack([problem.table, problem.start_trees]), problem.weight)
    # A wider column is penalised less, which keeps the starting model in charge while documents are few.
    emphasis = np.append(np.ones(len(problem.features)), 10)
    column, label, weight = problem.as_two_classes()
    weight = weight * weight.sum() / (2 * np.bincount(label, weight))[label]
    examples = scaled[:, column].T * emphasis
    fits = []
    for cost in _COSTS:
        machine = LinearSVC(C=cost, dual=False, tol=1e-3).fit(examples, label, sample_weight=weight)
        weights = _SLOPE * machine.coef_[0] * emphasis / deviation
        bias = float(_SLOPE * machine.intercept_[0] - weights @ mean)
        fits.append(
            Fit(
                setting=f"C = {cost:g}", weights=weights[:-1], bias=bias, forest=Forest.blank(), start_share=weights[-1]
            )
        )
    return fits
