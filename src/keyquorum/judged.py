"""What experts said of a system's phrases (Bougouin et al., TermITH-Eval, section 2.3).

Phrases and references are named by their text, so a judgement stays readable and survives the removal of an opinion.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from keyquorum.keyphrases import Keyphrase, without_absent


@dataclass(frozen=True, slots=True, kw_only=True)
class Appropriateness:
    """A judge's score for one extracted phrase: 2 right, 1 the right topic in a poor form, 0 wrong.

    `preferred_form` is the better wording. The phrase is `redundant` when the same run also extracted that form.
    `references` are those that the phrase stands for.
    """

    phrase: str
    score: int
    preferred_form: str | None = None
    redundant: bool = False
    references: tuple[str, ...] = ()
    comment: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        known = without_absent(
            phrase=self.phrase,
            score=self.score,
            preferred_form=self.preferred_form,
            redundant=self.redundant or None,
            references=list(self.references),
            comment=self.comment,
        )
        return {**known, **self.extra}


@dataclass(frozen=True, slots=True, kw_only=True)
class Silence:
    """A judge's score for one reference: 2 the run misses something important, 1 something minor, 0 nothing.

    `reference` is None where the source does not say which was scored. `covered_by` are phrases of the run.
    """

    reference: str | None
    score: int
    covered_by: tuple[str, ...] = ()
    comment: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        known = without_absent(score=self.score, covered_by=list(self.covered_by), comment=self.comment)
        return {"reference": self.reference, **known, **self.extra}


@dataclass(frozen=True, slots=True, kw_only=True)
class Judgement:
    """One judge's scores for one system's phrases on one document."""

    judge: str
    appropriateness: tuple[Appropriateness, ...] = ()
    silence: tuple[Silence, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "judge": self.judge,
            "appropriateness": [entry.to_dict() for entry in self.appropriateness],
            "silence": [entry.to_dict() for entry in self.silence],
            **self.extra,
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class JudgedRun:
    """A system's phrases stored with their document, and any judgements of them. Not `ranked`: the order is lost."""

    system: str
    keyphrases: tuple[Keyphrase, ...]
    ranked: bool = True
    judgements: tuple[Judgement, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        phrases = [phrase.to_json_value() for phrase in self.keyphrases]
        optional = without_absent(
            ranked=None if self.ranked else False, judgements=[judgement.to_dict() for judgement in self.judgements]
        )
        return {"system": self.system, "keyphrases": phrases, **optional, **self.extra}


@dataclass(frozen=True, slots=True, kw_only=True)
class Score:
    """What a user's own metric gives to a system's run on a document, or to one phrase or reference of it."""

    id: str
    system: str
    phrase: str | None = None
    reference: str | None = None
    score: float
