"""The choices that move a score, and the presets that make them as a paper did."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, get_args

from keyquorum.errors import UsageError

Average = Literal["macro", "micro"]
Denominator = Literal["k", "returned", "listed"]
Presence = Literal["all", "present", "absent"]
Empty = Literal["zero", "skip"]
Gains = Literal["votes", "weights", "order"]


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"There is no {what} {value!r}. Choose from: {', '.join(choices)}.")


def check_count(what: str, value: object, most: int | None = None) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value < 0 or (most is not None and value > most):
        bounds = "0 or more" if most is None else f"from 0 to {most:,}"
        raise UsageError(f"{what} must be a whole number, {bounds}, not {value!r}.")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How runs are scored. `quorum` is a number of annotators when it is an int, and a share of them when a float."""

    match: str = "stem"
    average: Average = "macro"
    denominator: Denominator = "k"
    references: Presence = "all"
    quorum: int | float = 1
    gains: Gains = "votes"
    empty: Empty | None = None
    lang: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("average", self.average, get_args(Average))
        check_choice("denominator", self.denominator, get_args(Denominator))
        check_choice("choice of references", self.references, get_args(Presence))
        check_choice("source of gains", self.gains, get_args(Gains))
        check_choice("rule for empty references", self.empty_rule, get_args(Empty))
        check_count("The seed", self.seed)
        is_count = isinstance(self.quorum, int) and self.quorum >= 1
        if not (is_count or (isinstance(self.quorum, float) and 0 < self.quorum <= 1)):
            raise UsageError(
                f"The quorum must be a number of annotators (2) or a share of them (0.5), not {self.quorum!r}."
            )

    @property
    def has_quorum(self) -> bool:
        return isinstance(self.quorum, float) or self.quorum > 1

    @property
    def empty_rule(self) -> Empty:
        """A set of references that a filter emptied says nothing about a system, so by default it is skipped."""
        return self.empty or ("skip" if self.references != "all" or self.has_quorum else "zero")


@dataclass(frozen=True)
class Preset:
    settings: Settings
    metrics: tuple[str, ...]


PRESETS = {
    "default": Preset(Settings(), ("f1@5", "f1@10")),
    "sterckx": Preset(
        Settings(match="exact", average="micro", denominator="returned"), ("precision@5", "f1@5", "f1@10", "f1@tuned")
    ),
    "termith": Preset(Settings(average="micro", denominator="listed"), ("precision@10", "recall@10", "f1@10")),
}
