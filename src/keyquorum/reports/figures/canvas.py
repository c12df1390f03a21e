"""Shapes, axes and legends. Text and rules take the page's colour, so a figure suits a light or a dark page."""

import html
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from keyquorum.text.display import printable

WIDTH = 720
LETTER_WIDTH = 7.2

# After Okabe and Ito, whose colours stay apart for colour-blind readers.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8c8c8c", "#a8a030")
_DASHES = ("none", "7 4", "2 3")


def escape(text: str) -> str:
    return html.escape(printable(text))


def colour(series: int, chosen: Sequence[int] = ()) -> str:
    """`chosen` has each series' place in the palette, where their order would mislead."""
    return _COLOURS[(chosen[series] if chosen else series) % len(_COLOURS)]


def dashes(series: int) -> str:
    """Tells lines apart once the colours have run out."""
    return _DASHES[series // len(_COLOURS) % len(_DASHES)]


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


@dataclass(frozen=True)
class Axis:
    """Maps the values from the first tick to the last onto the pixels from `start` to `end`."""

    ticks: Sequence[float]
    start: float
    end: float
    scale: float = 1
    log: bool = False

    @classmethod
    def covering(
        cls, values: Iterable[float], start: float, end: float, *, scale: float = 1, log: bool = False
    ) -> "Axis":
        known = list(values) or [1.0]
        whole = scale == 1 and all(float(value).is_integer() for value in known)
        ticks = _log_ticks(min(known), max(known)) if log else _ticks(min(known), max(known), whole=whole)
        return cls(ticks, start, end, scale, log)

    def __call__(self, value: float) -> float:
        low, at, high = (math.log(x) if self.log else x for x in (self.ticks[0], value, self.ticks[-1]))
        return self.start + (self.end - self.start) * (at - low) / (high - low)

    def label(self, value: float) -> str:
        return f"{round(value * self.scale, 9):z,.10g}"


def _ticks(low: float, high: float, *, whole: bool) -> list[float]:
    high = high if high > low else low + 1
    power = 10 ** math.floor(math.log10((high - low) / 8))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 8 + 1e-9)
    step = max(step, 1) if whole else step
    return [step * at for at in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    factors = (1, 2, 5) if high / low < 1000 else (1,)
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
    ladder = [factor * 10.0**power for power in powers for factor in factors]
    first = max(tick for tick in ladder if tick <= low)
    last = min(tick for tick in ladder if tick >= high and tick > first)
    return [tick for tick in ladder if first <= tick <= last]


class Canvas:
    def __init__(self) -> None:
        self._shapes: list[str] = []

    def text(self, x: float, y: float, text: str, anchor: str = "middle", *, upright: bool = False) -> None:
        turn = f' transform="rotate(-90 {x:.1f} {y:.1f})"' if upright else ""
        self._shapes.append(
            f'<text x="{x:.1f}" y="{y:.1f}" dy=".35em" text-anchor="{anchor}"{turn}>{escape(text)}</text>'
        )

    def line(
        self, points: Iterable[tuple[float, float]], stroke: str = "currentColor", width: float = 1, dash: str = "none"
    ) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self._shapes.append(
            f'<polyline points="{path}" fill="none" stroke="{stroke}" stroke-width="{width}" '
            f'stroke-dasharray="{dash}"/>'
        )

    def box(self, x: float, y: float, width: float, height: float, fill: str, hint: str) -> None:
        self._shapes.append(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{fill}">'
            f"<title>{escape(hint)}</title></rect>"
        )

    def dot(self, x: float, y: float, radius: float, fill: str, hint: str) -> None:
        self._shapes.append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}"><title>{escape(hint)}</title></circle>'
        )

    def x_axis(self, axis: Axis, top: float, bottom: float, label: str) -> None:
        for tick in axis.ticks:
            self.line([(axis(tick), top), (axis(tick), bottom)], width=0.15)
            self.text(axis(tick), bottom + 14, axis.label(tick))
        self.text((axis.start + axis.end) / 2, bottom + 36, label)

    def y_axis(self, axis: Axis, left: float, right: float, label: str) -> None:
        for tick in axis.ticks:
            self.line([(left, axis(tick)), (right, axis(tick))], width=0.15)
            self.text(left - 8, axis(tick), axis.label(tick), "end")
        self.text(10, (axis.start + axis.end) / 2, label, upright=True)

    def legend(self, names: Sequence[str], left: float, colours: Sequence[int] = ()) -> float:
        """Draw the series' names along the top, unless there is only one, and return the height left for them."""
        if len(names) < 2:
            return 12
        x, y = left, 10.0
        for series, name in enumerate(shortened(name, 60) for name in names):
            width = 42 + LETTER_WIDTH * len(name)
            if x + width > WIDTH and x > left:
                x, y = left, y + 20
            self.line([(x, y), (x + 18, y)], colour(series, colours), 6, dashes(series))
            self.text(x + 24, y, name, "start")
            x += width
        return y + 22

    def svg(self, height: float, title: str) -> str:
        return (
            f'<svg viewBox="0 0 {WIDTH} {height:.0f}" role="img" aria-label="{escape(title)}" '
            f'font-size="13" fill="currentColor">{"".join(self._shapes)}</svg>'
        )
