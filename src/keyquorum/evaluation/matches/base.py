"""What every match gives."""

from typing import NamedTuple, Protocol

from keyquorum.arrays import Floats, Ints, sum_by
from keyquorum.evaluation.cases import Cases


class Credits(NamedTuple):
    """Credits from 0 to 1, in the order of the cases' entries: case after case, and within a case as it lists them."""

    phrases: Floats
    """What each phrase earns, for precision."""
    references: Floats
    """How far each reference is covered, for recall."""
    stands_for: Ints
    """For each phrase, the entry of `references` that it stands for, or -1. MAP and nDCG need this."""

    @classmethod
    def paid_by_references(cls, cases: Cases, earned: Floats, stands_for: Ints) -> "Credits":
        """Credits where a reference is covered by just what its phrases earn."""
        linked = stands_for >= 0
        return cls(earned, sum_by(stands_for[linked], earned[linked], len(cases.references.rows)), stands_for)


class Match(Protocol):
    @property
    def stemmed(self) -> bool:
        """Whether phrases with the same stems are one phrase, when opinions are pooled and repeats dropped."""

    def credit(self, cases: Cases) -> Credits:
        """Credit cases that are already cut. Iterate over them for each one's document, phrases and references."""
