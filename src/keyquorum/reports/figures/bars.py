"""Bars for named things, and columns for a distribution."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from keyquorum.reports.figures.canvas import LETTER_WIDTH, WIDTH, Axis, Canvas, colour, shortened

_RIGHT = WIDTH - 20
_BAR, _STACKED_BAR, _GAP = 13, 20, 10
_LONGEST_NAME = 36


@dataclass(frozen=True)
class Bars:
    """One series: a value, or None, for each category of its figure."""

    name: str
    values: Sequence[float | None]
    intervals: Sequence[tuple[float, float] | None] = ()


@dataclass(frozen=True, kw_only=True)
class BarFigure:
    """Horizontal bars, with a category's series one under another or `stacked` end to end."""

    title: str
    categories: Sequence[str]
    series: Sequence[Bars]
    label: str
    note: str = ""
    scale: float = 100
    stacked: bool = False
    colours: Sequence[int] = ()

    def svg(self) -> str:
        canvas = Canvas()
        names = [shortened(name, _LONGEST_NAME) for name in self.categories]
        left = 20 + 1.15 * LETTER_WIDTH * max(map(len, names), default=0)
        top = canvas.legend([bars.name for bars in self.series], left, self.colours)
        band = _GAP + (_STACKED_BAR if self.stacked else _BAR * len(self.series))
        bottom = top + band * len(names)
        axis = Axis.covering(self._extent(), left, _RIGHT, scale=self.scale)
        canvas.x_axis(axis, top, bottom, self.label)
        for category, name in enumerate(names):
            canvas.text(left - 8, top + band * (category + 0.5), name, "end")
            self._draw(canvas, category, top + band * category + _GAP / 2, axis)
        return canvas.svg(bottom + 48, self.title)

    def _extent(self) -> list[float]:
        if self.stacked:
            return [0.0, *(sum(bars.values[at] or 0 for bars in self.series) for at in range(len(self.categories)))]
        edges = [edge for bars in self.series for interval in bars.intervals for edge in interval or ()]
        return [0.0, *edges, *(value or 0 for bars in self.series for value in bars.values)]

    def _draw(self, canvas: Canvas, category: int, y: float, axis: Axis) -> None:
        base, height = 0.0, _STACKED_BAR if self.stacked else _BAR - 1
        for series, bars in enumerate(self.series):
            value = bars.values[category]
            if value is not None:
                start, end = sorted((axis(base), axis(base + value)))
                hint = f"{self.categories[category]}, {bars.name}: {value * self.scale:,.3g}"
                canvas.box(start, y, end - start, height, colour(series, self.colours), hint)
                if not self.stacked and bars.intervals and (interval := bars.intervals[category]):
                    canvas.line([(axis(edge), y + height / 2) for edge in interval], width=1.4)
            if self.stacked:
                base += value or 0
            else:
                y += _BAR


@dataclass(frozen=True, kw_only=True)
class Histogram:
    """A column for each bin, in the order given."""

    title: str
    bins: Sequence[str]
    values: Sequence[float]
    x_label: str
    y_label: str
    note: str = ""
    scale: float = 1

    def svg(self) -> str:
        canvas = Canvas()
        left, top, bottom = 64, 12, 232
        axis = Axis.covering([0, *self.values], bottom, top, scale=self.scale)
        canvas.y_axis(axis, left, _RIGHT, self.y_label)
        step = (_RIGHT - left) / max(len(self.bins), 1)
        width = min(0.85 * step, 60)
        every = math.ceil((16 + LETTER_WIDTH * max(map(len, self.bins), default=0)) / step)
        for at, (name, value) in enumerate(zip(self.bins, self.values, strict=True)):
            middle = left + step * (at + 0.5)
            hint = f"{name}: {axis.label(round(value, 3))}"
            canvas.box(middle - width / 2, axis(value), width, bottom - axis(value), colour(0), hint)
            if at % every == 0:
                canvas.text(middle, bottom + 14, name)
        canvas.text((left + _RIGHT) / 2, bottom + 36, self.x_label)
        return canvas.svg(bottom + 48, self.title)
