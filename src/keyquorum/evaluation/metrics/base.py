"""What every measure gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from keyquorum.evaluation.cases import Cases
from keyquorum.evaluation.matches import Credits
from keyquorum.evaluation.tallies import Fraction


@dataclass(frozen=True)
class Measure:
    """`fractions` gives each case one fraction, or two whose harmonic mean is the score.

    A micro average sums numerators and denominators over the cases before dividing.
    """

    label: str
    fractions: Callable[[Cases, Credits], Sequence[Fraction]]
    needs_ranks: bool = False
    has_micro: bool = True
    higher_is_better: bool = True
