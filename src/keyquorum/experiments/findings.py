"""The paper's findings, and ours, each as a paired test of two systems."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from keyquorum.evaluation.cases import SCENARIOS
from keyquorum.evaluation.scorer import Tallies
from keyquorum.evaluation.significance import ALPHA, paired_tests
from keyquorum.experiments.jobs import ONE, ONE_UNLABELLED, POOLED, VOTES
from keyquorum.experiments.results import F1, Finding
from keyquorum.experiments.rows import Row
from keyquorum.experiments.trials import Variant

Side = str | Variant
"""A row's key, or a variant of it."""


class Claim(NamedTuple):
    key: str
    words: str
    first: Side
    second: Side
    in_paper: bool = True


def best_unsupervised(rows: Mapping[str, Row], tallies: Mapping[Side, Tallies], *, in_paper: bool) -> str:
    """It is chosen on the test documents, which can only favour it."""
    methods = [key for key, row in rows.items() if key in tallies and row.pipeline and row.pipeline.scorer]
    allowed = [key for key in methods if rows[key].in_paper or not in_paper]
    return max(allowed, key=lambda key: tallies[key]["per_annotator", F1].score or 0)


def _claims(rows: Mapping[str, Row], tallies: Mapping[Side, Tallies], model: str) -> Iterator[Claim]:
    best, best_of_all = (best_unsupervised(rows, tallies, in_paper=in_paper) for in_paper in (True, False))
    yield Claim("supervised", "Supervised beats unsupervised", model, best)
    yield Claim("25-documents", "25 training documents beat unsupervised", Variant(model, POOLED, 25), best)
    yield Claim("tfidf-feature", "TF-IDF helps as a feature", "xgboost+tfidf", "xgboost")
    yield Claim("lda-feature", "Topics help as a feature", "xgboost+tfidf+lda", "xgboost+tfidf")
    yield Claim("trees", "Boosted trees beat the linear SVM", model, model.replace("xgboost", "svm"))
    yield Claim("tfidf", "TF-IDF beats SingleRank", "tfidf", "singlerank")
    yield Claim("topical-pagerank", "Topical PageRank beats SingleRank", "topical-pagerank", "singlerank")
    for key in ("tfidf", "topical-pagerank", "xgboost+tfidf", "xgboost+tfidf+lda"):
        claim = f"Own background beats general: {rows[key].name}"
        yield Claim(f"own-background/{key}", claim, key, f"general/{key}", in_paper=rows[key].recipe is None)
    for key, name in {model: "the paper's model", "trained": "Keyquorum"}.items():
        one, in_paper = Variant(key, ONE), key == model
        yield Claim(f"opinions/{key}", f"All opinions train {name} better than one", key, one, in_paper)
        yield Claim(f"votes/{key}", f"Weighting by votes helps {name}", Variant(key, VOTES), key, in_paper=False)
        yield Claim(
            f"positive-unlabelled/{key}",
            f"Positive-unlabelled weighting helps {name}",
            Variant(key, ONE_UNLABELLED),
            one if one in tallies else key,
            in_paper=False,
        )
    yield Claim("supervised/any", "The paper's model beats every unsupervised method", model, best_of_all, False)
    yield Claim("default", "The default model beats every unsupervised method", "default", best_of_all, False)
    yield Claim("trained/default", "Training improves the default model", "trained", "default", False)
    yield Claim("trained/paper", "Keyquorum, trained, beats the paper's model", "trained", model, False)
    for key, row in rows.items():
        if not row.pipeline and not row.recipe:
            yield Claim(key, f"Your {row.name} beats the default model", key, "default", False)


def _name(side: Side) -> str:
    if isinstance(side, str):
        return side
    return f"{side.row} ({side.labels.name if side.size is None else f'{side.size} documents'})"


def judge_claims(rows: Mapping[str, Row], tallies: Mapping[Side, Tallies], model: str, seed: int) -> list[Finding]:
    """Those claims for which both sides have a score."""
    scored = {side for side, of_side in tallies.items() if of_side["per_annotator", F1].score is not None}
    claims = [claim for claim in _claims(rows, tallies, model) if {claim.first, claim.second} <= scored]
    tests = {
        scenario: paired_tests(
            [(tallies[claim.first][scenario, F1], tallies[claim.second][scenario, F1]) for claim in claims], seed=seed
        )
        for scenario in SCENARIOS
    }
    findings = []
    for at, claim in enumerate(claims):
        deciding = tests["per_annotator"][at]
        clear = deciding.p_value is not None and deciding.p_value < ALPHA
        findings.append(
            Finding(
                key=claim.key,
                claim=claim.words,
                in_paper=claim.in_paper,
                first=_name(claim.first),
                second=_name(claim.second),
                difference={scenario: found[at].difference for scenario, found in tests.items()},
                p_value={scenario: found[at].p_value for scenario, found in tests.items()},
                verdict=("holds" if deciding.difference > 0 else "reversed") if clear else "unclear",
            )
        )
    return findings
