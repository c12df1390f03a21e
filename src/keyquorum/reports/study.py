"""A study as a report. Tables and figures have the numbers that they have in the paper."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from keyquorum.errors import DataError
from keyquorum.experiments.results import PRECISION, TUNED_F1, YOURS, Score, StudyResults, SystemScores
from keyquorum.files import PathLike, atomic_write, check_writable
from keyquorum.reports import study_figures
from keyquorum.reports.model import Cell, Number, Report, Section, Table, count, p_value
from keyquorum.reports.renderers import RENDERERS
from keyquorum.reports.result import Result
from keyquorum.wording import counted

FILES = {"html": "report.html", "json": "report.json"}
_FORMAT_VERSION = 1
_LABELS = {
    "pooled": "All opinions, pooled",
    "votes": "All opinions, weighted by votes",
    "one": "One opinion",
    "one+positive-unlabelled": "One opinion, positive-unlabelled",
}
_SOURCES = {"given": "as given", "collection": "the collection's texts", "word frequencies": "general word frequencies"}


def check_folder(folder: PathLike) -> None:
    """Fail now, not after the study."""
    nearest = next(path for path in (Path(folder), *Path(folder).absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise DataError(f"Cannot write into {folder}: {nearest} is not a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise DataError(f"Cannot write into {folder}: permission denied.")
    for name in FILES.values() if Path(folder).is_dir() else ():
        check_writable(Path(folder, name))


@dataclass(frozen=True, kw_only=True, repr=False)
class Study(StudyResults, Result):
    """The result of `study`. `result["tfidf"]` is the row with that key, or your own system of that name."""

    def __getitem__(self, key: str) -> SystemScores:
        yours = {system.name: system for system in self.systems if system.key.startswith(YOURS)}
        return (yours | {system.key: system for system in self.systems})[key]

    def to_dict(self) -> dict[str, Any]:
        return {"version": _FORMAT_VERSION, **asdict(self)}

    def save_folder(self, folder: PathLike) -> None:
        """Write report.html and report.json. Neither replaces an earlier one until both are written."""
        texts = {name: self.render(format) for format, name in FILES.items()}
        check_folder(folder)
        Path(folder).mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            for name, text in texts.items():
                file = stack.enter_context(atomic_write(Path(folder, name)))
                file.write(text.encode())
                file.flush()

    def _report(self) -> Report:
        sections = [
            Section("Findings", list(_findings(self))),
            Section("Collection", [_collection(self)]),
            Section("Methods", list(_score_tables(self))),
            Section("Phrases per document", list(study_figures.by_phrases(self))),
            Section("Training data", [*study_figures.by_training_size(self), *_labels(self)]),
            Section("Document length", [study_figures.by_length(self), _lengths(self)]),
        ]
        return Report(
            "Keyphrase extraction with multiple opinions",
            [section for section in sections if section.blocks],
            summary=_summary(self),
            warnings=self.warnings,
            signature=self.signature,
        )


def in_brief(study: StudyResults) -> str:
    """The findings alone, for a terminal."""
    return RENDERERS["table"](Report("", [Section("", list(_findings(study)))], summary=_summary(study)))


def _summary(study: StudyResults) -> str:
    collection = study.collection
    how = (
        f"Each is tested once, in {collection.rounds}-fold cross-validation, by models trained and tuned on the others"
        if collection.rounds > 1
        else f"Models are trained and tuned on {collection.training_documents:,} of them and tested on the others"
    )
    return (
        f"The experiment of Sterckx, Demeester, Deleu and Develder, on {counted(collection.kept, 'document')} with "
        f"{counted(collection.opinions, 'opinion')} each. {how}. Scores are in percent. Pooled scores are against all "
        "of a document's opinions together; per-annotator scores are against each in turn."
    )


def _findings(study: StudyResults) -> Iterator[Table]:
    names = {system.key: study_figures.label(system) for system in study.systems}
    notes = {
        True: "The gain is in points of F1@5. A claim holds, or is reversed, when a paired randomisation test of the "
        "per-annotator gain gives p < 0.05; the tests are not corrected for their number. Unsupervised is the best "
        f"of the paper's unsupervised rows: {names[study.best_unsupervised]}.",
        False: f"The paper's model is {names[study.paper_model]}. Positive-unlabelled weighting is tried on one "
        "opinion for each document.",
    }
    for in_paper, title in {True: "The paper's claims", False: "Other claims"}.items():
        rows: list[list[Cell]] = [
            [
                finding.claim,
                Number(finding.difference["pooled"], signed=True),
                Number(finding.difference["per_annotator"], signed=True),
                p_value(finding.p_value["per_annotator"]),
                finding.verdict,
            ]
            for finding in study.findings
            if finding.in_paper == in_paper
        ]
        yield Table(title, ["Claim", "Pooled gain", "Per-annotator gain", "p", "Verdict"], rows, notes[in_paper])


def _collection(study: StudyResults) -> Table:
    collection = study.collection
    crossed = collection.rounds > 1
    rows: list[list[Cell]] = [
        ["Documents in the collection", count(collection.documents), f"language: {collection.lang}"],
        ["Documents kept", count(collection.kept), f"{counted(collection.opinions, 'opinion')} drawn for each"],
        [
            "Training documents",
            count(collection.training_documents),
            f"in each of {collection.rounds} rounds" * crossed,
        ],
        ["Test documents", count(collection.test_documents), "over all rounds" * crossed],
    ]
    for name, background in study.backgrounds.items():
        remark = f"{_SOURCES[background.source]}, {counted(background.topics, 'topic')}"
        rows.append([f"Documents in the {name} background", count(background.documents), remark])
    remark = f"pattern of the paper's rows: {collection.candidates}"
    rows.append(["Keyphrases that are candidates (%)", Number(collection.candidate_recall), remark])
    return Table("Table 4. Documents", ["What", "Number", "Remark"], rows)


class _Development(Number):
    @property
    def main(self) -> str:
        return "" if self.value is None else f"({super().main})"


def _score_tables(study: StudyResults) -> Iterator[Table]:
    yield _score_table(
        study.systems,
        PRECISION,
        "Table 5. Precision at five phrases",
        "In round brackets, the score in four-fold cross-validation on the training documents. After ±, the standard "
        "deviation between a document's annotators. In square brackets, the 95% interval. The paper's rows come "
        "first and share its candidates; from TextRank on, each method uses its own. What the paper calls TextRank "
        "is SingleRank.",
    )
    yield _score_table(
        study.systems,
        TUNED_F1,
        "Table 6. F1 at a tuned threshold",
        "Each row and scenario has the threshold that gave the best F1 on the training documents. Development scores "
        "are at that same threshold, so they tend to be higher.",
    )


def _score_table(systems: Sequence[SystemScores], metric: str, title: str, note: str) -> Table:
    columns = [
        [getattr(system, name).get(metric, Score()) for system in systems] for name in ("pooled", "per_annotator")
    ]
    rows: list[list[Cell]] = [_heading(system) for system in systems]
    for scores in columns:
        best = max(score.value or 0 for score in scores)
        for row, score in zip(rows, scores, strict=True):
            row += [_Development(score.development), _number(score, best=bool(best) and score.value == best)]
    headings = ["Model", "Background", "(Pooled)", "Pooled", "(Per annotator)", "Per annotator"]
    return Table(title, headings, rows, note, labels=2)


def _heading(system: SystemScores) -> list[Cell]:
    name = system.name if system.background else study_figures.label(system)
    return [name, ": ".join(filter(None, [system.background, system.missing]))]


def _number(score: Score, *, best: bool = False) -> Number:
    return Number(score.value, score.interval, score.deviation, best=best)


def _labels(study: StudyResults) -> Iterator[Table]:
    names = {system.key: system.name for system in study.systems}
    rows: list[list[Cell]] = [
        [names[variant.system], words, _number(variant.pooled), _number(variant.per_annotator)]
        for key in (study.paper_model, "trained")
        for labels, words in _LABELS.items()
        for variant in study.variants
        if (variant.system, variant.labels, variant.documents) == (key, labels, study.collection.training_documents)
    ]
    if rows:
        note = "One opinion is a random one for each training document. Test scores are against all opinions."
        yield Table("F1@5 by the labels trained on", ["Model", "Labels", "Pooled", "Per annotator"], rows, note, 2)


def _lengths(study: StudyResults) -> Table:
    shown = study_figures.main_systems(study)
    rows: list[list[Cell]] = [
        [
            f"{band.shortest:,}\N{EN DASH}{band.longest:,}",
            count(band.documents),
            *(Number(system.by_length[at].value) for system in shown),
        ]
        for at, band in enumerate(study.lengths)
    ]
    return Table("Per-annotator F1 by length", ["Words", "Documents", *map(study_figures.label, shown)], rows)
