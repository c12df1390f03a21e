"""Tag patterns, such as `<ADJ>* <NOUN|PROPN>+`, and finding their matches in a batch."""

import re
from functools import lru_cache

import numpy as np

from keyquorum.arrays import Bools, Ints
from keyquorum.errors import UsageError
from keyquorum.text.analysis import Analysis
from keyquorum.text.tags import TAG_ID, TAGS

MAX_TOKENS = 8
"""No phrase is longer."""

_PIECE = re.compile(r"\s*(?:<(?P<token>[^<>]+)>|(?P<operator>[()|?*+]|\{\d?,?\d?\}))")
_MAX_LENGTH = 1000
_FIRST_SYMBOL = 0x100
_HELP = f"Put tags in capitals, or lower-case words, in brackets: '<ADJ>* <NOUN|PROPN>+'. Tags: {', '.join(TAGS)}."


class TagPattern:
    """A regular expression over tokens. `<A|b>` is a token with the tag A or the word b, and `<*>` is any word.

    Each token becomes one character that encodes its tag and which of the pattern's words it is, if any.
    """

    def __init__(self, source: str) -> None:
        if len(source) > _MAX_LENGTH or not source.strip() or _PIECE.sub("", source).strip():
            raise UsageError(f"Cannot read the pattern {source[:80]!r}. {_HELP}")
        pieces = list(_PIECE.finditer(source))
        choices = [[name.strip() for name in (piece["token"] or "").split("|")] for piece in pieces]
        named = sorted({name for names in choices for name in names} - {*TAGS, "*", ""})
        if unknown := [name for name in named if name != name.lower() or name.upper() in TAG_ID]:
            raise UsageError(f"The pattern has the unknown tag {unknown[0]!r}. {_HELP}")
        self._words = {word.replace("’", "'"): number for number, word in enumerate(named, start=1)}
        self._used = np.zeros((len(named) + 1, len(TAGS)), dtype=np.bool_)
        expression = [
            self._symbols(names) if piece["token"] else piece["operator"].replace("(", "(?:")
            for piece, names in zip(pieces, choices, strict=True)
        ]
        try:
            self._expression = re.compile("".join(expression))
        except re.error as error:
            raise UsageError(f"Cannot read the pattern {source[:80]!r}: {error.msg}. {_HELP}") from error

    def _symbols(self, names: list[str]) -> str:
        matched = np.zeros_like(self._used)
        for name in names:
            if name == "*":
                matched[:] = True
            elif name in TAG_ID:
                matched[:, TAG_ID[name]] = True
            elif name:
                matched[self._words[name.replace("’", "'")]] = True
        self._used |= matched
        return f"[{''.join(chr(_FIRST_SYMBOL + symbol) for symbol in np.flatnonzero(matched))}]"

    def matches(self, analysis: Analysis, usable: Bools, max_tokens: int) -> tuple[Ints, Ints]:
        """The first token and end of every match among the usable tokens, shortest first. None crosses a sentence.

        All starts advance together, and the expression sees each distinct sequence of symbols once, so the time is
        linear in the text whatever the pattern.
        """
        named = np.array([self._words.get(word, 0) for word in analysis.types.lower], dtype=np.int64)
        symbol = named[analysis.word] * len(TAGS) + analysis.tag
        usable = usable & self._used.ravel()[symbol]
        continues = np.append(usable & ~analysis.opens_sentence, False)
        width = self._used.size

        starts = np.flatnonzero(usable)
        sequence = np.zeros(len(starts), dtype=np.int64)
        sequences = [""]
        found = []
        for size in range(1, max_tokens + 1):
            distinct, sequence = np.unique(sequence * width + symbol[starts + size - 1], return_inverse=True)
            sequences = [sequences[code // width] + chr(_FIRST_SYMBOL + code % width) for code in distinct.tolist()]
            accepted = np.array([self._expression.fullmatch(text) is not None for text in sequences], dtype=np.bool_)
            found.append(starts[accepted[sequence]])
            goes_on = continues[starts + size]
            starts, sequence = starts[goes_on], sequence[goes_on]
        firsts = np.concatenate(found)
        return firsts, firsts + np.repeat(np.arange(1, max_tokens + 1), [len(of_size) for of_size in found])


@lru_cache(maxsize=64)
def compile_pattern(source: str) -> TagPattern:
    return TagPattern(source)


def leftmost_longest(firsts: Ints, ends: Ints, token_count: int) -> tuple[Ints, Ints]:
    """Scan from the left, keep the longest match at each place, and go on after it."""
    furthest = np.zeros(token_count, dtype=np.int64)
    np.maximum.at(furthest, firsts, ends)
    starts = np.flatnonzero(furthest)
    kept, reached = [], 0
    for start, end in zip(starts.tolist(), furthest[starts].tolist(), strict=True):
        if start >= reached:
            kept.append(start)
            reached = end
    chosen = np.array(kept, dtype=np.int64)
    return chosen, furthest[chosen]
