"""Marking keyphrases. The answer `"12-14": true` marks tokens 12 to 14."""

import re
from dataclasses import replace
from statistics import fmean

from django.utils.translation import gettext as _

from keyquorum.documents import Document, Opinion
from keyquorum.keyphrases import Keyphrase, Span
from keyquorum.text.keys import has_stemmer, phrase_key, words
from keyquorum.web.panel.models import Assignment, Job, Person, Role, State
from keyquorum.web.panel.passages import fold
from keyquorum.web.panel.tasks.base import Json, RefusedError, passage, provenance

LONGEST_PHRASE = 40
MOST_PHRASES = 300
_RANGE = re.compile(r"(0|[1-9][0-9]{0,7})-(0|[1-9][0-9]{0,7})")


def key_of(phrase: str, lang: str) -> str:
    return phrase_key(phrase, lang) if has_stemmer(lang) else " ".join(words(phrase))


def marked_ranges(assignment: Assignment) -> list[tuple[int, int]]:
    ranges = []
    for name, value in assignment.answers.items():
        if value is not True or not (match := _RANGE.fullmatch(name)):
            raise ValueError("not a range of tokens")
        ranges.append((int(match[1]), int(match[2])))
    return ranges


def _f1(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


class Annotating:
    role = Role.ANNOTATOR

    def plan(self, job: Job, person: Person) -> Json:
        return {}

    def show(self, assignment: Assignment) -> Json:
        return {"longest": LONGEST_PHRASE, "most": MOST_PHRASES}

    def check(self, assignment: Assignment) -> None:
        ranges = marked_ranges(assignment)
        if len(ranges) > MOST_PHRASES:
            raise RefusedError(_("That is too many keyphrases. Remove some first."))
        tokens = passage(assignment.job.text)
        if not all(last - first < LONGEST_PHRASE and tokens.is_phrase(first, last) for first, last in ranges):
            raise ValueError("not a phrase of this document")

    def conclude(self, assignment: Assignment) -> list[Json]:
        if not assignment.answers:
            raise RefusedError(_("Mark at least one keyphrase, or skip this document."))
        text = assignment.job.text
        tokens = passage(text)
        phrases: dict[str, Keyphrase] = {}
        for first, last in marked_ranges(assignment):
            phrase = tokens.keyphrase(first, last)
            phrases.setdefault(fold(phrase.text), replace(phrase, key=key_of(phrase.text, text.lang)))
        return [phrase.to_dict() for phrase in phrases.values()]

    def review(self, job_id: int) -> None:
        """Storing agreement as the work comes in spares the dashboard from reading every opinion."""
        opinions = list(Assignment.objects.filter(job_id=job_id, state=State.DONE).only("result"))
        keys = {opinion.pk: {phrase["key"] for phrase in opinion.result} for opinion in opinions}
        for opinion in opinions:
            scores = [_f1(keys[opinion.pk], theirs) for other, theirs in keys.items() if other != opinion.pk]
            opinion.likeness = fmean(scores) if scores else None
        Assignment.objects.bulk_update(opinions, ["likeness"])
        known = [opinion.likeness for opinion in opinions if opinion.likeness is not None]
        Job.objects.filter(pk=job_id).update(agreement=fmean(known) if known else None)

    def export(self, document: Document, assignment: Assignment) -> Document:
        phrases = [
            Keyphrase(phrase["text"], spans=tuple(Span(**span) for span in phrase["spans"]))
            for phrase in assignment.result
        ]
        opinion = Opinion(assignment.person.pseudonym, phrases, provenance(assignment))
        return replace(document, opinions=[*document.opinions, opinion])
