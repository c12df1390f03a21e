"""What a model remembers of its training documents: how often each word and phrase was chosen when it could be."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyquorum.archive import Arrays
from keyquorum.arrays import Floats, Hashes, find


def short_hashes(hashes: Hashes) -> NDArray[np.uint32]:
    """Half the bits halve the file, and confuse about one phrase in 50,000."""
    return (hashes >> np.uint64(32)).astype(np.uint32)


@dataclass(frozen=True, eq=False)
class Tally:
    """For each sorted short hash, two numbers that training derived from its counts."""

    hashes: NDArray[np.uint32]
    values: NDArray[np.float16]
    """A row for each hash: log lift (how much likelier than average to be chosen), and log documents per million."""

    def look_up(self, hashes: Hashes) -> Floats:
        """The two values for each hash, as two rows. Both are 0 for an unknown one."""
        place = find(self.hashes, short_hashes(hashes))
        values = np.zeros((2, len(hashes)), dtype=np.float32)
        values[:, place >= 0] = self.values[place[place >= 0]].T
        return values


NO_TALLY = Tally(np.zeros(0, dtype=np.uint32), np.zeros((0, 2), dtype=np.float16))


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Tallies for one language. A language without labelled documents has empty ones."""

    phrases: Tally = NO_TALLY
    words: Tally = NO_TALLY
    """A word is chosen when it is part of a chosen phrase."""

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {
            f"{prefix}/{name}/{part}": getattr(getattr(self, name), part)
            for name in ("phrases", "words")
            for part in ("hashes", "values")
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> "Lexicon":
        def tally(name: str) -> Tally:
            hashes = arrays[f"{prefix}/{name}/hashes"]
            return Tally(hashes, arrays[f"{prefix}/{name}/values"].reshape(len(hashes), 2))

        return cls(tally("phrases"), tally("words"))
