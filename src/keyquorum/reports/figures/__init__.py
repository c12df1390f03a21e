"""Figures as inline SVG, drawn here so that the base install can write a whole report."""

from keyquorum.reports.figures.bars import BarFigure, Bars, Histogram
from keyquorum.reports.figures.lines import Line, LineFigure

__all__ = ["BarFigure", "Bars", "Histogram", "Line", "LineFigure"]
