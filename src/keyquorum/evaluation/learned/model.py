"""The metric's stored trees and word tables, and its predictions."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from keyquorum.archive import SHIPPED, Archive, open_archive, save_archive
from keyquorum.arrays import Floats
from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.evaluation.learned import guards
from keyquorum.evaluation.learned.features import Described, Describer, Row
from keyquorum.evaluation.learned.passages import passages
from keyquorum.evaluation.learned.subjects import Subjects
from keyquorum.evaluation.learned.usage import Usage
from keyquorum.files import PathLike
from keyquorum.text.keys import words
from keyquorum.text.languages import LANGUAGES, supported_languages
from keyquorum.trees import Forest, Table

LANG = "fr"
WHOLE = ""
"""In place of a held-out domain: the trees that were fitted on all of them."""

_KIND, _VERSION = "judged metric", 1
_RUNS_AT_ONCE = 256
_STANDS_FOR = 0.5
# About the judges' mean for a phrase that is a reference. They saw hardly any that the text lacks.
_ABSENT_REFERENCE = 0.95


class Question(NamedTuple):
    """One run on one document, which states its language. The phrases are distinct."""

    document: Document
    phrases: tuple[str, ...]
    references: tuple[str, ...]


class Verdict(NamedTuple):
    phrases: list[float]
    """The expected appropriateness over 2."""
    references: list[float]
    """1 less the expected silence over 2."""
    stands_for: list[int]
    """For each phrase, the place of its nearest reference, or -1 if none is near."""


def table_of(rows: Sequence[Row], features: Sequence[str]) -> Table:
    values = np.array(list(map(itemgetter(*features), rows)), dtype=np.float32)
    return np.ascontiguousarray(values.reshape(len(rows), len(features)).T)


def fingerprints(document: Document) -> list[int]:
    """Of the text and of the title, so that a training document is known under any id or group."""
    parts = [words(document.text), words(document.title or "")]
    return [zlib.crc32(" ".join(part).encode()) for part in parts if part]


@dataclass(frozen=True, eq=False)
class Regressor:
    """Trees for one aspect: under `WHOLE` those fitted on every domain, and under a domain those fitted without it."""

    features: Sequence[str]
    forests: Mapping[str, Forest]

    def predict(self, rows: Sequence[Row], fits: Sequence[str]) -> Floats:
        table = table_of(rows, self.features)
        mean: Floats = np.mean([self.forests[fit].predict(table) for fit in fits], axis=0)
        return mean.clip(0, 1)


def describe(questions: Sequence[Question], usage: Usage, subjects: Subjects) -> Iterator[Described]:
    """Questions on one document share their work when they stand together."""
    grouped = [list(own) for _, own in groupby(questions, key=lambda question: question.document.id)]
    documents = [own[0].document for own in grouped]
    for own, passage in zip(grouped, passages(documents, [str(each.lang) for each in documents]), strict=True):
        describer = Describer(passage, usage, subjects)
        yield from (describer.describe(question.phrases, question.references) for question in own)


@dataclass(frozen=True, eq=False)
class JudgedModel:
    """`regressors` are "fr/appropriateness", "any/silence" and so on. Those for any language use no word table."""

    usage: Usage
    subjects: Subjects
    regressors: Mapping[str, Regressor]
    seen: Mapping[str, frozenset[int]]
    """The `fingerprints` of each domain's training documents."""

    def fits_unaware_of(self, document: Document) -> tuple[str, ...]:
        """The trees that never saw a document's domain. For a new domain that is all the held-out fits, averaged."""
        own = fingerprints(document)
        by_content = [domain for mark in own for domain, marks in self.seen.items() if mark in marks]
        by_name = [domain for domain in self.seen if domain.lower() == (document.group or "").lower()]
        return tuple((by_content + by_name)[:1] or self.seen)

    def judge(self, questions: Sequence[Question], fits: Sequence[str] = (WHOLE,)) -> list[Verdict]:
        verdicts: dict[int, Verdict] = {}
        for tables in (LANG, "any"):
            own = [at for at, each in enumerate(questions) if (each.document.lang == LANG) == (tables == LANG)]
            described = describe([questions[at] for at in own], self.usage, self.subjects)
            verdicts.update(zip(own, self._verdicts(described, tables, fits), strict=True))
        return [verdicts[at] for at in range(len(questions))]

    def _verdicts(self, described: Iterator[Described], tables: str, fits: Sequence[str]) -> Iterator[Verdict]:
        while batch := list(islice(described, _RUNS_AT_ONCE)):
            phrase_rows = [row for each in batch for row in each.phrase_rows]
            reference_rows = [row for each in batch for row in each.reference_rows]
            appropriate = iter(self.regressors[f"{tables}/appropriateness"].predict(phrase_rows, fits).tolist())
            covered = iter(self.regressors[f"{tables}/silence"].predict(reference_rows, fits).tolist())
            for each in batch:
                yield _guarded(each, islice(appropriate, len(each.phrases)), islice(covered, len(each.references)))

    def save(self, path: PathLike, credit: str) -> None:
        arrays = self.usage.to_arrays() | self.subjects.to_arrays()
        arrays |= {f"seen/{domain}": np.array(sorted(marks), dtype=np.uint32) for domain, marks in self.seen.items()}
        for name, regressor in self.regressors.items():
            for fit, forest in regressor.forests.items():
                arrays |= forest.to_arrays(f"{name}/without-{fit}")
        settings: dict[str, Any] = {
            "credit": credit,
            "domains": list(self.seen),
            "features": {name: list(regressor.features) for name, regressor in self.regressors.items()},
        }
        save_archive(path, _KIND, _VERSION, Archive(settings, arrays))

    @classmethod
    def load(cls, path: PathLike) -> "JudgedModel":
        with open_archive(path, _KIND, _VERSION) as archive:
            arrays, domains = archive.arrays, archive.settings["domains"]
            regressors = {
                name: Regressor(
                    features,
                    {
                        fit: Forest.from_arrays(arrays, f"{name}/without-{fit}", len(features))
                        for fit in (WHOLE, *domains)
                    },
                )
                for name, features in archive.settings["features"].items()
            }
            seen = {domain: frozenset(arrays[f"seen/{domain}"].tolist()) for domain in domains}
            return cls(Usage.from_arrays(arrays, LANG), Subjects.from_arrays(arrays, LANG), regressors, seen)


@cache
def shipped_metric() -> JudgedModel:
    return JudgedModel.load(SHIPPED / "judged.metric")


def remarks_on_languages(languages: Iterable[str]) -> list[str]:
    """A language with no tagger is refused."""
    others = sorted(set(languages) - {LANG})
    if unknown := [lang for lang in others if lang not in LANGUAGES]:
        raise DataError(
            f"The judged metric needs a tagger, and there is none for {unknown[0]!r}, only for "
            f"{supported_languages()}. Use another match, or --lang if the language is wrong."
        )
    remark = f"The judged metric was validated on French scientific abstracts only, not on {', '.join(others)}."
    return [remark] if others else []


def _guarded(run: Described, appropriate: Iterable[float], covered: Iterable[float]) -> Verdict:
    listed = [guards.is_reference(phrase, run.references) for phrase in run.phrases]
    credits = [
        _ABSENT_REFERENCE if is_listed and not row["count"] else credit * form
        for credit, form, row, is_listed in zip(appropriate, run.forms, run.phrase_rows, listed, strict=True)
    ]
    earned = guards.without_variants(run.phrases, credits, run.forms, listed)
    standing = guards.standing(credits)
    nearness = [[like.overlap + like.trigrams / 100 for like in row] for row in run.likenesses]
    nearest = [row.index(max(row)) if max(row, default=0) >= _STANDS_FOR else -1 for row in nearness]
    return Verdict(earned, [standing * value for value in covered], nearest)
