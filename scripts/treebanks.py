"""Reading Universal Dependencies treebanks, as gold words and as the tokens that our tokeniser would give."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from keyquorum.text.tokens import normal_form

# Its licence, LGPL-LR, does not allow weights under CC BY-SA.
EXCLUDED_SOURCES = ("French-Sequoia",)

Tagged = list[tuple[str, str]]


@dataclass(frozen=True)
class Sentence:
    source: str
    words: Tagged
    """The treebank's own words: French "du" is "de" and "le", and English "long-term" is three."""
    as_written: Tagged


def read_treebank(path: Path) -> Iterator[Sentence]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        blocks = file.read().strip().split("\n\n")
    for block in blocks:
        lines = block.splitlines()
        source = next(line.partition("= ")[2] for line in lines if line.startswith("# source"))
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        if source not in EXCLUDED_SOURCES:
            words = [(normal_form(row[1]), row[3]) for row in rows if "-" not in row[0]]
            yield Sentence(source, words, _join_compounds(list(_surface_tokens(rows))))


def _surface_tokens(rows: list[list[str]]) -> Iterator[tuple[str, str, bool]]:
    """Form, tag, and whether the next token follows without a space."""
    skip = 0
    for index, row in enumerate(rows):
        if skip:
            skip -= 1
        elif "-" not in row[0]:
            yield normal_form(row[1]), row[3], "SpaceAfter=No" in row[9]
        elif row[1] != rows[index + 1][1] + rows[index + 2][1]:
            # A contraction stays whole, with its first word's tag; "don't" splits as our tokeniser splits it.
            first, last = map(int, row[0].split("-"))
            skip = last - first + 1
            yield normal_form(row[1]), rows[index + 1][3], False


def _join_compounds(tokens: list[tuple[str, str, bool]]) -> Tagged:
    joined: Tagged = []
    index = 0
    while index < len(tokens):
        last = index
        while (
            last + 2 < len(tokens)
            and tokens[last + 1][0] == "-"
            and tokens[last][2]
            and tokens[last + 1][2]
            and tokens[last][0][-1].isalnum()
            and tokens[last + 2][0][0].isalnum()
        ):
            last += 2
        parts = tokens[index : last + 1]
        following = tokens[last + 1][1] if last + 1 < len(tokens) else "PUNCT"
        joined.append(("".join(part[0] for part in parts), _compound_tag([part[1] for part in parts[::2]], following)))
        index = last + 1
    return joined


def _compound_tag(tags: list[str], following: str) -> str:
    if len(tags) == 1 or tags[-1] in ("NOUN", "PROPN", "ADJ") or set(tags) == {"NUM"}:
        return tags[-1]
    if tags[-1] == "NUM":
        return tags[0]
    if following in ("NOUN", "PROPN", "ADJ"):
        return "ADJ"
    return "NOUN" if tags[-1] == "ADP" else tags[-1]
