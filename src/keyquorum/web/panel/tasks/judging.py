"""Scoring appropriateness and silence.

Answer `p3` is for phrase 3 of all the systems' phrases mixed, and `s1r4` for reference 4 against set 1.
"""

from dataclasses import replace
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import Field

from keyquorum.documents import Document
from keyquorum.judged import Appropriateness, Judgement, Silence
from keyquorum.web.panel.models import FINISHED, Assignment, Job, Kind, Person, Role, State, Text
from keyquorum.web.panel.passages import fold
from keyquorum.web.panel.tasks.base import (
    Json,
    Message,
    RefusedError,
    Remark,
    anonymous_set,
    distinct,
    phrases_by_system,
    provenance,
    shuffled,
    texts_of,
)


class _Scored(Message):
    score: Annotated[int, Field(ge=0, le=2)] | None = None
    comment: Remark = ""


class _PhraseAnswer(_Scored):
    preferred: Remark = ""


class _ReferenceAnswer(_Scored):
    """`covered` is the place in the set of the phrase that covers the reference."""

    covered: Annotated[int, Field(ge=0)] | None = None


def _references(text: Text) -> list[str]:
    """The imported opinions, or failing those, what the panel's annotators have marked so far."""
    opinions = [opinion["keyphrases"] for opinion in text.record.get("opinions", [])]
    if not any(opinions):
        marked = Assignment.objects.filter(job__text=text, kind=Kind.ANNOTATE, state=State.DONE)
        opinions = list(marked.order_by("pk").values_list("result", flat=True))
    return distinct(phrase for opinion in opinions for phrase in texts_of(opinion))


def _phrase_answers(assignment: Assignment) -> Json:
    """By folded phrase, with what the judge said of this document's earlier runs."""
    asked = enumerate(assignment.plan["phrases"])
    return {**assignment.plan["earlier"], **{fold(phrase): assignment.answers[f"p{n}"] for n, phrase in asked}}


def _questions(assignment: Assignment) -> dict[str, type[_Scored]]:
    plan = assignment.plan
    questions: dict[str, type[_Scored]] = {f"p{number}": _PhraseAnswer for number in range(len(plan["phrases"]))}
    for place in range(len(plan["systems"])):
        questions |= {f"s{place}r{number}": _ReferenceAnswer for number in range(len(plan["references"]))}
    return questions


class Judging:
    role = Role.JUDGE

    def plan(self, job: Job, person: Person) -> Json:
        earlier: Json = {}
        for done in Assignment.objects.filter(person=person, kind=Kind.JUDGE, job__text=job.text, state__in=FINISHED):
            earlier |= _phrase_answers(done)
        by_system = phrases_by_system(job.text)
        systems = shuffled(job.systems)
        phrases = distinct(phrase for system in systems for phrase in by_system[system] if fold(phrase) not in earlier)
        return {
            "systems": systems,
            "phrases": shuffled(phrases),
            "references": _references(job.text),
            "earlier": earlier,
        }

    def show(self, assignment: Assignment) -> Json:
        plan, by_system = assignment.plan, phrases_by_system(assignment.job.text)
        sets = [anonymous_set(by_system[system]) for system in plan["systems"]]
        silences = [
            {
                "phrases": phrases,
                "references": [(each, fold(each) in map(fold, phrases)) for each in plan["references"]],
            }
            for phrases in sets
        ]
        return {
            "phrases": plan["phrases"],
            "suggestions": anonymous_set(phrase for phrases in sets for phrase in phrases),
            "silences": silences if plan["references"] else [],
        }

    def check(self, assignment: Assignment) -> None:
        questions, by_system = _questions(assignment), phrases_by_system(assignment.job.text)
        sizes = [len(distinct(by_system[system])) for system in assignment.plan["systems"]]
        for name, value in assignment.answers.items():
            if name not in questions:
                raise ValueError("no such question")
            questions[name].model_validate(value)
            if value.get("covered") is not None and value["covered"] >= sizes[int(name[1:].partition("r")[0])]:
                raise ValueError("no such phrase in the set")

    def conclude(self, assignment: Assignment) -> list[Json]:
        if any(assignment.answers.get(name, {}).get("score") is None for name in _questions(assignment)):
            raise RefusedError(_("Some questions have no answer yet."))
        by_system, answers = phrases_by_system(assignment.job.text), _phrase_answers(assignment)
        results = []
        for place, system in enumerate(assignment.plan["systems"]):
            phrases = by_system[system]
            silence = [
                _silence(reference, assignment.answers[f"s{place}r{number}"], phrases)
                for number, reference in enumerate(assignment.plan["references"])
            ]
            scores = [_appropriateness(each, answers[fold(each)], phrases, silence) for each in dict.fromkeys(phrases)]
            judgement = Judgement(judge="", appropriateness=tuple(scores), silence=tuple(silence)).to_dict()
            results.append({"system": system} | {name: judgement[name] for name in ("appropriateness", "silence")})
        return results

    def review(self, job_id: int) -> None:
        """`keyquorum judgements` measures agreement between judges, from an export."""

    def export(self, document: Document, assignment: Assignment) -> Document:
        added = {result["system"]: (_judgement(result, assignment),) for result in assignment.result}
        runs = [replace(run, judgements=run.judgements + added.get(run.system, ())) for run in document.runs]
        return replace(document, runs=runs)


def _silence(reference: str, value: Json, phrases: list[str]) -> Silence:
    answer = _ReferenceAnswer.model_validate(value)
    shown = anonymous_set(phrases)
    same = [phrase for phrase in shown if fold(phrase) == fold(reference)]
    covering = same if answer.covered is None else [shown[answer.covered]]
    covered_by = tuple(covering) if answer.score == 0 else ()
    return Silence(reference=reference, score=value["score"], covered_by=covered_by, comment=answer.comment or None)


def _appropriateness(phrase: str, value: Json, phrases: list[str], silence: list[Silence]) -> Appropriateness:
    """The score and the preferred form are the phrase's. Whether it is redundant depends on the run."""
    answer = _PhraseAnswer.model_validate(value)
    preferred = " ".join(answer.preferred.split()) if answer.score == 1 else ""
    extracted = next((other for other in phrases if fold(other) == fold(preferred) != fold(phrase)), None)
    return Appropriateness(
        phrase=phrase,
        score=value["score"],
        preferred_form=extracted or preferred or None,
        redundant=bool(extracted),
        references=tuple(entry.reference for entry in silence if entry.reference and phrase in entry.covered_by),
        comment=answer.comment or None,
    )


def _judgement(result: Json, assignment: Assignment) -> Judgement:
    def frozen(record: Json) -> Json:
        return {name: tuple(value) if isinstance(value, list) else value for name, value in record.items()}

    return Judgement(
        judge=assignment.person.pseudonym,
        appropriateness=tuple(Appropriateness(**frozen(record)) for record in result["appropriateness"]),
        silence=tuple(Silence(**frozen(record)) for record in result["silence"]),
        extra=provenance(assignment),
    )
