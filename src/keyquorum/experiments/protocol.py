"""The whole experiment, from a sample to its results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from keyquorum.evaluation.phrases import Phrases
from keyquorum.evaluation.scorer import Scorer, Tallies
from keyquorum.experiments.backgrounds import Backgrounds
from keyquorum.experiments.findings import Side, best_unsupervised, judge_claims
from keyquorum.experiments.jobs import ONE, ONE_UNLABELLED, POOLED, VOTES, Workbench
from keyquorum.experiments.measures import Measures
from keyquorum.experiments.pieces import corpus_of, cut_into_pieces
from keyquorum.experiments.results import F1, YOURS, Collection, StudyResults, SystemScores, VariantScores
from keyquorum.experiments.rows import Row, fullest, plan_rows
from keyquorum.experiments.sample import Sample
from keyquorum.experiments.trials import Progress, Trials, Tuning, Variant
from keyquorum.keyphrases import Keyphrase
from keyquorum.runs import Ranking, Run
from keyquorum.training.coverage import best_examples, check_learnable
from keyquorum.wording import warn

TOO_LITTLE = "too little to learn from"
_LEAST_DEPTH = 50


def depth_for(scorer: Scorer) -> int:
    """How many phrases a threshold may keep in one document."""
    return max(_LEAST_DEPTH, int(scorer.references.pool.by_document.sizes.max()))


def run_study(
    sample: Sample,
    scorer: Scorer,
    backgrounds: Backgrounds,
    runs: Sequence[Run],
    *,
    pattern: str,
    workers: int,
    progress: Progress,
) -> StudyResults:
    """The scorer has the sample's documents. `runs` are the user's own systems."""
    lang, seed, depth = backgrounds.own.lang, scorer.settings.seed, depth_for(scorer)
    measures = Measures(sample, scorer)
    notes: list[str] = []
    phrases = {YOURS + run.name: _users_phrases(run, scorer, notes) for run in runs}
    planned = plan_rows(backgrounds.own, backgrounds.general, pattern=pattern, depth=depth, seed=seed)
    rows = {row.key: row for row in [*planned, *(Row(key=YOURS + run.name, name=run.name) for run in runs)]}
    pieces = cut_into_pieces(sample, lang)
    corpus = corpus_of(pieces)
    check_learnable(best_examples(corpus, nested=True))

    trials = Trials(sample, Workbench(pieces, rows), depth, workers, progress)
    extracted = trials.extract([row.key for row in planned if row.pipeline and not row.missing])
    tunings = trials.tune([row.key for row in planned if row.recipe and not row.missing])
    paper_model = fullest("xgboost", backgrounds.own)
    variants = [variant for key in (paper_model, "trained") if key in tunings for variant in _variants(key, sample)]
    tested = trials.test(tunings, [*(Variant(key, POOLED) for key in tunings), *variants])

    extracted |= {key: tested[Variant(key, POOLED)] for key in tunings if Variant(key, POOLED) in tested}
    phrases |= {key: measures.phrases(rankings) for key, rankings in extracted.items()}
    tallies: dict[Side, Tallies] = {key: measures.on_test(found) for key, found in phrases.items()}
    tallies |= {
        variant: measures.on_test(measures.phrases(tested[variant])) for variant in variants if variant in tested
    }
    systems = [_system(row, phrases.get(row.key), tunings.get(row.key, ()), measures) for row in rows.values()]
    if any(system.missing == TOO_LITTLE for system in systems) or not all(each in tested for each in variants):
        _note(
            notes,
            "Some rows or points are empty, as a model had too little to learn from: training needs at least two "
            "documents that have both keyphrases and other phrases among their candidates.",
        )
    return StudyResults(
        signature=f"{scorer.signature}|opinions:{sample.opinions}|candidates:{pattern}",
        collection=Collection(
            lang=lang,
            documents=len(sample.documents) + len(scorer.unscored),
            kept=len(sample.documents),
            opinions=sample.opinions,
            rounds=len(sample.rounds),
            training_documents=sample.training_size,
            test_documents=len(sample.test),
            candidates=pattern,
            candidate_recall=corpus.examples(pattern).covered / int(corpus.reference_counts.sum()),
        ),
        backgrounds=backgrounds.described(),
        paper_model=paper_model,
        best_unsupervised=best_unsupervised(rows, tallies, in_paper=True),
        systems=systems,
        variants=[_variant(variant, tallies, measures) for variant in variants if variant in tallies],
        lengths=measures.lengths,
        findings=judge_claims(rows, tallies, paper_model, seed),
        warnings=notes,
    )


def _note(notes: list[str], note: str) -> None:
    warn(note)
    notes.append(note)


def _variants(row: str, sample: Sample) -> list[Variant]:
    on_curves, others = ([POOLED, ONE], [VOTES]) if sample.opinions > 1 else ([POOLED], [])
    curves = [Variant(row, labels, size) for labels in on_curves for size in (*sample.smaller_sizes, None)]
    return [*curves, *(Variant(row, labels) for labels in (*others, ONE_UNLABELLED))]


def _users_phrases(run: Run, scorer: Scorer, notes: list[str]) -> Phrases:
    """Where scores are absent or lower is better, ranks stand in for them: the threshold is then a count."""
    alignment = scorer.align(run)
    notes += alignment.remarks
    phrases = scorer.references.phrases_of(alignment.rankings)
    if not (obstacle := scorer.tally(phrases, "f1@score=0").obstacle):
        return phrases
    _note(notes, f"For {run.name!r} the number of phrases is tuned in place of a threshold, as {obstacle}.")
    return scorer.references.phrases_of([ranking and _scored_by_rank(ranking) for ranking in alignment.rankings])


def _scored_by_rank(ranking: Ranking) -> Ranking:
    """Phrases in no order are kept or dropped together."""
    scored = [
        Keyphrase(phrase.text, score=-rank if ranking.ranked else -1)
        for rank, phrase in enumerate(ranking.keyphrases, start=1)
    ]
    return Ranking(ranking.id, scored, ranked=ranking.ranked)


def _system(row: Row, phrases: Phrases | None, tunings: Sequence[Tuning], measures: Measures) -> SystemScores:
    blank = SystemScores(key=row.key, name=row.name, background=row.background, in_paper=row.in_paper)
    if phrases is None:
        return replace(blank, missing=row.missing or TOO_LITTLE)
    development = [measures.phrases(tuning.development) for tuning in tunings]
    return measures.system(replace(blank, settings=[tuning.setting for tuning in tunings]), phrases, development)


def _variant(variant: Variant, tallies: Mapping[Side, Tallies], measures: Measures) -> VariantScores:
    pooled, per_annotator = measures.scores([tallies[variant][name, F1] for name in ("pooled", "per_annotator")])
    return VariantScores(
        system=variant.row,
        labels=variant.labels.name,
        documents=variant.size or measures.sample.training_size,
        pooled=pooled,
        per_annotator=per_annotator,
    )
