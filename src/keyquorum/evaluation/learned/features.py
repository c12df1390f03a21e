"""What the trees are told of each phrase and each reference of one run on one document."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from keyquorum.arrays import Floats
from keyquorum.evaluation.learned.guards import form_of
from keyquorum.evaluation.learned.passages import Passage
from keyquorum.evaluation.learned.subjects import Subjects, nearness, unit
from keyquorum.evaluation.learned.terms import UNLIKE, Likeness, Term, found_among, kinship, likeness, term_of
from keyquorum.evaluation.learned.usage import UNKNOWN, Usage, endings

Row = dict[str, float]


@dataclass(frozen=True, slots=True)
class Described:
    phrases: list[Term]
    references: list[Term]
    phrase_rows: list[Row]
    reference_rows: list[Row]
    likenesses: list[list[Likeness]]
    """Of each phrase to each reference."""
    forms: list[float]
    """How far each phrase is shaped like a keyphrase at all."""


class Describer:
    """Describes any number of runs on one document, working out each phrase and each pair once."""

    def __init__(self, passage: Passage, usage: Usage, subjects: Subjects) -> None:
        self.passage, self.usage, self.subjects = passage, usage, subjects
        content = [word for word in passage.words if not word.is_stop]
        self._text = subjects.direction([word.stem for word in content], passage.lang)
        self._title = subjects.direction([word.stem for word in content if word.in_title], passage.lang)
        self._words = subjects.each([word.stem for word in content], passage.lang)
        self._as_reference: dict[str, tuple[Floats, Row]] = {}
        self._alone: dict[str, Row] = {}
        self._directions: dict[str, Floats] = {}
        self._pairs: dict[tuple[str, str], Likeness] = {}

    def describe(self, phrase_texts: Sequence[str], reference_texts: Sequence[str]) -> Described:
        phrases = [term_of(text, self.passage.lang) for text in phrase_texts]
        references = [term_of(text, self.passage.lang) for text in reference_texts]
        table = [[self._likeness(phrase, reference) for reference in references] for phrase in phrases]
        forms = [form_of(phrase, references, row, self.passage) for phrase, row in zip(phrases, table, strict=True)]
        # An ill-formed phrase covers a reference only as far as it is a keyphrase.
        weighed = [
            row if form == 1 else [Likeness(*(form * value for value in like)) for like in row]
            for row, form in zip(table, forms, strict=True)
        ]
        sound = [phrase for phrase, form in zip(phrases, forms, strict=True) if form == 1]
        in_run, in_references = _pieces(sound), _pieces(references)
        phrase_rows = [
            {
                **self.alone(phrase),
                **self._against_references(phrase, references, row),
                **found_among(phrase, in_references, "spelt_by_others"),
                **_in_list(phrase, phrases),
                **subject,
            }
            for phrase, row, subject in zip(phrases, table, self._subjects(phrases, sound, references), strict=True)
        ]
        reference_rows = [
            {
                **self.alone(reference),
                **self._against_phrases(reference, phrases, [row[at] for row in weighed], forms),
                **found_among(reference, in_run, "spelt_by_others"),
                **_in_list(reference, references),
                **subject,
            }
            for at, (reference, subject) in enumerate(
                zip(references, self._subjects(references, sound, references), strict=True)
            )
        ]
        run_words = self.subjects.each([stem for phrase in sound for stem in phrase.content], self.passage.lang)
        in_text = {
            f"all_references_{name}": fmean([min(row[name], 1) for row in reference_rows] or [0])
            for name in ("count", "words_in_text")
        }
        for reference, row in zip(references, reference_rows, strict=True):
            own_words, facts = self._of_reference(reference)
            row |= facts | in_text | nearness(own_words, run_words, "words_in_run")
            row["spelling_missed"] = row["spelt_in_text_mean"] - row["spelt_by_others_mean"]
        return Described(phrases, references, phrase_rows, reference_rows, table, forms)

    def _of_reference(self, reference: Term) -> tuple[Floats, Row]:
        """Its words' vectors, and what holds whatever the run."""
        if reference.text not in self._as_reference:
            own = self.subjects.each(reference.content, self.passage.lang)
            self._as_reference[reference.text] = own, endings(reference) | nearness(own, self._words, "words_in_text")
        return self._as_reference[reference.text]

    def _directions_of(self, terms: Sequence[Term]) -> Floats:
        for term in terms:
            if term.text not in self._directions:
                self._directions[term.text] = self.subjects.direction(term.content, self.passage.lang)
        return np.array([self._directions[term.text] for term in terms]).reshape(len(terms), len(self._text))

    def _subjects(self, terms: Sequence[Term], phrases: Sequence[Term], references: Sequence[Term]) -> list[Row]:
        """How near each term's subject is to the document's, and to those of the other phrases and references."""
        own = self._directions_of(terms)
        columns = {"subject_title": own @ self._title, "subject_text": own @ self._text}
        for name, others in {"phrases": phrases, "references": references}.items():
            directions = self._directions_of(others)
            is_other = np.array([[term is not other for other in others] for term in terms]).reshape(
                len(terms), len(others)
            )
            cosines = own @ directions.T * is_other
            columns[f"subject_all_{name}"] = own @ unit(directions.sum(axis=0))
            columns[f"subject_nearest_{name}"] = cosines.max(axis=1, initial=0)
            columns[f"subject_mean_{name}"] = cosines.sum(axis=1) / max(len(others), 1)
        # Rounding keeps the last bits of a sum, which differ between machines, from choosing a tree's branch.
        table = np.where(own.any(axis=1), np.round(list(columns.values()), 4), UNKNOWN)
        return [dict(zip(columns, row, strict=True)) for row in table.T.tolist()]

    def _likeness(self, phrase: Term, reference: Term) -> Likeness:
        if (pair := (phrase.text, reference.text)) not in self._pairs:
            self._pairs[pair] = likeness(phrase, reference)
        return self._pairs[pair]

    def alone(self, term: Term) -> Row:
        if term.text not in self._alone:
            zipfs = term.zipfs or (7.0,)
            self._alone[term.text] = {
                "words": len(term.words),
                "content_words": len(term.content),
                "letters": sum(map(len, term.words)),
                "shortest_word": min(map(len, term.words), default=0),
                "digits": any(character.isdigit() for word in term.words for character in word),
                "head_zipf": zipfs[0],
                "last_zipf": zipfs[-1],
                "least_zipf": min(zipfs),
                "most_zipf": max(zipfs),
                **self.passage.describe(term),
                **self.usage.describe(term, self.passage.lang),
            }
        return self._alone[term.text]

    def _against_references(self, phrase: Term, references: Sequence[Term], row: Sequence[Likeness]) -> Row:
        stems = {
            stem for reference, like in zip(references, row, strict=True) if like.overlap for stem in reference.content
        }
        found = [max((kinship(stem, other) for other in stems), default=0.0) for stem in phrase.content] or [0.0]
        near = self.passage.neighbours(phrase) - set(phrase.content)
        nearest = max(
            zip(row, references, strict=True),
            key=lambda pair: (pair[0].overlap, pair[1].text),
            default=(UNLIKE, phrase),
        )
        return {
            **_best(row),
            "words_matched": fmean(found),
            "weakest_matched": min(found),
            "matches": sum(like.overlap > 0.3 for like in row),
            "beside_reference": sum(not near.isdisjoint(reference.content) for reference in references),
            "nearest_in_text": self.alone(nearest[1])["count"] if nearest[0].overlap else -1,
            "nearest_gap": self.alone(nearest[1])["widest_gap"] if nearest[0].overlap else -1,
            "same_words": any(phrase.words == reference.words for reference in references),
        }

    def _against_phrases(
        self, reference: Term, phrases: Sequence[Term], column: Sequence[Likeness], forms: Sequence[float]
    ) -> Row:
        alike = [(phrase, form) for phrase, form, like in zip(phrases, forms, column, strict=True) if like.overlap]
        found = [
            max((form * kinship(stem, other) for phrase, form in alike for other in phrase.content), default=0.0)
            for stem in reference.content
        ] or [0.0]
        in_text = [self.passage.kin(stem)[0] for stem in reference.content] or [0.0]
        return {
            **_best(column),
            "words_matched": fmean(found),
            "weakest_matched": min(found),
            "words_missed": fmean([max(there - got, 0) for there, got in zip(in_text, found, strict=True)]),
            "matches": sum(like.overlap > 0.3 for like in column),
            "capitals": sum(map(str.isupper, reference.text[1:])),
            "brackets": "(" in reference.text,
        }


def _best(likenesses: Sequence[Likeness]) -> Row:
    columns = zip(UNLIKE, *[like for like in likenesses if like is not UNLIKE], strict=True)
    return {f"best_{name}": max(column) for name, column in zip(Likeness._fields, columns, strict=True)}


def _pieces(terms: Sequence[Term]) -> frozenset[str]:
    return frozenset[str]().union(*(pieces for term in terms for pieces in term.pieces))


def _in_list(term: Term, listed: Sequence[Term]) -> Row:
    """How a term stands to the others of its list, in whatever order they come."""
    own = set(term.content)
    related = [set(other.content) for other in listed if other is not term and not own.isdisjoint(other.content)]
    return {
        "inside_another": any(own < other for other in related),
        "around_another": any(own > other for other in related),
        "equal_to_another": own in related,
        "overlapping": len(related),
    }
