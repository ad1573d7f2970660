"""The topics' shares by category or over time, and how they change."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError, import_extra
from plsi.matrix.rows import largest
from plsi.topics.topics import Topics
from plsi.topics.trends.changes import MOST_CATEGORIES, Changes, Numbers, between, dispersion_of, over_time
from plsi.topics.trends.groups import Groups

By = str | Iterable[Any]  # the name of a column, or a value for each document


class Shares(NamedTuple):
    """The topics' shares in each category or period. It unpacks into its four fields.

    Attributes:
        labels: the categories or periods.
        sizes: how many documents with a topic each has.
        shares: (labels, k): their mean mixture, or NaN if there are none.
        period: such as "week", or None for categories.
    """

    labels: list[str]
    sizes: NDArray[np.int64]
    shares: Numbers
    period: str | None

    def to_frame(self) -> Any:
        """A pandas frame with a row for each label, and a column for each topic's number."""
        return import_extra("pandas", "pandas").DataFrame(self.shares, self.labels)

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html(float_format="{:.1%}".format, max_rows=60))


def _grouped(topics: Topics, by: By, period: str | None = None, date_order: str | None = None) -> Groups:
    if not isinstance(by, str):
        name, cells = str(getattr(by, "name", None) or "value"), list(by)
    elif by in topics.documents.groups and not (period or date_order):
        return topics.documents.groups[by]
    elif topics.input:
        name, cells = by, topics.input.columns([by])[by]
    else:
        raise InputError(f"give by={by!r:.60} and its options to build, or give the column's values here")
    if len(cells) != len(topics.ids):
        raise InputError(f"by has {len(cells):,} values for {len(topics.ids):,} documents")
    return Groups.of(cells, name, "by", period, date_order)


def shares_in(topics: Topics, groups: Groups) -> Shares:
    numbers = np.where(topics.solution.topic >= 0, groups.of_document + 1, 0)
    sizes = np.bincount(numbers, minlength=len(groups.labels) + 1)[1:]
    totals = [np.bincount(numbers, column, len(sizes) + 1)[1:] for column in topics.mixtures.T]
    shares = np.column_stack(totals) / np.where(sizes, sizes, np.nan)[:, None]
    return Shares(groups.labels, sizes, shares, groups.period)


def shares_by(topics: Topics, by: By, *, period: str | None = None, date_order: str | None = None) -> Shares:
    """Each topic's share in each category or period.

    Args:
        by: a column of the input, or a category or a date for each document. Saved topics have only the
            columns that `build` was given as `by`.
        period: for dates, from "hour" to "year". "none" makes categories of them.
        date_order: "dmy", "mdy" or "ymd", for dates that do not show their order.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> topics = plsi.Topics.build("messages.csv", k=8, by="channel")
        >>> topics.shares_by("channel").to_frame().shape
        (3, 8)
    """
    return shares_in(topics, _grouped(topics, by, period, date_order))


class Comparison(NamedTuple):
    """How the shares change along dates, as (k,), or differ in each of some categories, as (labels, k)."""

    labels: list[str]  # the periods that have documents, or the categories that were compared
    changes: Changes


def compare(topics: Topics, groups: Groups) -> Comparison | None:
    """None if the documents with a topic are all in one group."""
    labels, sizes, shares, period = shares_in(topics, groups)
    used = np.flatnonzero(sizes)
    if len(used) < 2:
        return None
    sizes, totals = sizes[used], shares[used] * sizes[used, None]
    dispersion = dispersion_of(topics.mixtures, (topics.solution.topic >= 0) & (groups.of_document >= 0))
    if period:
        hours = np.array(groups.starts, "M8[h]")[used].astype(np.float64)
        return Comparison([labels[at] for at in used], over_time(totals, sizes, hours, dispersion))
    chosen = np.sort(largest(sizes, MOST_CATEGORIES))
    return Comparison([labels[at] for at in used[chosen]], between(totals, sizes, chosen, dispersion))


def since(topics: Topics, earlier: Topics) -> Changes | None:
    """From the shares of `earlier` to those of `topics`. None if either has no document with a topic."""
    sides = [(one.mixtures, one.solution.topic >= 0) for one in (earlier, topics)]
    sizes = np.array([np.count_nonzero(has_topic) for _, has_topic in sides])
    if not sizes.all():
        return None
    totals = sizes[:, None] * np.array([earlier.shares, topics.shares], np.float64)
    # The larger of the two holds even where one side lacks a topic.
    dispersion = np.maximum(*(dispersion_of(*side) for side in sides))
    changes = between(totals, sizes, np.array([1]), dispersion)
    return Changes(*(values[0] for values in changes))


def _trend_columns(topics: Topics, changes: Changes) -> dict[str, list[Any]]:
    return {
        "topic": list(range(topics.k)),
        "name": topics.names,
        "start": changes.before.tolist(),
        "end": changes.after.tolist(),
        "change": changes.change.tolist(),
        "low": changes.low.tolist(),
        "high": changes.high.tolist(),
        "direction": np.array(["falling", "steady", "rising"])[changes.signs + 1].tolist(),
    }


def _difference_columns(topics: Topics, comparison: Comparison) -> dict[str, list[Any]]:
    labels, changes = comparison
    return {
        "group": [label for label in labels for _ in range(topics.k)],
        "topic": list(range(topics.k)) * len(labels),
        "name": topics.names * len(labels),
        "share": changes.after.ravel().tolist(),
        "elsewhere": changes.before.ravel().tolist(),
        "difference": changes.change.ravel().tolist(),
        "low": changes.low.ravel().tolist(),
        "high": changes.high.ravel().tolist(),
        "direction": np.array(["lower", "alike", "higher"])[changes.signs.ravel() + 1].tolist(),
    }


def change_columns(topics: Topics, groups: Groups) -> dict[str, list[Any]]:
    """The table of trends or of differences. It has no columns if there is nothing to compare."""
    if not (comparison := compare(topics, groups)):
        return {}
    if groups.period:
        return _trend_columns(topics, comparison.changes)
    return _difference_columns(topics, comparison)


def dated(
    topics: Topics, by: By | None, period: str | None, date_order: str | None
) -> tuple[Groups, Changes]:
    """Without `by`, the first column of dates that `build` was given."""
    if by is None:
        by = next((name for name, groups in topics.documents.groups.items() if groups.period), None)
    if by is None:
        raise InputError("trends need dates: give their column to build as by, or give its values here")
    groups = _grouped(topics, by, period, date_order)
    if not groups.period:
        raise InputError("trends need dates, and these are categories: compare them with differences()")
    if not (comparison := compare(topics, groups)):
        raise InputError(
            f"trends need two periods, and the documents with a topic are in one {groups.period}"
        )
    return groups, comparison.changes


def trends(
    topics: Topics, by: By | None = None, *, period: str | None = None, date_order: str | None = None
) -> Any:
    """Which topics rise or fall over time, as a pandas frame with a row for each topic, in order.

    `start` and `end` are the topic's shares in the first and the last period, on a curve that is fitted to
    all periods. `change` is their difference, so 0.05 is five percentage points, and `low` and `high` are
    its interval. `direction` is "rising" or "falling" if the interval excludes zero, and otherwise "steady".
    The intervals allow for the number of topics: if none changes, about 97% of reports say so.

    Args:
        by: as for `shares_by`. By default it is the first column of dates that `build` was given.
        period: as for `shares_by`.
        date_order: as for `shares_by`.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> trends = plsi.Topics.build("messages.csv", k=8, by="date").trends("date")
        >>> sorted(set(trends.direction))
        ['falling', 'rising', 'steady']
    """
    pandas = import_extra("pandas", "pandas")
    _, changes = dated(topics, by, period, date_order)
    return pandas.DataFrame(_trend_columns(topics, changes)).set_index("topic")


def differences(topics: Topics, by: By) -> Any:
    """How each category differs from all the others, as a pandas frame with a row for each and each topic.

    `share` is the topic's share in the category, and `elsewhere` that in the others. `low` and `high` are
    the interval of their `difference`, which allows for the numbers of topics and of categories. `direction`
    is "higher" or "lower" if it excludes zero, and otherwise "alike".
    Only the 100 largest categories are listed.

    Args:
        by: as for `shares_by`.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> found = plsi.Topics.build("messages.csv", k=8, by="channel").differences("channel")
        >>> found.loc[found.difference.idxmax(), "group"]
        'phone'
    """
    pandas = import_extra("pandas", "pandas")
    if not (columns := change_columns(topics, replace(_grouped(topics, by), period=None))):
        raise InputError("differences need two categories, and the documents with a topic are in one")
    return pandas.DataFrame(columns)
