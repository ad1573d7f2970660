"""How far a fit has come: with the factors, all that a checkpoint holds."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from numpy.typing import NDArray

from plsi.model.run import Run
from plsi.model.search import Probe, Search


@dataclass
class State:
    searching: bool
    probes: list[Probe] = field(default_factory=list)
    search: Search | None = None
    run: Run | None = None
    replaced: bool = False  # Whether new classes have taken the place of copies.

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "State":
        """The state that any release has saved. What only an earlier loop used is left out."""
        run = search = None
        if searched := saved.get("search") or saved.get("steering"):  # The second is its name in 0.2.0.
            search = Search(**_known(Search, searched))
        if saved["run"] and saved["searching"]:  # Release 0.1.0 searched by whole runs, whose factors serve.
            search = Search(saved["run"]["beta"])
        elif saved["run"]:
            run = Run(**_known(Run, {"rounded": False, **saved["run"]}))
        probes = [Probe(float(beta), float(perplexity)) for beta, perplexity, *_ in saved["probes"]]
        replaced = saved.get("replaced") or (
            run and saved["run"].get("length")
        )  # The second is 0.2.0's mark.
        state = cls(bool(saved["searching"]), probes, search, run, bool(replaced))
        if not state._is_in_range():
            raise ValueError("the state of the fit is out of range")
        return state

    def _is_in_range(self) -> bool:
        phases = [phase for phase in (self.run, self.search) if phase]
        numbers = [value for phase in phases for name, value in vars(phase).items() if name != "history"]
        history = self.run.history if self.run else []
        return (
            bool(phases)
            and isinstance(history, list)
            and all(abs(number) < 1e9 for number in numbers + history)
            and (not self.search or self.search.turns >= 0)
            and all(0 < one.beta <= 1 for one in [*phases, *self.probes])
            and all(probe.perplexity > 0 for probe in self.probes)
        )


def _known(kind: type[Run | Search], saved: dict[str, Any]) -> dict[str, Any]:
    return {one.name: saved[one.name] for one in fields(kind) if one.name in saved}


class Saved(NamedTuple):
    """A checkpoint's contents. It stays mapped for as long as they are held."""

    state: State
    arrays: dict[str, NDArray[Any]]
    reading: Callable[[], AbstractContextManager[None]]  # Names the file if they prove unusable.
