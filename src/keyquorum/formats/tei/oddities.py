"""What is irregular in a judged document. All of it is kept as it is, and reported."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from keyquorum.documents import Document
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import Source
from keyquorum.formats.tei.tree import Node
from keyquorum.judged import JudgedRun, Judgement

_TERMITH_PHRASES = 10


@dataclass(frozen=True)
class Log:
    """Tells the user where a file is irregular, and what of it is left out."""

    source: Source
    reading: Reading

    def irregular(self, kind: str, node: Node | None = None) -> None:
        name = PurePath(self.source.name).name
        self.reading.irregular(kind, f"{name}, {node.place}" if node else name)

    def leave_out(self, nodes: list[Node]) -> None:
        for node in nodes:
            self.reading.leave_out(
                "TEI element", "that Keyquorum has no use for", f"{self.source.at(node.place)}: {node.tag}"
            )


def oddities_of(document: Document) -> Iterator[str]:
    """The kind of each irregularity, once for every time that it occurs."""
    references = [phrase.text for opinion in document.opinions for phrase in opinion.keyphrases]
    for opinion in document.opinions:
        yield from ["repeated reference"] * _repeats([phrase.text for phrase in opinion.keyphrases])
    wording = f"{_spelling(document.title or '')}\n{_spelling(document.text)}"
    for run in document.runs:
        phrases = [phrase.text for phrase in run.keyphrases]
        if not run.ranked:
            yield "run whose ranks are lost"
        if len(phrases) < _TERMITH_PHRASES and run.extra.get("tei", {}).get("type", "").startswith("p3mi"):
            yield "run of fewer than ten phrases"
        yield from ["repeated phrase in a run"] * _repeats(phrases)
        yield from ("phrase not spelt as in the text" for phrase in phrases if _spelling(phrase) not in wording)
        for judgement in run.judgements:
            yield from _in_appropriateness(judgement, run, references)
            yield from _in_silence(judgement, run, references)


def _spelling(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


def _repeats(texts: Sequence[str]) -> int:
    return len(texts) - len(set(texts))


def _in_appropriateness(judgement: Judgement, run: JudgedRun, references: Sequence[str]) -> Iterator[str]:
    scores = {entry.phrase: entry.score for entry in judgement.appropriateness}
    covers = {(entry.reference, phrase) for entry in judgement.silence for phrase in entry.covered_by}
    folded = {reference.lower() for reference in references}
    yield from ("phrase with no score" for phrase in run.keyphrases if phrase.text not in scores)
    for entry in judgement.appropriateness:
        if entry.redundant and entry.preferred_form == entry.phrase:
            yield "phrase that is its own preferred form"
        if entry.redundant and scores.get(entry.preferred_form or "", 2) < 2:
            yield "preferred form that scores under 2"
        if entry.score == 0 and entry.references:
            yield "phrase that scores 0 yet stands for a reference"
        if entry.score < 2 and entry.phrase.lower() in folded:
            yield "phrase equal to a reference that scores under 2"
        for reference in entry.references:
            if (reference, entry.phrase) not in covers:
                yield "link to a reference with no link back"


def _in_silence(judgement: Judgement, run: JudgedRun, references: Sequence[str]) -> Iterator[str]:
    folded = {phrase.text.lower() for phrase in run.keyphrases}
    unscored = Counter(references) - Counter(entry.reference or "" for entry in judgement.silence)
    yield from ["reference with no silence score"] * unscored.total()
    for entry in judgement.silence:
        if entry.score > 0 and entry.reference and entry.reference.lower() in folded:
            yield "reference equal to a phrase with silence above 0"
