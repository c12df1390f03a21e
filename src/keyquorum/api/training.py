"""Training an extractor on opinions."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

from keyquorum.api.evaluation import evaluate
from keyquorum.api.extraction import Extractor, as_background
from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.documents import Document
from keyquorum.errors import KeyquorumWarning
from keyquorum.evaluation.collection import languages_of
from keyquorum.extraction.background import Background
from keyquorum.extraction.methods.tfidf import TfIdf
from keyquorum.extraction.pipeline import Pipeline
from keyquorum.extraction.selection import select, to_keyphrases
from keyquorum.files import PathLike
from keyquorum.keyphrases import Keyphrase
from keyquorum.runs import Ranking, Run
from keyquorum.text.batches import in_one_language, with_languages
from keyquorum.text.languages import stated_language
from keyquorum.training.coverage import absent_references, best_examples
from keyquorum.training.examples import Corpus, Examples
from keyquorum.training.learners import LEARNERS
from keyquorum.training.recipe import Recipe
from keyquorum.training.report import METRICS, TESTED_METRIC, TRAINED, TrainingReport
from keyquorum.training.tuning import Progress, Tuned, tune

_DEPTH = 10


def train(
    collection: DocumentsLike,
    *,
    learner: str = "xgboost",
    features: str = "rich",
    labels: str = "pooled",
    annotator: str | None = None,
    positive_unlabelled: bool = False,
    candidates: str | None = None,
    background: PathLike | Background | None = None,
    lang: str | None = None,
    seed: int = 0,
    workers: int = 1,
) -> Extractor:
    """Fit an extractor to a collection's opinions. Its `report` says how well it did in cross-validation.

    `learner` is "xgboost", "svm" or "kea". The "rich" `features` start from the default model; "paper" are the nine
    of Sterckx et al. `labels` are "pooled", or weighted by "votes"; `annotator` keeps one person's opinions only.
    `positive_unlabelled` allows for the good phrases that a single annotator passes over. Unless `candidates` names
    a pattern, the one that suits the opinions is chosen.
    """
    recipe = Recipe(
        learner=learner.lower(),
        features=features,
        labels=labels,
        annotator=annotator,
        positive_unlabelled=positive_unlabelled,
        pattern=candidates,
        background=as_background(background),
        seed=seed,
        threads=workers,
    )
    return train_by_recipe(collection, recipe, lang)


def train_by_recipe(
    collection: DocumentsLike, recipe: Recipe, lang: str | None, progress: Progress = iter
) -> Extractor:
    lang = stated_language(lang)
    documents = recipe.labelled(list(as_documents(collection)))
    corpus = Corpus.of(documents, sole_language(documents, lang, "A model"))
    pattern = recipe.pattern or LEARNERS[recipe.learner].pattern
    examples = corpus.examples(pattern) if pattern else best_examples(corpus, nested=recipe.starts_from_default)
    tuned = tune(examples, recipe, progress)
    extractor = Extractor(model=tuned.model, background=recipe.background, lang=lang)
    extractor.report = _report(examples, recipe, tuned)
    return extractor


def sole_language(documents: Sequence[Document], stated: str | None, purpose: str) -> str:
    """The language that all the documents must share. One too short to tell goes with the rest."""
    codes = languages_of(documents, stated)
    labelled = [replace(document, lang=code) for document, code in zip(documents, codes, strict=True)]
    (code,) = {code for _, code in in_one_language(with_languages(labelled), purpose)}
    return code


def _report(examples: Examples, recipe: Recipe, tuned: Tuned) -> TrainingReport:
    corpus = examples.corpus
    rankings: dict[str, list[list[Keyphrase]]] = {TRAINED: []}
    for batch, rows in zip(examples.batches, examples.batch_rows, strict=True):
        rankings[TRAINED] += to_keyphrases(batch, select(batch, tuned.held_out_scores[rows], _DEPTH))
    for name, scorer in {"default": None, "tfidf": TfIdf()}.items():
        pipeline = Pipeline(scorer=scorer, top=_DEPTH, background=recipe.background)
        rankings[name] = [phrases for analysis in corpus.analyses for phrases in pipeline.rank(analysis)]
    ids = [document.id or "" for document in corpus.documents]
    runs = [Run(name, list(map(Ranking, ids, phrases))) for name, phrases in rankings.items()]
    with warnings.catch_warnings():
        # Remarks on the collection would name options that `train` does not have.
        warnings.simplefilter("ignore", KeyquorumWarning)
        result = evaluate(corpus.documents, runs, metrics=METRICS, lang=corpus.lang, seed=recipe.seed)
    references = int(corpus.reference_counts.sum())
    return TrainingReport(
        documents=len(ids),
        lang=corpus.lang,
        learner=recipe.learner,
        setting=tuned.setting,
        candidates=examples.pattern,
        threshold=tuned.model.threshold,
        folds=tuned.folds,
        references=references,
        uncovered=references - examples.covered,
        absent=min(absent_references(corpus), references - examples.covered),
        scores={system.name: {metric: system.pooled[metric] or 0.0 for metric in METRICS} for system in result.systems},
        p_values={
            test.other: 1.0 if test.adjusted_p_value is None else test.adjusted_p_value
            for test in result.comparisons
            if (test.system, test.scenario, test.metric) == (TRAINED, "pooled", TESTED_METRIC)
        },
    )
