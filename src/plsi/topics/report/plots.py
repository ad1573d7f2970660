"""Plots of the topics' words and trends, with matplotlib."""

from collections.abc import Iterable
from math import ceil
from typing import Any

import numpy as np

from plsi.errors import InputError, import_extra
from plsi.topics.topics import Topics, checked_number
from plsi.topics.trends.shares import By, dated, shares_in

_PANELS, _ACROSS = 12, 4
_BLUE, _ORANGE, _GREY = "#2458b8", "#a34c0c", "#636a75"
_TITLE_CHARACTERS = 30


def _panels(topics: Topics, chosen: Iterable[int], height: float) -> tuple[Any, list[tuple[int, Any]]]:
    """A figure, and the axes of each topic."""
    numbers, names = [checked_number(topics, z) for z in chosen], topics.names
    if not numbers:
        raise InputError("name at least one topic to plot")
    across, down = min(_ACROSS, len(numbers)), ceil(len(numbers) / _ACROSS)
    pyplot = import_extra("matplotlib.pyplot", "plot")
    figure = pyplot.figure(figsize=(3.2 * across, height * down), layout="constrained")
    pyplot.close(figure)  # A notebook would otherwise show it twice.
    panels = [(z, figure.add_subplot(down, across, place)) for place, z in enumerate(numbers, 1)]
    for z, axes in panels:
        axes.set_title(f"{z}  {names[z]:.{_TITLE_CHARACTERS}}", loc="left", fontsize=11, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def plot_words(topics: Topics, numbers: Iterable[int] | None = None, n: int = 8) -> Any:
    """A matplotlib figure with bars for the first `n` words of each topic. It needs the `plot` extra.

    Args:
        numbers: the topics to show. By default they are the twelve largest.
        n: how many words to show for each.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> plsi.Topics.build("messages.csv", k=8).plot_words([0, 1]).savefig("words.png")
    """
    numbers = np.argsort(-topics.shares, kind="stable")[:_PANELS] if numbers is None else numbers
    figure, panels = _panels(topics, numbers, 0.6 + 0.22 * n)
    for z, axes in panels:
        weights = dict(topics.top_words(z, n))
        axes.barh(range(len(weights)), list(weights.values()), color=_BLUE)
        axes.set_yticks(range(len(weights)), list(weights), parse_math=False)
        axes.set_xticks([])
        axes.spines["bottom"].set_visible(False)
        axes.invert_yaxis()
    return figure


def plot_trends(topics: Topics, by: By | None = None, numbers: Iterable[int] | None = None) -> Any:
    """A matplotlib figure of each topic's share over time, with its trend. It needs the `plot` extra.

    Args:
        by: as for `trends`.
        numbers: the topics to show. By default they are twelve: those that rise or fall, then the largest.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> plsi.Topics.build("messages.csv", k=8, by="date").plot_trends().savefig("trends.png")
    """
    groups, changes = dated(topics, by, None, None)
    if numbers is None:
        numbers = np.lexsort((-topics.shares, -np.abs(changes.change * changes.signs)))[:_PANELS]
    figure, panels = _panels(topics, numbers, 2.4)
    dates = import_extra("matplotlib.dates", "plot")
    starts, shares = np.array(groups.starts, "M8[h]"), shares_in(topics, groups).shares
    for z, axes in panels:
        direction, colour = [("falling", _ORANGE), ("steady", _GREY), ("rising", _BLUE)][changes.signs[z] + 1]
        axes.plot(starts, shares[:, z], color=colour)
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
        locator = dates.AutoDateLocator(minticks=3, maxticks=7)
        axes.xaxis.set(
            major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator, show_offset=False)
        )
        axes.set_xlabel(f"{direction}: {changes.in_points(z)}", color=colour)
    return figure
