"""A tagged document word by word, and how a phrase stands in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from keyquorum.documents import Document
from keyquorum.evaluation.learned.terms import Term, found_among, kinship, pieces_of, stem_of, unaccented
from keyquorum.text.analysis import Analysis
from keyquorum.text.batches import batches, map_batch
from keyquorum.text.keys import words
from keyquorum.text.tags import TAGS

_NOUNS = ("NOUN", "PROPN")
_IN_NOUN_PHRASE = (*_NOUNS, "ADJ")
_MOST_OCCURRENCES = 50
_NEAR = 3


@dataclass(frozen=True, slots=True)
class Word:
    """A word, or a mark of punctuation with an empty stem."""

    stem: str
    form: str
    tag: str
    token: int
    """The parts of a hyphenated word share it."""
    sentence: int
    in_title: bool
    is_stop: bool
    is_entity: bool
    is_upper: bool


_EDGE = Word("", "", "PUNCT", -1, -1, False, False, False, False)


class Passage:
    """`words` has the title, then the text, with an edge before, between and after them."""

    def __init__(self, found: Sequence[Word], lang: str) -> None:
        title = [word for word in found if word.in_title]
        self.words = [_EDGE, _EDGE, *title, _EDGE, *found[len(title) :], _EDGE, _EDGE]
        self.lang = lang
        self.places: dict[str, list[int]] = defaultdict(list)
        self._by_opening: dict[str, set[str]] = defaultdict(set)
        self._occurrences: dict[tuple[str, ...], list[tuple[int, int]]] = {}
        self._kin: dict[str, tuple[float, list[int]]] = {}
        for place, word in enumerate(self.words):
            if word.stem:
                self.places[word.stem].append(place)
                self._by_opening[word.stem[:4]].add(word.stem)
        self._pieces, self._title_pieces = (
            frozenset[str]().union(*map(pieces_of, {word.form for word in part})) for part in (found, title)
        )

    def occurrences(self, term: Term) -> list[tuple[int, int]]:
        """The first and last place of each, with any punctuation inside passed over."""
        if term.stems in self._occurrences:
            return self._occurrences[term.stems]
        found = self._occurrences[term.stems] = []
        for first in self.places.get(term.stems[0], ()) if term.stems else ():
            last = first
            for stem in term.stems[1:]:
                last += 1 if self.words[last + 1].stem else 2
                if self.words[last].stem != stem:
                    break
            else:
                found.append((first, last))
                if len(found) == _MOST_OCCURRENCES:
                    break
        return found

    def kin(self, stem: str) -> tuple[float, list[int]]:
        """How near the text comes to a stem, and the places of that stem and its close relatives."""
        if stem not in self._kin:
            relatives = {other: kinship(stem, other) for other in self._by_opening.get(stem[:4], ())}
            places = sorted(place for other, near in relatives.items() if near > 0.6 for place in self.places[other])
            self._kin[stem] = max(relatives.values(), default=0.0), places
        return self._kin[stem]

    def describe(self, term: Term) -> dict[str, float]:
        found = self.occurrences(term)
        return {**self._of_words(term), **self._of_occurrences(term, found), **self._of_surroundings(found)}

    def _of_words(self, term: Term) -> dict[str, float]:
        nearness, places = zip(*map(self.kin, term.content or ("",)), strict=True)
        counts = list(map(len, places))
        firsts = [each[0] if each else len(self.words) for each in places]
        in_title = [self.words[each[0]].in_title if each else False for each in places]
        rarest = min(range(len(term.zipfs)), key=term.zipfs.__getitem__, default=0)
        gaps = [
            min(
                (abs(one - other) for one in ours[:_MOST_OCCURRENCES] for other in theirs[:_MOST_OCCURRENCES]),
                default=999,
            )
            for ours, theirs in pairwise(places)
        ]
        weights = [count * (7 - zipf) for count, zipf in zip(counts, term.zipfs or (7,), strict=True)]
        return {
            "words_in_text": fmean(nearness),
            "weakest_in_text": min(nearness),
            "strongest_in_text": max(nearness),
            "head_in_text": nearness[0],
            "rarest_in_text": nearness[rarest],
            "head_count": counts[0],
            "least_count": min(counts),
            "most_count": max(counts),
            "mean_tfidf": fmean(weights),
            "words_in_title": fmean(in_title),
            "head_in_title": in_title[0],
            "earliest_word": min(firsts) / len(self.words),
            "latest_word": max(firsts) / len(self.words),
            "widest_gap": max(gaps, default=0 if counts[0] else 999),
            **found_among(term, self._pieces, "spelt_in_text"),
            **found_among(term, self._title_pieces, "spelt_in_title"),
        }

    def _of_occurrences(self, term: Term, found: list[tuple[int, int]]) -> dict[str, float]:
        spans = [self.words[first : last + 1] for first, last in found]
        forms = [unaccented(word) for word in term.words]
        as_written = [span for span in spans if [word.form for word in span if word.stem] == forms]
        shown = as_written or spans
        inside = [word for span in shown for word in span]
        return {
            "count": len(found),
            "count_as_written": len(as_written),
            "in_title": any(span[0].in_title for span in spans),
            "first_place": found[0][0] if found else 9999,
            "first_share": found[0][0] / len(self.words) if found else 2,
            "last_share": found[-1][0] / len(self.words) if found else -1,
            "spread": (found[-1][0] - found[0][0]) / len(self.words) if found else -1,
            "opens_with_noun": _share([span[0].tag in _NOUNS for span in shown]),
            "opens_with_adjective": _share([span[0].tag == "ADJ" for span in shown]),
            "ends_with_noun": _share([span[-1].tag in _NOUNS for span in shown]),
            "nouns": _share([word.tag == "NOUN" for word in inside]),
            "proper_nouns": _share([word.tag == "PROPN" for word in inside]),
            "verbs": _share([word.tag == "VERB" for word in inside]),
            "other_tags": _share([word.tag not in _IN_NOUN_PHRASE for word in inside]),
            "entity": _share([word.is_entity for word in inside]),
            "upper": _share([word.is_upper for word in inside]),
        }

    def _of_surroundings(self, found: list[tuple[int, int]]) -> dict[str, float]:
        at = self.words
        before, after = [at[first - 1] for first, _ in found], [at[last + 1] for _, last in found]
        cut = [at[first - 1].token == at[first].token or at[last + 1].token == at[last].token for first, last in found]
        continued = [at[last + 1].tag == "ADP" and at[last + 2].tag in _IN_NOUN_PHRASE for _, last in found]
        completes = [at[first - 1].tag == "ADP" and at[first - 2].tag in _IN_NOUN_PHRASE for first, _ in found]
        free = [
            not (is_cut or left.tag in _NOUNS or right.tag in _IN_NOUN_PHRASE)
            for is_cut, left, right in zip(cut, before, after, strict=True)
        ]
        return {
            "free": _share(free),
            "free_count": sum(free),
            "cuts_a_word": _share(cut),
            "has_complement": _share(continued),
            "is_complement": _share(completes),
            "before_preposition": _share([word.tag == "ADP" for word in after]),
            "before_modifier": _share([word.tag in _IN_NOUN_PHRASE for word in after]),
            "before_verb": _share([word.tag in ("VERB", "AUX") for word in after]),
            "before_punctuation": _share([not word.stem for word in after]),
            "after_determiner": _share([word.tag == "DET" for word in before]),
            "after_preposition": _share([word.tag == "ADP" for word in before]),
            "after_noun": _share([word.tag in _IN_NOUN_PHRASE for word in before]),
            "after_punctuation": _share([not word.stem for word in before]),
            "coordinated": _share(
                ["CCONJ" in (left.tag, right.tag) for left, right in zip(before, after, strict=True)]
            ),
        }

    def neighbours(self, term: Term) -> set[str]:
        """The stems within a few words of the phrase."""
        windows = [(max(first - _NEAR, 0), first, last + 1, last + 1 + _NEAR) for first, last in self.occurrences(term)]
        return {
            word.stem for a, b, c, d in windows for word in (*self.words[a:b], *self.words[c:d]) if not word.is_stop
        }


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags) if flags else -1.0


def passages(documents: Sequence[Document], languages: Sequence[str]) -> Iterator[Passage]:
    for batch in batches(zip(documents, languages, strict=True)):
        yield from map_batch(_passages_of, batch)


def _passages_of(analysis: Analysis) -> list[Passage]:
    lang, types = analysis.language.code, analysis.types
    parts = [[(stem_of(word, lang), unaccented(word)) for word in words(form)] or [("", "")] for form in types.lower]
    columns = (
        analysis.sentence,
        analysis.in_title,
        analysis.is_stop,
        analysis.is_entity,
        types.is_upper[analysis.word],
    )
    rows = list(
        zip(analysis.word.tolist(), analysis.tag.tolist(), *(column.tolist() for column in columns), strict=True)
    )
    return [
        Passage(
            [
                Word(stem, form, TAGS[tag], token, *facts)
                for token, (type, tag, *facts) in enumerate(rows[start:end])
                for stem, form in parts[type]
            ],
            lang,
        )
        for start, end in pairwise(analysis.offsets.tolist())
    ]
