"""Pairing a run's lines with a collection's documents, and saying what does not fit."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.evaluation.collection import repeated
from keyquorum.evaluation.phrases import key_of
from keyquorum.evaluation.references import References
from keyquorum.runs import Ranking, Run
from keyquorum.text.detection import detect
from keyquorum.text.languages import language_code
from keyquorum.wording import counted, examples, warn

_SAMPLE = 30
_PHRASES_TO_TELL = 10


@dataclass(frozen=True)
class Alignment:
    """A ranking for each document, or None, and remarks on whatever makes the run's score doubtful."""

    rankings: Sequence[Ranking | None]
    missing: int
    unknown: int
    remarks: tuple[str, ...]


def align(run: Run, references: References, unscored: Collection[str] = ()) -> Alignment:
    """Refuse a run that cannot be meant for these documents, and warn of lesser faults.

    `unscored` are the ids of documents that are in the collection but have no opinion.
    """
    by_id = {ranking.id: ranking for ranking in run}
    if len(by_id) < len(run):
        twice = repeated(ranking.id for ranking in run)
        raise DataError(
            f"Run {run.name!r} repeats {counted(len(twice), 'id')}: {examples(twice)}. Keep one line for each document."
        )
    rankings = [by_id.pop(name, None) for name in references.ids]
    missing = [name for name, ranking in zip(references.ids, rankings, strict=True) if ranking is None]
    unknown = [name for name in by_id if name not in unscored]
    if len(missing) == len(rankings):
        found = f"its ids are {examples(list(by_id))}" if by_id else "it is empty"
        raise DataError(
            f"Run {run.name!r} has none of the collection's documents: {found}, "
            f"and the collection's ids are {examples(missing)}."
        )
    faults = []
    if missing:
        faults.append(f"lacks {len(missing):,} of {len(rankings):,} documents, which score 0: {examples(missing)}")
    if not any(ranking.keyphrases for ranking in rankings if ranking):
        faults.append("has no phrase for any document")
    if unknown:
        faults.append(f"has {counted(len(unknown), 'unknown id')}, which the score ignores: {examples(unknown)}")
    if fault := _stated_language(run.name, rankings, references) or _foreign_phrases(rankings, references):
        faults.append(fault)
    remarks = tuple(f"Run {run.name!r} {fault}." for fault in faults)
    for remark in remarks:
        warn(remark)
    return Alignment(rankings, len(missing), len(unknown), remarks)


def _stated_language(name: str, rankings: Sequence[Ranking | None], references: References) -> str | None:
    codes = {lang: language_code(lang) for lang in {ranking.lang for ranking in rankings if ranking} if lang}
    clashes = [
        (number, codes[ranking.lang])
        for number, ranking in enumerate(rankings)
        if ranking and ranking.lang and codes[ranking.lang] != references.languages[number]
    ]
    if not clashes:
        return None
    number, code = clashes[0]
    fault = (
        f"is in another language than the collection for {counted(len(clashes), 'document')}: "
        f"{references.ids[number]!r} is {code!r} in the run and {references.languages[number]!r} in the collection"
    )
    if 2 * sum(bool(references.documents[number].lang) for number, _ in clashes) > len(rankings):
        raise DataError(f'Run {name!r} {fault}. Extract again in the collection\'s language, or correct its "lang".')
    return fault


def _foreign_phrases(rankings: Sequence[Ranking | None], references: References) -> str | None:
    """Most runs state no language. One made from other texts shows itself by phrases that are not in these."""
    answered = [number for number, ranking in enumerate(rankings) if ranking and ranking.keyphrases]
    answered.sort(key=references.ids.__getitem__)
    sample = answered[:: 1 + len(answered) // _SAMPLE]
    absent, total = [], 0
    for number in sample:
        ranking, lang = rankings[number], references.stemming_language(number)
        if ranking and references.documents[number].text:
            texts = [phrase.text for phrase in ranking.keyphrases[:10]]
            total += len(texts)
            absent += [text for text in texts if key_of(text, lang) not in references.wording(number)]
    if 2 * len(absent) <= total:
        return None
    found = detect(", ".join(absent))
    if found.certain and found.code not in {references.languages[number] for number in sample}:
        return f"seems to be in another language ({found.code!r}) than the collection: {examples(absent)}"
    if total >= _PHRASES_TO_TELL and len(absent) > 0.9 * total:
        return f"may be for other texts or another language, as hardly any of its phrases occur: {examples(absent)}"
    return None


def stored_runs(documents: Sequence[Document]) -> list[Run]:
    """The runs that documents carry with them, by name."""
    lines = defaultdict(list)
    for document in documents:
        for stored in document.runs:
            lines[stored.system].append(Ranking(str(document.id), stored.keyphrases, ranked=stored.ranked))
    return [Run(name, lines[name]) for name in sorted(lines)]
