"""What a report holds, whatever it is rendered as. All text is plain: each renderer escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

UNDEFINED = "n/a"


@dataclass(frozen=True)
class Number:
    """A value and how to show it. Scores are fractions of 1 shown in percent; CSV always has the value itself."""

    value: float | None
    interval: tuple[float, float] | None = None
    deviation: float | None = None
    best: bool = False
    scale: float = 100
    digits: int = 1
    signed: bool = False
    floor: float | None = None
    """A smaller value is shown as less than this."""

    def _show(self, value: float, *, signed: bool = False) -> str:
        return f"{value * self.scale:{'+' if signed else ''}z,.{self.digits}f}"

    @property
    def main(self) -> str:
        if self.value is None:
            return UNDEFINED
        if self.floor is not None and self.value < self.floor:
            return f"<{self._show(self.floor)}"
        return self._show(self.value, signed=self.signed)

    @property
    def detail(self) -> str:
        """The standard deviation and the interval, as in "±5.1 [17.0, 20.3]"."""
        parts = []
        if self.deviation is not None:
            parts.append(f"±{self._show(self.deviation)}")
        if self.interval is not None:
            parts.append(f"[{self._show(self.interval[0])}, {self._show(self.interval[1])}]")
        return " ".join(parts)


def count(value: int | None) -> Number:
    return Number(value, scale=1, digits=0)


def decimal(value: float | None, digits: int = 1, interval: tuple[float, float] | None = None) -> Number:
    return Number(value, interval, scale=1, digits=digits)


def p_value(value: float | None) -> Number:
    return Number(value, scale=1, digits=3, floor=0.001)


Cell = str | Number


@dataclass(frozen=True)
class Table:
    """The first `labels` columns say what a row is about. A terminal shows only `preview` rows, if that is set."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    labels: int = 1
    preview: int | None = None

    @property
    def numeric(self) -> list[bool]:
        """The columns that are set flush right."""
        return [any(isinstance(row[at], Number) for row in self.rows) for at in range(len(self.columns))]


class Figure(Protocol):
    """Shown on a page only, so a report should have its numbers in a table or in its JSON too."""

    @property
    def title(self) -> str: ...

    @property
    def note(self) -> str: ...

    def svg(self) -> str: ...


Block = Table | Figure | str


@dataclass(frozen=True)
class Section:
    """Tables, figures and paragraphs, under a heading unless that is empty."""

    heading: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    """`warnings` stand before the results, and the signature after them."""

    title: str
    sections: Sequence[Section]
    summary: str = ""
    warnings: Sequence[str] = ()
    signature: str = ""
