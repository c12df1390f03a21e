"""Figures 9 to 11 of a study."""

from collections.abc import Iterator

from keyquorum.evaluation.significance import Interval
from keyquorum.experiments.results import F1, YOURS, Score, StudyResults, SystemScores
from keyquorum.reports.figures import Line, LineFigure
from keyquorum.wording import counted


def label(system: SystemScores) -> str:
    if system.key.startswith(YOURS):
        return f"{system.name} (yours)"
    return f"{system.name} (general)" if system.background == "general" else system.name


def _scored(study: StudyResults, *keys: str) -> list[SystemScores]:
    by_key = {system.key: system for system in study.systems if not system.missing}
    return [by_key[key] for key in keys if key in by_key]


def main_systems(study: StudyResults) -> list[SystemScores]:
    """In one order for all figures, so that a system keeps its colour."""
    yours = [system.key for system in study.systems if system.key.startswith(YOURS)]
    return _scored(study, study.paper_model, "trained", study.best_unsupervised, "default", *yours)


def _spread(score: Score) -> Interval | None:
    if score.value is None or score.deviation is None:
        return None
    return max(score.value - score.deviation, 0), score.value + score.deviation


def by_phrases(study: StudyResults) -> Iterator[LineFigure]:
    main = main_systems(study)
    others = _scored(study, "singlerank", "tfidf", "topical-pagerank", study.paper_model.replace("xgboost", "svm"))
    shown = [*main, *(system for system in others if system not in main)]
    titles = {
        "per_annotator": "Figure 9a. F1 per annotator, by the number of phrases",
        "pooled": "Figure 9b. F1 against the pooled opinions, by the number of phrases",
    }
    if study.collection.opinions == 1:
        titles = {"pooled": "Figure 9. F1 by the number of phrases"}
    for scenario, title in titles.items():
        lines = []
        for system in shown:
            scores = system.by_phrases[scenario]
            bars = [_spread(score) for score in scores] if system is shown[0] else []
            lines.append(Line(label(system), range(1, len(scores) + 1), [score.value for score in scores], bars))
        peak, _ = max(lines[0].points, key=lambda point: point[1])
        note = f"{lines[0].name} does best with {counted(int(peak), 'phrase')}."
        if any(lines[0].intervals):
            note += " Its bars show the standard deviation between a document's annotators."
        yield LineFigure(title=title, lines=lines, x_label="Phrases per document", y_label="F1 (%)", note=note)


def by_training_size(study: StudyResults) -> Iterator[LineFigure]:
    opinions = {"pooled": counted(study.collection.opinions, "opinion"), "one": "1 opinion"}
    lines = []
    for labels, words in opinions.items():
        for system in _scored(study, study.paper_model, "trained"):
            points = [variant for variant in study.variants if (variant.system, variant.labels) == (system.key, labels)]
            if points:
                sizes, scores = [each.documents for each in points], [each.per_annotator.value for each in points]
                lines.append(Line(f"{system.name}: {words}", sizes, scores))
    if not lines:
        return
    ends = sorted({extreme(size for line in lines for size in line.x) for extreme in (min, max)})
    lines[2:2] = [
        Line(label(system), ends, [system.per_annotator[F1].value] * len(ends))
        for system in _scored(study, study.best_unsupervised, "default")
    ]
    yield LineFigure(
        title="Figure 10. F1@5 per annotator, by the number of training documents",
        lines=lines,
        x_label="Training documents",
        y_label="F1@5 (%)",
        log_x=True,
        from_zero=False,
        note="The level lines need no training. Every point uses the number and depth of trees that tuning chose "
        "with all the training documents and opinions.",
    )


def by_length(study: StudyResults) -> LineFigure:
    shown, words = main_systems(study), [band.median for band in study.lengths]
    long = max(words) >= 5000
    lines = [
        Line(
            label(system),
            words,
            [score.value for score in system.by_length],
            [score.interval for score in system.by_length] if system is shown[0] else (),
        )
        for system in shown
    ]
    return LineFigure(
        title="Figure 11. F1 per annotator at the tuned threshold, by document length",
        lines=lines,
        x_label="Words in the document" + " (thousands)" * long,
        x_scale=0.001 if long else 1,
        y_label="F1 (%)",
        note=f"Each point is a band of test documents, at its median. Bars are 95% intervals for {lines[0].name}.",
    )
