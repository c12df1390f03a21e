"""Gradient-boosted trees, which correct the starting model after its weights are adjusted to the user's habits."""

from dataclasses import replace

import numpy as np

from keyquorum.arrays import Floats, sigmoid
from keyquorum.training.learners.problem import Fit, Problem
from keyquorum.trees import Forest

# Trees of each depth, and the numbers of them to try.
_GRID = {2: (30, 120), 4: (50, 150)}
# Features of bounded range that set one collection's conventions apart from another's.
_HABITS = (
    "log_words", "tokens", "stop_words", "free_share", "continues_left", "continues_right", "same_word_before",
    "same_word_after", "proper_noun_share", "acronym_share", "adjective_share", "has_verb", "has_number", "noun_head",
    "bracketed", "before_acronym", "first_position", "spread", "count_against_best", "centrality_sum",
    "word_weight_most", "zipf_least", "phrase_lift", "word_lift_last", "own_phrase_lift", "own_word_lift",
)  # fmt: skip
# How far, in log-odds, a habit is expected to be from the starting model's. Few documents cannot move it much further.
_EXPECTED_SHIFT = 0.35


def fit_boosted_trees(problem: Problem) -> list[Fit]:
    import xgboost

    base = _adjusted_start(problem) if problem.start else _constant(problem)
    examples = xgboost.QuantileDMatrix(
        problem.table.T,
        problem.target,
        weight=problem.weight,
        base_margin=base.log_odds(problem.table, problem.start_trees),
        max_bin=64,
        nthread=problem.threads,
    )
    fits = [base] if problem.start else []
    for depth, counts in _GRID.items():
        parameters = {
            "objective": "binary:logistic",
            "max_depth": depth,
            "eta": 0.06 if problem.start else 0.15,
            "min_child_weight": 3 if problem.start else 1,
            "reg_lambda": 10 if problem.start else 3,
            "colsample_bynode": 0.5,
            "max_bin": 64,
            "seed": problem.seed,
            "nthread": problem.threads,
        }
        forest = Forest.from_xgboost(xgboost.train(parameters, examples, max(counts)))
        fits += [replace(base, setting=f"{count} trees of depth {depth}", forest=forest[:count]) for count in counts]
    return fits


def _constant(problem: Problem) -> Fit:
    rate = np.average(problem.target, weights=problem.weight).clip(1e-6, 1 - 1e-6)
    return Fit(
        setting="", weights=np.zeros(len(problem.features)), bias=np.log(rate / (1 - rate)), forest=Forest.blank()
    )


def _adjusted_start(problem: Problem) -> Fit:
    assert problem.start
    weights = np.zeros(len(problem.features))
    weights[: len(problem.start.features)] = problem.start.weights
    start = problem.start.bias + weights.astype(np.float32) @ problem.table + problem.start_trees
    habits = [row for row, name in enumerate(problem.features) if name in _HABITS]
    columns = np.vstack([np.ones(len(start)), start, problem.table[habits]])
    expected_shift = np.array([10, _EXPECTED_SHIFT / 2, *[_EXPECTED_SHIFT] * len(habits)])
    bias, stretch, *shifts = _logistic_ridge(columns, start, problem, expected_shift**-2)
    weights *= 1 + stretch
    weights[habits] += shifts
    return Fit(
        setting="the default model, reweighted",
        weights=weights,
        bias=bias + (1 + stretch) * problem.start.bias,
        forest=Forest.blank(),
        start_share=1 + stretch,
    )


def _logistic_ridge(columns: Floats, offset: Floats, problem: Problem, penalty: Floats) -> Floats:
    """Newton's method. scikit-learn's logistic regression takes neither an offset nor a penalty for each weight."""
    weights = np.zeros(len(columns))
    for _ in range(50):
        chance = sigmoid(offset + weights @ columns)
        gradient = columns @ (problem.weight * (chance - problem.target)) + penalty * weights
        curvature = (columns * (problem.weight * chance * (1 - chance))) @ columns.T + np.diag(penalty)
        step = np.linalg.solve(curvature, gradient)
        # A full step can overshoot when far from the optimum.
        largest_change = np.abs(step @ columns).max()
        weights -= step / max(largest_change / 3, 1)
        if largest_change < 1e-3:
            break
    return weights
