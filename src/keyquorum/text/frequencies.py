"""How common a word is in the language at large, from the `wordfreq` package."""

import gzip
from collections.abc import Mapping
from functools import lru_cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import msgpack

UNKNOWN_ZIPF = 1.0
"""The Zipf scale is log10 of occurrences per billion words: "the" is 7.7, "harbour" 4.1, "phloem" 2.2."""

_RAREST_ZIPF = 1.5


@lru_cache(maxsize=8)
def zipf_table(lang: str) -> Mapping[str, float]:
    """Case-folded words and their Zipf frequencies. Empty for a language that wordfreq lacks.

    Reads wordfreq's documented cBpack file directly: importing the package takes longer than a short extraction.
    The file is a header, then one list of words for each hundredth of a power of ten, commonest first.
    """
    package = find_spec("wordfreq")
    assert package and package.origin, "wordfreq is a dependency"
    table: dict[str, float] = {}
    lists = [Path(package.origin).parent / "data" / f"{size}_{lang}.msgpack.gz" for size in ("large", "small")]
    if not (path := next(filter(Path.exists, lists), None)):
        return table
    with gzip.open(path) as file:
        items = msgpack.Unpacker(file)
        items.read_array_header()
        items.skip()
        for centibels, words in enumerate(islice(items, round(100 * (9 - _RAREST_ZIPF)))):
            table.update(dict.fromkeys(words, 9 - centibels / 100))
    return table
