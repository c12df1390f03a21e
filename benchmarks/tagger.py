"""Tagging accuracy on the treebanks' test files, with gold tokens: python benchmarks/tagger.py DATA"""

import gzip
import sys
from pathlib import Path

import numpy as np

from keyquorum.text.languages import LANGUAGES
from keyquorum.text.tagger import shipped_tagger
from keyquorum.text.tags import TAG_ID
from keyquorum.text.tokens import normal_form

TARGETS = {"en": 95.0, "fr": 95.0, "nl": 93.5}


def accuracy(path: Path, lang: str) -> float:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        words = [row for line in file if (row := line.split("\t"))[0].isdigit()]
    sentence = np.cumsum([row[0] == "1" for row in words]) - 1
    tags = shipped_tagger(lang).tag([normal_form(row[1]) for row in words], np.arange(len(words)), sentence)
    return 100 * float(np.mean(tags == [TAG_ID[row[3]] for row in words]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("| Language | UPOS accuracy | Target |\n|---|--:|--:|")
    for lang in LANGUAGES:
        measured = accuracy(Path(sys.argv[1], "ud", lang, "test.conllu.gz"), lang)
        print(f"| {lang} | {measured:.1f} | {TARGETS.get(lang, '')} |")
