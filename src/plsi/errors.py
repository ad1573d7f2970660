"""The errors and warnings that are addressed to users."""

import math
from collections.abc import Collection
from importlib import import_module
from numbers import Integral, Real
from types import ModuleType
from typing import Any


class InputError(ValueError):
    """A mistake in the user's data or options. Its message is one line: the file, the place, the cause."""


class MissingExtra(ImportError):
    """An optional dependency is not installed. The message holds the command that installs it."""


class PlsiWarning(UserWarning):
    """The result is valid, but probably not what the user hoped for."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f'{error.name} is not installed; in the plsi source folder run: pip install ".[{extra}]"'
        ) from error


def whole_number(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """Return the option `name` as an int from `low` to `high`, or refuse it."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        span = f"of at least {low}" if high == math.inf else f"from {low} to {high:,}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}")
    return int(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    """Return the option `name` as one of `choices`, or refuse it."""
    if not isinstance(value, str) or value.lower() not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value.lower()


def real_number(name: str, value: Any, low: float, high: float = math.inf) -> float:
    """Return the option `name` as a finite float from `low` to `high`, or refuse it."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Real)
        or not (math.isfinite(value) and low <= float(value) <= high)
    ):
        span = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise InputError(f"{name} must be a number {span}, not {value!r}")
    return float(value)
