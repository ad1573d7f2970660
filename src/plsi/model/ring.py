"""The factors that one side holds, whichever device they are on."""

from collections.abc import Callable
from typing import Any

from plsi.model.backend import Part


class Ring:
    """The current, the proposed and the previous factor, which change roles and are never copied."""

    def __init__(self) -> None:
        self._ring: list[Any] = []
        self._velocity: Any = None

    def _keep(self, depth: int, moving: bool, converted: Callable[[Any], Any]) -> None:
        """`converted` gives a factor in the precision that is wanted, and zeros for None."""
        del self._ring[depth:]
        self._velocity = converted(self._velocity) if moving else None
        for at, factor in enumerate(self._ring):
            self._ring[at] = converted(factor)
        self._ring += [converted(None) for _ in range(depth - len(self._ring))]

    def turn(self, by: int) -> None:
        self._ring = self._ring[by:] + self._ring[:by]

    def _part(self, part: Part) -> Any:
        return self._velocity if part == "velocity" else self._ring[part == "proposed"]
