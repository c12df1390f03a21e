"""Fitting the `judged` metric to experts' scores, on all domains and once without each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from keyquorum.arrays import Floats, Ints
from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.evaluation.judging.items import Table as JudgedTable
from keyquorum.evaluation.judging.judged_collection import JudgedCollection
from keyquorum.evaluation.learned.model import (
    LANG,
    WHOLE,
    JudgedModel,
    Question,
    Regressor,
    describe,
    fingerprints,
    table_of,
)
from keyquorum.extras import require
from keyquorum.training.judged_words import count_usage, fit_subjects
from keyquorum.trees import MAX_DEPTH, Forest, Table

TREES = 400

_FROM_WORD_TABLES = ("usage_", "subject_")
_LIKENESS = ("best_", "words_matched", "weakest_matched", "spelt_by_others")
# A score can only rise with these, which helps on a new domain and leaves less to exploit.
_RISES_WITH: Mapping[str, tuple[str, ...]] = {
    "appropriateness": (
        *_LIKENESS, "count", "free", "in_title", "head_in_title", "words_in_title", "usage_as_keyword",
        "usage_keywords", "usage_head_alone", "usage_head_chosen", "usage_last_chosen", "usage_least_chosen",
        "usage_most_chosen", "usage_mean_chosen",
    ),
    "silence": _LIKENESS,
}  # fmt: skip
_BOOSTING = {
    "max_depth": MAX_DEPTH, "colsample_bynode": 0.15, "min_child_weight": 30, "reg_lambda": 20,
    "max_bin": 48, "nthread": 1, "seed": 0,
}  # fmt: skip
# The share of the rows that a tree sees, and the learning rate times the number of trees.
_PACE = {"appropriateness": (0.6, 12.0), "silence": (0.8, 8.4)}
_RIDGE = 100
_VALUE_STEPS = 2**14


def fit_metric(judged: Sequence[Document], abstracts: Sequence[Document], *, trees: int = TREES) -> JudgedModel:
    """`judged` are French documents whose groups are their domains. `abstracts` feed the word tables."""
    require("train", "xgboost", "sklearn")
    collection = JudgedCollection.of(judged, lang=LANG)
    if len(collection.groups) < 2:
        raise DataError("Holding a domain out needs judged documents in at least two groups.")
    table, usage, subjects = JudgedTable(collection), count_usage(abstracts, LANG), fit_subjects(abstracts, LANG)
    questions = [Question(each.document, tuple(each.phrases), tuple(each.references)) for each in table.subjects]
    described = list(describe(questions, usage, subjects))
    domain_of = np.zeros(len(collection.documents), dtype=np.int64)
    for number, documents in enumerate(collection.groups.values()):
        domain_of[documents] = number
    regressors = {}
    for aspect, items in table.items.items():
        lists = [each.phrase_rows if aspect == "appropriateness" else each.reference_rows for each in described]
        rows = [lists[run][place] for run, place in zip(items.run, items.place, strict=True)]
        domains = domain_of[table.document[items.run]]
        portable = [name for name in rows[0] if not name.startswith(_FROM_WORD_TABLES)]
        for name, features, count in ((LANG, list(rows[0]), trees), ("any", portable, max(trees // 4, 1))):
            values, rising = table_of(rows, features), [int(each.startswith(_RISES_WITH[aspect])) for each in features]
            kept = {WHOLE: domains >= 0} | {domain: domains != at for at, domain in enumerate(collection.groups)}
            forests = {
                fit: _fit(values[:, own], items.score[own], domains[own], rising, count, _PACE[aspect])
                for fit, own in kept.items()
            }
            regressors[f"{name}/{aspect}"] = Regressor(features, forests)
    seen = {
        domain: frozenset(mark for number in numbers for mark in fingerprints(collection.documents[number]))
        for domain, numbers in collection.groups.items()
    }
    return JudgedModel(usage, subjects, regressors, seen)


def _fit(
    table: Table, scores: Floats, domains: Ints, rising: Sequence[int], trees: int, pace: tuple[float, float]
) -> Forest:
    """Half the chance of at least 1, plus half the chance of 2: a poor form and a wrong topic have other causes."""
    import xgboost

    forest = Forest.blank()
    for step in (0, 1):
        target = _without_leniency(table, (scores - step).clip(0, 1), domains)
        base = float(target.mean())
        settings = {
            **_BOOSTING,
            "subsample": pace[0],
            "eta": min(pace[1] / trees, 0.3),
            "base_score": base,
            "monotone_constraints": tuple(rising),
        }
        booster = xgboost.train(settings, xgboost.DMatrix(table.T, target, nthread=1), trees)
        forest += (Forest.from_xgboost(booster) + Forest.of_steps(0, [-1e30], [base])).scaled(0.5)
    # Only the leaves are read, and coarser values halve the file.
    value = np.round(forest.value * _VALUE_STEPS) / _VALUE_STEPS
    value[:, : forest.feature.shape[1]] = 0
    return replace(forest, value=value.astype(np.float32))


def _without_leniency(table: Table, target: Floats, domains: Ints) -> Floats:
    """Each domain has its own judge. Trees would learn to tell the domain from the words, only to guess who judged.

    A judge's leniency is their domain's constant in a ridge regression on the features.
    """
    values = np.sign(table.T) * np.log1p(np.abs(table.T), dtype=np.float64)
    standard = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6)
    marks = domains[:, None] == np.unique(domains)
    design = np.column_stack([standard, marks])
    penalty = np.diag([_RIDGE] * len(table) + [0] * marks.shape[1])
    leniency = marks @ np.linalg.solve(design.T @ design + penalty, design.T @ target)[len(table) :]
    levelled: Floats = target - leniency + leniency.mean()
    return levelled
