"""Wins and points as every table and page writes them."""

from collections.abc import Callable, Iterable
from math import floor, log10

POINTS_DIGITS = 5


def reach(points: float | None, low: float | None, high: float | None) -> float | None:
    """How far the points are from the further end of their interval."""
    if points is None or low is None or high is None:
        return None
    return max(high - points, points - low)


def points_format(column: Iterable[float | None]) -> Callable[[float | None], str]:
    """Writes points with one number of decimals, which suits the largest of a column."""
    largest = max((abs(points) for points in column if points), default=1)
    decimals = min(max(1, POINTS_DIGITS - 1 - floor(log10(largest))), 12)
    return lambda points: "" if points is None else f"{points:z,.{decimals}f}"


def wins_text(wins: float) -> str:
    return f"{wins:,.1f}".removesuffix(".0")
