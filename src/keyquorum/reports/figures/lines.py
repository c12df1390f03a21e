"""Lines, or points alone, between two numeric axes."""

from collections.abc import Sequence
from dataclasses import dataclass

from keyquorum.reports.figures.canvas import WIDTH, Axis, Canvas, colour, dashes

_LEFT, _RIGHT, _HEIGHT = 64, WIDTH - 20, 260
_MOST_DOTS = 40


@dataclass(frozen=True)
class Line:
    """Points without a `y` are left out. `intervals` are drawn as error bars."""

    name: str
    x: Sequence[float]
    y: Sequence[float | None]
    intervals: Sequence[tuple[float, float] | None] = ()

    @property
    def points(self) -> list[tuple[float, float]]:
        return [(x, y) for x, y in zip(self.x, self.y, strict=True) if y is not None]


@dataclass(frozen=True, kw_only=True)
class LineFigure:
    """Values are multiplied by their axis's scale when shown: 100 turns fractions into percent."""

    title: str
    lines: Sequence[Line]
    x_label: str
    y_label: str
    note: str = ""
    x_scale: float = 1
    y_scale: float = 100
    log_x: bool = False
    from_zero: bool = True

    def svg(self) -> str:
        canvas = Canvas()
        top = canvas.legend([line.name for line in self.lines], _LEFT)
        bottom = top + _HEIGHT
        heights = [y for line in self.lines for _, y in line.points] + [0.0] * self.from_zero
        heights += [edge for line in self.lines for interval in line.intervals for edge in interval or ()]
        across = [x for line in self.lines for x in line.x]
        x_axis = Axis.covering(across, _LEFT, _RIGHT, scale=self.x_scale, log=self.log_x and min(across, default=0) > 0)
        y_axis = Axis.covering(heights, bottom, top, scale=self.y_scale)
        canvas.x_axis(x_axis, top, bottom, self.x_label)
        canvas.y_axis(y_axis, _LEFT, _RIGHT, self.y_label)
        for series, line in enumerate(self.lines):
            _draw(canvas, line, series, x_axis, y_axis)
        return canvas.svg(bottom + 48, self.title)


def _draw(canvas: Canvas, line: Line, series: int, x_axis: Axis, y_axis: Axis) -> None:
    points = line.points
    canvas.line([(x_axis(x), y_axis(y)) for x, y in points], colour(series), 2, dashes(series))
    for x, interval in zip(line.x, line.intervals, strict=False):
        if interval:
            canvas.line([(x_axis(x), y_axis(edge)) for edge in interval], colour(series), 1.2)
    for x, y in points if len(points) <= _MOST_DOTS else ():
        hint = f"{line.name}: {x * x_axis.scale:,.4g}, {y * y_axis.scale:,.4g}"
        canvas.dot(x_axis(x), y_axis(y), 3.5 if len(points) > 1 else 6, colour(series), hint)
